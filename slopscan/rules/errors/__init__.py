"""Items 8 and 14: error handling that hides failures, or guards against none."""
