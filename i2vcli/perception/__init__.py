"""From frames to segments: shots, keyframes, detections and the camera's motion."""
