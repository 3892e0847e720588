"""What each file imports and what it offers to importers, read from that file alone."""
