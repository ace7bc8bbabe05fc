"""What users bring to learn from: labelled pictures, and unlabelled footage."""
