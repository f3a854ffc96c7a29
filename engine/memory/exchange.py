"""Whole files of lines, into the memory and out of it: TMX, CSV and TSV."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from engine.errors import UserError
from engine.languages import recognise
from engine.memory.line import Line, origin_of, parse_date, wording
from engine.memory.situation import updated
from engine.memory.store import Store
from engine.memory.tables import read_table
from engine.memory.tmx import read_tmx, write_tmx
from engine.text_files import write_rows

TABLES = (".csv", ".tsv", ".txt", ".tab")
MAX_LINES = 500_000

_ORIGINAL = "original of "
_ROLES = {
    "from": ("source language", "src lang", "source lang"),
    "to": ("target language", "tgt lang", "target lang"),
    "context": ("context",),
    "confirmed": ("confirmed",),
}


def read_lines(path: Path, source: str | None, target: str | None) -> tuple[list[Line], int]:
    """The file's lines in these languages, or in any, and how many others it has."""
    if path.suffix.lower() in (".tmx", ".xml"):
        return read_tmx(path, source, target)
    if path.suffix.lower() not in TABLES:
        raise UserError(f"{path}: only .tmx, .csv and .tsv files can be imported")
    table = read_table(path, (source, target) if source and target else None, _ROLES)
    table.require_pairs(path)
    usual = (source or "", target or "") if source or target else (*table.languages, "", "")
    lines = []
    for row in table.rows:
        tags = table.cell(row, "from") or usual[0], table.cell(row, "to") or usual[1]
        if not all(tags):
            raise UserError(f"{path}: does not name its languages; choose them (--from and --to)")
        pair = recognise(tags[0]) or "", recognise(tags[1]) or ""
        texts = table.cell(row, "source"), table.cell(row, "target")
        if all((*pair, *texts)) and source in (None, pair[0]) and target in (None, pair[1]):
            context, date = table.cell(row, "context"), parse_date(table.cell(row, "confirmed"))
            lines.append(Line(*texts, pair, context=context, confirmed_at=date))
    return lines, len(table.rows) - len(lines)


def write_lines(path: Path, lines: Sequence[Line]) -> None:
    """In the format that the name ends in. Origins, which are private paths, are left out."""
    if path.suffix.lower() == ".tmx":
        write_tmx(path, lines)
    elif path.suffix.lower() in (".csv", ".tsv"):
        header = ("src", "tgt", "source language", "target language", "context", "confirmed")
        rows = [
            (line.source, line.target, *line.languages, line.context, _date(line)) for line in lines
        ]
        write_rows(path, [header, *rows])
    else:
        raise UserError(f"{path}: a memory is exported as .tmx, .csv or .tsv")


def find_origin(store: Store, file: str) -> str:
    """By its path or, since it may have moved, its name; or by the subtitles that it translates."""
    origins = {origin.name: origin.name for origin in store.origins()}
    originals = {name: store.setting(_ORIGINAL + name, "") for name in origins}
    exact = origin_of(Path(file))
    for paths in (origins, originals):
        found = [name for name, path in paths.items() if path == exact]
        found = found or [name for name, path in paths.items() if Path(path).name == file]
        if len(found) > 1:
            raise UserError(f"{file}: could be {' or '.join(found)}; give its whole path")
        if found:
            return found[0]
    raise UserError(f"{file}: taught this memory nothing (`subloom memory files` says what did)")


def refuse_past_limit(path: Path, count: int) -> None:
    if count > MAX_LINES:
        raise UserError(f"{path}: has more than the limit of {MAX_LINES:,} lines")


def remember(store: Store, path: Path, lines: Sequence[Line], original: Path | None = None) -> int:
    """Store lines as taught by this file, and return how many of them were new.

    Nothing is doubled by the same file again, by a copy of it, or by the memory's own export.
    """
    refuse_past_limit(path, len(lines))
    origin, repeats = origin_of(path), Counter[tuple[str, ...]]()
    placed = []
    for line in lines:
        repeats[key := (wording(line.source), *line.languages)] += 1
        placed.append(replace(line, origin=origin, place=str(repeats[key])))
    with store.together():
        store.set_setting(_ORIGINAL + origin, original and origin_of(original))
        by_origin = defaultdict(list)
        for languages in {line.languages for line in lines}:
            for line in store.lines(*languages):
                by_origin[line.origin].append(line)
        if not by_origin.pop(origin, None):
            content = Counter(map(_content, lines))
            for others in by_origin.values():
                # The same words with other speakers or scenes, or with some at last, are no copy.
                if Counter(map(_content, others)) == content and not _tell_more(lines, others):
                    return 0
            store.allow_again(origin)
        # The same words confirmed in the same second are one confirmation, whichever way it came.
        known = {(_content(x), x.confirmed_at) for others in by_origin.values() for x in others}
        return len(store.teach(x for x in placed if (_content(x), x.confirmed_at) not in known))


def _tell_more(lines: Sequence[Line], known: Sequence[Line]) -> bool:
    pairs = zip(sorted(lines, key=_content), sorted(known, key=_content), strict=True)
    return any(updated(old.features, line.features) != old.features for line, old in pairs)


def _content(line: Line) -> tuple[str, ...]:
    return wording(line.source), wording(line.target), *line.languages


def _date(line: Line) -> str:
    return datetime.fromtimestamp(line.confirmed_at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
