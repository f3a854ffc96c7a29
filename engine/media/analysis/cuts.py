"""Finds hard cuts in a stream of frames. Fades and dissolves are not cuts."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from engine.media.analysis.opencv import cv2

WIDTH, HEIGHT = 64, 36
# Frames on each side that a change is judged against. Animation holds a drawing for up to four.
_REACH = 4
# Changes are mean differences in levels of 255.
_LEAST_CHANGE = 5.0
# A change that is this many times its neighbours' is a cut, if the pictures are less alike than
# this. In a whip pan no two frames are alike, and across a jump cut much stays as it was.
_STANDS_OUT, _STANDS_ALONE = (1.55, 0.3), (4.0, 0.75)
# After a flash the picture comes back to within this share of the change.
_RECOVERY = 0.35


@dataclass(slots=True)
class Glimpse:
    time_ms: float
    frame: av.VideoFrame
    # (HEIGHT * 3 / 2, WIDTH): the luma, and beneath it both chroma planes at half its size.
    planes: np.ndarray
    # Against the frame before.
    change: float = 0.0
    is_cut: bool = False

    @property
    def luma(self) -> np.ndarray:
        return self.planes[:HEIGHT]

    def difference(self, other: "Glimpse") -> float:
        # Colour has a third of the samples and less range, and tells more of the scene.
        luma = cv2.norm(self.luma, other.luma, cv2.NORM_L1)
        chroma = cv2.norm(self.planes[HEIGHT:], other.planes[HEIGHT:], cv2.NORM_L1)
        return (luma + 4 * chroma) / (WIDTH * HEIGHT)


def mark_cuts(frames: Iterable[tuple[float, av.VideoFrame]]) -> Iterator[Glimpse]:
    """Each frame, a few frames late, with `is_cut` set on the first of each shot but the first."""
    window: deque[Glimpse | None] = deque([None] * 2 * _REACH, 2 * _REACH + 1)
    for latest in chain(_glimpses(frames), [None] * _REACH):
        window.append(latest)
        if glimpse := window[_REACH]:
            if glimpse.change > _LEAST_CHANGE:
                near = list(window)
                before, after = near[:_REACH], near[_REACH + 1 :]
                glimpse.is_cut = _is_cut([*filter(None, before)], glimpse, [*filter(None, after)])
            yield glimpse


def sharpest_change_ms(frames: Iterable[tuple[float, av.VideoFrame]], usual_ms: float) -> float:
    """The time of the frame that differs most from the one before it; `usual_ms` if none does."""
    changes = [(glimpse.change, glimpse.time_ms) for glimpse in _glimpses(frames) if glimpse.change]
    return max(changes)[1] if changes else usual_ms


def movement(first: Glimpse, second: Glimpse) -> float:
    """How far the picture has moved on average, in its widths."""
    size = WIDTH // 2, HEIGHT // 2
    flow = _flow(cv2.resize(first.luma, size), cv2.resize(second.luma, size))
    return cv2.mean(np.hypot(flow[..., 0], flow[..., 1]))[0] / size[0]


def _flow(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Where each pixel of the first has gone: (height, width, 2)."""
    start = np.zeros((*first.shape, 2), np.float32)
    return cv2.calcOpticalFlowFarneback(first, second, start, 0.5, 1, 15, 3, 5, 1.1, 0)


def _glimpses(frames: Iterable[tuple[float, av.VideoFrame]]) -> Iterator[Glimpse]:
    scaler, last = VideoReformatter(), None
    sample = np.empty((3 * HEIGHT, 2 * WIDTH), np.uint8)
    places = sample[: 2 * HEIGHT], sample[2 * HEIGHT :, :WIDTH], sample[2 * HEIGHT :, WIDTH:]
    for time_ms, frame in frames:
        plain = frame
        if frame.format.name != "yuv420p":
            size = 4 * WIDTH, 4 * HEIGHT
            plain = scaler.reformat(frame, *size, "yuv420p", interpolation="POINT", threads=1)
        # Averaging every pixel would cost a third as much as decoding it, and a sample will do.
        for plane, place in zip(plain.planes, places, strict=True):
            rows = np.asarray(plane, np.uint8).reshape(-1, plane.line_size)
            cv2.resize(rows[: plane.height, : plane.width], place.shape[::-1], place)
        planes = cv2.resize(sample, (WIDTH, HEIGHT * 3 // 2))
        glimpse = Glimpse(time_ms, frame, planes)
        glimpse.change = glimpse.difference(last) if last else 0.0
        yield (last := glimpse)


def _is_cut(before: list[Glimpse], glimpse: Glimpse, after: list[Glimpse]) -> bool:
    beside = max(each.change for each in (before[-1], *after[:1]))
    # The largest of the others may be another cut.
    *_, usual, largest = sorted([0.0, *(each.change for each in (*before, *after))])
    if glimpse.change > _STANDS_ALONE[0] * largest:
        limit = _STANDS_ALONE[1]
    elif glimpse.change > max(usual, _STANDS_OUT[0] * min(beside, usual)):
        limit = _STANDS_OUT[1]
    else:
        return False
    nearest = min(old.difference(new) for old in before for new in (glimpse, *after))
    return nearest > _RECOVERY * glimpse.change and _likeness(before[-1], glimpse) < limit


def _likeness(first: Glimpse, second: Glimpse) -> float:
    """The correlation of their detail once motion is undone. A change of light leaves it high."""
    grid = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(np.float32)
    moved = cv2.remap(
        second.luma,
        grid + _flow(first.luma, second.luma),
        None,
        cv2.INTER_LINEAR,
        None,
        cv2.BORDER_REPLICATE,
    )
    a, b = (
        (luma - cv2.blur(luma, (7, 7))).ravel()
        for luma in (first.luma.astype(np.float32), moved.astype(np.float32))
    )
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1))
