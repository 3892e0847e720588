"""Findings to edits."""
