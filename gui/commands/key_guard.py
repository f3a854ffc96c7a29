"""Keep shortcuts from taking keys that belong to the widget with the focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

_BARE_KEYS = "takesBareShortcuts"
_Modifier = Qt.KeyboardModifier
_COMMAND_MODIFIERS = _Modifier.ControlModifier | _Modifier.AltModifier | _Modifier.MetaModifier
_UP_AND_DOWN = (Qt.Key.Key_Up, Qt.Key.Key_Down)
_Key = QKeySequence.StandardKey
# Not Undo: after Replace all it means the cues, wherever the focus is.
_EDITING_KEYS = (_Key.Copy, _Key.Cut, _Key.Paste, _Key.SelectAll)


def allow_bare_shortcuts(*widgets: QWidget) -> None:
    """Let keys such as Space, Delete and Enter run commands while one of these has the focus."""
    for widget in widgets:
        widget.setProperty(_BARE_KEYS, True)


def is_bare(event: QKeyEvent) -> bool:
    is_function_key = Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
    return not (is_function_key or event.modifiers() & _COMMAND_MODIFIERS)


class KeyGuard(QObject):
    """While an input method is composing, every key is its own."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._composing = False
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        # A filter on the whole application would send every paint and timer through Python.
        self._composing = False
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if QApplication.activePopupWidget():
            return False  # A chooser's list takes Enter as it asks whether it is a shortcut.
        if isinstance(event, QInputMethodEvent):
            self._composing = bool(event.preeditString())
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if self._composing or (is_bare(event) and not watched.property(_BARE_KEYS)):
                event.accept()
                return True
            if _is_for_commands(event):
                event.ignore()
                return True
        return False


def _is_for_commands(event: QKeyEvent) -> bool:
    """Text boxes would claim these as Emacs keys on X11, or as moves by paragraph on macOS."""
    if event.key() == Qt.Key.Key_Insert:  # With Ctrl and Shift it would paste, on X11.
        return event.modifiers() == _Modifier.ControlModifier | _Modifier.ShiftModifier
    is_contested = Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z or event.key() in _UP_AND_DOWN
    return is_contested and not is_bare(event) and not any(map(event.matches, _EDITING_KEYS))
