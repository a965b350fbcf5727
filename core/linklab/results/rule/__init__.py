"""One decision tree for all the clusters: found, drawn, written as SQL, or made the clusters."""
