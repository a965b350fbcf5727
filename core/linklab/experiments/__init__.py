"""Repeated trials, the papers' protocols and their published figures."""
