"""Our checks, through the proofreader that the editor and `subloom check` use."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from benchmarks.corrector_sets import Outcome
from engine.correct.proofreader import Proofreader
from engine.correct.proposal import Proposal, mended
from engine.subtitles.cue import Cue


def as_translations(cues: Sequence[Cue]) -> list[Cue]:
    """A file's cues as `subloom check` gives them to the proofreader."""
    return [replace(cue, source="", target=cue.source, id=n) for n, cue in enumerate(cues, 1)]


@dataclass(frozen=True, slots=True)
class Ours:
    reader: Proofreader
    kinds: Collection[str]  # As in `subloom check --only`.

    def lines(self, texts: Sequence[str]) -> list[Outcome]:
        cues = [
            Cue(n * 20_000, n * 20_000 + 8000, x, joins_next=False) for n, x in enumerate(texts)
        ]
        return self.films([cues])

    def films(self, films: Sequence[Sequence[Cue]]) -> list[Outcome]:
        outcomes = []
        for cues in map(as_translations, films):
            by_id: dict[int, list[Proposal]] = defaultdict(list)
            for proposal in self.reader.check(cues):
                if proposal.kind in self.kinds:
                    by_id[proposal.cue_id].append(proposal)
            outcomes += (
                Outcome(cue.target, mended(cue.target, by_id[cue.id]), len(by_id[cue.id]))
                for cue in cues
            )
        return outcomes
