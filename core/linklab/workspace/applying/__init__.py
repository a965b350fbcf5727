"""Finished work as a rule for new rows."""
