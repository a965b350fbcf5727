"""Measures of pairs (informativeness, coherence) and of clusterings (agreement)."""
