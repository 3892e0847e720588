"""The HTML page. Python prepares the data; the scripts in `assets/` filter and draw it."""
