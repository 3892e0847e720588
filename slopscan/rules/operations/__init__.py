"""Items 17, 18, 19 and 31: code that misbehaves under load or failure."""
