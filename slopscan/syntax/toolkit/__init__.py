"""What the refiners of several languages have in common."""
