"""What each object does, from pixels."""
