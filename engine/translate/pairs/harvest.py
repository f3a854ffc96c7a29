"""Earlier work: read pairs of sentences from the user's files, and teach them to the memory."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import UserError
from engine.languages import name, normalise
from engine.memory import exchange
from engine.memory.line import Languages, Line
from engine.memory.store import Store
from engine.memory.tables import read_table
from engine.subtitles import formats
from engine.subtitles.cue import Cue
from engine.subtitles.markup import escape, plain
from engine.translate import sentences
from engine.translate.pairs.bilingual import split_bilingual
from engine.translate.pairs.checks import (
    LeftOut,
    check_languages,
    check_lines,
    is_partly_translated,
    sift,
)
from engine.translate.pairs.matching import match
from engine.translate.pairs.notes import without_notes
from engine.translate.pairs.timing import Timing, find_timing
from engine.translate.situations import Perceived

_TABLES = (".csv", ".tsv", ".tab")
# Smaller offsets are the subtitlers' habits, and not worth a word.
_NOTABLE_OFFSET_MS = 1000

# From the source's cues to what their video has to say of them.
Perceive = Callable[[list[Cue]], Perceived]


@dataclass(frozen=True, slots=True)
class Report:
    name: str
    new: int
    known: int
    left_out: Counter[LeftOut]

    def __str__(self) -> str:
        known = f", {self.known:,} known already" * bool(self.known)
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in self.left_out.items())
        return (
            f"{self.name}: learned {self.new:,} line{'s' * (self.new != 1)}{known};"
            f" left out {self.left_out.total():,}{f' ({reasons})' * bool(reasons)}"
        )


@dataclass(frozen=True, slots=True)
class Harvest:
    """What some files have to teach. `path` is the one by which it can be forgotten again."""

    path: Path
    lines: list[Line]
    left_out: Counter[LeftOut]
    notices: tuple[str, ...] = ()
    # The subtitles that `path` translates, if they are another file.
    original: Path | None = None

    def teach(self, store: Store) -> Report:
        """Store the lines, all or none, and say what happened."""
        new = exchange.remember(store, self.path, self.lines, self.original)
        return Report(self.path.name, new, len(self.lines) - new, +self.left_out)


def read_pairs(
    source: Path, target: Path | None, languages: Languages, perceive: Perceive | None = None
) -> Harvest:
    """From subtitles and their translation or, with no `target`, bilingual subtitles or a table."""
    languages = normalise(languages[0]), normalise(languages[1])
    if languages[0] == languages[1]:
        raise UserError(f"{source}: the source and target languages are both {name(languages[0])}")
    if target and source.exists() and target.exists() and source.samefile(target):
        target = None
    if perceive and not target and source.suffix.lower() in (".tmx", *_TABLES):
        raise UserError(f"{source}: has no times, so it cannot be learned with a video")
    if source.suffix.lower() == ".tmx" and not target:
        return read_exchange(source, *languages)
    if not target and source.suffix.lower() in _TABLES:
        harvest = _from_table(source, languages)
    else:
        harvest = _from_subtitles(source, target, languages, perceive)
    kept, left_out = sift(harvest.lines)
    if left_out[LeftOut.MISMATCH] > len(kept):
        raise UserError(
            f"{harvest.path}: most of it does not match {source.name if target else 'its source'}"
            f" ({left_out[LeftOut.MISMATCH]:,} of {len(harvest.lines):,} sentences);"
            " is it another episode, or have the lines slipped?"
        )
    if not kept:
        raise UserError(f"{harvest.path}: has no translated sentence to learn")
    return replace(harvest, lines=kept, left_out=harvest.left_out + left_out)


def read_exchange(path: Path, source: str | None = None, target: str | None = None) -> Harvest:
    """Another memory's lines, taken on trust but for their languages."""
    lines, unused = exchange.read_lines(
        path, normalise(source) if source else None, normalise(target) if target else None
    )
    if unused and not lines:
        raise UserError(f"{path}: has no line with both a source and a translation to import")
    for pair in dict.fromkeys(line.languages for line in lines):
        own = [line for line in lines if line.languages == pair]
        check_lines(own, (path, path), pair)
    return Harvest(path, lines, Counter({LeftOut.OTHER_LANGUAGES: unused}))


def _from_table(path: Path, languages: Languages) -> Harvest:
    table = read_table(path, languages, {"doc": ("doc",)})
    table.require_pairs(path)
    exchange.refuse_past_limit(path, len(table.rows))
    lines, left_out = [], Counter[LeftOut]()
    context, document = "", ""
    for row in table.rows:
        if document != (document := table.cell(row, "doc")):
            context = ""
        source = plain(table.cell(row, "source"))
        target, notes = without_notes(plain(table.cell(row, "target")), source)
        left_out[LeftOut.NOTE] += notes
        if not table.columns and any(cell.strip() for cell in row[2:]):
            left_out[LeftOut.MISMATCH] += 1  # A stray delimiter has cut the row in the wrong place.
        elif source and target:
            lines.append(Line(source, target, languages, context=context))
        elif not notes:
            left_out[LeftOut.UNTRANSLATED] += 1
        alone = sentences.Group(0, (Cue(0, 0, escape(source)),), languages[0])
        context = sentences.last_said(alone)
    check_lines(lines, (path, path), languages)
    return Harvest(path, lines, left_out)


def _from_subtitles(
    source: Path, target: Path | None, languages: Languages, perceive: Perceive | None
) -> Harvest:
    paths = (source, target or source)
    sides, notices = [], []
    for index, path in enumerate(paths):
        if target or not index:
            file = formats.read(path)
            notices += [str(problem) for problem in file.problems]
            cues = sorted(file.cues, key=lambda cue: cue.start_ms)
            both = split_bilingual(cues, languages)
        if not both and not target:
            pair = " and ".join(map(name, languages))
            raise UserError(f"{path}: is not bilingual in {pair}; name its translation too")
        sides.append(both[index] if both else cues)
        if not sides[-1]:
            raise UserError(f"{path}: has no cues")
    sources, targets = ([plain(cue.source) for cue in side] for side in sides)
    timing = find_timing(*sides) if target else Timing(1, 0, 1)
    if timing is None:
        check_languages((sources, targets), paths, languages)
        raise UserError(
            f"{target}: its times do not match those of {source.name};"
            " is it another episode, or timed to another cut?"
        )
    if timing.pace != 1:
        notices.append(f"{target}: is timed for another frame rate, which was allowed for")
    elif abs(timing.offset_ms) > _NOTABLE_OFFSET_MS:
        gap = f"{abs(timing.offset_ms) / 1000:g} s {'later' if timing.offset_ms > 0 else 'earlier'}"
        notices.append(f"{target}: runs {gap}, which was allowed for")
    cues = [replace(cue, id=row) for row, cue in enumerate(sides[0])]
    signals = perceive(cues) if perceive else {}
    lines, left_out = match(cues, list(map(timing.undo, sides[1])), languages, signals)
    if not is_partly_translated(lines):
        check_languages((sources, targets), paths, languages)
    return Harvest(paths[1], lines, left_out, tuple(notices), source if target else None)
