"""Harper, the rule-based English checker that ours is set beside. It runs under Node.js."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corrector_sets import Outcome
from engine.correct.correction import Correction
from engine.subtitles.cue import Cue
from engine.translate.sentences import groups

# Harper's kinds of lint that are about spelling, layout or length, and not about grammar.
NOT_GRAMMAR = ("Spelling", "Formatting", "Capitalization", "Punctuation", "Readability")


@dataclass(frozen=True, slots=True)
class Harper:
    folder: Path  # Where `npm install harper.js` was run.
    without: tuple[str, ...] = ()

    def lines(self, texts: Sequence[str]) -> list[Outcome]:
        script = Path(__file__).with_name("harper.mjs").read_text("utf-8")
        answer = subprocess.check_output(
            ["node", "--input-type=module", "--eval", script],
            input=json.dumps({"texts": list(texts), "without": self.without}).encode(),
            cwd=self.folder,
        )
        return [
            accept_all(text, [Correction(**lint) for lint in lints])
            for text, lints in zip(texts, json.loads(answer), strict=True)
        ]

    def films(self, films: Sequence[Sequence[Cue]]) -> list[Outcome]:
        """Harper knows nothing of cues, so it is given whole sentences, as ours reads them."""
        found = (group for cues in films for group in groups(cues, "en"))
        return self.lines([sentence.source for group in found for sentence in group.sentences])


def accept_all(text: str, corrections: Sequence[Correction]) -> Outcome:
    """Of corrections that overlap, only the last counts."""
    mended, count, limit = text, 0, len(text)
    for correction in sorted(corrections, key=lambda found: -found.start):
        if correction.end <= limit:
            mended, count, limit = correction.applied_to(mended), count + 1, correction.start
    return Outcome(text, " ".join(mended.split()) if count else text, count)
