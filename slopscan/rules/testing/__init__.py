"""Item 7: tests that cannot fail."""
