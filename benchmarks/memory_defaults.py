"""Tune the GRNN's shipped settings: python -m benchmarks.memory_defaults DATA

Each trial is a memory and lines that follow it. None of this text is in benchmarks.memory's tests.
"""

import argparse
from itertools import groupby
from pathlib import Path

from benchmarks.corpora import Pair, read_pairs, read_table, synfig_lines
from benchmarks.rig import Rig
from engine.memory.line import Line
from engine.memory.steering import DEFAULTS, Settings
from engine.tune.memory import Trial, Tuning, evolve, make_trial, remember

# A plain GRNN: centres unmoved, the null as far off as an unrelated key, errors added as they are.
UNTUNED = Settings(sigma=0.5, lambda_=1.0, tau=2.0, eta=1.0)


def development_sets(data: Path) -> dict[str, tuple[str, list[tuple[list[Pair], list[Pair]]]]]:
    """By name: the target language, and pairs of a memory and the lines that follow it."""
    text = data / "text"
    chat = read_pairs(text / "wmt20-chat/train.en-de.tsv")[8000:]
    rows = read_table(text / "iwslt17/dev2010.en-de.tsv")
    talks = [[(r["src"], r["tgt"]) for r in talk] for _, talk in groupby(rows, lambda r: r["doc"])]
    captions = read_pairs(text / "multi30k/val.en-fr.tsv")
    sets = {
        "chat": ("de", [(chat[:2000], chat[2000:2400])]),
        "TED talks": ("de", [(t[: len(t) // 2], t[len(t) // 2 :][:40]) for t in talks]),
        "TED after chat": ("de", [(chat[:2000], [pair for talk in talks for pair in talk[:40]])]),
        "captions": ("fr", [(captions[:300], captions[300:500])]),
    }
    for language in ("de", "fr"):
        a, b, c = (
            [(line.source, line.target) for line in synfig_lines(data, episode, language)]
            for episode in (1, 2, 3)
        )
        sets[f"Synfig 1-3 {language}"] = language, [(b + c, a), (a + c, b), (a + b, c)]
    return sets


def trials(rig: Rig, cases: list[tuple[list[Pair], list[Pair]]]) -> list[Trial]:
    def lines(pairs: list[Pair]) -> list[Line]:
        return [Line(*pair, rig.languages) for pair in dict.fromkeys(pairs)]

    return [
        make_trial(rig.learner, remember(rig.learner, lines(known)), lines(new))
        for known, later in cases
        for sources in [{source for source, _ in known}]
        for new in [[pair for pair in later if pair[0] not in sources]]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="google-t5/t5-small")
    arguments = parser.parse_args()
    rigs = {language: Rig(language, arguments.model) for language in ("de", "fr")}
    sets = {
        name: trials(rigs[language], cases)
        for name, (language, cases) in development_sets(arguments.data).items()
    }
    tuned = evolve(list(sets.values()), Tuning(UNTUNED)).settings
    print(f"{tuned}\n\n| loss | no GRNN | untuned | shipped | tuned now |\n|---|---|---|---|---|")
    for name, found in sets.items():
        columns = Settings(1, 1, 0, 0), UNTUNED, DEFAULTS, tuned
        losses = (sum(trial.loss(Tuning(s)) for trial in found) / len(found) for s in columns)
        print(f"| {name} | {' | '.join(f'{loss:.3f}' for loss in losses)} |")


if __name__ == "__main__":
    main()
