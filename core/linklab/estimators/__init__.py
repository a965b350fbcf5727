"""What all estimators share, and what some of them offer."""
