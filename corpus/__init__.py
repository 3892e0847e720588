"""Measures slopscan on real packages. Run `python -m corpus --help`."""
