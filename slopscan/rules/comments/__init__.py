"""Item 10: comments that cost more than they tell."""
