"""What every trainer shares: labelled pictures, run folders and the loop."""
