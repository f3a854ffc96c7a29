"""Teaches the memory as cues are confirmed, and has the drafts that this bears on made again."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import datetime

from PySide6.QtCore import QObject, QTimer, Signal

from engine.errors import UserError
from engine.memory.line import Languages, origin_of
from engine.subtitles.cue import State
from engine.subtitles.document import Change, Document
from engine.translate.lessons import Lesson, Lessons
from engine.translate.situations import Perceived
from gui.editor.session import Session
from gui.editor.translation import Translation
from gui.language import tr, tr_message
from gui.memory.store_thread import StoreThread

# The key in the project's settings, by which it knows its own lines after its folder has moved.
_ORIGIN = "memory_origin"
# A line that is being corrected will soon be confirmed again, and the drafts should not flicker.
_TYPING_PAUSE_MS = 3000
_CATCH_UP_CUES, _CATCH_UP_PAUSE_MS = 40, 40


@dataclass(slots=True)
class _Cause:
    document: Document
    # The undo step of the user's edit; None for an undo or a redo.
    group: Hashable = None


class _Pupil:
    """Lives on the thread, and follows one document at a time."""

    def __init__(self, thread: StoreThread) -> None:
        self._thread = thread
        self._series: str | None = None
        self._lessons: Lessons | None = None
        # Lessons wait here while the memory cannot be written.
        self._owed: list[tuple[str | None, Lesson]] = []

    def leave(self) -> None:
        self._lessons = None

    def begin(self, lessons: Lessons, series: str | None) -> bool:
        """Whether to catch up. Except after `leave`, the lines go from where they were taught."""
        former, former_series = self._lessons, self._series
        self._lessons, self._series, languages = lessons, series, lessons.languages
        if former and (former_series, former.languages) != (series, languages):
            lines = tuple(former.lines())
            if lines and former.languages[1] != languages[1] and former.is_in_its_languages():
                return False  # The user goes on to a second language.
            self._give(former_series, Lesson(withdraw=lines))
        return True

    def catch_up(self, ids: list[int]) -> bool | UserError:
        try:
            store = self._thread.store(self._series)
            return self._lessons is not None and self._lessons.catch_up(store, ids)
        except UserError as error:
            return error

    def follow(self, change: Change) -> list[str]:
        return self._give(self._series, self._lessons.follow(change)) if self._lessons else []

    def perceive(self, signals: Perceived) -> list[str]:
        return self._give(self._series, self._lessons.perceive(signals)) if self._lessons else []

    def _give(self, series: str | None, lesson: Lesson) -> list[str]:
        if not (lesson.teach or lesson.withdraw):
            return []
        self._owed.append((series, lesson))
        sources = []
        while self._owed:
            series, lesson = self._owed[0]
            sources += lesson.give(self._thread.store(series))
            del self._owed[0]
        return sources


class Teaching(QObject):
    # The memory's lines are different, or it is another memory.
    changed = Signal()

    def __init__(self, session: Session, translation: Translation, thread: StoreThread) -> None:
        super().__init__(session)
        self.session, self._translation, self._thread = session, translation, thread
        self._pupil = _Pupil(thread)
        self._place: tuple[str | None, Languages | None] | None = None
        self._cause = _Cause(session.document)
        # Confirmed cues of which it is not yet known that the memory has them.
        self._unchecked: list[int] = []
        # What awaits redrafting, and the undo step that the redrafts will join.
        self._sources: list[str] = []
        self._group: Hashable = None
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._redraft)
        session.opened.connect(self._leave)
        session.settings_changed.connect(self._begin)
        session.changed.connect(self._follow)
        session.edited.connect(self._note_group)

    @property
    def is_busy(self) -> bool:
        return self._thread.is_busy or bool(self._unchecked)

    def spread(self, sources: Iterable[str], group: Hashable = None, delay_ms: int = 0) -> None:
        """Lines with these sources have been learned, corrected or forgotten."""
        self._sources += sources
        self._group = group or object()
        self._pause.start(delay_ms)
        self.changed.emit()

    def perceive(self, then: Callable[[list[str]], None]) -> None:
        """Follow the session's signals. `then` gets the sources whose lines changed by that."""
        signals = self.session.signals

        def taught(sources: list[str]) -> None:
            if sources:
                self.changed.emit()
            then(sources)

        self._thread.run(lambda: self._pupil.perceive(signals), taught)

    def _leave(self) -> None:
        self._place, self._unchecked = None, []
        self._pause.stop()
        self._sources.clear()
        self._thread.run(self._pupil.leave, bool)

    def _begin(self) -> None:
        session = self.session
        place = series, languages = session.project.series, session.languages
        if place == self._place:
            return
        self._place, self._unchecked = place, []
        self.changed.emit()
        if not (languages and session.is_open):
            return
        cues, origin, signals = list(session.document.cues), self._origin(), session.signals

        def begun(may_catch_up: bool) -> None:
            if may_catch_up and place is self._place:
                self._unchecked = [cue.id for cue in cues if cue.state == State.CONFIRMED]
                self._catch_up()

        self._thread.run(
            lambda: self._pupil.begin(Lessons(cues, languages, origin, signals), series), begun
        )

    def _catch_up(self) -> None:
        """A few cues at a time, so that a long project keeps no new confirmation waiting."""
        ids = self._unchecked[:_CATCH_UP_CUES]
        del self._unchecked[:_CATCH_UP_CUES]
        if ids:
            self._thread.run(lambda: self._pupil.catch_up(ids), self._caught_up)

    def _caught_up(self, outcome: bool | UserError) -> None:
        if isinstance(outcome, UserError):
            self._unchecked = []
            message = tr("The confirmed cues were not added to the memory. {}")
            self.session.warning.emit(message.format(tr_message(str(outcome))))
        elif outcome:
            self.changed.emit()  # And no redrafting: opening a project must not change it.
        QTimer.singleShot(_CATCH_UP_PAUSE_MS, self, self._catch_up)

    def _origin(self) -> str:
        project = self.session.project
        if not isinstance(project.settings.get(_ORIGIN), str):
            path = project.source_path or project.video or project.path
            untitled = f"{tr('Untitled')} {datetime.now():%Y-%m-%d %H.%M.%S}"
            project.settings[_ORIGIN] = origin_of(path) if path else untitled
        return project.settings[_ORIGIN]

    def _follow(self, change: Change) -> None:
        cause = self._cause = _Cause(self.session.document)
        self._thread.run(lambda: self._pupil.follow(change), lambda got: self._taught(got, cause))

    def _note_group(self, _: Change, group: Hashable) -> None:
        self._cause.group = group

    def _taught(self, sources: list[str], cause: _Cause) -> None:
        session = self.session
        if not sources or cause.document is not session.document:
            return
        if cause.group is None or session.document.is_undone(cause.group):
            # Undo and redo bring back the drafts of the time, and a new step would cost the redo.
            # With no sources, only those that still rest on a line that is gone are made again.
            self._sources.clear()
            self.spread(())
        else:
            cue = session.document.get(session.typing_in)
            is_typing = cue is not None and cue.state == State.EDITED
            self.spread(sources, cause.group, _TYPING_PAUSE_MS * is_typing)

    def _redraft(self) -> None:
        session, resident, setup = self.session, self._translation.resident, self._translation.setup
        sources, self._sources = self._sources, []
        cues = session.document.cues
        # Somebody who translates by hand does not want a model fetched and loaded unasked.
        if setup and (resident.pid or any(cue.state == State.DRAFT for cue in cues)):
            near, spare = max(session.row, 0), [session.typing_in]
            ticket = resident.redraft(setup, cues, sources, near=near, spare=spare)
            self._translation.receive(ticket, self._group, "Translate")
