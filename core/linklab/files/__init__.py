"""From bytes to tables, pictures and pairs, and back."""
