"""Where a cue's times belong near a cut. `cuts_ms` are in order, each a shot's first frame."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from engine.subtitles.cue import Cue

USUAL_REACH_MS = 500
_FRAMES_BEFORE = 2
# An in-time that leads a cut by this share of the reach moves away from it, not on to it.
_LEAD = 3 / 4


def out_time_ms(cut_ms: int, frame_ms: float) -> int:
    """The out-time of a cue that ends with its shot."""
    return cut_ms - math.ceil(_FRAMES_BEFORE * frame_ms - 1e-6)


@dataclass(frozen=True, slots=True)
class CutRules:
    """Each method gives the cut that a time is too near and the right time, or None."""

    cuts_ms: Sequence[int]
    reach_ms: int
    frame_ms: float

    def in_time(self, cue: Cue) -> tuple[int, int] | None:
        cut_ms = self._near(cue.start_ms, -math.inf, cue.end_ms)
        if cut_ms is None:
            return None
        leads = cut_ms - cue.start_ms >= _LEAD * self.reach_ms
        return self._move(cue.start_ms, cut_ms, max(0, cut_ms - self.reach_ms) if leads else cut_ms)

    def out_time(self, cue: Cue) -> tuple[int, int] | None:
        cut_ms = self._near(cue.end_ms, cue.start_ms + _FRAMES_BEFORE * self.frame_ms, math.inf)
        if cut_ms is None:
            return None
        return self._move(cue.end_ms, cut_ms, out_time_ms(cut_ms, self.frame_ms))

    def _near(self, time_ms: int, after_ms: float, before_ms: float) -> int | None:
        index = bisect_left(self.cuts_ms, time_ms)
        near = (
            cut_ms
            for cut_ms in self.cuts_ms[max(0, index - 1) : index + 1]
            if after_ms < cut_ms < before_ms
            and abs(cut_ms - time_ms) < self.reach_ms - self.frame_ms / 2
        )
        return min(near, key=lambda cut_ms: abs(cut_ms - time_ms), default=None)

    def _move(self, time_ms: int, cut_ms: int, right_ms: int) -> tuple[int, int] | None:
        """Some tools write a frame's time as the moment halfway from the frame before."""
        is_there = -self.frame_ms * 0.6 < time_ms - right_ms < self.frame_ms / 2
        return None if is_there else (cut_ms, right_ms)
