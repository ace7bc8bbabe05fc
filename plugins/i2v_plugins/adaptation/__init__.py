"""Adapting a detector to unlabelled footage: `i2v adapt`."""
