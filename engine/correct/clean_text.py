"""Correct sentences to train or tune a corrector on, from text files and subtitles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from engine.correct.correction import Sentence
from engine.correct.learned.passage import stretches
from engine.correct.passages import passages
from engine.errors import UserError
from engine.subtitles import formats, markup
from engine.text_files import read_text


def read_sentences(paths: Sequence[Path], language: str) -> list[str]:
    """A `.txt` file has a sentence or a paragraph on each line. Any other holds subtitles."""
    return distinct(line for path in paths for line in _lines(path, language))


def distinct(lines: Iterable[str]) -> list[str]:
    """Each plain line once, and a long one in the stretches that the corrector reads."""
    found = (" ".join(markup.plain(line).split()) for line in lines)
    parts = (
        line[words[0].start : words[-1].end]
        for line in found
        for words in stretches(Sentence(line), False)
    )
    return list(dict.fromkeys(part for part in parts if any(map(str.isalpha, part))))


def _lines(path: Path, language: str) -> Iterator[str]:
    if path.suffix.lower() in (".tsv", ".csv"):
        raise UserError(f"{path}: is a table; give the one language as a .txt file or subtitles")
    if path.suffix.lower() == ".txt":
        yield from read_text(path).splitlines()
        return
    cues = [replace(cue, target=cue.source) for cue in formats.read(path).cues]
    for _, found in passages(cues, range(len(cues)), language):
        yield from (passage.text for passage in found if passage.is_speech)
