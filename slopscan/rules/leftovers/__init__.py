"""Items 39 and 40: code that should have been deleted."""
