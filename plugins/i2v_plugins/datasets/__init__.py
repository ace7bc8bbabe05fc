"""Built-in readers of labelled pictures."""
