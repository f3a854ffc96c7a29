"""The corrector without its GRNN, with it, and tuned: python -m benchmarks.corrector_ablation DATA

Each form gets the threshold that gives the same false alarms on the development text.
"""

import argparse
from pathlib import Path

from benchmarks.corrector import print_table
from benchmarks.corrector_ours import Ours
from benchmarks.corrector_parts import Trial
from benchmarks.corrector_sets import LANGUAGES, Split, development, sample
from engine.correct.corrector import open_corrector
from engine.correct.learned.mending import Corrector
from engine.correct.learned.search import by_softmax
from engine.correct.learned.stored import Settings
from engine.correct.proofreader import Proofreader
from engine.tune.corrector import BOUNDS, Study


class Plain(Corrector):
    chances = staticmethod(by_softmax)


class PlainStudy(Study):
    def odds(self, trials, settings):
        return trials.evidence[:, 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/ and films/")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")
    parser.add_argument("--lines", type=int, default=1500, help="of development text, and of TED")
    parser.add_argument("--pairs", type=int, default=600, help="of BLiMP")
    options = parser.parse_args()
    language, shipped, plain = options.lang, open_corrector(options.lang), Settings()
    clean = sample(development(options.data, language)[0], options.lines)
    pinned = (plain.sigma,) * 2, (plain.lambda_,) * 2, BOUNDS[-1]
    forms = {
        "softmax, no GRNN": (Plain, PlainStudy, pinned),
        "GRNN": (Corrector, Study, pinned),
        "DE-GRNN": (Corrector, Study, BOUNDS),
    }
    sizes = options.lines, options.pairs, None, None
    trial, rows = Trial(Split(options.data, "test"), language, *sizes, "", Path()), []
    for name, (form, study, bounds) in forms.items():
        corrector = form(shipped.search.reader, shipped.trained, plain)
        corrector.settings = study.of(corrector, language, clean, 0).evolve(bounds=bounds)
        checker = Ours(Proofreader(language, corrector, None), ["grammar"])
        row = {"": name, "settings": str(corrector.settings)}
        row["false alarms in 100 TED lines"] = trial.ted(checker)["false alarms in 100"]
        row["everyday errors mended"] = trial.everyday(checker)["repaired exactly"]
        rows.append(row | trial.blimp(checker) if language == "en" else row)
    print_table(f"ablation, {language}, test", rows)


if __name__ == "__main__":
    main()
