"""A frame of the video, fetched on another thread and only while it can be seen."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from engine.errors import UserError
from engine.media.probe import Media
from gui.language import tr
from gui.memory.store_thread import StoreThread

_SIZE = QSize(192, 108)
# Enough for a screen of twice the usual density.
_DENSITY = 2


class Thumbnail(QWidget):
    def __init__(self, thread: StoreThread) -> None:
        super().__init__()
        self._thread = thread
        self._wanted: tuple[Media, int] | None = None
        self._asked: tuple[Media, int] | None = None
        self.image = QImage()
        self.setFixedSize(_SIZE)
        self.setAccessibleName(tr("The picture during this cue"))

    def show_frame(self, media: Media | None, time_ms: int | None) -> None:
        self._wanted = (media, time_ms) if media and media.picture and time_ms is not None else None
        self.setVisible(bool(self._wanted))
        self._fetch()

    def showEvent(self, event: QShowEvent) -> None:
        self._fetch()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            size = self.image.size().scaled(_SIZE, Qt.AspectRatioMode.KeepAspectRatio)
            place = QRectF(0, 0, size.width(), size.height())
            place.moveCenter(QRectF(self.rect()).center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, self.image)

    def _fetch(self) -> None:
        if self._wanted and self._wanted != self._asked and self.isVisible():
            self._asked = self._wanted
            self._take(QImage())
            self._thread.run(partial(_frame, *self._wanted), self._take, "thumbnail")

    def _take(self, image: QImage) -> None:
        self.image = image
        self.update()


def _frame(media: Media, time_ms: int) -> QImage:
    from engine.media.analysis.decoding import frames_from, upright

    with suppress(UserError):  # The player has said what is wrong with the file.
        for _, frame in frames_from(media, time_ms):
            pixels = upright(frame, _DENSITY * _SIZE.width(), _DENSITY * _SIZE.height())
            height, width, _ = pixels.shape
            return QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
    return QImage()
