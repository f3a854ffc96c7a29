"""Cuts, speech and speakers as the timeline draws them. As in `strips`, a column at a time."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engine.media.analysis.pooling import Signals
from engine.media.analysis.result import Analysis
from engine.subtitles.cue import Cue
from gui.timeline.blocks import Block
from gui.timeline.painting import RULER_PX, Colours, faded
from gui.timeline.strips import column_edges_ms, indexed_image
from gui.timeline.viewport import Viewport

# Closer together than this, lines for cuts would hide the cues, and only the ruler shows them.
_LINE_PX = 12
_TICK_PX = 7
_LABEL_PX = 36
_HUES = 8


class Lanes:
    """It never changes, and may be made on any thread."""

    def __init__(
        self,
        analysis: Analysis,
        cues: Sequence[Cue],
        signals: Mapping[int, Signals],
        titles: Mapping[int, str],
    ) -> None:
        """`titles` are what the speakers are called, by their numbers."""
        self._cuts_ms = analysis.shots.cuts_ms if analysis.shots else np.zeros(0)
        self._speech = analysis.sound.speech.reshape(-1) if analysis.sound else np.zeros(0)
        numbers = {cue_id: found.speaker_number for cue_id, found in signals.items()}
        self._titles = {cue_id: titles[number] for cue_id, number in numbers.items() if number}
        turns = [(c.start_ms, c.end_ms, numbers[c.id]) for c in cues if numbers.get(c.id)]
        self._turns = np.array([(-1, -1, 0), *turns]).T.copy()  # (3, turns)
        self.has_voices = bool(analysis.sound or turns)

    def voices(self, edges_ms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each column, its speaker's number or 0, and whether there is speech in it."""
        starts, ends, numbers = self._turns
        latest = np.searchsorted(starts, edges_ms[1:]) - 1
        passed = np.searchsorted(self._speech, edges_ms)
        is_speech = (passed[:-1] % 2 == 1) | (np.diff(passed) > 0)
        return np.where(ends[latest] > edges_ms[:-1], numbers[latest], 0), is_speech

    def paint_cuts(
        self, painter: QPainter, view: Viewport, ratio: float, bottom: float, colours: Colours
    ) -> None:
        passed = np.searchsorted(self._cuts_ms, column_edges_ms(view, ratio))
        has_cut = np.diff(passed) > 0
        if has_cut.sum() * _LINE_PX < view.width:
            painter.setPen(QPen(colours.cut, 1, Qt.PenStyle.SolidLine))
            places = (np.flatnonzero(has_cut) / ratio).tolist()
            painter.drawLines([QLineF(x, RULER_PX, x, bottom) for x in places])
            has_cut = np.convolve(has_cut, np.ones(3), "same") > 0
        ticks = indexed_image(has_cut.view(np.uint8)[None], [0, colours.cut.rgba()])
        painter.drawImage(QRectF(0, RULER_PX - _TICK_PX, view.width, _TICK_PX), ticks)

    def paint_voices(
        self, painter: QPainter, view: Viewport, ratio: float, lane: QRectF, colours: Colours
    ) -> None:
        """A cue's time in its speaker's colour, which is stronger where there is speech."""
        numbers, is_speech = self.voices(column_edges_ms(view, ratio))
        hues = np.where(numbers, (numbers - 1) % _HUES + 1, 0)
        table = [0, faded(colours.text, 0.22).rgba()]
        for hue in range(_HUES):
            table += [faded(colours.speaker(hue), alpha).rgba() for alpha in (0.2, 0.55)]
        painter.drawImage(lane, indexed_image((2 * hues + is_speech).astype(np.uint8)[None], table))

    def paint_names(self, painter: QPainter, blocks: Sequence[Block], lane: QRectF) -> None:
        metrics, free_from = painter.fontMetrics(), 0.0
        for block in blocks:
            left = max(block.rect.left(), free_from)
            if (room := block.rect.right() - left) >= _LABEL_PX and block.cue.id in self._titles:
                title = self._titles[block.cue.id]
                shown = metrics.elidedText(title, Qt.TextElideMode.ElideRight, int(room) - 8)
                baseline = lane.center().y() + metrics.capHeight() / 2
                painter.drawText(QPointF(left + 5, baseline), shown)
                free_from = block.rect.right()
