"""Draws the parts of the timeline, in the colours of a palette."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPen, QPolygonF

from engine.media.frames import Frames
from engine.subtitles.cue import State
from engine.subtitles.formats.clock import timestamp
from engine.subtitles.markup import plain
from gui.player.lettering import is_right_to_left
from gui.timeline.blocks import Block
from gui.timeline.viewport import Viewport

RULER_PX = 24
BAND_PX = 3  # The stripe that shows a cue's state.
_FRAME_LINES_PX = 7
_LABEL_PX = 36
_MOST_CHARACTERS = 200


class Colours:
    def __init__(self, palette: QPalette) -> None:
        role, group = QPalette.ColorRole, QPalette.ColorGroup.Active
        self.base = palette.color(group, role.Base)
        self.ruler = palette.color(group, role.Window)
        self.text = palette.color(group, role.Text)
        self.accent = palette.color(group, role.Accent)
        self.muted = self.mixed(self.text, 0.66)
        self.line = self.mixed(self.text, 0.14)
        self.wave = self.mixed(_blend(self.accent, self.text, 0.5), 0.5)
        is_dark = self.base.lightness() < 128
        # A palette has no red, amber or green, so these hues are only set to suit its lightness.
        self.playhead, edited, confirmed = (
            QColor.fromHsl(hue, 170, 165 if is_dark else lightness)
            for hue, lightness in ((355, 130), (36, 110), (148, 80))
        )
        self.cut = QColor.fromHsl(285, 150, 180 if is_dark else 125)
        self._lightness = 140 if is_dark else 150
        self.states = {
            State.UNTRANSLATED: self.mixed(self.text, 0.42),
            State.DRAFT: self.accent,
            State.EDITED: edited,
            State.CONFIRMED: confirmed,
        }
        self.tints = {state: faded(colour, 0.13) for state, colour in self.states.items()}
        self.edges = {state: self.mixed(colour, 0.55) for state, colour in self.states.items()}

    def speaker(self, index: int) -> QColor:
        """By the golden angle, so that the first few differ most."""
        return QColor.fromHsl((190 + 137 * index) % 360, 170, self._lightness)

    def mixed(self, colour: QColor, share: float) -> QColor:
        return _blend(colour, self.base, share)


def faded(colour: QColor, alpha: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * alpha))


def _blend(first: QColor, second: QColor, share: float) -> QColor:
    pairs = (
        (first.red(), second.red()),
        (first.green(), second.green()),
        (first.blue(), second.blue()),
    )
    red, green, blue = (round(a * share + b * (1 - share)) for a, b in pairs)
    return QColor(red, green, blue)


def paint_ruler(painter: QPainter, view: Viewport, colours: Colours) -> None:
    painter.fillRect(0, 0, view.width, RULER_PX, colours.ruler)
    painter.fillRect(0, RULER_PX - 1, view.width, 1, colours.line)
    metrics = painter.fontMetrics()
    marks = view.marks(metrics.horizontalAdvance("0:00:00.000") + 12)
    painter.setPen(QPen(colours.mixed(colours.text, 0.32), 0))
    painter.drawLines(
        [
            QLineF(round(x), RULER_PX - (16 if label else 5), round(x), RULER_PX - 2)
            for x, label in marks
        ]
    )
    painter.setPen(colours.muted)
    for x, label in marks:
        if label:
            painter.drawText(QPointF(round(x) + 5, 3 + metrics.ascent()), label)


def paint_frames(
    painter: QPainter, view: Viewport, frames: Frames, area: QRectF, colours: Colours
) -> None:
    """A line for each frame once they are far enough apart, and its number once there is room."""
    frame_px = 1000 / frames.rate / view.ms_per_px
    if frame_px < _FRAME_LINES_PX:
        return
    indices = range(max(0, frames.index_at(view.start_ms) - 1), frames.index_at(view.end_ms) + 1)
    places = [round(max(-frame_px, view.x_of(frames.cue_time_ms(i)))) for i in indices]
    painter.setPen(QPen(colours.mixed(colours.text, 0.09), 0))
    painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in places])
    if frame_px > painter.fontMetrics().horizontalAdvance(f"{indices.stop}") + 14:
        painter.setPen(colours.text)  # They stand on the waveform.
        for index, x in zip(indices, places, strict=True):
            painter.drawText(QPointF(x + 4, area.bottom() - 8), str(index))


def paint_blocks(
    painter: QPainter, blocks: Sequence[Block], selection: Collection[int], colours: Colours
) -> None:
    for block in blocks:
        rect, state = block.rect, block.cue.state
        painter.fillRect(rect, colours.tints[state])
        for x in (rect.left(), rect.right() - 1):
            painter.fillRect(QRectF(x, rect.top(), 1, rect.height()), colours.edges[state])
        painter.fillRect(QRectF(rect.x(), rect.y(), rect.width(), BAND_PX), colours.states[state])
        if block.cue.id in selection:
            paint_selected(painter, rect, colours)
    painter.setPen(colours.text)
    metrics = painter.fontMetrics()
    for block in blocks:
        if block.rect.width() >= _LABEL_PX and block.rect.height() > metrics.height():
            room = block.rect.adjusted(7, BAND_PX + 2, -6, 0)
            room.setLeft(max(room.left(), 7))  # The text stays in view while its block does.
            # Shaping is the cost of text, and no character is narrower than three pixels.
            text = _one_line(block.cue.target or block.cue.source)[: int(room.width()) // 3 + 1]
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(QPointF(room.left(), room.top() + metrics.ascent()), shown)


def paint_selected(painter: QPainter, rect: QRectF, colours: Colours) -> None:
    if rect.width() < 12:
        painter.fillRect(rect, faded(colours.accent, 0.6))
        return
    painter.fillRect(rect, faded(colours.accent, 0.13))
    painter.fillRect(QRectF(rect.left(), rect.bottom() - 2, rect.width(), 2), colours.accent)
    grip = min(22.0, rect.height() / 3)
    for edge, handle in ((rect.left(), rect.left()), (rect.right() - 2, rect.right() - 5)):
        painter.fillRect(QRectF(edge, rect.top(), 2, rect.height()), colours.accent)
        painter.fillRect(QRectF(handle, rect.center().y() - grip / 2, 5, grip), colours.accent)


def paint_drag_times(
    painter: QPainter, times: tuple[int, int], x: float, view: Viewport, colours: Colours
) -> None:
    start, end = (timestamp(time_ms, hour_digits=1) for time_ms in times)
    text = f"{start} – {end}   {(times[1] - times[0]) / 1000:.3f}"
    width = painter.fontMetrics().horizontalAdvance(text) + 16
    rect = QRectF(max(0, min(x - width / 2, view.width - width)), 2, width, RULER_PX - 5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colours.text)
    painter.drawRoundedRect(rect, 4, 4)
    painter.setPen(colours.base)
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)


def paint_playhead(painter: QPainter, x: int, height: float, colours: Colours) -> None:
    painter.fillRect(QRectF(x - 1, RULER_PX - 4, 2, height - RULER_PX + 4), colours.playhead)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colours.playhead)
    outline = (-5, -12), (5, -12), (5, -6), (0, 0), (-5, -6)
    painter.drawPolygon(QPolygonF([QPointF(x + dx, RULER_PX + dy) for dx, dy in outline]))


@lru_cache(maxsize=1024)
def _one_line(text: str) -> str:
    line = " ".join(plain(text)[:_MOST_CHARACTERS].split())
    return f"\N{RIGHT-TO-LEFT EMBEDDING}{line}" if is_right_to_left(line) else line
