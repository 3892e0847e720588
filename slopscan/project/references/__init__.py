"""What a repository declares, and what refers to it."""
