"""A correction as the user meets it: a change to one cue's translation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.correct.correction import REASONS, Correction, Verdict
from engine.correct.splices import Splice, spliced
from engine.correct.verdicts import SPELLING, key_of

GRAMMAR = "grammar"
MISSPELT = "Misspelt word"
# `Cue.waived` holds this and the verdict's key for each proposal that was rejected in the cue.
WAIVER = "proposal:"


@dataclass(frozen=True, slots=True)
class Proposal:
    cue_id: int
    # The translation that it was made for. It is void once the cue has another.
    text: str
    splice: Splice
    # The whole sentence as it was checked, and the change to that.
    sentence: str
    correction: Correction

    @property
    def kind(self) -> str:
        return SPELLING if self.correction.kind == SPELLING else GRAMMAR

    @property
    def reason(self) -> str:
        return MISSPELT if self.kind == SPELLING else REASONS[self.correction.kind]

    @property
    def old(self) -> str:
        return self.sentence[self.correction.start : self.correction.end].strip()

    @property
    def new(self) -> str:
        return self.correction.replacement.strip()

    @property
    def change(self) -> str:
        if self.old and self.new:
            return f"“{self.old}” → “{self.new}”"
        return f"+ “{self.new}”" if self.new else f"− “{self.old}”"

    @property
    def message(self) -> str:
        return f"{self.reason}: {self.change}"

    @property
    def fixed(self) -> str:
        return mended(self.text, [self])

    @property
    def waiver(self) -> str:
        return WAIVER + key_of(self.sentence, self.correction)

    def verdict(self, accepted: bool) -> Verdict:
        return Verdict(self.sentence, self.correction, accepted)

    def after(self, accepted: "Proposal") -> "Proposal":
        """What is left of it once another proposal for the same text has been accepted."""
        return replace(self, text=accepted.fixed, splice=self.splice.after(accepted.splice))


def mended(text: str, proposals: Iterable[Proposal]) -> str:
    """`text` with all of its proposals accepted."""
    return spliced(text, (proposal.splice for proposal in proposals))
