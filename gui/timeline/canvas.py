"""What the timeline shows, and its scrolling and zooming. `Timeline` adds the pointer to this."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from engine.media.frames import Frames
from engine.subtitles.document import Change, Document
from gui.language import tr
from gui.timeline import painting
from gui.timeline.blocks import Block, block_rect, cues_in_view, lay_out
from gui.timeline.painting import BAND_PX, RULER_PX, Colours
from gui.timeline.viewport import Viewport

if TYPE_CHECKING:
    from gui.timeline.lanes import Lanes
    from gui.timeline.strips import Crowd, Peaks

_BAR_PX = 11
_LANE_PX = 16
_BAR_STEPS = 1_000_000  # Pixels would overflow the bar's 32 bits at the closest zoom.
_MOST_SELECTED_DRAWN = 200


class Canvas(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.view = Viewport()
        self.frames = Frames()
        self.document = Document()
        self.selection: frozenset[int] = frozenset()
        self.playhead_ms = 0
        self.peaks: Peaks | None = None
        self.lanes: Lanes | None = None
        self._crowd: Crowd | None = None
        self._colours = Colours(self.palette())
        # All but the playhead, which during playback is the only thing that moves.
        self._still: QPixmap | None = None
        self.bar = QScrollBar(Qt.Orientation.Horizontal, self)
        self.bar.setAccessibleName(tr("Scroll the timeline"))
        self.bar.setCursor(Qt.CursorShape.ArrowCursor)
        self.bar.valueChanged.connect(self._take_bar)
        self.document.listen(self._take_change)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setMinimumHeight(96)

    def sizeHint(self) -> QSize:
        return QSize(800, 150)

    def set_document(self, document: Document) -> None:
        self.document.unlisten(self._take_change)
        self.document, self._crowd = document, None
        document.listen(self._take_change)
        self.redraw()

    def set_selection(self, cue_ids: Iterable[int]) -> None:
        self.selection = frozenset(cue_ids)
        self.redraw()

    def set_lanes(self, lanes: "Lanes | None") -> None:
        self.lanes = lanes
        self.redraw()

    def add_peaks(self, peaks: bytes) -> None:
        from gui.timeline.strips import Peaks

        self.peaks = self.peaks or Peaks()
        if self.peaks.duration_ms <= self.view.end_ms:
            self.redraw()
        self.peaks.extend(peaks)

    def move_playhead(self, time_ms: int) -> None:
        before = self._playhead_x()
        self.playhead_ms = time_ms
        for x in (before, self._playhead_x()):
            self.update(x - 7, 0, 14, self.height())

    def redraw(self) -> None:
        """Call after any change to `view`, `frames` or `peaks`."""
        view = self.view
        view.scroll_to(view.offset_px)
        last = view.last_offset_px
        with QSignalBlocker(self.bar):
            self.bar.setRange(0, _BAR_STEPS if last else 0)
            if last:
                page = min(round(_BAR_STEPS * view.width / last), 1000 * _BAR_STEPS)
                self.bar.setPageStep(max(1, page))
                self.bar.setSingleStep(max(1, page // 10))
                self.bar.setValue(round(_BAR_STEPS * view.offset_px / last))
        self._still = None
        self.update()

    def area(self) -> QRectF:
        """Where the blocks go."""
        below = _BAR_PX + (_LANE_PX if self.lanes and self.lanes.has_voices else 0)
        return QRectF(0, RULER_PX + 3, self.width(), self.height() - RULER_PX - below - 4)

    def blocks(self) -> list[Block] | None:
        """None if there are too many cues in view to draw singly."""
        cues = cues_in_view(self.document, self.view)
        return None if cues is None else lay_out(cues, self.view, self.area())

    def paint_over(self, painter: QPainter, colours: Colours) -> None:
        """For a subclass to draw what is being dragged."""

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._still is None or self._still.devicePixelRatio() != ratio:
            self._still = QPixmap(math.ceil(self.width() * ratio), math.ceil(self.height() * ratio))
            self._still.setDevicePixelRatio(ratio)
            with QPainter(self._still) as painter:
                self._paint_still(painter, ratio)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._still)
            if self.view.duration_ms:
                bottom = self.area().bottom()
                painting.paint_playhead(painter, self._playhead_x(), bottom, self._colours)
            self.paint_over(painter, self._colours)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.width = max(1, self.width())
        self.bar.setGeometry(0, self.height() - _BAR_PX, self.width(), _BAR_PX)
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._colours, self._still = Colours(self.palette()), None

    def _paint_still(self, painter: QPainter, ratio: float) -> None:
        view, colours, area = self.view, self._colours, self.area()
        painter.fillRect(QRectF(0, 0, self.width() + 1, self.height() + 1), colours.base)
        end_x = max(0.0, view.x_of(view.duration_ms))
        if end_x < view.width:
            painter.fillRect(QRectF(end_x, 0, view.width - end_x, self.height()), colours.ruler)
        # The waveform keeps clear of the cues' text.
        wave = area.adjusted(0, BAND_PX + self.fontMetrics().height() + 4, 0, -3)
        painter.fillRect(QRectF(0, int(wave.center().y()), min(end_x, view.width), 1), colours.line)
        if self.peaks is not None:
            painter.drawImage(wave, self.peaks.image(view, int(wave.height()), ratio, colours.wave))

        small = self.font()
        if small.pointSizeF() > 0:
            small.setPointSizeF(small.pointSizeF() * 0.88)
        painter.setFont(small)
        painting.paint_ruler(painter, view, colours)
        painting.paint_frames(painter, view, self.frames, area, colours)
        blocks = self.blocks()
        if self.lanes:
            self.lanes.paint_cuts(painter, view, ratio, area.bottom(), colours)
        if self.lanes and self.lanes.has_voices:
            lane = QRectF(0, area.bottom() + 1, view.width, _LANE_PX - 1)
            self.lanes.paint_voices(painter, view, ratio, lane, colours)
            painter.setPen(colours.text)
            self.lanes.paint_names(painter, blocks or (), lane)
        painter.setFont(self.font())
        if blocks is None:
            self._paint_crowd(painter, ratio)
        else:
            painting.paint_blocks(painter, blocks, self.selection, colours)

    def _paint_crowd(self, painter: QPainter, ratio: float) -> None:
        from gui.timeline.strips import Crowd

        self._crowd = self._crowd or Crowd(self.document.cues)
        area = self.area()
        band = QRectF(0, area.top(), area.width(), self.fontMetrics().height() - 2)
        painter.drawImage(band, self._crowd.image(self.view, ratio, self._colours.states))
        if len(self.selection) <= _MOST_SELECTED_DRAWN:
            for cue in filter(None, map(self.document.get, self.selection)):
                if cue.end_ms > self.view.start_ms and cue.start_ms < self.view.end_ms:
                    rect = block_rect(cue.start_ms, cue.end_ms, self.view, area.y(), area.height())
                    painting.paint_selected(painter, rect, self._colours)

    def _playhead_x(self) -> int:
        return round(min(max(self.view.x_of(self.playhead_ms), -10), self.width() + 10))

    def _take_bar(self, value: int) -> None:
        self.view.scroll_to(value / _BAR_STEPS * self.view.last_offset_px)
        self._still = None
        self.update()

    def _take_change(self, change: Change) -> None:
        if self._crowd is not None:
            self._crowd.take_change(change)
        self.redraw()
