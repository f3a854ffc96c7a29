"""A long job in the status bar, with its progress and a button that stops it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from gui.commands.registry import Registry
from gui.editor.session import Session
from gui.jobs import JobRunner
from gui.language import tr, tr_message
from gui.widgets import close_button, label, named, row

_STEPS = 1000


class Task(QWidget):
    """The job reports a share done, a stage's name with its share, or a notice."""

    # The job has ended in any way, and its result has been taken.
    ended = Signal()

    def __init__(self, session: Session, registry: Registry) -> None:
        super().__init__()
        self._session, self._registry = session, registry
        self._title = ""
        self._take: Callable[[Any], object] = bool
        self.activity = label(kind="muted")
        self._progress = named(QProgressBar(textVisible=False), tr("Progress"))
        self._progress.setFixedWidth(120)
        self.setLayout(row(self.activity, self._progress, close_button(tr("Stop"), self.stop)))
        self._runner = JobRunner(self)
        self._runner.reported.connect(self._show)
        self._runner.finished.connect(self._finish)
        self._runner.failed.connect(self._fail)

    @property
    def is_running(self) -> bool:
        return self._runner.is_running

    def start(
        self, title: str, take: Callable[[Any], object], work: Callable[..., Any], *arguments: Any
    ) -> None:
        """`take` gets what `work` returns."""
        self._title, self._take = title, take
        self._runner.start(work, *arguments)
        self._show(0.0)
        self.show()

    def stop(self) -> None:
        if self.is_running:
            self._runner.cancel()
            self._session.notice.emit(tr("Stopped. Nothing was changed."))
            self._end()

    def _show(self, report: float | tuple[str, float] | str) -> None:
        if isinstance(report, str):
            self._session.notice.emit(report)
            return
        title, share = report if isinstance(report, tuple) else (self._title, report)
        self._progress.setRange(0, _STEPS if share else 0)
        self._progress.setValue(int(share * _STEPS))
        self.activity.setText(f"{tr_message(title)} {share:.0%}")

    def _finish(self, result: object) -> None:
        self._registry.attempt(self._take, result)
        if not self.is_running:
            self._end()

    def _fail(self, message: str) -> None:
        self._session.warning.emit(message)
        self._end()

    def _end(self) -> None:
        self.hide()
        self.ended.emit()
        self._registry.refresh()
