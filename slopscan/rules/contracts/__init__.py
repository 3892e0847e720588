"""Items 1, 12, 13 and 25: promises to callers, type checkers and users that the code does not keep."""
