"""Built-in models of static relations."""
