"""A box for one cue's text. Undo belongs to the document, so the box keeps none of its own."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QHelpEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QMenu, QTextEdit, QToolTip

from engine.subtitles.markup import TAG
from gui import theme
from gui.commands.key_guard import is_bare
from gui.widgets import tooltip

_LINE_END = re.compile("\r\n?|[\u2028\u2029]")
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def _units(text: str) -> int:
    """Qt counts UTF-16 units, so an emoji or a rare Chinese character is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Underline(NamedTuple):
    start: int
    end: int
    # One of the theme's colours.
    role: str
    tip: str


class _Markup(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for tag in TAG.finditer(text):
            self.setFormat(_units(text[: tag.start()]), _units(tag[0]), theme.colour("accent"))


class TextBox(QTextEdit):
    # The user changed the text to this.
    typed = Signal(str)
    # An input method has begun a word that is not yet part of the text.
    composing = Signal()
    # The context menu is about to open on the underline of this index.
    underline_menu = Signal(QMenu, int)

    def __init__(self, name: str) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # A dropped file is for the window to open.
        self._known = ""
        self._showing = False
        self.underlines: list[Underline] = []
        self._markup = _Markup(self.document())
        self.textChanged.connect(self._report)

    @property
    def text(self) -> str:
        # `toPlainText` would turn no-break spaces into ordinary ones.
        return _LINE_END.sub("\n", self.document().toRawText())

    @property
    def span(self) -> tuple[int, int]:
        """The selection, or twice the cursor, as indices into `text`."""
        encoded, cursor = self.text.encode("utf-16-le", "surrogatepass"), self.textCursor()
        start, end = (
            len(encoded[: 2 * units].decode("utf-16-le", "surrogatepass"))
            for units in (cursor.selectionStart(), cursor.selectionEnd())
        )
        return start, end

    @property
    def inner_cursor(self) -> int | None:
        """The cursor, if it has words on both sides."""
        at, text = self.span[0], self.text
        return at if text[:at].strip() and text[at:].strip() else None

    @property
    def is_composing(self) -> bool:
        return bool(self.textCursor().block().layout().preeditAreaText())

    def select_span(self, start: int, end: int) -> None:
        self.setTextCursor(self._cursor(start, end))

    def underline(self, underlines: Iterable[Underline]) -> None:
        self.underlines, marks = list(underlines), []
        for each in self.underlines:
            look, tint = QTextCharFormat(), QColor(theme.colour(each.role))
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(tint)
            tint.setAlpha(28)
            look.setBackground(tint)
            mark = QTextEdit.ExtraSelection()
            mark.cursor, mark.format = self._cursor(each.start, each.end), look
            marks.append(mark)
        self.setExtraSelections(marks)

    def show_text(self, text: str, *, same_cue: bool = False) -> None:
        """Within one cue the cursor goes to the end of what changed, as after any undo."""
        former = self.text
        if same_cue and text == former:
            return
        self._showing = True
        self.setPlainText(text)
        self._known = self.text
        unchanged = 0
        while same_cue and former[-unchanged - 1 :] == text[-unchanged - 1 :]:
            unchanged += 1
        self.select_span(len(text) - unchanged, len(text) - unchanged)
        self._showing = False

    def set_direction(self, direction: Qt.LayoutDirection) -> None:
        """Qt goes by the first letter, which may be a tag's."""
        option = self.document().defaultTextOption()
        if option.textDirection() != direction:
            option.setTextDirection(direction)
            self.document().setDefaultTextOption(option)

    def finish_composing(self) -> None:
        if self.is_composing:
            QGuiApplication.inputMethod().commit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            is_line_break = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            if (
                (event.key() in _ENTER and not is_line_break)
                or event.key() == Qt.Key.Key_Escape
                or any(map(event.matches, (keys.Undo, keys.Redo)))
            ):
                event.ignore()
                return False
            if is_bare(event):
                event.accept()
                return True
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self._underline_at(event.pos())) is not None:
            QToolTip.showText(event.globalPos(), tooltip(self.underlines[index].tip), self)
            return True
        return super().viewportEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self._underline_at(self.cursorRect().center() if is_by_key else event.pos())
        menu = self.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if index is not None:
            self.underline_menu.emit(menu, index)
        menu.popup(event.globalPos())

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if self.isReadOnly():  # Qt would take the text all the same.
            return
        super().inputMethodEvent(event)
        if event.preeditString():
            self.composing.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_markup"):
            self._markup.rehighlight()
            self.underline(self.underlines)
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # A split uses this box's cursor even while the other box has the focus.
        if not self.hasFocus() and self.inner_cursor is not None:
            with QPainter(self.viewport()) as painter:
                painter.fillRect(self.cursorRect(), theme.colour("accent"))

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor, text = self.textCursor(), self.text
        cursor.setPosition(_units(text[:start]))
        cursor.setPosition(_units(text[:end]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _underline_at(self, point: QPoint) -> int | None:
        at, text = self.cursorForPosition(point).position(), self.text
        spans = ((_units(text[: u.start]), _units(text[: u.end])) for u in self.underlines)
        return next((index for index, (start, end) in enumerate(spans) if start <= at <= end), None)

    def _report(self) -> None:
        # Qt also signals a change of colour, and each letter of an unfinished composition.
        if not self._showing and (text := self.text) != self._known:
            self._known = text
            self.typed.emit(text)
