"""Everything that a person can do to a workspace. Every front goes through these."""
