"""Wall time and peak memory of `subloom translate` on a whole film: python -m benchmarks.film DATA

The film is The Internet's Own Boy, English into German. `--times 10` makes it ten times as long;
each copy after the first has a word of its own in every cue, so that no sentence is a repeat.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

import psutil

from engine.subtitles import formats, markup

_FILLERS = ("really", "just", "now", "also", "still", "then", "even", "simply", "maybe")


def lengthen(film: formats.SubtitleFile, times: int) -> formats.SubtitleFile:
    length_ms = film.cues[-1].end_ms + 10_000
    cues = [
        replace(
            cue,
            start_ms=cue.start_ms + copy * length_ms,
            end_ms=cue.end_ms + copy * length_ms,
            source=cue.source.replace(" ", f" {_FILLERS[copy - 1]} ", 1) if copy else cue.source,
        )
        for copy in range(times)
        for cue in film.cues
    ]
    return replace(film, cues=cues)


def measure(
    arguments: list[str], output: IO[bytes] | None = None, good_codes: tuple[int, ...] = (0,)
) -> tuple[float, int]:
    """Seconds, and the most bytes that the command and its children held at once."""
    started, peak = time.perf_counter(), 0
    command = psutil.Popen([sys.executable, "-m", "main", *arguments], stdout=output)
    while command.poll() is None:
        with suppress(psutil.Error):
            family = [command, *command.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        time.sleep(0.02)
    if command.returncode not in good_codes:
        raise subprocess.CalledProcessError(command.returncode, command.args)
    return time.perf_counter() - started, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds films/")
    parser.add_argument("--times", type=int, nargs="+", choices=range(1, 11), default=[1])
    parser.add_argument("--model", default="google-t5/t5-small")
    arguments = parser.parse_args()
    film = formats.read(arguments.data / "films" / "internets-own-boy.en.srt")
    rows = ["| cues | seconds | peak memory (MB) | empty cues |", "|---|---|---|---|"]
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "film.en.srt"), Path(folder, "film.de.srt")
        for times in arguments.times:
            long = lengthen(film, times)
            formats.write(long, source)
            options = ["--to", "de", "--model", arguments.model, "--no-memory", "-o", str(output)]
            seconds, peak = measure(["translate", str(source), *options])
            pairs = zip(long.cues, formats.read(output).cues, strict=True)
            empty = sum(
                bool(markup.plain(a.source)) > bool(markup.plain(b.source)) for a, b in pairs
            )
            rows.append(f"| {len(long.cues):,} | {seconds:.0f} | {peak / 1e6:,.0f} | {empty} |")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
