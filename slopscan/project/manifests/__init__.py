"""What manifests and lock files declare. They are read, never run."""
