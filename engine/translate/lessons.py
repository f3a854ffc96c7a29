"""Keep the memory in step with the confirmed sentences of a document that is being edited."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from engine.errors import UserError
from engine.memory.line import IN_EDITOR, Languages, Line
from engine.memory.situation import updated
from engine.memory.store import Store
from engine.subtitles.cue import Cue, State
from engine.subtitles.track import Change, Edit, Track
from engine.translate import sentences
from engine.translate.situations import UNPERCEIVED, Perceived

# All of a cue that decides where sentences end.
_GROUPING = attrgetter("source", "start_ms", "end_ms", "attributes", "joins_next", "speaker")
# How many cues away a change to one of those can move the end of a sentence.
_REACH = 64


@dataclass(frozen=True, slots=True)
class Lesson:
    teach: tuple[Line, ...] = ()
    withdraw: tuple[Line, ...] = ()

    def give(self, store: Store) -> list[str]:
        """Store it whole or not at all. Returns the sources whose lines really changed."""
        if not (self.teach or self.withdraw):
            return []
        with store.together():
            changed = store.withdraw(self.withdraw) + store.teach(self.teach)
        return list(dict.fromkeys(line.source for line in changed))


class Lessons(Track):
    """A copy of a document's cues, so that it can follow the document from another thread.

    Only the sentences round a change are looked at, before it and after.
    """

    def __init__(
        self,
        cues: Iterable[Cue],
        languages: Languages,
        origin: str,
        signals: Perceived = UNPERCEIVED,
    ) -> None:
        super().__init__(cues)
        self._signals = signals
        self.languages = languages
        self.origin = origin

    def lines(self) -> Iterator[Line]:
        """All that the document teaches now."""
        return self._lines(range(len(self.cues)))

    def catch_up(self, store: Store, ids: Iterable[int]) -> bool:
        """Teach what the store lacks of these cues, as after a crash; say if there was any.

        Nobody has just confirmed them, so they are refused if they are in other languages.
        """
        lines = list(self._by_place(set(ids)).values())
        with store.together():
            if added := store.teach(lines):
                self._check(added)
        return bool(added)

    def is_in_its_languages(self) -> bool:
        try:
            self._check(list(self.lines()))
        except UserError:
            return False
        return True

    def _check(self, lines: list[Line]) -> None:
        from engine.translate.pairs.checks import check_lines  # Slow to import.

        name = Path(Path(self.origin).name)
        check_lines(lines, (name, name), self.languages)

    def follow(self, change: Change) -> Lesson:
        """Call this with each of the document's changes in turn, undo and redo included."""
        ids = self._touched_by(change)
        before = self._by_place(ids)
        self._change(Edit("", change.put, change.removed_ids))
        return _difference(before, self._by_place(ids))

    def perceive(self, signals: Perceived) -> Lesson:
        """Call this when what is heard and seen during the cues is known anew."""
        ids = {cue.id for cue in self.cues if _teaches(cue)}
        before, self._signals = self._by_place(ids), signals
        return _difference(before, self._by_place(ids))

    def _touched_by(self, change: Change) -> set[int]:
        ids, centres = set(), set()
        for id in change.removed_ids:
            centres.add(self.row_of(id))
        for cue in change.put:
            old = self.get(cue.id)
            if old is None or _GROUPING(old) != _GROUPING(cue):
                centres.add(self.row_of(cue.id) if old else self.row_from(cue.start_ms))
                centres.add(self.row_from(cue.start_ms))
            ids.add(cue.id)
        reached = 0
        for row in sorted(centres):
            ids.update(cue.id for cue in self.cues[max(reached, row - _REACH) : row + _REACH])
            reached = row + _REACH
        return ids

    def _by_place(self, ids: set[int]) -> dict[tuple[str, str], Line]:
        rows = sorted(self.row_of(id) for id in ids if self.get(id))
        return {(line.place, line.source): line for line in self._lines(rows)}

    def _lines(self, rows: Sequence[int]) -> Iterator[Line]:
        taught = (row for row in rows if _teaches(self.cues[row]))
        for before, group in sentences.groups_at(
            self.cues, taught, self.languages[0], self._signals
        ):
            if all(map(_teaches, group.cues)):
                context = sentences.last_said(before) if before else ""
                cuts = group.cuts(self.languages[1])
                for index, (source, target) in enumerate(group.pairs(self.languages[1])):
                    place = f"{IN_EDITOR}{group.cues[0].id}.{index}"
                    where = self.origin, context, place, group.features_for(source)
                    yield Line(source, target, self.languages, *where, cuts=cuts.get(source, ""))
                    context = source


def _difference(before: dict[tuple[str, str], Line], after: dict[tuple[str, str], Line]) -> Lesson:
    def is_new(line: Line, old: Line | None) -> bool:
        if not old or (line.target, line.cuts) != (old.target, old.cuts):
            return True
        return updated(old.features, line.features) != old.features

    return Lesson(
        tuple(line for key, line in after.items() if is_new(line, before.get(key))),
        tuple(line for key, line in before.items() if key not in after),
    )


def _teaches(cue: Cue) -> bool:
    return cue.state == State.CONFIRMED and cue.teaches
