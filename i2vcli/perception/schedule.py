"""How often the detector runs, and how many pixels it gets each time."""

from pydantic import Field

from i2vcli.validation import Strict

MAX_REGION = 0.85  # Of the picture; a larger one saves too little.
MAX_STRETCH = 2  # To keep to a budget, keyframes are first spaced out this much, and then shrunk.
# A small region may get this many times its usual pixels: at its usual scale, boxes fit loosely.
MAX_ENLARGEMENT = 1.56
# When the whole picture changes, the camera is moving, and flow cannot bridge long gaps.
WHOLE_PICTURE_RAISE = 2
# A clip this short is detected whole at every gap, with so many pictures' pixels in all, unless
# it has many small objects.
SHORT_S, SHORT_PICTURES = 10.5, 14


class Schedule(Strict):
    """Shares and pixels are in whole pictures, at the detector's usual size."""

    gap_s: float = Field(0.5, gt=0, le=10, description="Between two keyframes.")
    budget: float | None = Field(None, ge=0.05, description="Pictures detected in a second.")
    every: int | None = Field(None, ge=1, le=1000, description="Or: every Nth frame.")
    short: float | None = Field(None, gt=0, le=1, description="Or: the pixels of each keyframe.")

    def for_length(self, length_s: float) -> Schedule:
        """Nobody minds a second or two, so a short clip needs no budget."""
        if not (self.budget and 0 < length_s <= SHORT_S):
            return self
        is_very_short = 1 + 2 * length_s / self.gap_s <= SHORT_PICTURES
        gap_s = self.gap_s / (1 + is_very_short)
        pixels = min(SHORT_PICTURES / (1 + length_s / gap_s), 1)
        return self.model_copy(update={"budget": None, "short": pixels, "gap_s": gap_s})

    def pixels(self, share: float) -> float:
        """For a region that covers this share of the picture."""
        earned = self.rate(share) * self.gap_s
        return min(max(share, min(share * MAX_ENLARGEMENT, earned)), earned * MAX_STRETCH)

    def wait_s(self, share: float) -> float:
        """From one keyframe to the next, if that will have such a region."""
        return max(self.gap_s, self.pixels(share) / self.rate(share))

    def rate(self, share: float) -> float:
        assert self.budget
        return self.budget * (WHOLE_PICTURE_RAISE if share >= MAX_REGION else 1)
