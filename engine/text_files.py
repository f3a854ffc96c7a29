"""Text and tables as people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from engine.atomic import write_atomically
from engine.errors import UserError

if TYPE_CHECKING:
    from _csv import Reader

MAX_BYTES = 50_000_000

_SIGNATURES = {
    rb"PK\x03\x04": "a zip archive (or an Excel or Word document)",
    rb"Rar!\x1a": "a RAR archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"\x1f\x8b": "a gzip archive",
    rb"%PDF-": "a PDF document",
    rb"\xd0\xcf\x11\xe0": "an Excel or Word document",
    rb"\{\\rtf": "an RTF document",
    rb"SQLite format 3": "an SQLite database",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x00...ftyp|\x1a\x45\xdf\xa3|RIFF....(?:AVI|WAVE)|OggS\x00|ID3[\x02-\x04]": "video or sound",
    rb"\d{3}STL\d\d\.01": "EBU STL subtitles",
    rb"PG.{8}\x16": "Blu-ray (PGS) picture subtitles",
    rb"\x00\x00\x01\xba": "VobSub picture subtitles or MPEG video",
}
# A spreadsheet runs a cell that starts so. Apostrophes count, so that ours can be told apart.
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[=+\-@＝＋－＠])")
_WELL_QUOTED_TSV = re.compile(r'(?:(?:"(?:[^"]++|"")*+"|[^"\t\r\n]*+)(?:[\t\r\n]|\Z))*+')
# Control bytes, and the shifts of the encodings that pass for ASCII: HZ and UTF-7.
_NOT_PLAIN = re.compile(rb"[\x00-\x08\x0e-\x1f]|~\{|\+[\w/+]{3}")
_PADDING = re.compile(rb"(?:\0\0\0\0){2,}+")
_SAMPLE_ROWS = 50


def read_text(path: Path, encoding: str | None = None, *, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, with no byte order mark and its line ends as they are."""
    try:
        with path.open("rb") as file:
            # A pipe has no size, so the read is bounded too.
            content = file.read(max_bytes + 1) if path.stat().st_size <= max_bytes else None
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror or error}") from error
    if content is None or len(content) > max_bytes:
        raise UserError(f"{path}: is larger than the limit of {max_bytes // 1_000_000} MB")
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            raise UserError(f"{path}: is {kind}, which cannot be read as text")
    # Padding from a broken download is no part of the text. It goes in fours, to keep UTF-16 whole.
    if content.endswith(b"\0"):
        content = content.rstrip(b"\0")
        content += bytes(-len(content) % 4)
    content = _PADDING.sub(b"", content) if bytes(8) in content else content
    name = encoding or _detect_encoding(content)
    if name is None:
        raise UserError(f"{path}: is binary data, not text")
    try:
        text = content.decode(name, "strict" if encoding else "replace")
    except LookupError:
        raise UserError(f"{path}: there is no encoding named {name!r}") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(f"{path}: line {line} is not valid {name}") from error
    text = text.removeprefix("\ufeff").rstrip("\0")
    if fence := re.match(r"```\w*+", text):  # Pasted from a chat. Lines keep their numbers.
        return text[fence.end() :].rstrip().removesuffix("```")
    return text


def _detect_encoding(content: bytes) -> str | None:
    # chardet would say the same, after a tenth of a second spent on naming the text's language.
    if not _NOT_PLAIN.search(content) and content.decode(errors="ignore").encode() == content:
        return "utf-8"
    import chardet

    detect = partial(chardet.detect, max_bytes=len(content) + 1, prefer_superset=True)
    guess = detect(content if b"\0" in content[:4] else content.rstrip(b"\0"))
    # To chardet one broken character rules an encoding out, and the whole file would be garbled.
    # GB18030's byte pairs take in those of Big5 and of the Japanese and Korean encodings.
    for scheme in ("utf-8", "gb18030") if guess["confidence"] < 0.5 else ():
        sound = content.decode(scheme, "ignore").encode(scheme)
        if 0 < 4 * (len(content) - len(sound)) < len(content.translate(None, bytes(range(128)))):
            second = detect(sound)
            if second["confidence"] > 2 * guess["confidence"]:
                return second["encoding"]
    return guess["encoding"]


def read_rows(
    path: Path, encoding: str | None = None, *, header: Collection[str] = ()
) -> list[list[str]]:
    """The rows of a CSV or TSV file, less empty rows, empty margins and any title above the table.

    `header` holds the lower-case column names that the caller knows. The first row with two of them
    starts the table, and is returned too. With no such row, a title is a run of rows with one cell
    that are set off from a wider table by an empty row.
    Cells are not stripped, and rows may differ in length.
    """
    text = read_text(path, encoding).replace("\0", "")
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        delimiter, text = declared[1], "\n" + text[declared.end() :]
    else:
        delimiter = _find_delimiter(text, path.suffix.lower())
    reader = _reader(text, delimiter)
    rows, line = [], 1
    try:
        for row in reader:
            rows.append([_unguard(cell) for cell in row])
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}: line {line}: a quotation mark is out of place or a cell too long ({error})"
        ) from error
    rows = [row for row in rows[_table_start(rows, header) :] if _filled(row)]
    if not rows:
        return []
    margin = min(next(i for i, cell in enumerate(row) if cell.strip()) for row in rows)
    width = max(max(i for i, cell in enumerate(row) if cell.strip()) for row in rows) + 1
    return [row[margin:width] for row in rows]


def write_rows(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Write CSV, or TSV if the name ends in .tsv, in which no cell runs as a formula."""
    tabs = path.suffix.lower() == ".tsv"
    text = io.StringIO(newline="")
    # Quoting every cell keeps it whole in a spreadsheet that expects semicolons.
    writer = csv.writer(
        text, delimiter="\t" if tabs else ",", quoting=csv.QUOTE_MINIMAL if tabs else csv.QUOTE_ALL
    )
    writer.writerows([_guard(str(cell)) for cell in row] for row in rows)
    # Excel takes a file for UTF-8 only if it has the byte order mark.
    write_atomically(path, text.getvalue().encode("utf-8-sig", "replace"))


def _reader(text: str, delimiter: str) -> "Reader":
    # Spreadsheets quote TSV cells, but in a corpus a quotation mark is only text.
    quoted = delimiter != "\t" or _WELL_QUOTED_TSV.fullmatch(text)
    return csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=delimiter != "\t",
        strict=True,
    )


def _guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _find_delimiter(text: str, extension: str) -> str:
    if extension == ".tsv" and "\t" in text:
        return "\t"
    # Tabs inside the quoted cells of a CSV file must not pass for a corpus's delimiters.
    if extension == ".csv" and re.match(r'"[^"]*+",', text):
        return ","
    return max(",;\t" if extension == ".csv" else "\t,;", key=lambda each: _fit(text, each))


def _fit(text: str, delimiter: str) -> int:
    """How many of the first rows this delimiter divides into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for row in islice(_reader(text[:100_000], delimiter), _SAMPLE_ROWS):
            widths[len(row)] += len(row) > 1
    fit = 2 * max(widths.values(), default=0)
    # Commas are common inside sentences, so a rarer delimiter that does as well is the real one.
    return fit + (fit > 0 and delimiter != ",")


def _table_start(rows: Sequence[Sequence[str]], header: Collection[str]) -> int:
    top = rows[:_SAMPLE_ROWS]
    for index, row in enumerate(top):
        if sum(cell.strip().lower() in header for cell in row) >= 2:
            return index
    wide = next((index for index, row in enumerate(top) if _filled(row) > 1), 0)
    return max((index for index in range(min(wide, 5)) if not _filled(top[index])), default=0)
