"""Sends cues to the resident worker and writes its drafts into the document."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from engine.jobs.messages import Downloading, Drafted, Ended, Event, Notice
from engine.jobs.process import Outcome
from engine.jobs.resident import Resident
from engine.models import catalogue, shelf
from engine.subtitles.cue import State
from engine.translate.drafts import Setup
from gui.editor.session import Session
from gui.language import tr, tr_message
from gui.settings import Settings

# The key of the chosen model in the project's settings.
MODEL = "model"
# The first keys, frames and peaks come before the translator.
_WARM_UP_AFTER_MS = 2000


@dataclass(slots=True)
class _Run:
    group: Hashable
    title: str
    drafted: set[int] = field(default_factory=set)
    # Cues whose drafts came too late, because a time or a note had changed meanwhile.
    missed: set[int] = field(default_factory=set)


class Translation(QObject):
    # What is being done, and how much of how much; a total of 0 while that is unknown.
    progressed = Signal(str, object, object)
    running_changed = Signal()
    # The `Ended` of any ticket, also of those that were given to `receive`.
    ended = Signal(object)
    _heard = Signal(object)

    def __init__(self, session: Session, settings: Settings) -> None:
        super().__init__(session)
        self._session, self._settings = session, settings
        self._heard.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        self.resident = Resident(self._heard.emit)
        self._runs: dict[int, _Run] = {}
        # The tickets that the user asked for, as opposed to those that follow from an edit.
        self._asked: set[int] = set()
        self._setup: Setup | None = None
        self._warming = 0
        # What the worker said while it warmed up, which matters once the user translates.
        self._held_notices: list[str] = []
        self._warm_up_soon = QTimer(self, singleShot=True, interval=_WARM_UP_AFTER_MS)
        self._warm_up_soon.timeout.connect(self._warm_up)
        session.opened.connect(self.stop)
        for signal in (session.opened, session.signals_changed):
            signal.connect(self._pass_signals_on)
        session.changed.connect(self._stop_undone)
        session.settings_changed.connect(self._stop_outdated)

    @property
    def is_running(self) -> bool:
        return bool(self._asked)

    @property
    def setup(self) -> Setup | None:
        """None until two different languages are chosen."""
        if not (languages := self._session.languages):
            return None
        project, (source, target) = self._session.project, languages
        usual = self._settings.model or None
        entry = catalogue.find(usual) if usual else None
        is_for_pair = not entry or entry.translates(source, target)
        return Setup(
            source,
            target,
            model=project.settings.get(MODEL) or (usual if is_for_pair else None),
            speed=self._settings.speed,
            profile=project.profile,
            series=project.series,
            endpoint=self._settings.mirror or None,
        )

    def start(self, row: int = 0, only: Iterable[int] | None = None) -> None:
        """Translate from `row` on and then the rest, or only some ids, as one undo step."""
        self._session.typing_in = 0
        self._ask(_Run(object(), "Translate"), row, only)
        self.progressed.emit(tr("Loading the translator…"), 0, 0)
        self._warming = 0
        while self._held_notices:
            self._session.warning.emit(self._held_notices.pop(0))

    def receive(self, ticket: int, group: Hashable, title: str) -> None:
        """Take the drafts of a request made to `resident`, into the undo step of `group`."""
        self._runs[ticket] = _Run(group, title)

    def cancel(self, ticket: int) -> None:
        self._runs.pop(ticket, None)
        self.resident.cancel(ticket)
        self._forget(ticket)

    def stop(self) -> None:
        """What has been drafted stays."""
        for ticket in list(self._runs):
            self.cancel(ticket)

    def close(self) -> None:
        self._warm_up_soon.stop()
        self.stop()
        self.resident.close()

    def _pass_signals_on(self) -> None:
        self.resident.signals = self._session.signals

    def _warm_up(self) -> None:
        """Only with a model that is here already: nothing is downloaded unasked."""
        setup = self.setup
        if not setup or self._runs or all(c.state.is_users for c in self._session.document.cues):
            return
        usable = (entry.repository for entry in catalogue.for_pair(setup.source, setup.target))
        here = {model.name for model in shelf.installed()}
        if here.intersection([setup.model] if setup.model else usable):
            self._warming = self.resident.warm_up(setup)

    def _ask(self, run: _Run, row: int, only: Iterable[int] | None) -> None:
        if setup := self.setup:
            cues = self._session.document.cues
            ticket = self.resident.translate(setup, cues, start=row, only=only)
            self._runs[ticket] = run
            self._asked.add(ticket)
            self.running_changed.emit()

    def _forget(self, ticket: int) -> None:
        if ticket in self._asked:
            self._asked.remove(ticket)
            self.running_changed.emit()

    def _stop_undone(self) -> None:
        for ticket, run in list(self._runs.items()):
            if self._session.document.is_undone(run.group):
                self.cancel(ticket)

    def _stop_outdated(self) -> None:
        former, self._setup = self._setup, self.setup
        if former != self._setup:
            self.stop()
            self._held_notices.clear()
            self._warm_up_soon.start()

    def _hear(self, event: Event) -> None:
        run = self._runs.get(event.ticket)
        match event:
            case Drafted() if run:
                self._write(run, event)
            case Downloading(ticket, done, total) if ticket in self._asked:
                self.progressed.emit(tr("Downloading the model…"), done, total)
            case Notice(ticket, message) if ticket == self._warming:
                self._held_notices.append(tr_message(message))
            case Notice(_, message) if run or self.is_running:
                self._session.warning.emit(tr_message(message))
            case Ended():
                if run:
                    self._end(run, event)
                self.ended.emit(event)

    def _write(self, run: _Run, event: Drafted) -> None:
        document, results = self._session.document, []
        for draft in event.drafts:
            cue = document.get(draft.id)
            if cue and cue.id != self._session.typing_in:
                if draft.fits(cue):
                    results.append(draft.written_into(cue))
                else:
                    run.missed.add(cue.id)
        run.drafted.update(cue.id for cue in results)
        document.apply_results(results, run.group, run.title)
        if event.ticket in self._asked:
            self.progressed.emit(tr("Translating…"), event.done, event.total)

    def _end(self, run: _Run, event: Ended) -> None:
        del self._runs[event.ticket]
        if event.outcome is Outcome.FINISHED and event.ticket in self._asked:
            missed = map(self._session.document.get, run.missed)
            again = [cue.id for cue in missed if cue and cue.state == State.UNTRANSLATED]
            run.missed.clear()
            if again:
                self._ask(run, 0, again)
            else:
                self._session.notice.emit(tr("Cues translated: {}").format(len(run.drafted)))
        elif event.outcome is Outcome.REFUSED:
            self._session.warning.emit(tr_message(event.message))
        elif event.outcome in (Outcome.CRASHED, Outcome.FAILED):
            message = tr(
                "The translator stopped ({}). Your work is safe; translate again to go on."
            )
            self._session.warning.emit(message.format(tr_message(event.message)))
        self._forget(event.ticket)
