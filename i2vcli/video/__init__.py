"""Decoding, camera motion and rendering."""
