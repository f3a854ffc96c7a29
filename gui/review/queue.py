"""Everything that needs a person, as one list that follows the document."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from engine.correct.proposal import WAIVER
from engine.subtitles.checks import Rule
from engine.subtitles.cue import Cue
from engine.subtitles.document import Change
from engine.translate import doubts, guard
from engine.translate.glossary.flags import TERM_WAIVER
from gui.editor.findings import Findings
from gui.editor.session import Session
from gui.review.proofing import Proofing

_PAUSE_MS = 100
_FEW = 50
SOURCE_CHANGED = "source-changed"


class Kind(StrEnum):
    GUARD = "guard"
    CHANGED = "changed"
    TERM = "term"
    GRAMMAR = "grammar"
    SPELLING = "spelling"
    UNSURE = "unsure"
    STYLE = "style"


# A wrong meaning is worse than wrong language, and that is worse than a wrong look.
_GRAVITY = {
    Kind.GUARD: 80, Kind.CHANGED: 75, Kind.TERM: 70, Kind.GRAMMAR: 50, Kind.SPELLING: 50,
    Kind.UNSURE: 40, Kind.STYLE: 10,
}  # fmt: skip
_RULE_GRAVITY: dict[str, int] = {
    Rule.UNTRANSLATED: 90, Rule.NUMBERS: 82, Rule.EMPTY: 45, Rule.TAGS: 45, Rule.OVERLAP: 35,
    Rule.LINE_COUNT: 30, Rule.LINE_LENGTH: 30, Rule.READING_SPEED: 25, Rule.DURATION: 20,
}  # fmt: skip


class Item(NamedTuple):
    """Sorts worst first."""

    lightness: float
    start_ms: int
    cue_id: int
    # Among the cue's items.
    place: int
    kind: Kind
    # A finding's rule, a doubt, or `SOURCE_CHANGED`.
    rule: str


class Queue(QObject):
    # `items` or `counts` are different.
    changed = Signal()

    def __init__(self, session: Session, findings: Findings, proofing: Proofing) -> None:
        super().__init__(session)
        self._session, self._findings, self._proofing = session, findings, proofing
        # Those of the chosen kind, in the chosen order.
        self.items: list[Item] = []
        self.counts = Counter[Kind]()
        self._only: Kind | None = None
        self._is_in_film_order = False
        self._by_cue: dict[int, tuple[Item, ...]] = {}
        self._stale: set[int] = set()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.refresh)
        findings.checked.connect(self._note)
        proofing.changed.connect(lambda ids: self._note(*ids))
        session.opened.connect(self._forget)
        session.changed.connect(self._follow)

    def arrange(self, only: Kind | None, is_in_film_order: bool) -> None:
        self._only, self._is_in_film_order = only, is_in_film_order
        self._sort()
        self.changed.emit()

    def of_kind(self, kind: Kind) -> list[Item]:
        return [item for item in chain(*self._by_cue.values()) if item.kind is kind]

    def of_cue(self, cue_id: int) -> list[Item]:
        return sorted(filter(self._is_shown, self._by_cue.get(cue_id, ())), key=self._key)

    def index(self, item: Item) -> int:
        """Where it is, or would be."""
        return bisect_left(self.items, self._key(item), key=self._key)

    def refresh(self) -> None:
        document = self._session.document
        if len(self._stale) <= _FEW:  # Many are left to the findings' own sweep.
            for changed in filter(None, map(document.get, list(self._stale))):
                self._findings.is_flagged(changed)
        gone, new = list[Item](), list[Item]()
        for cue_id in self._stale:
            before = self._by_cue.pop(cue_id, ())
            now = tuple(self._items(cue)) if (cue := document.get(cue_id)) else ()
            if now:
                self._by_cue[cue_id] = now
            if now != before:
                gone += before
                new += now
        self._stale.clear()
        self.counts.subtract(item.kind for item in gone)
        self.counts.update(item.kind for item in new)
        if len(gone) + len(new) > len(self.items) // 4:
            self._sort()
        else:
            for item in filter(self._is_shown, gone):
                del self.items[self.index(item)]
            for item in filter(self._is_shown, new):
                insort(self.items, item, key=self._key)
        if gone or new:
            self.changed.emit()

    def _items(self, cue: Cue) -> Iterator[Item]:
        found = [self._weigh(cue, rule) for rule in self._findings.flagged.get(cue.id, ())]
        for doubt in cue.doubts:
            kind = Kind.UNSURE if doubt == doubts.UNSURE else Kind.GUARD
            found.append((_GRAVITY[kind] + guard.GRAVITY.get(doubt, 0), kind, doubt))
        if cue.former_source is not None:
            found.append((_GRAVITY[Kind.CHANGED], Kind.CHANGED, SOURCE_CHANGED))
        for place, (gravity, kind, rule) in enumerate(found):
            yield Item(-gravity, cue.start_ms, cue.id, place, kind, rule)

    def _weigh(self, cue: Cue, rule: str) -> tuple[float, Kind, str]:
        if rule.startswith(WAIVER) and (proposal := self._proofing.find(cue, rule)):
            kind = Kind(proposal.kind)
            return _GRAVITY[kind] + 10 * proposal.correction.confidence, kind, rule
        kind = Kind.TERM if rule.startswith(TERM_WAIVER) else Kind.STYLE
        return _RULE_GRAVITY.get(rule, _GRAVITY[kind]), kind, rule

    def _key(self, item: Item) -> tuple:
        return item[1:4] if self._is_in_film_order else item[:4]

    def _is_shown(self, item: Item) -> bool:
        return self._only in (None, item.kind)

    def _sort(self) -> None:
        self.items = sorted(filter(self._is_shown, chain(*self._by_cue.values())), key=self._key)

    def _note(self, *ids: int) -> None:
        self._stale.update(ids)
        if not self._pause.isActive():
            self._pause.start()

    def _follow(self, change: Change) -> None:
        self._note(*(cue.id for cue in change.put), *change.removed_ids)

    def _forget(self) -> None:
        for each in (self.items, self.counts, self._by_cue, self._stale):
            each.clear()
        self.changed.emit()
