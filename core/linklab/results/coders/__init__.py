"""Two coders: a blind sample, the codings that come back, and how far they agree."""
