"""The timeline widget. It changes nothing itself: its signals ask the window to."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QWidget

from engine.errors import UserError
from engine.media.probe import Media
from engine.media.waveform import cached_peaks, compute_peaks
from engine.subtitles.cue import Cue
from engine.subtitles.document import Document
from gui.jobs import JobRunner
from gui.language import tr, tr_message
from gui.player import Player
from gui.timeline import painting
from gui.timeline.blocks import Part, block_rect, hit
from gui.timeline.canvas import Canvas
from gui.timeline.dragging import SNAP_PX, Drag, Snapper

_ZOOM_STEP = 1.5
_DRAG_PX = 4
_WHEEL_NOTCH = 120
# The share of the width that is kept in view behind the playhead or a cue.
_LEAD = 0.08
# The cues are on screen and take keys before the waveform is fetched.
_PEAKS_AFTER_MS = 200
_Keys = Qt.KeyboardModifier


class Timeline(Canvas):
    """The wheel scrolls, and with Ctrl or Alt zooms. Alt while dragging turns snapping off."""

    seek_requested = Signal(int)
    select_requested = Signal(int, object)  # A cue's id, and the keyboard modifiers.
    activated = Signal(int)  # A cue was double-clicked.
    retime_requested = Signal(int, int, int)  # A cue's id, start and end.
    shift_requested = Signal(list, int)  # The ids of several cues, and how far.
    create_requested = Signal(int, int)
    notice = Signal(str)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.is_snapping = True
        self.is_following = True
        # Dragged edges snap to these.
        self.cuts_ms: Sequence[int] = ()
        self._is_locked = False
        self._gap_frames = 2
        self._sound: tuple[Media, int] | None = None
        self._drag: Drag | None = None
        self._drag_times: tuple[int, int] | None = None
        self._is_scrubbing = False
        self._pointer_x = 0.0
        self._modifiers = _Keys.NoModifier
        self._peaks_job = JobRunner(self)
        self._peaks_job.reported.connect(self.add_peaks)
        self._peaks_job.failed.connect(self._tell_no_waveform)
        self._peaks_soon = QTimer(self, singleShot=True, interval=_PEAKS_AFTER_MS)
        self._peaks_soon.timeout.connect(self._load_peaks)
        self._edge_scroll = QTimer(self, interval=30)
        self._edge_scroll.timeout.connect(self._scroll_at_edge)
        self.setAccessibleName(tr("Timeline"))
        self.setAccessibleDescription(
            tr("Drag a cue or its edges to retime it. Drag across empty space to add a cue.")
        )
        self.setMouseTracking(True)

    @property
    def is_locked(self) -> bool:
        return self._is_locked or self.document.timing_locked

    def attach(self, player: Player) -> None:
        """Show this player's sound, frames and playhead, and let clicks move it."""
        self._player = player
        player.position_changed.connect(self.set_playhead)
        player.media_changed.connect(self._take_media)
        self.seek_requested.connect(player.seek)
        self._take_media()

    def set_document(self, document: Document) -> None:
        self._end_drag()
        super().set_document(document)

    def close_media(self) -> None:
        """Drop the waveform, and stop computing it."""
        self._peaks_soon.stop()
        self._peaks_job.cancel()
        self._sound = self.peaks = None
        self.redraw()

    def set_locked(self, locked: bool) -> None:
        self._is_locked = locked
        self._end_drag()

    def set_snapping(self, snapping: bool) -> None:
        self.is_snapping = snapping

    def set_following(self, following: bool) -> None:
        self.is_following = following

    def set_gap_frames(self, frames: int) -> None:
        """The gap that snapping leaves between neighbours, as the style profile asks."""
        self._gap_frames = frames

    def set_playhead(self, time_ms: int) -> None:
        view = self.view
        before, x = view.x_of(self.playhead_ms), view.x_of(time_ms)
        # A user who has scrolled away during playback is left there until the next jump.
        follows = 0 <= before <= view.width or not 0 <= time_ms - self.playhead_ms <= 250
        self.move_playhead(time_ms)
        if self.is_following and follows and not self._is_held() and not 0 <= x <= view.width - 2:
            view.place(time_ms, view.width * _LEAD)
            self.redraw()

    def show_range(self, start_ms: int, end_ms: int) -> None:
        """Scroll to a cue, unless it is in view already."""
        view = self.view
        if not self._is_held() and (start_ms < view.start_ms or end_ms > view.end_ms):
            spare = view.width - (end_ms - start_ms) / view.ms_per_px
            view.place(start_ms, max(view.width * _LEAD, spare / 3))
            self.redraw()

    def zoom_in(self) -> None:
        self.zoom_by(_ZOOM_STEP)

    def zoom_out(self) -> None:
        self.zoom_by(1 / _ZOOM_STEP)

    def zoom_by(self, factor: float, x: float | None = None) -> None:
        """What is at `x` stays there: by default the playhead, or else the middle of the view."""
        view = self.view
        if x is None:
            x = view.x_of(self.playhead_ms)
            x = x if 0 <= x <= view.width else view.width / 2
        view.place(view.time_at(x), x, view.ms_per_px / factor)
        self.redraw()

    def zoom_to_fit(self) -> None:
        self.zoom_to_range(0, round(self.view.length_ms))

    def zoom_to_range(self, start_ms: int, end_ms: int) -> None:
        width = self.view.width
        self.view.place((start_ms + end_ms) / 2, width / 2, (end_ms - start_ms) * 1.25 / width)
        self.redraw()

    def scroll_by(self, pixels: float) -> None:
        self.view.scroll_to(self.view.offset_px + pixels)
        self.redraw()

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(2 ** event.value(), event.position().x())
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, slide = event.angleDelta(), event.pixelDelta()
        notches = max(turn.x(), turn.y(), key=abs) / _WHEEL_NOTCH  # Alt swaps the two axes.
        if event.modifiers() & (_Keys.ControlModifier | _Keys.AltModifier):
            self.zoom_by(_ZOOM_STEP**notches, event.position().x())
        else:
            self.scroll_by(-(max(slide.x(), slide.y(), key=abs) or notches * self.width() / 10))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_held():  # Another button during a drag calls it off.
            self._end_drag()
            return
        point = event.position()
        cue, part = self._hit(point) or (None, Part.BODY)
        extends = bool(event.modifiers() & (_Keys.ControlModifier | _Keys.ShiftModifier))
        if event.button() == Qt.MouseButton.LeftButton:
            self._pointer_x = point.x()
            if point.y() < painting.RULER_PX:
                self._is_scrubbing = True
                self._seek(point.x())
            elif not (cue and extends):
                self._drag = Drag(self.view.time_at(point.x()), cue, part, self._moving(cue, part))
        if cue and (extends or cue.id not in self.selection):
            self.select_requested.emit(cue.id, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._is_held():
            self._show_cursor(event.position())
            return
        self._pointer_x, self._modifiers = event.position().x(), event.modifiers()
        self._follow_pointer()
        self._edge_scroll.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, times = self._drag, self._drag_times
        if drag is not None and times is None:
            if drag.cue and len(self.selection) > 1:
                self.select_requested.emit(drag.cue.id, _Keys.NoModifier)
            self._seek(event.position().x())
        self._end_drag()
        if drag is None or times is None:
            return
        if drag.cue is None:
            self.create_requested.emit(*times)
        elif times != (drag.cue.start_ms, drag.cue.end_ms) and self.document.get(drag.cue.id):
            if len(drag.moving) > 1:
                ids = [cue.id for cue in drag.moving if self.document.get(cue.id)]
                self.shift_requested.emit(ids, times[0] - drag.cue.start_ms)
            else:
                self.retime_requested.emit(drag.cue.id, *times)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        found = self._hit(event.position())
        if found and event.button() == Qt.MouseButton.LeftButton:
            self.activated.emit(found[0].id)
        else:
            self.mousePressEvent(event)

    def paint_over(self, painter: QPainter, colours: painting.Colours) -> None:
        if self._drag is None or self._drag_times is None:
            return
        drag, view, area = self._drag, self.view, self.area()
        spans = [self._drag_times]
        if drag.cue and len(drag.moving) > 1:
            shift_ms = self._drag_times[0] - drag.cue.start_ms
            spans = [(cue.start_ms + shift_ms, cue.end_ms + shift_ms) for cue in drag.moving]
        for start_ms, end_ms in spans:
            if end_ms > view.start_ms and start_ms < view.end_ms:
                rect = block_rect(start_ms, end_ms, view, area.top(), area.height())
                painting.paint_selected(painter, rect, colours)
        painting.paint_drag_times(painter, self._drag_times, self._pointer_x, view, colours)

    def _take_media(self) -> None:
        player, media = self._player, self._player.media
        self.frames, self.view.duration_ms = player.frames, player.duration_ms
        sound = (media, player.audio_track) if media and media.audio_tracks else None
        if sound != self._sound:
            is_other_track = self._sound is not None and self._sound[0] == media
            self.close_media()
            self._sound = sound
            if is_other_track:
                self._load_peaks()
            else:
                self._peaks_soon.start()
        self.redraw()

    def _load_peaks(self) -> None:
        if self._sound is None:
            return
        media, audio_track = self._sound
        try:
            peaks = cached_peaks(media, audio_track)
        except UserError as error:
            self._tell_no_waveform(str(error))
            return
        if peaks is None:
            self._peaks_job.start(compute_peaks, media, audio_track)
        else:
            self.add_peaks(peaks)

    def _tell_no_waveform(self, cause: str) -> None:
        self.notice.emit(tr("The waveform could not be made: {}").format(tr_message(cause)))

    def _hit(self, point: QPointF) -> tuple[Cue, Part] | None:
        return hit(self.blocks() or (), point)

    def _moving(self, cue: Cue | None, part: Part) -> tuple[Cue, ...]:
        if cue and part is Part.BODY and cue.id in self.selection:
            return tuple(filter(None, map(self.document.get, self.selection)))
        return (cue,) if cue else ()

    def _is_held(self) -> bool:
        return self._drag is not None or self._is_scrubbing

    def _follow_pointer(self) -> None:
        drag, view = self._drag, self.view
        if drag is None:
            self._seek(self._pointer_x)
            return
        if self._drag_times is None and abs(self._pointer_x - view.x_of(drag.from_ms)) < _DRAG_PX:
            return
        # Where cues are too crowded to be drawn singly, a drag could only hit one by chance.
        if self.is_locked or self.blocks() is None:
            if self.is_locked and drag.cue:
                self.notice.emit(tr("Timing is locked."))
            self._drag, self._drag_times, self._is_scrubbing = None, None, True
            self._seek(self._pointer_x)
            return
        snapper = None
        if self.is_snapping and not self._modifiers & _Keys.AltModifier:
            ids = {cue.id for cue in drag.moving}
            reach_ms = SNAP_PX * view.ms_per_px
            snapper = Snapper(
                self.document, self.frames, reach_ms, self._gap_frames, ids, self.cuts_ms
            )
        frame_ms = round(1000 / self.frames.rate)
        self._drag_times = drag.times(view.time_at(self._pointer_x), snapper, frame_ms)
        self.update()

    def _scroll_at_edge(self) -> None:
        past = self._pointer_x - min(max(self._pointer_x, 2), self.width() - 3)
        if past:
            self.scroll_by(max(-60, min(60, past * 2)))
            self._follow_pointer()

    def _end_drag(self) -> None:
        self._drag, self._drag_times, self._is_scrubbing = None, None, False
        self._edge_scroll.stop()
        self.update()

    def _seek(self, x: float) -> None:
        time_ms = min(max(0, self.view.time_at(x)), self.view.duration_ms)
        self.seek_requested.emit(self.frames.nearest_ms(time_ms))

    def _show_cursor(self, point: QPointF) -> None:
        found = None if self.is_locked else self._hit(point)
        if found is None:
            self.unsetCursor()
        elif found[1] is Part.BODY:
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        else:
            self.setCursor(Qt.CursorShape.SizeHorCursor)
