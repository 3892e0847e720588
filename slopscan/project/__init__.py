"""What manifests, imports and references say about a repository."""
