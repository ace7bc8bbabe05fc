"""Detection models of the transformers library."""
