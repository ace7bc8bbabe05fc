"""Built-in providers of facts."""
