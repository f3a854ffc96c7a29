"""The queue's items, two lines each."""

from collections.abc import Callable

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from engine.subtitles.markup import plain
from gui.commands.key_guard import allow_bare_shortcuts, is_bare
from gui.editor.session import Session
from gui.icons import paint_icon
from gui.language import tr
from gui.review.decisions import LOOKS, Case
from gui.review.queue import Item, Queue
from gui.theme import colour
from gui.widgets import line_height

Index = QModelIndex | QPersistentModelIndex
_Key = Qt.Key
# In the table of cues these would confirm or delete the cue.
_OWN_KEYS = {
    _Key.Key_Return: "queue.accept",
    _Key.Key_Enter: "queue.accept",
    _Key.Key_Delete: "queue.reject",
}
_PADDING = 8


class ItemModel(QAbstractListModel):
    def __init__(self, queue: Queue, case_of: Callable[[Item], Case | None]) -> None:
        super().__init__(queue)
        self._queue, self._case_of = queue, case_of
        self._count = 0

    def follow(self) -> None:
        self.beginResetModel()
        self._count = len(self._queue.items)
        self.endResetModel()

    def case(self, row: int) -> Case | None:
        items = self._queue.items
        return self._case_of(items[row]) if 0 <= row < len(items) else None

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else self._count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        is_text = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
        return case.reason if is_text and (case := self.case(index.row())) else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: ItemModel, session: Session) -> None:
        super().__init__(model)
        self._model, self._session = model, session

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (case := self._model.case(index.row())):
            return
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("selection"))
            painter.drawRoundedRect(option.rect.adjusted(0, 1, -2, -1), 6, 6)
        metrics, area = painter.fontMetrics(), option.rect.adjusted(_PADDING, 5, -_PADDING, -5)
        height, size = area.height() // 2, metrics.height()
        _, icon, role = LOOKS[case.item.kind]
        paint_icon(painter, QRect(area.left(), area.top() + 1, size, size), icon, role)
        top = QRect(area.left() + size + _PADDING, area.top(), 0, height)
        top.setRight(area.right())
        number = str(self._session.document.row_of(case.cue.id) + 1)
        text = " ".join(plain((case.cue.target or case.cue.source)[:300]).split())
        middle, room = Qt.AlignmentFlag.AlignVCenter, top.width()
        painter.setPen(colour("muted"))
        painter.drawText(top, middle | Qt.AlignmentFlag.AlignRight, number)
        elide = Qt.TextElideMode.ElideRight
        painter.drawText(top.translated(0, height), middle, metrics.elidedText(text, elide, room))
        room -= metrics.horizontalAdvance(number) + _PADDING
        painter.setPen(colour("text"))
        title = case.proposal.change if case.proposal else case.reason
        painter.drawText(top, middle, metrics.elidedText(title, elide, room))
        painter.restore()


class ItemList(QTableView):
    """A table, because a list would lay out each of its rows after every change."""

    # The id of a command.
    commanded = Signal(str)
    # The user pressed the key of another translation, counted from 0.
    numbered = Signal(int)

    def __init__(self, model: ItemModel, session: Session) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName(tr("Review queue"))
        self.setModel(model)
        self.setItemDelegate(_Delegate(model, session))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for header, mode in (
            (self.horizontalHeader(), QHeaderView.ResizeMode.Stretch),
            (self.verticalHeader(), QHeaderView.ResizeMode.Fixed),
        ):
            header.hide()
            header.setSectionResizeMode(mode)
        self.verticalHeader().setDefaultSectionSize(2 * line_height(self) + 10)
        allow_bare_shortcuts(self)

    def event(self, event: QEvent) -> bool:
        is_asked = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if (
            is_asked
            and isinstance(event, QKeyEvent)
            and is_bare(event)
            and event.key() in _OWN_KEYS
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _OWN_KEYS:
            self.commanded.emit(_OWN_KEYS[_Key(event.key())])
        elif _Key.Key_1 <= event.key() <= _Key.Key_9:
            self.numbered.emit(event.key() - _Key.Key_1)
        elif not event.text().isalnum():  # Qt would search the items for it.
            super().keyPressEvent(event)
