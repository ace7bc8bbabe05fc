"""How often the detector looks, and how many pixels it gets each time."""

from dataclasses import dataclass

MAX_WINDOW = 0.85  # Of the picture; a larger one saves too little.
MAX_STRETCH = 2  # To keep to a budget, keyframes are first spaced out this much, and then shrunk.
# A small window may get this many times its usual pixels: at its usual scale, boxes fit loosely.
MAX_ENLARGEMENT = 1.56
# When the whole picture changes, the camera is moving, and flow cannot bridge long gaps.
WHOLE_PICTURE_RAISE = 2


@dataclass
class Pace:
    """Shares and pixels are in whole pictures, at the detector's usual size."""

    gap_s: float
    every: int | None = None
    budget: float | None = None  # Pixels for each second. Only with one are windows used.

    def pixels(self, share: float) -> float:
        """For a window that covers this share of the picture."""
        earned = self._rate(share) * self.gap_s
        return min(max(share, min(share * MAX_ENLARGEMENT, earned)), earned * MAX_STRETCH)

    def wait_s(self, share: float) -> float:
        """From one keyframe to the next, if that will have such a window."""
        return max(self.gap_s, self.pixels(share) / self._rate(share))

    def _rate(self, share: float) -> float:
        assert self.budget
        return self.budget * (WHOLE_PICTURE_RAISE if share >= MAX_WINDOW else 1)
