"""Plain data about each file, kept in the cache and indexed for the rules that span files."""
