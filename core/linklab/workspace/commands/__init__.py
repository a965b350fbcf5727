"""Everything that a person can ask of a workspace. Every front hands these to `Workspace.apply`."""
