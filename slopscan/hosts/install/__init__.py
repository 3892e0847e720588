"""Puts hooks, skills and the git hook in place, checks them, and takes them out again."""
