"""The waveform and crowded cues as images, made a pixel column at a time.

Their cost follows the width of the view, whatever the zoom. This module needs numpy, so it is
imported only once there is something to draw.
"""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from PySide6.QtGui import QColor, QImage

from engine.media.waveform import PEAK_MS
from engine.subtitles.cue import Cue, State
from engine.subtitles.document import Change
from gui.timeline.viewport import Viewport

_FOLD = 8  # Each level of the pyramid keeps the largest of this many peaks of the level below.
_LEVELS = 5
_QUIETEST_SCALE = 40  # Below this a track is silence, which is not blown up to fill the height.
_STATES = {state: number for number, state in enumerate(State)}


class Peaks:
    def __init__(self) -> None:
        self._levels = [bytearray() for _ in range(_LEVELS)]
        self._loudest = _QUIETEST_SCALE

    @property
    def duration_ms(self) -> int:
        return len(self._levels[0]) * PEAK_MS

    def extend(self, peaks: bytes) -> None:
        if not peaks:
            return
        changed = len(self._levels[0])
        self._levels[0] += peaks
        self._loudest = max(self._loudest, int(np.frombuffer(peaks, np.uint8).max()))
        for below, level in zip(self._levels, self._levels[1:], strict=False):
            changed //= _FOLD
            tail = np.frombuffer(below[changed * _FOLD :], np.uint8)
            level[changed:] = np.maximum.reduceat(tail, np.arange(0, len(tail), _FOLD)).tobytes()

    def columns(self, edges_ms: np.ndarray) -> np.ndarray:
        """The largest peak between each pair of edges; 0 where there is none yet."""
        per_column = (edges_ms[1] - edges_ms[0]) / PEAK_MS
        depth = int(np.clip(np.log(per_column / 2) / np.log(_FOLD), 0, _LEVELS - 1))
        level = np.frombuffer(self._levels[depth], np.uint8)
        edges = (edges_ms / (PEAK_MS * _FOLD**depth)).astype(np.int64)
        # The added 0 is what the columns past the end read.
        part = np.append(level[edges[0] : edges[-1] + 1], np.uint8(0))
        return np.maximum.reduceat(part, np.minimum(edges - edges[0], len(part) - 1))[:-1]

    def image(self, view: Viewport, height: int, ratio: float, colour: QColor) -> QImage:
        rows = round(height * ratio)
        # Between amplitude and its root: speech stays legible in a film that also has explosions.
        reach = (self.columns(column_edges_ms(view, ratio)) / self._loudest) ** 1.5 * (rows - 1)
        from_middle = np.abs(2 * np.arange(rows, dtype=np.int16) - (rows - 1))
        inside = from_middle[:, None] < reach.astype(np.int16)[None, :]  # (rows, columns)
        return indexed_image(inside.view(np.uint8), [0, colour.rgba()])


class Crowd:
    """The cues' times and states as arrays, for when there are too many in view to draw singly."""

    def __init__(self, cues: Sequence[Cue]) -> None:
        self._cues = cues
        values = chain.from_iterable(map(_row, cues))
        self._rows = np.fromiter(values, np.int64, 3 * len(cues)).reshape(-1, 3)  # (cues, 3)

    def take_change(self, change: Change) -> None:
        if change.removed:
            self._rows = np.delete(self._rows, change.removed, axis=0)
        if change.inserted:
            places = np.array(change.inserted) - np.arange(len(change.inserted))
            self._rows = np.insert(self._rows, places, 0, axis=0)
        if rows := [*change.inserted, *change.updated]:
            self._rows[rows] = [_row(self._cues[row]) for row in rows]

    def states(self, edges_ms: np.ndarray) -> np.ndarray:
        """For each column 0, or 1 + its least finished state, so that no unfinished cue hides."""
        starts, ends, states = self._rows.T
        columns = np.zeros(len(edges_ms) - 1, np.uint8)
        for number in reversed(_STATES.values()):
            chosen = states == number
            if chosen.any():
                begun = np.searchsorted(starts[chosen], edges_ms[1:])
                latest_end = np.maximum.accumulate(ends[chosen])[begun - 1]
                columns[(begun > 0) & (latest_end > edges_ms[:-1])] = number + 1
        return columns

    def image(self, view: Viewport, ratio: float, colours: Mapping[State, QColor]) -> QImage:
        """One pixel high."""
        columns = self.states(column_edges_ms(view, ratio))
        return indexed_image(columns[None, :], [0, *(colours[state].rgba() for state in State)])


def _row(cue: Cue) -> tuple[int, int, int]:
    return cue.start_ms, cue.end_ms, _STATES[cue.state]


def column_edges_ms(view: Viewport, ratio: float) -> np.ndarray:
    first = round(view.offset_px * ratio)
    return np.arange(first, first + max(1, round(view.width * ratio)) + 1) * view.ms_per_px / ratio


def indexed_image(indices: np.ndarray, colours: list[int]) -> QImage:
    rows, columns = indices.shape
    image = QImage(indices.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable(colours)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
