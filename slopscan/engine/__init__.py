"""A scope in, findings out. The only way to scan."""
