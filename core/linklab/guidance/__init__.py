"""What a person tells the clustering: pairs, groups and preferences, and whether they can all hold."""
