"""What the clusters are, in words, numbers and pictures."""
