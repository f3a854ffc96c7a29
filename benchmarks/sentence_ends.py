"""Sentence ends on unpunctuated cues: python -m benchmarks.sentence_ends DATA

Capitals and punctuation are taken out. The score is the F1 of the ends between cues. No pause is
made up: each is the gap that a subtitler left, or the silence in a recording.
"""

import argparse
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from unittest.mock import patch

from benchmarks import unpunctuated
from benchmarks.corpora import read_table
from benchmarks.unpunctuated import Sample, as_recognised
from engine.media.analysis.pooling import Signals
from engine.subtitles.cue import Cue
from engine.translate import sentences
from engine.translate.sentence_ends import EndModel, shipped

Guesses = list[tuple[bool, bool]]


def bmeld(data: Path, split: str, language: str) -> Iterator[Sample]:
    """Turns have real times and speakers. Inside one, its time is shared out and leaves no gaps."""

    def ms(clock: str) -> int:
        hours, minutes, seconds = clock.replace(",", ".").split(":")
        return round(1000 * (3600 * int(hours) + 60 * int(minutes) + float(seconds)))

    chance, rows = random.Random(0), read_table(data / f"text/bmeld/{split}.en-zh.tsv")
    column, width = ("src", 42) if language == "en" else ("tgt", 16)
    for _, dialogue in groupby(rows, lambda row: row["doc"]):
        cues, signals, numbers = [], {}, {}
        for row in dialogue:
            turn = Cue(ms(row["start"]), ms(row["end"]), row[column])
            for cue in unpunctuated.subdivided(turn, language, width, chance):
                number = numbers.setdefault(row["speaker"], len(numbers) + 1)
                signals[len(cues)] = Signals(speaker_number=number)
                cues.append(cue)
        yield replace(unpunctuated.labelled(language, cues).edited(), signals=signals)


def pauses(sample: Sample) -> list[int]:
    heard = (sample.signals.get(cue.id, Signals()).pause_ms for cue in sample.cues)
    return [
        second.start_ms - first.end_ms if pause is None else pause
        for (first, second), pause in zip(pairwise(sample.cues), heard, strict=False)
    ]


def with_pauses(sample: Sample, gaps: Iterable[int], signals: Iterable[Signals] = ()) -> Sample:
    starts = accumulate((5000 + max(gap, -4000) for gap in gaps), initial=0)
    cues = [
        replace(c, start_ms=at, end_ms=at + 5000)
        for c, at in zip(sample.cues, starts, strict=False)
    ]
    return replace(sample, cues=cues, signals=dict(enumerate(signals)))


def text_only(sample: Sample) -> Sample:
    return with_pauses(sample, [0] * len(sample.cues))


def pause_only(sample: Sample) -> Sample:
    return with_pauses(sample, pauses(sample))


def no_picture(sample: Sample) -> Sample:
    return replace(
        sample, signals={i: replace(s, cut_after=None) for i, s in sample.signals.items()}
    )


def shuffled(sample: Sample) -> Sample:
    chance = random.Random(len(sample.cues))
    gaps = [second.start_ms - first.end_ms for first, second in pairwise(sample.cues)]
    signals = list(sample.signals.values())
    return with_pauses(sample, chance.sample(gaps, len(gaps)), chance.sample(signals, len(signals)))


SYSTEMS: dict[str, Callable[[Sample], Sample]] = {
    "text": text_only,
    "+ pause": pause_only,
    "+ voice": no_picture,
    "+ picture": replace,
    "shuffled": shuffled,
}


def guesses(sample: Sample, model: EndModel) -> Guesses:
    with patch.object(sentences, "shipped", lambda: model):
        found = {
            g.indices[-1] for g in sentences.groups(sample.cues, sample.language, sample.signals)
        }
    return [(gap in found, is_end) for gap, is_end in sample.ends.items()]


def f1(found: Guesses) -> float:
    return 200 * sum(guess and end for guess, end in found) / sum(map(sum, found))


def row(name: str, cases: list[tuple[Sample, EndModel]]) -> str:
    """The threshold is the best one for these very cues, which flatters it."""
    cases = [(sample.written(as_recognised), model) for sample, model in cases]
    timed = [
        (gaps[gap], is_end)
        for sample, _ in cases
        for gaps in [pauses(sample)]
        for gap, is_end in sample.ends.items()
    ]
    limits = (-10_000, 1, *range(50, 2000, 50))
    threshold = max(f1([(pause >= limit, end) for pause, end in timed]) for limit in limits)
    signals = [each for sample, _ in cases for each in sample.signals.values()]
    lacking = {"+ voice": not signals, "+ picture": all(s.cut_after is None for s in signals)}
    scores = [
        ""
        if lacking.get(system)
        else f"{f1([g for s, m in cases for g in guesses(see(s), m)]):.1f}"
        for system, see in SYSTEMS.items()
    ]
    share = sum(end for _, end in timed) / len(timed)
    return f"| {name} | {len(timed):,} | {share:.0%} | {threshold:.1f} | {' | '.join(scores)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test", help="of bmeld")
    options, model = parser.parse_args(), shipped()
    print(f"| F1 | gaps | ends | threshold | {' | '.join(SYSTEMS)} |\n{'|---' * 9}|")
    films = list(unpunctuated.films(options.data, training=False))
    for name, languages in {
        "English": ["en"],
        "Chinese": ["zh"],
        "de, fr, es": ["de", "fr", "es"],
        "untrained languages": ["nl", "ru", "el", "it", "no", "sv", "pl", "pt"],
    }.items():
        print(
            row(f"Films, {name}", [(s, model) for s in films if s.language in languages]),
            flush=True,
        )
    for language, name in ("en", "English"), ("zh", "Chinese"):
        samples = bmeld(options.data, options.split, language)
        print(row(f"bmeld, {name}", [(sample, model) for sample in samples]), flush=True)

    # The shipped weights have seen the recordings, so each is judged by weights fitted without it.
    clips = list(unpunctuated.clips(options.data))
    known, cases = unpunctuated.timed_examples(unpunctuated.films(options.data, training=True)), []
    for clip in clips:
        others = unpunctuated.timed_examples(other for other in clips if other is not clip)
        cases.append((clip, unpunctuated.fit_signals(model, known + others)))
    print(row("Recordings", cases))


if __name__ == "__main__":
    main()
