"""What the pages and exports say about a clustering."""
