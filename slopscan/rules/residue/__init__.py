"""Item 11: what an agent's drafting leaves behind."""
