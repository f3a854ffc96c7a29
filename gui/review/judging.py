"""Accepting and rejecting proposals. The stored verdicts follow the document, so undo works."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from heapq import nsmallest

from PySide6.QtCore import QObject

from engine.correct import dictionary, verdicts
from engine.correct.correction import Verdict
from engine.correct.proposal import GRAMMAR, WAIVER, Proposal, mended
from engine.subtitles import edits
from engine.subtitles.checks import Finding
from engine.subtitles.document import Change, Edit
from gui.editor.session import Session
from gui.language import noted
from gui.memory.store_thread import StoreThread
from gui.review.proofing import Proofing, corrected

# `Cue.waived` holds this and each word that went into the dictionary from the cue.
_ADDED = "dictionary:"
# After a verdict, this many of the nearest cues that it may bear on are checked again.
_MOST_ALIKE = 200
_FEW_WORDS = 4


class Judging(QObject):
    def __init__(self, session: Session, proofing: Proofing) -> None:
        super().__init__(session)
        self._session, self._proofing = session, proofing
        self.store_thread = StoreThread(session)
        # By a cue's id and its text before and after, the proposals that made the difference.
        self._accepted: dict[tuple[int, str, str], list[Proposal]] = {}
        # By waiver: every proposal that was rejected in this sitting, and those that still are.
        self._seen: dict[str, Proposal] = {}
        self._rejected: set[str] = set()
        session.opened.connect(self._accepted.clear)
        session.changed.connect(self._follow)

    def accept(self, proposals: Iterable[Proposal]) -> None:
        """As one undo step. Those that have been withdrawn are passed over."""
        document, by_id = self._session.document, defaultdict(list)
        for proposal in proposals:
            if (cue := document.get(proposal.cue_id)) and cue.target == proposal.text:
                by_id[cue.id].append(proposal)
        put = []
        for cue in filter(None, map(document.get, by_id)):
            put.append(corrected(cue, mended(cue.target, by_id[cue.id])))
            self._accepted[cue.id, cue.target, put[-1].target] = by_id[cue.id]
            if len(by_id[cue.id]) == 1:
                self._proofing.carry_over(cue, by_id[cue.id][0])
        # Past the session, which would have the rest of each sentence drafted anew.
        document.apply(Edit("Accept proposal", tuple(put)))

    def accept_finding(self, finding: Finding) -> bool:
        """False if it is no proposal's."""
        cue = self._session.document.get(finding.cue_id)
        if proposal := cue and self._proofing.find(cue, finding.rule):
            self.accept([proposal])
        return bool(proposal)

    def reject(self, proposal: Proposal) -> None:
        self._waive(proposal, proposal.waiver, noted("Reject proposal"))

    def add_word(self, proposal: Proposal) -> None:
        self._waive(proposal, _ADDED + proposal.old, noted("Add to dictionary"))

    def change_words(self, add: list[str], remove: list[str]) -> None:
        language, cues = self._session.target_language, self._session.document.cues

        def changed(_: None) -> None:
            words = [word.lower() for word in (*add, *remove)]
            if len(words) > 1:
                self._proofing.check_all()
            else:
                self._proofing.check(cue.id for cue in cues if words[0] in cue.target.lower())

        if add or remove:
            self.store_thread.run(lambda: dictionary.change_words(language, add, remove), changed)

    def _waive(self, proposal: Proposal, waiver: str, title: str) -> None:
        if cue := self._session.document.get(proposal.cue_id):
            self._session.apply(replace(edits.waive([cue], waiver), title=title))

    def _follow(self, change: Change) -> None:
        given: list[tuple[Proposal, bool]] = []
        taken_back: list[Proposal] = []
        waived, restored = set[str](), set[str]()
        for cue in change.put:
            old = change.before.get(cue.id, cue)
            if old.target != cue.target:
                given += (
                    (p, True) for p in self._accepted.get((cue.id, old.target, cue.target), ())
                )
                taken_back += self._accepted.get((cue.id, cue.target, old.target), ())
            elif old.waived != cue.waived:
                self._seen.update((each.waiver, each) for each in self._proofing.of(old))
                waived.update(set(cue.waived) - set(old.waived))
                restored.update(set(old.waived) - set(cue.waived))
        self.change_words(_named(_ADDED, waived), _named(_ADDED, restored))
        given += ((self._seen[waiver], False) for waiver in waived & self._seen.keys())
        keys = _named(WAIVER, [*restored, *(each.waiver for each in taken_back)])
        if not (given or keys):
            return
        rejected = (self._rejected | (waived & self._seen.keys())) - restored
        if rejected != self._rejected:
            self._rejected = rejected
            self._proofing.set_rejections(
                verdicts.Rejections(self._seen[waiver].verdict(False) for waiver in rejected)
            )
        if _named(WAIVER, restored):
            # The rejection may have silenced proposals anywhere.
            self._store([], keys, self._proofing.check_all)
        else:
            judged = [*(each for each, _ in given), *taken_back]
            new = [each.verdict(is_accepted) for each, is_accepted in given]
            self._store(new, keys, lambda: self._check_alike(judged))

    def _store(self, new: list[Verdict], withdrawn: list[str], then: Callable[[], None]) -> None:
        language = self._session.target_language
        self.store_thread.run(lambda: verdicts.record(language, new, withdrawn), lambda _: then())

    def _check_alike(self, judged: list[Proposal]) -> None:
        """The corrector has learned, so it may now think otherwise of cues like these."""
        judged = [each for each in judged if each.kind == GRAMMAR]
        words, reasons = {each.old for each in judged} - {""}, {each.reason for each in judged}
        if len(words) > _FEW_WORDS:
            self._proofing.check_all()
        elif judged:
            cues, here = self._session.document.cues, self._session.row
            ids = self._proofing.ids_with(reasons)
            rows = set(map(self._session.document.row_of, ids))
            for word in words:
                rows.update(row for row, cue in enumerate(cues) if word in cue.target)
            nearest = nsmallest(_MOST_ALIKE, rows, key=lambda row: abs(row - here))
            self._proofing.check(cues[row].id for row in nearest)


def _named(prefix: str, waivers: Iterable[str]) -> list[str]:
    return [waiver.removeprefix(prefix) for waiver in waivers if waiver.startswith(prefix)]
