"""The trainers, and what they share: run folders and the loop."""
