"""Judging the answers: which look like slips, and whether they helped."""
