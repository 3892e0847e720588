"""Decides which hits have an edit that cannot change behaviour, and what it is. When unsure, there is none."""
