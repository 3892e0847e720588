"""Finds functions, blocks and types that were written more than once."""
