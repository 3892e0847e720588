"""Git and the file system: which files there are, their bytes and their roles."""
