"""Detect on keyframes, and carry boxes between them by optical flow."""
