"""Speed and memory of the grammar and spelling checks: python -m benchmarks.corrector_speed DATA

English is The Internet's Own Boy, lengthened as in benchmarks.film. The data has no long German or
Chinese film, so those are TED talks cut into as many cues.
"""

import argparse
import json
import random
import tempfile
import textwrap
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import film
from benchmarks.corrector_ours import as_translations
from benchmarks.corrector_parts import Row, print_table
from benchmarks.corrector_sets import LANGUAGES, Split
from engine import languages
from engine.correct.brief import Brief
from engine.correct.proofreader import Proofreader, open_proofreader
from engine.subtitles import formats
from engine.subtitles.cue import Cue

_CUE_CHARACTERS = {"de": 64, "zh": 20}
_WARM_UP = 3


def long_film(data: Path, language: str, times: int) -> formats.SubtitleFile:
    file = film.lengthen(formats.read(data / "films/internets-own-boy.en.srt"), times)
    if language == "en":
        return file
    lines = [line for name in ("dev", "test") for line in Split(data, name).ted(language)]
    texts = [text for line in lines for text in textwrap.wrap(line, _CUE_CHARACTERS[language])]
    cues = [Cue(n * 4000, n * 4000 + 3900, text) for n, text in enumerate(texts)]
    return replace(file, cues=cues[: len(file.cues)])


def whole_file(file: formats.SubtitleFile, language: str) -> Row:
    """The command from start to end, loading included."""
    with tempfile.TemporaryDirectory() as folder:
        path, report = Path(folder, f"film.{language}.srt"), Path(folder, "findings.json")
        formats.write(file, path)
        arguments = ["check", str(path), "--only", "grammar,spelling", "--json"]
        with report.open("wb") as output:
            seconds, peak = film.measure(arguments, output, good_codes=(0, 1))
        findings = json.loads(report.read_bytes())
    return {
        "cues": f"{len(file.cues):,}",
        "proposals": f"{len(findings):,}",
        "seconds": f"{seconds:.1f}",
        "cues a second": f"{len(file.cues) / seconds:.0f}",
        "peak memory (MB)": f"{peak / 1e6:,.0f}",
    }


def rechecks(reader: Proofreader, cues: list[Cue], count: int) -> Row:
    """Each edit deletes a word, so the sentence is new to the checker and most often wrong."""
    chance, milliseconds = random.Random(0), []
    space = " " if languages.has_spaces(reader.language) else ""
    for row in chance.sample(range(len(cues)), min(len(cues), _WARM_UP + count)):
        words = cues[row].target.split(" ") if space else list(cues[row].target)
        del words[chance.randrange(len(words))]
        cues[row] = replace(cues[row], target=space.join(words))
        start = time.perf_counter()
        list(reader.batches(cues, [row], Brief()))
        milliseconds.append(1000 * (time.perf_counter() - start))
    timed = milliseconds[_WARM_UP:]
    return {f"recheck p{p} (ms)": f"{np.percentile(timed, p):.0f}" for p in (50, 95)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/ and films/")
    parser.add_argument("--lang", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--times", type=int, nargs="+", choices=range(1, 11), default=[1])
    parser.add_argument("--edits", type=int, default=100)
    options = parser.parse_args()
    rows = []
    for language in options.lang:
        for times in options.times:
            file = long_film(options.data, language, times)
            row = {"language": language} | whole_file(file, language)
            reader = open_proofreader(language)
            rows.append(row | rechecks(reader, as_translations(file.cues), options.edits))
    print_table("speed", rows)


if __name__ == "__main__":
    main()
