"""Workspace files, share links and the work that a browser keeps."""
