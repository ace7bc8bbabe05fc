"""`watch`: the pipeline on a stream that has no end."""
