"""Each cue's grammar and spelling proposals, kept fresh by the resident worker."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from operator import attrgetter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from engine.correct.brief import Brief
from engine.correct.proposal import Proposal
from engine.correct.verdicts import Rejections
from engine.jobs.messages import Check, Checked, Ended, Event
from engine.jobs.process import Outcome
from engine.jobs.resident import Resident
from engine.subtitles import edits
from engine.subtitles.checks import Finding
from engine.subtitles.cue import Cue, State
from engine.subtitles.document import Change
from engine.translate.drafts import Setup
from gui.editor.findings import Findings
from gui.editor.session import Session
from gui.jobs import Gate
from gui.language import tr

_TYPING_PAUSE_MS = 30
# The sweep through the film rests this long after an edit, so that the next finds the worker free.
_SWEEP_PAUSE_MS = 700
# A change to more cues than this is no keystroke, and waits its turn.
_FEW = 4
_MANY = 500
_CUES_A_SWEEP = 300


def reason_of(proposal: Proposal) -> str:
    return f"{tr(proposal.reason)}: {proposal.change}"


def corrected(cue: Cue, text: str) -> Cue:
    """Mending a word takes back neither a confirmation nor the doubts about the rest."""
    state = State.CONFIRMED if cue.state == State.CONFIRMED else State.EDITED
    return replace(edits.with_text(cue, "target", text), state=state, doubts=cue.doubts)


class Proofing(QObject):
    # The ids of cues whose proposals are different now.
    changed = Signal(list)
    progressed = Signal()
    # There is something to check. Comes before the worker is asked.
    needed = Signal()
    failed = Signal(str)
    _heard = Signal(object)

    def __init__(self, session: Session, resident: Resident, findings: Findings) -> None:
        super().__init__(session)
        self._session, self._resident = session, resident
        # None while nothing is to be checked; empty if the language has no check.
        self.kinds: tuple[str, ...] | None = None
        self._language = ""
        self._brief = Brief()
        self._rejections = Rejections(())
        self._proposals: dict[int, tuple[Proposal, ...]] = {}
        # By cue, the latest ticket that has answered, since a sweep may answer after a keystroke.
        self._answered: dict[int, int] = {}
        # Each of these three by whether it is urgent.
        self._due: dict[bool, set[int]] = {True: set(), False: set()}
        self._asked: dict[bool, tuple[int, list[int]]] = {}
        self._pauses = {
            is_urgent: QTimer(self, singleShot=True, interval=pause_ms)
            for is_urgent, pause_ms in ((True, _TYPING_PAUSE_MS), (False, _SWEEP_PAUSE_MS))
        }
        self._pauses[True].timeout.connect(lambda: self._ask(True))
        self._pauses[False].timeout.connect(lambda: self._ask(False))
        self._gate = Gate(self)
        self._heard.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        findings.add_check(self._findings)
        self.changed.connect(findings.recheck)
        session.opened.connect(self._forget)
        session.changed.connect(self._follow)

    @property
    def is_busy(self) -> bool:
        return bool(self._asked or any(self._due.values()))

    def of(self, cue: Cue) -> list[Proposal]:
        """A proposal is withdrawn as soon as its cue has another text."""
        made = self._proposals.get(cue.id, ())
        return [each for each in made if each.text == cue.target and each.waiver not in cue.waived]

    def find(self, cue: Cue, waiver: str) -> Proposal | None:
        return next((each for each in self.of(cue) if each.waiver == waiver), None)

    def ids_with(self, reasons: set[str]) -> list[int]:
        return [
            id for id, made in self._proposals.items() if any(p.reason in reasons for p in made)
        ]

    def configure(self, language: str, kinds: tuple[str, ...] | None) -> None:
        if (language, kinds) != (self._language, self.kinds):
            self._language, self.kinds = language, kinds
            self._forget()

    def set_brief(self, brief: Brief) -> None:
        if brief != self._brief:
            self._brief = brief
            self.check_all()

    def set_rejections(self, rejections: Rejections) -> None:
        """Those of this sitting, which must hold before the worker has read them."""
        self._rejections = rejections
        self._keep(list(self._proposals.items()))

    def carry_over(self, cue: Cue, accepted: Proposal) -> None:
        """The cue's other proposals stay in the queue while it is checked again."""
        others = (each for each in self.of(cue) if each is not accepted)
        self._proposals[cue.id] = tuple(each.after(accepted) for each in others)

    def check_all(self) -> None:
        self.check(cue.id for cue in self._session.document.cues)

    def check(self, ids: Iterable[int], *, is_urgent: bool = False) -> None:
        if self.kinds is not None:
            self._due[is_urgent].update(ids)
            if is_urgent or not self._pauses[False].isActive():
                self._pauses[is_urgent].start()

    def close(self) -> None:
        self.configure("", None)

    def _findings(self, cues: Sequence[Cue], row: int) -> list[Finding]:
        cue = cues[row]
        return [
            Finding(each.waiver, cue.id, reason_of(each), partial(corrected, cue, each.fixed))
            for each in self.of(cue)
        ]

    def _forget(self) -> None:
        tickets, ids = [ticket for ticket, _ in self._asked.values()], list(self._proposals)
        self._asked, self._proposals, self._answered = {}, {}, {}
        self._due = {True: set(), False: set()}
        for ticket in tickets:
            self._resident.cancel(ticket)
        self.changed.emit(ids)
        self.check_all()
        self.progressed.emit()

    def _follow(self, change: Change) -> None:
        document = self._session.document
        for cue_id in change.removed_ids:
            self._proposals.pop(cue_id, None)
        put = [cue for cue in change.put if _matters(change.before.get(cue.id), cue)]
        if len(put) + len(change.removed_ids) > _MANY:
            self.check_all()
            return
        rows = [document.row_of(cue.id) for cue in put]
        rows += (document.row_from(change.before[id].start_ms) for id in change.removed_ids)
        # The edit may have joined or parted the sentences on either side.
        near = (cue.id for row in rows for cue in document.cues[max(0, row - 1) : row + 2])
        self.check(near, is_urgent=len(rows) <= _FEW)
        if 0 < len(rows) <= _FEW:
            self._pauses[False].start()
            if False in self._asked:
                self._resident.cancel(self._asked[False][0])

    def _ask(self, is_urgent: bool) -> None:
        """One order of each urgency at a time, so that none waits behind outdated ones."""
        document, due = self._session.document, self._due[is_urgent]
        if is_urgent in self._asked:
            return
        due -= {id for id in due if not ((cue := document.get(id)) and cue.target)}
        if due:
            self.needed.emit()
        if due and self.kinds:
            if is_urgent:
                ids = list(due)
            else:
                start = max(self._session.row, 0)
                onwards = chain(islice(document.cues, start, None), islice(document.cues, start))
                ids = list(islice((cue.id for cue in onwards if cue.id in due), _CUES_A_SWEEP))
            due.difference_update(ids)
            work = Check(
                tuple(sorted(map(document.row_of, ids))), self.kinds, self._brief, is_urgent
            )
            setup = Setup(self._session.source_language, self._language)
            ticket = self._resident.ask(setup, document.cues, work, self._deliver)
            self._asked[is_urgent] = ticket, ids
        else:
            due.clear()
        self.progressed.emit()

    def _deliver(self, event: Event) -> None:
        self._gate.let_through(lambda: self._heard.emit(event))

    def _hear(self, event: Event) -> None:
        is_urgent = next((u for u, (t, _) in self._asked.items() if t == event.ticket), None)
        if is_urgent is None:
            return
        if isinstance(event, Checked):
            fresh = [
                (id, proposals)
                for id, text, proposals in event.answers
                if (cue := self._session.document.get(id))
                and cue.target == text
                and self._answered.get(id, 0) <= event.ticket
            ]
            self._answered.update((id, event.ticket) for id, _ in fresh)
            self._keep(fresh)
        elif isinstance(event, Ended):
            _, ids = self._asked.pop(is_urgent)
            if event.outcome is Outcome.CANCELLED:
                self.check(id for id in ids if self._answered.get(id, 0) < event.ticket)
            elif event.outcome is not Outcome.FINISHED:
                self.failed.emit(event.message)
            if not self._pauses[is_urgent].isActive():
                self._ask(is_urgent)

    def _keep(self, answers: Iterable[tuple[int, tuple[Proposal, ...]]]) -> None:
        ids = []
        for id, proposals in answers:
            kept = tuple(p for p in proposals if not self._rejections.has(p.sentence, p.correction))
            if kept != self._proposals.get(id, ()):
                self._proposals[id] = kept
                ids.append(id)
        if ids:
            self.changed.emit(ids)


def _matters(old: Cue | None, new: Cue) -> bool:
    facts = attrgetter("target", "source", "start_ms", "end_ms", "joins_next", "waived")
    return old is None or facts(old) != facts(new)
