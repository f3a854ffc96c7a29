"""The real editor window, and a user who works it by keys and answers its dialogs."""

from collections import deque
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
)

from engine.subtitles.formats.clock import timestamp
from gui.application import make_window
from gui.language import use_language
from gui.settings import Settings


class User:
    """A dialog that `expect` has not announced is cancelled, and fails the test."""

    def __init__(self, window, folder):
        self.window, self.folder = window, folder
        # The text of every dialog so far.
        self.read = []
        self.unexpected = []
        self.answers = deque()
        self.watch = QTimer(interval=10)
        self.watch.timeout.connect(self._answer)
        self.watch.start()

    @property
    def cues(self):
        return list(self.window.session.document.cues)

    def write(self, name, *cues):
        """An SRT file. A cue is (start, end, text), or text for two seconds in every three."""
        timed = [
            (3000 * n + 1000, 3000 * n + 3000, cue) if isinstance(cue, str) else cue
            for n, cue in enumerate(cues)
        ]
        blocks = (
            f"{n}\n{timestamp(start)} --> {timestamp(end)}".replace(".", ",") + f"\n{text}\n\n"
            for n, (start, end, text) in enumerate(timed, 1)
        )
        (self.folder / name).write_text("".join(blocks), "utf-8")
        return self.folder / name

    def open(self, *cues, **settings):
        self.window.open(path := self.write("film.en.srt", *cues))
        self.window.session.configure(**{"target_language": "de", **settings})
        return path

    def press(self, *keys):
        for key in keys:
            stroke = QKeySequence(key)[0]
            QTest.keyClick(self.focus(), stroke.key(), stroke.keyboardModifiers())

    def type(self, text):
        """What no US keyboard has arrives as an input method sends it."""
        for letter in text:
            if letter == "\n":
                self.press("Shift+Return")
            elif letter.isascii():
                QTest.keyClick(self.focus(), letter)
            else:
                self.compose("", letter)

    def compose(self, unfinished, finished=""):
        event = QInputMethodEvent(unfinished, [])
        event.setCommitString(finished)
        QApplication.sendEvent(self.focus(), event)

    def run(self, command):
        assert self.window.registry[command].isEnabled(), command
        self.window.registry[command].trigger()

    def expect(self, *answers):
        """For each dialog to come: a button's text, a path to choose, or a function of it."""
        self.answers.extend(answers)

    def focus(self):
        """With no window manager, nothing else hands the keys back after a dialog."""
        top = QApplication.activeModalWidget() or self.window
        if not top.isActiveWindow():
            top.activateWindow()
            assert QTest.qWaitForWindowActive(top, 20_000)
        return top.focusWidget() or top

    def wait_until(self, is_done, seconds=90):
        # Not QTest.qWait, which keeps the interpreter from the worker's listening thread.
        for _ in range(seconds * 50):
            if is_done():
                return
            QTimer.singleShot(20, (loop := QEventLoop()).quit)
            loop.exec()
        pytest.fail(f"It never happened. The banners say: {self.window.banners.messages}")

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QDialog):
            return
        self.read.append("\n".join(filter(None, (x.text() for x in dialog.findChildren(QLabel)))))
        if not self.answers:
            self.unexpected.append(self.read[-1])
            dialog.reject()
            return
        answer = self.answers.popleft()
        self.watch.stop()
        # From a timer of its own, so that this one can answer a dialog that the answer opens.
        QTimer.singleShot(0, dialog, lambda: self._give(dialog, answer))

    def _give(self, dialog, answer):
        self.watch.start()
        if isinstance(answer, Path):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
            dialog.findChild(QDialogButtonBox).accepted.emit()
        elif isinstance(answer, str):
            buttons = dialog.findChildren(QAbstractButton)
            next(each for each in buttons if each.text().replace("&", "") == answer).click()
        else:
            self.watch.stop()
            try:
                answer(dialog)
            except BaseException:
                dialog.reject()
                raise
            finally:
                self.watch.start()


@pytest.fixture
def window(qapp, qtbot):
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    if not Settings.load().language:
        # Or typing, or opening a video, would start a worker in every test.
        Settings(language="en", checks_wording=False, analyses_videos=False).save()
    window = make_window(qapp)
    with qtbot.waitActive(window, timeout=20_000):
        window.show()
        window.activateWindow()
    yield window
    window.session.close()
    window.close()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qapp.setStyleSheet("")
    use_language("en")


@pytest.fixture
def user(window, tmp_path):
    user = User(window, tmp_path)
    yield user
    user.watch.stop()
    assert (user.unexpected, list(user.answers)) == ([], [])
