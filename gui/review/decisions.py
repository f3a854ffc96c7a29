"""What each item of the queue says, and what accepting and rejecting it do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.correct.proposal import Proposal
from engine.subtitles import checks, edits
from engine.subtitles.checks import Finding
from engine.subtitles.cue import Cue
from engine.subtitles.document import Edit
from engine.translate.sentences import group_at
from gui.editor.findings import Findings
from gui.editor.session import Session
from gui.language import noted, tr, tr_message
from gui.review.judging import Judging
from gui.review.proofing import Proofing
from gui.review.queue import SOURCE_CHANGED, Item, Kind

# Each kind's title, icon and colour.
LOOKS = {
    Kind.GUARD: (noted("Doubtful draft"), "warning", "fault"),
    Kind.CHANGED: (noted("Source changed"), "changed", "warning"),
    Kind.TERM: (noted("Term"), "term", "warning"),
    Kind.GRAMMAR: (noted("Grammar"), "grammar", "accent"),
    Kind.SPELLING: (noted("Spelling"), "spelling", "fault"),
    Kind.UNSURE: (noted("Unsure draft"), "doubt", "warning"),
    Kind.STYLE: (noted("Style"), "rebreak", "muted"),
}
# These propose no change. They only ask for a look, and accepting keeps the translation.
FLAGS = (Kind.GUARD, Kind.UNSURE, Kind.CHANGED)


@dataclass(frozen=True, slots=True)
class Case:
    """An item as its cue has it now."""

    item: Item
    cue: Cue
    reason: str
    finding: Finding | None = None
    proposal: Proposal | None = None

    @property
    def can_be_accepted(self) -> bool:
        return self.finding is None or self.finding.fixed is not None


class Decisions:
    def __init__(
        self, session: Session, findings: Findings, proofing: Proofing, judging: Judging
    ) -> None:
        self._session, self._findings = session, findings
        self._proofing, self._judging = proofing, judging

    def case(self, item: Item) -> Case | None:
        """None if the item no longer holds."""
        if not (cue := self._session.document.get(item.cue_id)):
            return None
        if item.rule == SOURCE_CHANGED:
            reason = tr("The source has changed since it was translated")
            return None if cue.former_source is None else Case(item, cue, reason)
        if item.kind in FLAGS:
            return Case(item, cue, tr_message(item.rule)) if item.rule in cue.doubts else None
        finding = next((each for each in self._findings.of(cue) if each.rule == item.rule), None)
        if finding is None:
            return None
        proposal = self._proofing.find(cue, item.rule)
        return Case(item, cue, tr_message(finding.message), finding, proposal)

    def accept(self, case: Case) -> None:
        if case.proposal:
            self._judging.accept([case.proposal])
        elif case.finding:
            self._session.apply(checks.fix(case.finding))
        elif case.item.kind is Kind.CHANGED:
            self._lower_flags([case.item], [case.cue])
        else:  # A doubt is the whole sentence's, so one look settles it for all of its cues.
            self._lower_flags([case.item], sentence_of(self._session, case.cue))

    def reject(self, case: Case) -> None:
        if case.proposal:
            self._judging.reject(case.proposal)
        elif case.finding:
            self._session.apply(edits.waive([case.cue], str(case.finding.rule)))
        else:
            self.accept(case)

    def accept_all(self, kind: Kind, items: Sequence[Item]) -> None:
        """As one undo step."""
        document = self._session.document
        cues = list(filter(None, map(document.get, dict.fromkeys(item.cue_id for item in items))))
        if kind in FLAGS:
            self._lower_flags(items, cues)
        elif kind is Kind.STYLE:
            rows = sorted(document.row_of(cue.id) for cue in cues)
            self._session.apply(self._findings.checker.fix_all(document.cues, rows))
        else:
            self._judging.accept(p for c in cues for p in self._proofing.of(c) if p.kind == kind)

    def _lower_flags(self, items: Sequence[Item], cues: Sequence[Cue]) -> None:
        rules = {item.rule for item in items}
        lowered = (
            replace(cue, former_source=None)
            if SOURCE_CHANGED in rules
            else replace(cue, doubts=tuple(each for each in cue.doubts if each not in rules))
            for cue in cues
        )
        self._session.apply(Edit("Keep translation", tuple(lowered)))


def sentence_of(session: Session, cue: Cue) -> Sequence[Cue]:
    """The cues that were translated together with this one."""
    cues, row = session.document.cues, session.document.row_of(cue.id)
    return group_at(cues, row, session.source_language, session.signals).cues
