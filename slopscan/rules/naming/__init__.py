"""Items 3 and 36: names and conventions."""
