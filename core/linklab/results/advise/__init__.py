"""How far the clusters can be trusted, and what to do next."""
