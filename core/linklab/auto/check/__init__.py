"""Judging the answers: which look like mistakes, and whether they helped."""
