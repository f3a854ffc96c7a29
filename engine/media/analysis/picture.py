"""One pass over a video's picture: its cuts and motion, and the frames that stand for its shots."""

import math
from array import array
from collections.abc import Callable
from itertools import chain, pairwise, takewhile

import av
import numpy as np

from engine.media.analysis import cuts, decoding
from engine.media.analysis.result import MOTION_MS, Shots
from engine.media.probe import Media

# A shot is looked at once it has settled, and again whenever it has come to show something else.
_SETTLE_MS, _LOOK_AGAIN_MS = 400, 2000
_ANOTHER_VIEW = 30.0
# FFmpeg skips no more than this many frames in a row, so a longer gap is a frame that was held.
_MOST_SKIPPED = 8
# A damaged file may give a frame any time at all.
_LONGEST_HOLD_MS = 3_600_000


def watch(
    media: Media,
    look: Callable[[av.VideoFrame], None] = lambda _: None,
    progress: Callable[[int], None] = lambda _: None,
) -> Shots:
    """`look` is given a frame for each of `Shots.looks_ms`, and `progress` the time reached."""
    cuts_ms, looks_ms, motion = array("q"), array("q"), array("f")
    looked: cuts.Glimpse | None = None
    measured: cuts.Glimpse | None = None
    shot_ms, speed = 0, 0.0
    glimpses = cuts.mark_cuts(decoding.rough_frames(media))
    for glimpse, following in pairwise(chain(glimpses, [None])):
        assert glimpse
        until_ms = following.time_ms if following else max(media.duration_ms, glimpse.time_ms + 1)
        if until_ms - glimpse.time_ms > _LONGEST_HOLD_MS:
            break
        if looked is None:
            is_due = until_ms > shot_ms + _SETTLE_MS or not following
        else:
            is_due = until_ms > looked.time_ms + _LOOK_AGAIN_MS
            is_due = is_due and glimpse.difference(looked) > _ANOTHER_VIEW
        if is_due:
            look(glimpse.frame)
            looks_ms.append(int(glimpse.time_ms) if looked else shot_ms)
            looked = glimpse

        measured = measured or glimpse
        if steps := math.ceil(until_ms / MOTION_MS) - len(motion):
            if (elapsed_ms := glimpse.time_ms - measured.time_ms) > 0:
                speed = cuts.movement(measured, glimpse) * 1000 / elapsed_ms
            motion.extend([speed] + [0.0] * (steps - 1))
            measured = glimpse
            progress(int(glimpse.time_ms))

        if following and following.is_cut:
            shot_ms = _cut_ms(media, glimpse.time_ms, following.time_ms)
            cuts_ms.append(shot_ms)
            looked = measured = None
    return Shots(*map(np.array, (cuts_ms, motion, looks_ms)))


def _cut_ms(media: Media, before_ms: float, after_ms: float) -> int:
    """Rounded down, as a cue's time is. Seldom, the cut lies among frames that were skipped."""
    assert media.picture
    if 1.5 < (after_ms - before_ms) * media.picture.frame_rate / 1000 < _MOST_SKIPPED:
        frames = decoding.frames_from(media, before_ms)
        between = takewhile(lambda frame: frame[0] <= after_ms, frames)
        after_ms = cuts.sharpest_change_ms(between, after_ms)
    return math.floor(after_ms + 1e-6)
