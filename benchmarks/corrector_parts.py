"""What is measured of a checker. Each part gives one row of a table, as columns by name."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from benchmarks.corrector_scores import Tally, by_edits, by_sentences, gleu
from benchmarks.corrector_sets import Example, Outcome, Split, sample
from engine.subtitles.cue import Cue

Row = dict[str, str]


class Checker(Protocol):
    def lines(self, texts: Sequence[str]) -> list[Outcome]:
        """Each text checked by itself."""

    def films(self, films: Sequence[Sequence[Cue]]) -> list[Outcome]: ...


@dataclass(frozen=True, slots=True)
class Trial:
    """One language's text. The sizes are those of seeded samples, and None takes everything."""

    split: Split
    language: str
    ted_size: int | None
    blimp_size: int | None
    learner_size: int | None
    bleu_size: int | None
    translator: str
    cache: Path

    def ted(self, checker: Checker) -> Row:
        lines = sample(self.split.ted(self.language), self.ted_size)
        return _alarms("TED lines", len(lines), checker.lines(lines))

    def films(self, checker: Checker) -> Row:
        films = self.split.films(self.language)
        return _alarms("cues", sum(map(len, films)), checker.films(films))

    def everyday(self, checker: Checker) -> Row:
        examples = self.split.everyday(self.language)
        outcomes = checker.lines([example.text for example in examples])
        kinds = Counter(example.kind for example in examples)
        repaired = Counter(
            example.kind
            for example, outcome in zip(examples, outcomes, strict=True)
            if outcome.mended in example.references
        )
        speech = checker.lines(self.split.speech(self.language))
        return {
            "errors": str(len(examples)),
            "repaired exactly": _percent(repaired.total() / len(examples)),
            "flagged": _percent(_flagged(outcomes)),
            **{kind: f"{repaired[kind]}/{count}" for kind, count in kinds.items()},
            "speech flagged": f"{sum(bool(line.proposals) for line in speech)}/{len(speech)}",
        }

    def blimp(self, checker: Checker) -> Row:
        pairs = sample(self.split.blimp(), self.blimp_size)
        bad = _flagged(checker.lines([pair.text for pair in pairs]))
        good = _flagged(checker.lines([pair.references[0] for pair in pairs]))
        return {
            "pairs": f"{len(pairs):,}",
            "bad flagged": _percent(bad),
            "good flagged": _percent(good),
            "BLiMP gap": f"{100 * (bad - good):.1f}",
        }

    def jfleg(self, checker: Checker) -> Row:
        examples, outputs = self._corrected("jfleg", checker)
        return {
            "sentences": str(len(examples)),
            "GLEU unchanged": f"{gleu(examples, [example.text for example in examples]):.2f}",
            "GLEU": f"{gleu(examples, outputs):.2f}",
        }

    def sighan15(self, checker: Checker) -> Row:
        corrected = self._corrected("sighan15", checker)
        whole = _scores(by_sentences(*corrected))
        return _edit_scores(*corrected) | {f"{name} by sentence": x for name, x in whole.items()}

    def mucgec(self, checker: Checker) -> Row:
        return _edit_scores(*self._corrected("mucgec", checker))

    def falko_merlin(self, checker: Checker) -> Row:
        return _edit_scores(*self._corrected("falko-merlin", checker))

    def bleu(self, checker: Checker) -> Row:
        """On TED lines of up to 20 words, as subtitles would hold them."""
        from benchmarks.rig import bleu

        short = [pair for pair in self.split.ted_pairs() if len(pair[0].split()) <= 20]
        sources, references = zip(*sample(short, self.bleu_size), strict=True)
        drafts = self._translations(sources)
        outcomes = checker.lines(drafts)
        return {
            "lines": f"{len(drafts):,}",
            "proposals": str(sum(outcome.proposals for outcome in outcomes)),
            "BLEU before": f"{bleu(drafts, references):.2f}",
            "BLEU after": f"{bleu([outcome.mended for outcome in outcomes], references):.2f}",
        }

    def _corrected(self, name: str, checker: Checker) -> tuple[list[Example], list[str]]:
        examples = sample(self.split.learners(name), self.learner_size)
        outcomes = checker.lines([example.text for example in examples])
        return examples, [outcome.mended for outcome in outcomes]

    def _translations(self, sources: Sequence[str]) -> list[str]:
        from benchmarks.rig import Rig

        key = hashlib.sha256("\n".join([self.translator, *sources]).encode()).hexdigest()[:16]
        path = self.cache / f"translations-{key}.json"
        if not path.exists():
            drafts = Rig(model=self.translator).lines(sources)
            self.cache.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(drafts))
        return json.loads(path.read_text())


def print_table(title: str, rows: list[Row]) -> None:
    lines = [rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    print(f"\n{title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def _percent(share: float) -> str:
    return f"{100 * share:.1f} %"


def _flagged(outcomes: Sequence[Outcome]) -> float:
    return sum(bool(outcome.proposals) for outcome in outcomes) / len(outcomes)


def _alarms(unit: str, count: int, outcomes: Sequence[Outcome]) -> Row:
    """Every proposal counts as false, though the published text has some real errors."""
    alarms = sum(outcome.proposals for outcome in outcomes)
    rate = f"{100 * alarms / count:.2f}"
    return {unit: f"{count:,}", "proposals": str(alarms), "false alarms in 100": rate}


def _scores(tally: Tally) -> Row:
    shares = {"precision": tally.precision, "recall": tally.recall, "F0.5": tally.f_half}
    return {name: _percent(share) for name, share in shares.items()}


def _edit_scores(examples: Sequence[Example], outputs: Sequence[str]) -> Row:
    tally = by_edits(examples, outputs)
    return {"sentences": f"{len(examples):,}", "edits made": str(tally.proposed), **_scores(tally)}
