"""Items 26 to 30 and 32: React and Tailwind."""
