"""The memory: every line that the user has confirmed, in one SQLite file."""

import hashlib
import json
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from engine.errors import UserError
from engine.languages import normalise
from engine.memory.database import Database
from engine.memory.fusion import DEFAULT_WEIGHTS, MOST_LINES, Situated, Weights
from engine.memory.line import Languages, Line, wording
from engine.memory.matches import Match, Rendering, SourceIndex, rank_renderings
from engine.memory.situation import updated

__all__ = ["Languages", "Line", "Match", "Origin", "Rendering", "Store"]

_SELECT = """SELECT source, target, source_language, target_language,
    origin, context, place, features, confirmed_at, id, cuts FROM lines"""
_IN_PAIR = "source_language = ? AND target_language = ?"
_IN_IDS = "id IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, slots=True)
class Origin:
    name: str
    languages: Languages
    lines: int


class Store:
    """Threads may share one, and processes may each open the same file.

    Every method is one transaction, and raises UserError if the file cannot be used.
    """

    def __init__(self, path: Path | str, *, create: bool = True) -> None:
        self.path = Path(path)
        self._database = Database(self.path, create)
        self._indexes: dict[Languages, SourceIndex] = {}
        self._situated: dict[Languages, tuple[int, Situated]] = {}

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def together(self) -> AbstractContextManager[object]:
        """Make one transaction of the calls inside a `with` block."""
        return self._database.writing()

    @property
    def identity(self) -> str:
        """Made with the file, so that a cache can tell a new memory from an old one at its path."""
        return self._database.rows("SELECT identity FROM state")[0][0]

    def generation(self) -> int:
        """Rises whenever any process changes the lines. It takes microseconds."""
        return self._database.rows("SELECT generation FROM state")[0][0]

    def setting(self, name: str, default: Any = None) -> Any:
        rows = self._database.rows("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def set_setting(self, name: str, value: Any) -> None:
        """`value` is anything that JSON holds; None removes the setting."""
        if value is None:
            self._database.rows("DELETE FROM settings WHERE name = ?", name)
        else:
            self._database.rows("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def lines(self, source_language: str, target_language: str) -> list[Line]:
        """Oldest first."""
        pair = _pair((source_language, target_language))
        return self._select(f"{_IN_PAIR} ORDER BY id", *pair)

    def line_ids(self, source_language: str, target_language: str) -> list[int]:
        pair = _pair((source_language, target_language))
        query = f"SELECT id FROM lines WHERE {_IN_PAIR} ORDER BY id"
        return [row[0] for row in self._database.rows(query, *pair)]

    def get(self, ids: Iterable[int]) -> list[Line]:
        """In the order asked for, without those that are no longer there."""
        wanted = [int(id) for id in ids]
        found = {line.id: line for line in self._select(_IN_IDS, json.dumps(wanted))}
        return [found[id] for id in wanted if id in found]

    def origins(self) -> list[Origin]:
        """Where the lines came from, oldest first."""
        rows = self._database.rows(
            """SELECT origin, source_language, target_language, count(*) FROM lines
            GROUP BY 1, 2, 3 ORDER BY min(id)"""
        )
        return [Origin(name, (source, target), count) for name, source, target, count in rows]

    def search(
        self,
        text: str = "",
        languages: Languages | None = None,
        origin: str | None = None,
        limit: int = -1,
    ) -> list[Line]:
        """The lines with `text` on either side, in any case, newest first."""
        conditions, values = ["1"], list[object]()
        if languages:
            conditions.append(_IN_PAIR)
            values += _pair(languages)
        if origin is not None:
            conditions.append("origin = ?")
            values.append(origin)
        if text.strip():
            conditions.append("(instr(casefold(wording), ?) OR instr(casefold(target), ?))")
            values += [wording(text).casefold(), text.strip().casefold()]
        return self._select(f"{' AND '.join(conditions)} ORDER BY id DESC LIMIT ?", *values, limit)

    def weights(self, languages: Languages) -> Weights:
        stored = self.setting(_weights_name(languages))
        return Weights(**stored) if stored else DEFAULT_WEIGHTS

    def keep_weights(self, languages: Languages, weights: Weights | None) -> None:
        """None goes back to the defaults."""
        self.set_setting(_weights_name(languages), weights and asdict(weights))

    def situated(self, languages: Languages) -> Situated:
        """The latest lines that have features. It is the same object until something changes."""
        pair, generation, weights = _pair(languages), self.generation(), self.weights(languages)
        known = self._situated.get(pair)
        if not known or (known[0], known[1].weights) != (generation, weights):
            condition = f"{_IN_PAIR} AND length(features) ORDER BY id DESC LIMIT ?"
            lines = self._select(condition, *pair, MOST_LINES)
            known = self._situated[pair] = generation, Situated(lines, weights)
        return known[1]

    def recall(
        self, source: str, context: str, languages: Languages, features: bytes = b""
    ) -> list[Rendering]:
        """Each way in which this very sentence was confirmed, the best for here and now first."""
        repeats = self._select(f"wording = ? AND {_IN_PAIR}", wording(source), *_pair(languages))
        nearness = {}
        if features and len(repeats) > 1:
            situated = self.situated(languages)
            found = situated.weights.nearness(situated.among_repeats(Situated(repeats), features))
            nearness = dict(zip((line.id for line in repeats), found.tolist(), strict=True))
        return rank_renderings(repeats, context, nearness)

    def closest(self, source: str, languages: Languages, limit: int = 5) -> list[Match]:
        """The lines whose sources are most like `source` without repeating it, closest first."""
        pair = _pair(languages)
        index = self._indexes.setdefault(pair, SourceIndex())
        generation = self.generation()
        if index.generation != generation:
            index.follow(generation, self.line_ids(*pair), self._wordings)
        return [
            Match.between(source, renderings[0].line)
            for similar in index.nearest(wording(source), limit)
            if (renderings := self.recall(similar, "", pair))
        ]

    def add(self, lines: Iterable[Line]) -> list[int]:
        """Store each line as one more confirmation, and return the ids."""
        with self.together():
            return [self._insert(line, None, None) for line in lines]

    def teach(self, lines: Iterable[Line]) -> list[Line]:
        """Store what an origin now says of each source at its place; return the lines added.

        A new target replaces the old. The same target again changes nothing but the features, so a
        line that the user has since edited or forgotten in the memory stays so.
        """
        added = []
        with self.together():
            for line in lines:
                slot, taught = _slot(line), _digest(line.target, line.cuts)
                same = "slot = ? AND taught = ?"
                if known := self._select(same, slot, taught):
                    line = replace(known[0], features=updated(known[0].features, line.features))
                    if line == known[0]:
                        continue
                self._database.rows("DELETE FROM lines WHERE slot = ?", slot)
                if not self._database.rows(f"SELECT 1 FROM forgotten WHERE {same}", slot, taught):
                    added.append(replace(line, id=self._insert(line, slot, taught)))
        return added

    def withdraw(self, lines: Iterable[Line]) -> list[Line]:
        """Take back what `teach` stored for these sources and places; return the lines removed."""
        removed = []
        with self.together():
            for slot in map(_slot, lines):
                removed += self._select("slot = ?", slot)
                self._database.rows("DELETE FROM lines WHERE slot = ?", slot)
        return removed

    def edit(self, id: int, *, source: str | None = None, target: str | None = None) -> Line:
        """Replace a line with a corrected one, which has a new id."""
        with self.together():
            found = self.get([id])
            if not found:
                raise UserError(f"{self.path}: has no line {id}")
            [marks] = self._database.rows("SELECT slot, taught FROM lines WHERE id = ?", id)
            self._database.rows("DELETE FROM lines WHERE id = ?", id)
            line = replace(
                found[0],
                source=found[0].source if source is None else " ".join(source.split()),
                target=found[0].target if target is None else " ".join(target.split()),
                confirmed_at=0,
            )
            return self.get([self._insert(line, *marks)])[0]

    def delete(self, ids: Iterable[int]) -> int:
        """Forget these lines, and return how many there were."""
        return self._forget(_IN_IDS, json.dumps(list(ids)))

    def forget(self, origin: str) -> int:
        """Forget all that a file or project taught, and return how many lines that was."""
        return self._forget("origin = ?", origin)

    def allow_again(self, origin: str) -> None:
        """Let `teach` store the forgotten lines of this origin once more."""
        self._database.rows("DELETE FROM forgotten WHERE origin = ?", origin)

    def _forget(self, condition: str, value: str) -> int:
        with self._database.writing() as connection:
            connection.execute(
                f"""REPLACE INTO forgotten SELECT slot, taught, origin FROM lines
                WHERE slot IS NOT NULL AND {condition}""",
                (value,),
            )
            return connection.execute(f"DELETE FROM lines WHERE {condition}", (value,)).rowcount

    def _insert(self, line: Line, slot: bytes | None, taught: bytes | None) -> int:
        if not line.source.strip() or not line.target.strip():
            raise UserError(f"{self.path}: a line needs both a source and a translation")
        self._database.rows(
            "INSERT INTO lines VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *_pair(line.languages),
            *(line.source, line.target, wording(line.source)),
            *(line.origin, line.context, line.place, line.features),
            *(line.confirmed_at or int(time.time()), line.cuts, slot, taught),
        )
        return self._database.rows("SELECT last_insert_rowid()")[0][0]

    def _select(self, condition: str, *values: object) -> list[Line]:
        rows = self._database.rows(f"{_SELECT} WHERE {condition}", *values)
        return [Line(row[0], row[1], row[2:4], *row[4:]) for row in rows]

    def _wordings(self, ids: list[int]) -> list[tuple[int, str]]:
        query = f"SELECT id, wording FROM lines WHERE {_IN_IDS}"
        return self._database.rows(query, json.dumps(ids))


def _pair(languages: Languages) -> Languages:
    return normalise(languages[0]), normalise(languages[1])


def _weights_name(languages: Languages) -> str:
    return f"fusion/{'/'.join(_pair(languages))}"


def _slot(line: Line) -> bytes:
    return _digest(line.origin, *_pair(line.languages), line.place, wording(line.source))


def _digest(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=12).digest()
