"""From a video, or from given tracks, to a scene graph."""
