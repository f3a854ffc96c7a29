"""Parallel text from the data folder."""

import csv
import gzip
from pathlib import Path

from engine.memory.line import Line
from engine.translate import pairs

Pair = tuple[str, str]


def read_table(path: Path) -> list[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_pairs(path: Path) -> list[Pair]:
    return [(row["src"], row["tgt"]) for row in read_table(path)]


def ted_lines(data: Path, sets: list[str], count: int = 1000) -> list[Pair]:
    """The first English-German TED lines of up to 20 words, as subtitles would hold them."""
    lines = [p for name in sets for p in read_pairs(data / f"text/iwslt17/{name}.en-de.tsv")]
    return [pair for pair in lines if len(pair[0].split()) <= 20][:count]


def synfig_lines(data: Path, episode: int, language: str = "de") -> list[Line]:
    """What `subloom learn` takes from an episode of the Synfig course."""
    source, target = (data / f"films/synfig-{episode:02}.{code}.srt" for code in ("en", language))
    return list(pairs.read_pairs(source, target, ("en", language)).lines)
