"""Widgets, figures and visitor state that the pages share."""
