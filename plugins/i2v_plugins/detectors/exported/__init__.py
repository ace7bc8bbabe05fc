"""What the torch detectors share: one export to ONNX, its cache, and running it."""
