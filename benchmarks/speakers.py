"""How many cues are given to the right speaker, when no speaker has a name.

python -m benchmarks.speakers DATA
"""

import argparse
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from engine.jobs.analysis import analyse
from engine.media.analysis.pooling import pool
from engine.media.analysis.result import FRAME_MS, Analysis, Sound
from engine.subtitles import formats
from engine.subtitles.cue import Cue
from engine.subtitles.speakers import stated_speaker

# One person each.
READERS = "librivox-sonnet1.mp3 jfk.flac fleurs-zh-1883.wav fleurs-de-001.ogg nasa-webb.mp4"
Turn = tuple[int, int, str]


def score(title: str, analysis: Analysis, turns: Sequence[Turn]) -> None:
    """Each speaker found may stand for one real speaker."""
    found = [each.speaker_number for each in pool(analysis, [Cue(a, b, "") for a, b, _ in turns])]
    names, numbers = sorted({name for *_, name in turns}), sorted(set(found) - {0})
    counts = np.zeros((len(names), len(numbers)))
    for (*_, name), number in zip(turns, found, strict=True):
        if number:
            counts[names.index(name), numbers.index(number)] += 1
    right = counts[linear_sum_assignment(-counts)].sum()
    print(f"| {title} | {len(turns)} | {len(names)} | {len(numbers)} | {right:.0f} |")


def readers(media: Path, cue_ms: int) -> tuple[Analysis, list[Turn]]:
    """The recordings end to end, with their speech cut into cues of one length."""
    frames, spans, turns = [], [], []
    for name in READERS.split():
        sound = analyse(media / name, picture=False).sound
        spans.append(sound.speech + sum(map(len, frames)) * FRAME_MS)
        frames.append(sound.frames)
        for start, end in spans[-1].tolist():
            turns += [(at, at + cue_ms, name) for at in range(start, end - cue_ms, cue_ms)]
    return Analysis(Sound(np.concatenate(spans), np.concatenate(frames))), turns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    media = parser.parse_args().data / "media"
    print("| recording | cues | speakers | found | cues right |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as os.environ["SUBLOOM_HOME"]:
        for cue_ms in (2000, 1000):
            score(f"five recordings, cues of {cue_ms // 1000} s", *readers(media, cue_ms))
        lines = map(str.split, (media / "two-speakers.stm").read_text().splitlines())
        turns = [(round(float(x[3]) * 1000), round(float(x[4]) * 1000), x[2]) for x in lines]
        score("two women on the telephone", analyse(media / "two-speakers.wav"), turns)
        cues = formats.read(media / "sintel-trailer-speakers.en.vtt").cues
        turns = [(cue.start_ms, cue.end_ms, stated_speaker(cue)) for cue in cues]
        score("Sintel, over music", analyse(media / "sintel-trailer.mp4", picture=False), turns)


if __name__ == "__main__":
    main()
