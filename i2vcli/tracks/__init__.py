"""Tracks in other tools' formats: MOT, VidVRD, VidOR and CVAT."""
