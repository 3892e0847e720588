"""Item 2: code that is written more than once."""
