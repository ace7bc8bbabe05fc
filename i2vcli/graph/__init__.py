"""The scene graph: its model, and the files that hold tracks and relations."""
