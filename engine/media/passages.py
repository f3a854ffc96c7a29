"""The stretches of sound that a recogniser is given: only where somebody speaks."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from engine.media.audio import SAMPLE_RATE

# What Whisper hears at once.
WINDOW_MS = 30_000
# The detector is often late for a voice over music, and early to lose it.
_MARGIN_MS = 3000
# A note or a crash can pass for speech for a moment.
_LEAST_SPEECH_MS = 200
_PER_MS = SAMPLE_RATE // 1000

Span = tuple[int, int]


def passages(spans_ms: np.ndarray, duration_ms: int) -> list[Span]:
    """Windows that hold all the speech, each ending in the longest pause that is late in it."""
    spans = [(a, b) for a, b in spans_ms.tolist() if b - a >= _LEAST_SPEECH_MS]
    following = [*(start for start, _ in spans[1:]), duration_ms + 2 * _MARGIN_MS]
    found: list[Span] = []
    first = end_ms = 0
    while first < len(spans):
        start_ms = max(end_ms, spans[first][0] - _MARGIN_MS)
        limit_ms = start_ms + WINDOW_MS
        cuts = []
        for index in range(first, len(spans)):
            if (spoken_ms := spans[index][1]) > limit_ms:
                break
            pause_ms = following[index] - spoken_ms
            is_late = following[index] > start_ms + WINDOW_MS / 2
            cut_ms = min(spoken_ms + min(pause_ms // 2, _MARGIN_MS), limit_ms, duration_ms)
            cuts.append((is_late, min(pause_ms, _MARGIN_MS), index + 1, cut_ms))
        # Speech with no pause for a whole window is cut where the window ends.
        *_, first, end_ms = max(cuts, default=(0, 0, first, limit_ms))
        found.append((start_ms, end_ms))
    return found


def fullest(windows: list[Span], spans_ms: np.ndarray, count: int) -> list[Span]:
    """The window with the most speech in each of `count` parts of the video."""
    size = math.ceil(len(windows) / count)
    parts = (windows[n : n + size] for n in range(0, len(windows), size))
    return [max(part, key=lambda window: speech_ms(window, spans_ms)) for part in parts]


def speech_ms(window: Span, spans_ms: np.ndarray) -> int:
    return int(np.diff(spans_ms.clip(*window)).sum())


def excerpts(blocks: Iterable[np.ndarray], spans_ms: Iterable[Span]) -> Iterator[np.ndarray]:
    """The samples of each span, in order, while holding no more than one of them."""
    stream = iter(blocks)
    held, held_from = np.zeros(0, np.float32), 0
    for start_ms, end_ms in spans_ms:
        start, end = start_ms * _PER_MS, end_ms * _PER_MS
        while held_from + len(held) < end and (block := next(stream, None)) is not None:
            passed = min(start - held_from, len(held))
            held, held_from = np.concatenate([held[passed:], block]), held_from + passed
        yield held[start - held_from : end - held_from]
