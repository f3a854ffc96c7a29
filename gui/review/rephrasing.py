"""Other translations of one cue, asked of the resident worker."""

from PySide6.QtCore import QObject, Qt, Signal

from engine.jobs.messages import Drafted, Ended, Event, Rephrase
from engine.jobs.process import Outcome
from engine.subtitles import edits
from engine.subtitles.cue import Cue
from engine.subtitles.document import Edit
from engine.translate.drafts import Draft
from gui.editor.session import Session
from gui.editor.translation import Translation
from gui.jobs import Gate
from gui.language import tr_message


class Rephrasing(QObject):
    changed = Signal()
    _heard = Signal(object)

    def __init__(self, session: Session, translation: Translation) -> None:
        super().__init__(session)
        self._session, self._translation = session, translation
        # The cue, as it was, that `found` is for. Each is a draft of the sentence's cues.
        self.cue: Cue | None = None
        self.found: list[tuple[Draft, ...]] = []
        self._ticket = 0
        self._gate = Gate(self)
        self._heard.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        session.opened.connect(self.forget)

    @property
    def is_running(self) -> bool:
        return bool(self._ticket)

    @property
    def is_possible(self) -> bool:
        return self._session.languages is not None

    @property
    def is_cheap(self) -> bool:
        """Whether no model would have to be loaded, or downloaded, first."""
        return self.is_possible and self._translation.resident.has_translator

    def ask(self, cue: Cue) -> None:
        self.forget()
        document, resident = self._session.document, self._translation.resident
        if setup := self._translation.setup:
            work = Rephrase(document.row_of(cue.id))
            self.cue, self._ticket = cue, resident.ask(setup, document.cues, work, self._deliver)
            self.changed.emit()

    def forget(self) -> None:
        ticket, self._ticket = self._ticket, 0
        self.cue, self.found = None, []
        self._translation.resident.cancel(ticket)

    def use(self, number: int) -> None:
        """Nothing, if a cue of the sentence has changed since."""
        pairs = [(self._session.document.get(draft.id), draft) for draft in self.found[number]]
        put = tuple(
            edits.with_text(cue, "target", draft.text)
            for cue, draft in pairs
            if cue and cue.revision == draft.revision
        )
        if len(put) == len(pairs):
            self._session.document.apply(Edit("Use another translation", put))
        self.forget()

    def _deliver(self, event: Event) -> None:
        self._gate.let_through(lambda: self._heard.emit(event))

    def _hear(self, event: Event) -> None:
        if event.ticket != self._ticket:
            return
        if isinstance(event, Drafted):
            self.found.append(event.drafts)
        elif isinstance(event, Ended):
            self._ticket = 0
            if event.outcome not in (Outcome.FINISHED, Outcome.CANCELLED):
                self._session.warning.emit(tr_message(event.message))
            self.changed.emit()
