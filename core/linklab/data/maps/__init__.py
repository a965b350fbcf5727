"""Flat pictures of data with many columns."""
