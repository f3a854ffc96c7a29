"""Each cue's findings: worked out when a view asks, and otherwise while the user pauses."""

import time
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from engine.subtitles.checks import Checker, Finding, Rule
from engine.subtitles.cue import Cue
from engine.subtitles.document import Change
from gui.editor.session import Session

Check = Callable[[Sequence[Cue], int], Iterable[Finding]]
# A cue's findings depend on this many rows before it and after it.
_REACH = 8
_MANY = 200
_PAUSE_MS = 150
_SLICE_S = 0.004


def is_fault(finding: Finding, cue: Cue) -> bool:
    """A cue that only awaits its translation says so by its state, and needs no alarm."""
    return finding.rule != Rule.UNTRANSLATED or bool(cue.target)


class Findings(QObject):
    # Every cue's findings may be different, though no cue has changed.
    changed = Signal()
    # Every cue has been checked, so `flagged` is whole.
    completed = Signal()
    # The id of a cue that has just been checked.
    checked = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._frame_rate: float | None = None
        self._cuts_ms: tuple[int, ...] = ()
        self.checker = self._checker()
        # By id, the rules that a cue breaks, if any.
        self.flagged: dict[int, tuple[str, ...]] = {}
        self._checks: list[Check] = []
        self._known: dict[int, tuple[Finding, ...]] = {}
        self._checked: set[int] = set()
        self._due: list[int] = []
        self._sweep = QTimer(self, singleShot=True)
        self._sweep.timeout.connect(self._check_some)
        session.opened.connect(self.reset)
        session.changed.connect(self._follow)
        session.settings_changed.connect(self._follow_settings)

    def add_check(self, check: Check) -> None:
        """`check(cues, row)` adds findings to the profile's. Call `reset` when its rules change."""
        self._checks.append(check)
        self.reset()

    def of(self, cue: Cue) -> tuple[Finding, ...]:
        if cue.id not in self._known:
            cues, row = self._session.document.cues, self._session.document.row_of(cue.id)
            checks = (self.checker.check_cue, *self._checks)
            found = self._known[cue.id] = tuple(f for check in checks for f in check(cues, row))
            self._checked.add(cue.id)
            if rules := tuple(finding.rule for finding in found if is_fault(finding, cue)):
                self.flagged[cue.id] = rules
            self.checked.emit(cue.id)
        return self._known[cue.id]

    def faults(self, cue: Cue) -> list[Finding]:
        return [finding for finding in self.of(cue) if is_fault(finding, cue)]

    def is_flagged(self, cue: Cue) -> bool:
        # Findings are bulky, so a pass over the whole film keeps only the verdict.
        if cue.id not in self._checked and self.of(cue):
            del self._known[cue.id]
        return cue.id in self.flagged

    def complete(self) -> None:
        while self._due:
            self._check_some()

    def set_frame_rate(self, rate: float | None) -> None:
        if rate != self._frame_rate:
            self._frame_rate = rate
            self._follow_settings()

    def set_cuts(self, cuts_ms: tuple[int, ...]) -> None:
        self._cuts_ms = cuts_ms
        self._follow_settings()

    def reset(self) -> None:
        self._forget_all()
        self.changed.emit()

    def recheck(self, ids: Iterable[int]) -> None:
        """An added check has other findings for these cues."""
        self._forget(ids)
        if not self._sweep.isActive():
            self._sweep.start(1)
        self.changed.emit()

    def _checker(self) -> Checker:
        session = self._session
        locked = session.document.timing_locked
        return Checker(
            session.profile, session.source_language, self._frame_rate, locked, self._cuts_ms
        )

    def _follow_settings(self) -> None:
        if self.checker != self._checker():
            self.reset()

    def _forget_all(self) -> None:
        self.checker = self._checker()
        self._known.clear()
        self._checked.clear()
        self.flagged.clear()
        self._due = [cue.id for cue in reversed(self._session.document.cues)]
        self._sweep.start(_PAUSE_MS)

    def _follow(self, change: Change) -> None:
        document = self._session.document
        if len(change.put) + len(change.removed_ids) > max(_MANY, len(document.cues) // 4):
            self._forget_all()
            return
        rows = {document.row_from(cue.start_ms) for cue in change.before.values()}
        rows.update(change.inserted, change.updated)
        near = (document.cues[max(0, row - _REACH) : row + _REACH + 1] for row in rows)
        self._forget({cue.id for cues in near for cue in cues}.union(change.removed_ids))
        self._sweep.start(_PAUSE_MS)

    def _forget(self, ids: Iterable[int]) -> None:
        for cue_id in ids:
            self._known.pop(cue_id, None)
            self._checked.discard(cue_id)
            self.flagged.pop(cue_id, None)
            self._due.append(cue_id)

    def _check_some(self) -> None:
        deadline = time.perf_counter() + _SLICE_S
        while self._due and time.perf_counter() < deadline:
            if cue := self._session.document.get(self._due.pop()):
                self.is_flagged(cue)
        if self._due:
            self._sweep.start(1)
        else:
            self.completed.emit()
