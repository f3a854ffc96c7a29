"""Which proposals the user accepted and rejected, in any project. One SQLite file holds them."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path

import regex
from rapidfuzz import fuzz

from engine.correct.correction import Correction, Verdict
from engine.errors import UserError
from engine.folders import data_folder

# The kind of the speller's corrections.
SPELLING = "spelling"
VERSION = 1

_WAIT_FOR_OTHER_PROCESS_S = 60
_SCHEMA = """CREATE TABLE IF NOT EXISTS verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, language TEXT NOT NULL, key TEXT NOT NULL,
    sentence TEXT NOT NULL, accepted INTEGER NOT NULL,
    start INTEGER NOT NULL, stop INTEGER NOT NULL, replacement TEXT NOT NULL, kind TEXT NOT NULL,
    confidence REAL NOT NULL, UNIQUE (language, key))"""
_TOKEN = regex.compile(r"\p{Han}|[\w'’]+")
# In per cent. A sentence this much like another is that sentence, edited.
_SAME_SENTENCE = 70


def key_of(sentence: str, correction: Correction) -> str:
    facts = repr((sentence, correction.start, correction.end, correction.replacement))
    return hashlib.blake2b(facts.encode(), digest_size=8).hexdigest()


def record(language: str, verdicts: Iterable[Verdict], withdrawn: Iterable[str] = ()) -> None:
    """A later verdict on the same proposal replaces the earlier. `withdrawn` holds keys."""
    with _connection() as database:
        database.executemany(
            "DELETE FROM verdicts WHERE language = ? AND key = ?",
            ((language, key) for key in withdrawn),
        )
        database.executemany(
            "INSERT OR REPLACE INTO verdicts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    language,
                    key_of(each.sentence, each.correction),
                    each.sentence,
                    each.accepted,
                    *astuple(each.correction),
                )
                for each in verdicts
            ),
        )


def stored(language: str) -> list[Verdict]:
    """Oldest first."""
    rows = _rows(
        """SELECT sentence, accepted, start, stop, replacement, kind, confidence
        FROM verdicts WHERE language = ? ORDER BY id""",
        language,
    )
    return [Verdict(row[0], Correction(*row[2:]), bool(row[1])) for row in rows]


def all_verdicts(language: str) -> list[Verdict]:
    """Those that the corrector learns from, which are not about spelling."""
    return [verdict for verdict in stored(language) if verdict.correction.kind != SPELLING]


def stamp(language: str) -> object:
    """Differs whenever the verdicts do."""
    return _rows("SELECT count(*), max(id) FROM verdicts WHERE language = ?", language)


class Rejections:
    """Knows a rejected proposal again, also where its sentence has changed."""

    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        self._by_change = defaultdict[tuple[str, str], list[Verdict]](list)
        self._words: set[str] = set()
        for verdict in (each for each in verdicts if not each.accepted):
            change = _change(verdict.sentence, verdict.correction)
            self._by_change[change].append(verdict)
            if verdict.correction.kind == SPELLING:
                self._words.add(change[0])

    def has(self, sentence: str, correction: Correction) -> bool:
        """A spelling is rejected anywhere, and any other change between the same words."""
        change = _change(sentence, correction)
        if correction.kind == SPELLING and change[0] in self._words:
            return True
        for rejected in self._by_change.get(change, ()):
            sides = _neighbours(sentence, correction)
            same = sum(map(str.__eq__, sides, _neighbours(rejected.sentence, rejected.correction)))
            if (
                rejected.correction.kind == SPELLING
                or same == 2
                or (same and fuzz.ratio(sentence, rejected.sentence) >= _SAME_SENTENCE)
            ):
                return True
        return False


def _change(sentence: str, correction: Correction) -> tuple[str, str]:
    old = sentence[correction.start : correction.end]
    return old.strip().lower(), correction.replacement.strip().lower()


def _neighbours(sentence: str, correction: Correction) -> tuple[str, str]:
    before = _TOKEN.findall(sentence[: correction.start].lower())[-1:]
    after = _TOKEN.findall(sentence[correction.end :].lower())[:1]
    return "".join(before), "".join(after)


def _path() -> Path:
    return data_folder() / "verdicts.sqlite"


def _rows(query: str, language: str) -> list[tuple]:
    if not _path().exists():
        return []
    with _connection() as database:
        return database.execute(query, (language,)).fetchall()


@contextmanager
def _connection() -> Iterator[sqlite3.Connection]:
    path = _path()
    try:
        with closing(sqlite3.connect(path, _WAIT_FOR_OTHER_PROCESS_S)) as database, database:
            [(version,)] = database.execute("PRAGMA user_version")
            if version > VERSION:
                raise UserError(f"{path}: was written by a newer subloom")
            if not version:
                database.execute(_SCHEMA)
                database.execute(f"PRAGMA user_version = {VERSION}")
            yield database
    except sqlite3.Error as error:
        raise UserError(f"{path}: your verdicts cannot be used: {error}") from error
