"""Items 5, 20, 22, 23, 24 and 33: abstractions and interfaces that cost more than they give."""
