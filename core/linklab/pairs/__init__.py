"""Pair sets: checking, closure, contradictions and sampling."""
