"""Reading and writing files: tables, pairs, preferences, workspaces and exports."""
