"""One parse and one walk turn a file into a language-neutral tree."""
