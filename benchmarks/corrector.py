"""The corrector's published figures: python -m benchmarks.corrector DATA --split test

For Harper's rows, run `npm install harper.js@2.10.0` in a folder and name it with --harper.
Set SUBLOOM_HOME to a folder with no accepted or rejected proposals, since the checks follow those.
Speed is measured by benchmarks.corrector_speed.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corrector_harper import NOT_GRAMMAR, Harper
from benchmarks.corrector_ours import Ours
from benchmarks.corrector_parts import Checker, Trial, print_table
from benchmarks.corrector_sets import LANGUAGES, Outcome, Split
from engine.correct.corrector import path_of
from engine.correct.proofreader import offered_kinds, open_proofreader
from engine.correct.proposal import GRAMMAR, SPELLING
from engine.subtitles.cue import Cue

# Each part, with the languages that it has text in.
PARTS = {
    "ted": LANGUAGES,
    "films": LANGUAGES,
    "everyday": LANGUAGES,
    "blimp": ("en",),
    "jfleg": ("en",),
    "sighan15": ("zh",),
    "mucgec": ("zh",),
    "falko-merlin": ("de",),
    "bleu": ("de",),
}


@dataclass(frozen=True, slots=True)
class Shown:
    """Prints each line for which the checker proposes something."""

    checker: Checker

    def lines(self, texts: Sequence[str]) -> list[Outcome]:
        return self._shown(self.checker.lines(texts))

    def films(self, films: Sequence[Sequence[Cue]]) -> list[Outcome]:
        return self._shown(self.checker.films(films))

    def _shown(self, outcomes: list[Outcome]) -> list[Outcome]:
        for outcome in (outcome for outcome in outcomes if outcome.proposals):
            print(f"- {outcome.text!r}\n+ {outcome.mended!r}")
        return outcomes


def ours(language: str) -> dict[str, Checker]:
    """The rows share one proofreader, which remembers what it has read."""
    path_of(language)  # Refuses a language with no corrector, which would score as silence.
    reader = open_proofreader(language)
    checkers: dict[str, Checker] = {"subloom, grammar": Ours(reader, [GRAMMAR])}
    if SPELLING in offered_kinds(language):
        checkers["subloom, spelling"] = Ours(reader, [SPELLING])
        checkers["subloom, both"] = Ours(reader, [GRAMMAR, SPELLING])
    return checkers


def harpers(folder: Path) -> dict[str, Checker]:
    return {"Harper, grammar": Harper(folder, NOT_GRAMMAR), "Harper, all rules": Harper(folder)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/ and films/")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--lang", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--harper", type=Path, metavar="FOLDER")
    parser.add_argument("--only-harper", action="store_true")
    parser.add_argument("--ted", type=int, metavar="LINES", help="default: all")
    parser.add_argument("--blimp", type=int, metavar="PAIRS", help="default: all")
    parser.add_argument("--learners", type=int, metavar="SENTENCES", help="default: all")
    parser.add_argument("--bleu", type=int, metavar="LINES", default=1000)
    parser.add_argument("--model", default="google-t5/t5-small", help="the translator")
    parser.add_argument("--cache", type=Path, default=Path("build"), help="keeps translations")
    parser.add_argument("--show", action="store_true", help="print the lines with proposals")
    options = parser.parse_args()
    if options.only_harper and not options.harper:
        parser.error("--only-harper needs --harper")
    split = Split(options.data, options.split)
    sizes = options.ted, options.blimp, options.learners, options.bleu
    for language in options.lang:
        parts = [part for part in options.parts if language in PARTS[part]]
        if not parts or (options.only_harper and language != "en"):
            continue
        trial = Trial(split, language, *sizes, options.model, options.cache)
        checkers = {} if options.only_harper else ours(language)
        if options.harper and language == "en":
            checkers |= harpers(options.harper)
        if options.show:
            checkers = {name: Shown(checker) for name, checker in checkers.items()}
        for part in parts:
            measure = getattr(trial, part.replace("-", "_"))
            rows = [{"": name} | measure(checker) for name, checker in checkers.items()]
            print_table(f"{part}, {language}, {options.split}", rows)


if __name__ == "__main__":
    main()
