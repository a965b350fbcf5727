"""One piece of work: what a person has said, its history, its results and its stored forms."""
