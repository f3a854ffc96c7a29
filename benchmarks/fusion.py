"""What sound and picture do for the memory: python -m benchmarks.fusion DATA FOLDER [PART...]

forms: lines that depend on the speaker or the scene, in staged videos, which FOLDER keeps.
harm: BLEU on real text where the signals are real or mean nothing.
weights: tune the shipped weights on the development script and on chat.
"""

import argparse
import random
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import regex

from benchmarks.corpora import read_table
from benchmarks.rig import Rig, bleu, flat
from benchmarks.staged import Said, read_script, stage
from engine.jobs.analysis import analyse
from engine.media.analysis.pooling import Signals, pool
from engine.media.analysis.result import Analysis
from engine.memory.line import Line
from engine.memory.steering import DEFAULTS
from engine.subtitles import formats
from engine.subtitles.cue import Cue, State
from engine.translate.lessons import Lessons
from engine.translate.pairs import read_pairs
from engine.tune.memory import Tuning, evolve, make_trial, remember

Perceiver = Callable[[Analysis, list[Cue]], list[Signals]]

ADDRESS = {
    "de": (r"(?i)\b(?:du|dich|dir|dein\w*)\b", r"\b(?:Sie|Ihnen|Ihr\w*)\b"),
    "fr": (r"(?i)\b(?:tu|te|toi|ton|ta|tes)\b|(?<!-)\bt['’]", r"(?i)\b(?:vous|v[oô]tres?|vos)\b"),
}


def shuffled(analysis: Analysis, cues: list[Cue]) -> list[Signals]:
    return random.Random(len(cues)).sample(pool(analysis, cues), len(cues))


SYSTEMS: dict[str, Perceiver] = {
    "text": lambda _, cues: pool(Analysis(), cues),
    "+ audio": lambda analysis, cues: pool(Analysis(analysis.sound), cues),
    "+ audio, video": pool,
    "shuffled": shuffled,
}
rig_for = cache(Rig)


def staged(data: Path, folder: Path, split: str) -> Iterator[tuple[str, Path, Path, list[Said]]]:
    """Each set's name, the stems of its two videos, and the lines of the second."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, sides in read_script(split).items():
        stems = [folder / f"{split}-{name}-{zlib.crc32(repr(lines).encode())}" for lines in sides]
        for stem, lines, from_s in zip(stems, sides, (0, 2), strict=True):
            if not stem.with_suffix(".tgt.srt").exists():
                stage(stem, lines, split, data, from_s)
        yield name, *stems, sides[1]


def learned(stem: Path, rig: Rig, perceiver: Perceiver) -> list[Line]:
    """As by `subloom learn --video`."""
    analysis, files = analyse(stem.with_suffix(".mkv")), (".src.srt", ".tgt.srt")
    perceive = lambda cues: dict(enumerate(perceiver(analysis, cues)))  # noqa: E731
    lines = read_pairs(*map(stem.with_suffix, files), rig.languages, perceive).lines
    return [replace(line, origin=stem.name) for line in lines]


def translated(rig: Rig, cues: list[Cue], signals: list[Signals], **options: bool) -> list[str]:
    pipeline = replace(rig.pipeline, signals=dict(enumerate(signals)), **options)
    cues = [replace(cue, id=row, state=State.UNTRANSLATED) for row, cue in enumerate(cues)]
    return [flat(cue.target) for cue in pipeline.translate(cues)]


def is_right(name: str, line: Said, text: str) -> bool:
    """It has its side's form, and not the other's. A line with neither is wrong."""
    kind, language = name.split("-")
    marks = ADDRESS[language] if kind == "address" else [rf"\b{line.words(n)}\b" for n in (0, 1)]
    return [bool(regex.search(mark, text)) for mark in marks] == [line.side == 0, line.side == 1]


def forms(options: argparse.Namespace) -> None:
    print(f"| right form: new lines, repeats; BLEU | {' | '.join(SYSTEMS)} |\n{'|---' * 5}|")
    for name, first, second, lines in staged(options.data, options.folder, options.split):
        rig, scores = rig_for(name[-2:], options.model), []
        cues, analysis = (
            formats.read(second.with_suffix(".src.srt")).cues,
            analyse(second.with_suffix(".mkv")),
        )
        for system, perceiver in SYSTEMS.items():
            rig.remember(learned(first, rig, perceiver))
            texts = translated(rig, cues, perceiver(analysis, cues))
            right: tuple[list[bool], list[bool]] = [], []
            for line, text in zip(lines, texts, strict=True):
                right[line.is_repeat].append(is_right(name, line, text))
                if options.verbose and system == "+ audio, video":
                    print("ok " if right[line.is_repeat][-1] else "NO ", line.target, "|", text)
            counts = ", ".join(f"{sum(each)}/{len(each)}" for each in right)
            scores.append(f"{counts}; {bleu(texts, [line.target for line in lines]):.1f}")
        print(f"| {name} | {' | '.join(scores)} |", flush=True)


def chat(data: Path, split: str, rows: slice) -> list[Cue]:
    table = read_table(data / f"text/wmt20-chat/{split}.en-de.tsv")[rows]
    return [
        Cue(
            n * 9000,
            n * 9000 + 4000,
            row["src"],
            row["tgt"],
            State.CONFIRMED,
            n,
            speaker=row["speaker"],
        )
        for n, row in enumerate(table)
    ]


def unrelated(data: Path, count: int, seed: int) -> list[Signals]:
    """Real voices and shots that have nothing to do with the text, from a few minutes of film."""
    found = []
    for name in ("sintel-trailer.mp4", "tears-of-steel-battle.webm", "friday.mp4", "nasa-webb.mp4"):
        analysis = analyse(data / "media" / name)
        starts = range(0, int(analysis.shots.looks_ms[-1]) + 1, 1500)
        found += pool(analysis, [Cue(start, start + 1500, "") for start in starts])
    return random.Random(seed).choices(found, k=count)


def confirmed(rig: Rig, cues: list[Cue], signals: list[Signals]) -> list[Line]:
    """Each cue is a sentence, and counts as earlier work."""
    apart = [replace(cue, joins_next=False) for cue in cues]
    lines = Lessons(apart, rig.languages, "chat", dict(enumerate(signals))).lines()
    return [replace(line, place="") for line in lines]


def harm(options: argparse.Namespace) -> None:
    data, rig = options.data, rig_for("de", options.model)
    if options.split == "test":
        sides = chat(data, "train", slice(2000)), chat(data, "dev", slice(1000))
    else:
        sides = chat(data, "train", slice(8000, 9500)), chat(data, "train", slice(9500, 10000))

    def named(name: Callable[[Cue], str]) -> list[list[Cue]]:
        return [[replace(cue, speaker=name(cue)) for cue in cues] for cues in sides]

    chance, nameless = random.Random(0), named(lambda _: "")
    drawn = [unrelated(data, len(cues), seed) for seed, cues in enumerate(sides)]
    print(
        f"WMT20 chat, {len(sides[1])} lines after {len(sides[0])}\n\n| signals | BLEU |\n|---|---|"
    )
    for name, (known, new), (seen, now) in (
        ("none", nameless, ([], [])),
        ("its speakers, agent and customer", sides, ([], [])),
        ("those speakers, shuffled", named(lambda _: chance.choice(sides[0]).speaker), ([], [])),
        ("voices and shots of unrelated films", nameless, drawn),
    ):
        rig.remember(confirmed(rig, known, seen))
        texts = translated(rig, new, now, each_cue=True)
        print(f"| {name} | {bleu(texts, [cue.target for cue in new]):.2f} |", flush=True)


def weights(options: argparse.Namespace) -> None:
    rig, cases = rig_for("de", options.model), {}
    for name, *stems, _ in staged(options.data, options.folder, "dev"):
        cases[name] = [learned(stem, rig, pool) for stem in stems]
    cues = [replace(cue, speaker="") for cue in chat(options.data, "train", slice(8000, 8900))]
    lines = confirmed(rig, cues, unrelated(options.data, len(cues), 2))
    cases["chat with unrelated signals"] = lines[:-150], lines[-150:]
    trials = {
        name: make_trial(rig.learner, remember(rig.learner, known), new, known)
        for name, (known, new) in cases.items()
    }
    tuned = evolve([[trial] for trial in trials.values()], Tuning(DEFAULTS), only_weights=True)
    nothing = Tuning(DEFAULTS, type(tuned.weights)(0, 0, 0, 0, 0))
    print(f"{tuned.weights}\n\n| loss | text | shipped | tuned now |\n|---|---|---|---|")
    for name, trial in trials.items():
        losses = (trial.loss(tuning) for tuning in (nothing, Tuning(DEFAULTS), tuned))
        print(f"| {name} | {' | '.join(f'{loss:.3f}' for loss in losses)} |")


def main() -> None:
    parts = {part.__name__: part for part in (forms, harm, weights)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=["forms", "harm"])
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--verbose", action="store_true", help="show each translation")
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)
        print(flush=True)


if __name__ == "__main__":
    main()
