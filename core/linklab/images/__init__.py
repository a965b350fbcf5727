"""Pictures: reading them, turning them into features, and showing them."""
