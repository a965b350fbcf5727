"""The visitor, the browser's store, its events, and background jobs."""
