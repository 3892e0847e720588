"""Items 6, 15, 16, 21 and 34: code that is harder to read than its job requires."""
