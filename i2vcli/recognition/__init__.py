"""What pixels add to a graph's objects: better names, attributes, and the scene itself."""
