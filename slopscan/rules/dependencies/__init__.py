"""Items 4, 9 and 35: imports, dependencies and the direction that they point in."""
