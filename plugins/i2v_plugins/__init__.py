"""The built-in backends. The core finds them through entry points."""
