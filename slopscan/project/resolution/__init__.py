"""Where an import leads, judged from the repository alone."""
