"""How much work code does for its size: complexity, nesting and ceremony."""
