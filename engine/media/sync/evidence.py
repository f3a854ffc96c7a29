"""How well a cue fits the speech at each time.

Scores are natural logarithms of odds: that the cue was made for the speech here, against that it
was made for another video. So they add up over cues, and can be set against prior odds.
"""

from collections.abc import Iterator

import numpy as np

from engine.media.listening import Speech

TICK_MS = 16
# Subtitlers start a cue a frame or so before its speech, and the model hears the speech as late.
_LEAD_MS = 48
# How far a cue's edge lies after the speech's, as normal distributions: (share, mean, spread).
_STARTS = ((0.7, -_LEAD_MS, 65), (0.3, -200, 250))
_ENDS = ((0.45, -20, 110), (0.55, 400, 400))
_KERNEL_MS = 1600
# How often a cue's edge has an edge of the speech: beside a gap, and where cues run on.
_EDGE_AT_GAP, _EDGE_RUNNING_ON = 0.75, 0.4
_RUNNING_ON_MS = 300
# A shorter pause is more often a breath inside a cue.
_FULL_PAUSE_MS = 400
# The share of speech under a cue, and in the gaps beside it.
_IN_CUE, _IN_GAP = 0.75, 0.15
_GAP_MS = 2000
# Speech and silence last, so that only about this much of either is a new observation.
_OBSERVATION_MS = 1000
# Chance is reckoned over this much of the film, or any cues would fit any talkative scene.
_SCENE_MS = 40_000
# A cue may be a sign or a whisper, so that no one of them says much against a time.
_LEAST_SCORE = -3.5
# The coarse search looks at one tick in so many.
STRIDE = 6
# Silence at both ends, where the scores level off.
_MARGIN = 4000 // TICK_MS

# The rows of `Evidence._curves`. The second of each pair is for where cues run on.
_START, _END, _GAP = 0, 2, 4


class Evidence:
    def __init__(self, speech: Speech) -> None:
        spans = speech.spans_ms // TICK_MS + _MARGIN
        ticks = (speech.duration_ms // TICK_MS + 2 * _MARGIN) // STRIDE * STRIDE
        steps = np.zeros(ticks)
        np.add.at(steps, spans, [1, -1])
        speaks = np.cumsum(steps)
        chance = np.clip(_local_mean(speaks), 0.1, 0.95)

        def summed(share: np.ndarray) -> np.ndarray:
            odds = np.where(speaks, share / chance, (1 - share) / (1 - chance))
            return np.cumsum(np.log(odds)) * TICK_MS / _OBSERVATION_MS

        in_gap = summed(np.minimum(_IN_GAP, chance / 2))
        # A sum over a cue is a difference of running sums, which so join the edges' scores.
        inside = summed(np.maximum(_IN_CUE, (1 + 2 * chance) / 3)) - in_gap
        pauses_ms = np.diff(speech.spans_ms.reshape(-1), prepend=-np.inf, append=np.inf)[::2]
        weights = np.minimum(pauses_ms / _FULL_PAUSE_MS, 1)
        starts = _edge_odds(spans[:, 0], weights[:-1], _STARTS, ticks)
        ends = _edge_odds(spans[:, 1], weights[1:], _ENDS, ticks)
        curves = (
            np.log1p(_EDGE_AT_GAP * (starts - 1)) - inside,
            np.log1p(_EDGE_RUNNING_ON * (starts - 1)) - inside,
            np.log1p(_EDGE_AT_GAP * (ends - 1)) + inside,
            inside,  # The next cue's start tells all that there is to tell.
            in_gap,
        )
        self._curves = np.array(curves, np.float32)  # (curves, ticks)

    def scores(self, times_ms: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Each cue's score when moved by each offset in ticks: (cues, 2) to (cues, offsets)."""
        rows, ticks = _places(times_ms)
        last = self._curves.shape[1] - 1
        start, end, until, since = (
            self._curves[row[:, None], np.clip(tick[:, None] + offsets, 0, last)]
            for row, tick in zip(rows.T, ticks.T, strict=True)
        )
        return np.maximum(start + end + (until - since), _LEAST_SCORE)

    def coarse_scores(self, times_ms: np.ndarray, first: int, count: int) -> Iterator[np.ndarray]:
        """`scores`, a cue at a time, for `count` offsets a STRIDE apart. Slices make it quick."""
        padded = np.pad(self._curves, ((0, 0), (count * STRIDE,) * 2), "edge")
        # (curves, STRIDE, ticks / STRIDE)
        dealt = padded.reshape(len(padded), -1, STRIDE).transpose(0, 2, 1).copy()
        rows, ticks = _places(times_ms)
        places, phases = np.divmod(ticks + first + count * STRIDE, STRIDE)
        places = np.clip(places, 0, dealt.shape[2] - count)
        for cue in np.stack([rows, phases, places], axis=2).tolist():
            start, end, until, since = (dealt[r, phase, at : at + count] for r, phase, at in cue)
            yield np.maximum(start + end + (until - since), _LEAST_SCORE)


def _places(times_ms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The curve and the tick of a cue's start, its end, and the outer ends of the gaps round it."""
    starts, ends = times_ms.T
    gaps = np.concatenate([[np.inf], starts[1:] - ends[:-1], [np.inf]])
    runs_on, reach = gaps < _RUNNING_ON_MS, np.clip(gaps / 2, 0, _GAP_MS)
    gap_row = np.full(len(starts), _GAP)
    rows = np.stack([_START + runs_on[:-1], _END + runs_on[1:], gap_row, gap_row], axis=1)
    edges = np.stack([starts, ends, ends + reach[1:], starts - reach[:-1]], axis=1)
    return rows, np.rint(edges / TICK_MS).astype(int) + _MARGIN


def _edge_odds(
    edges: np.ndarray, weights: np.ndarray, shape: tuple[tuple[float, int, int], ...], ticks: int
) -> np.ndarray:
    """How much likelier than by chance a cue's edge is at each tick."""
    reach = _KERNEL_MS // TICK_MS
    lags = np.arange(-reach, reach + 1)
    kernel = sum(
        share / spread * np.exp(-(((lags * TICK_MS - mean) / spread) ** 2) / 2)
        for share, mean, spread in shape
    )
    density = np.zeros(ticks)
    np.add.at(density, edges[:, None] + lags, weights[:, None] * kernel / np.sum(kernel))
    return density / _local_mean(density)


def _local_mean(values: np.ndarray) -> np.ndarray:
    """The mean over the scene round each tick, or over the whole video where that is higher."""
    sums = np.cumsum(values)
    ticks, reach = np.arange(len(values)), _SCENE_MS // TICK_MS // 2
    last = len(values) - _MARGIN
    first, end = np.clip(ticks - reach, _MARGIN // 2, last), np.minimum(ticks + reach, last)
    whole = sums[-1] / max(last - _MARGIN, 1)
    return np.maximum((sums[end] - sums[first]) / np.maximum(end - first, 1), whole)
