"""Keep the GRNN's patterns in step with the store's lines."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Protocol

from engine.memory.line import Languages, Line
from engine.memory.pattern_bank import PatternBank
from engine.memory.pattern_cache import PatternCache, digest
from engine.memory.patterns import Teacher
from engine.memory.remembered import Remembered, count_stems
from engine.memory.steering import DEFAULTS, Settings, Steering
from engine.memory.store import Store
from engine.models.keys import KeyMaker
from engine.models.model import Model

# In lines. Work is saved after each lesson, so an interruption loses little.
_LESSON = 1000
# Someone who is waiting gets the newest lines at once, and the rest in spare moments.
_AT_ONCE, _IN_A_SPARE_MOMENT = 500, 60


class Translated(Protocol):
    @property
    def source(self) -> str: ...

    @property
    def target(self) -> str: ...


class Learner:
    """A line that is confirmed many times in the same words makes its patterns once.

    `as_read` turns sources into what `model` reads, and `reader` names the model that does so.
    """

    def __init__(
        self,
        store: Store,
        languages: Languages,
        model: Model,
        *,
        as_read: Callable[[Sequence[str]], Sequence[str]] = list,
        reader: str = "",
        hurried: bool = False,
        notify: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.store, self.languages, self.model, self.as_read = store, languages, model, as_read
        self._hurried, self._notify = hurried, notify
        place = f"{store.path.resolve()}\0{languages}\0{reader}".encode(errors="surrogateescape")
        self._cache = PatternCache(
            model.cache / f"patterns-{hashlib.sha256(place).hexdigest()[:16]}"
        )
        self._bank = PatternBank(self._cache.index_path)
        self._generation = -1
        self._lines: dict[int, tuple[int, Line]] = {}  # by id, with its pair's name
        self._latest: dict[int, Line] = {}  # by its pair's name
        self._stems = Counter[str]()
        self._waiting: list[int] = []  # names, newest first
        self._remembered: Remembered | None = None
        # Settings are tuned for one model, and mean a little less to any other.
        self._setting = f"grnn/{model.cache.parent.name}/{'/'.join(languages)}"
        self.settings = self._stored_settings()

    @cached_property
    def keys(self) -> KeyMaker:
        return KeyMaker(self.model)

    @cached_property
    def teacher(self) -> Teacher:
        return Teacher(self.model, self.keys, self.languages[1])

    def pairs(self, lines: Sequence[Translated]) -> list[tuple[str, str]]:
        """What the teacher is given for these lines."""
        sources = self.as_read([line.source for line in lines])
        return list(zip(sources, (line.target for line in lines), strict=True))

    def guide(self, sources: Sequence[str], features: Sequence[bytes]) -> Steering | None:
        if not self._remembered:
            return None
        return Steering(self._remembered, self.settings, self.keys, sources, features)

    def keep_settings(self, settings: Settings | None) -> None:
        """None goes back to the defaults."""
        self.store.set_setting(self._setting, settings and asdict(settings))
        self.settings = self._stored_settings()

    def catch_up(self) -> bool:
        """Follow the store, or else do a little more of what waits. True if nothing does."""
        if not self.follow() and (self._waiting or self._bank.is_untidy):
            self._learn(self._waiting[:_IN_A_SPARE_MOMENT])
            self._arrange(at_leisure=True)
        return not self._waiting and not self._bank.is_untidy

    def follow(self) -> bool:
        """Learn the store's new lines and forget those that are gone. False if it is unchanged."""
        self.settings = self._stored_settings()
        generation = self.store.generation()
        if generation == self._generation:
            situated = self.store.situated(self.languages)  # Its weights may have been tuned.
            if self._remembered and self._remembered.situated is not situated:
                self._remembered = replace(self._remembered, situated=situated)
            return False
        ids = self.store.line_ids(*self.languages)
        added = self.store.get(id for id in ids if id not in self._lines)
        self._lines.update((line.id, (digest(line.source, line.target), line)) for line in added)
        self._lines = {id: self._lines[id] for id in ids if id in self._lines}
        before, self._latest = self._latest, dict(self._lines.values())
        gone = before.keys() - self._latest.keys()
        self._stems.subtract(count_stems(before[name] for name in gone))
        self._stems.update(
            count_stems(self._latest[n] for n in self._latest.keys() - before.keys())
        )
        self._bank.remove([name for name in gone if name in self._bank])
        if self._generation < 0:
            self._cache.keep_only(self._latest)
        self._cache.delete(gone)

        names = dict.fromkeys(self._lines[line.id][0] for line in reversed(added))
        new = [name for name in names if name not in self._bank]
        for start in range(0, len(new), _LESSON):
            self._bank.add(self._cache.read(new[start : start + _LESSON]))
        new = [name for name in new if name not in self._bank]
        self._waiting = [*new, *(n for n in self._waiting if n not in gone and n not in names)]
        if len(new) > _AT_ONCE:
            self._notify(f"Learning {len(new):,} lines of the memory (once for each model).")
        self._learn(new[:_AT_ONCE] if self._hurried else new)
        self._arrange(at_leisure=False)
        self._generation = generation
        return True

    def _learn(self, names: list[int]) -> None:
        for start in range(0, len(names), _LESSON):
            lesson = names[start : start + _LESSON]
            pairs = self.pairs([self._latest[name] for name in lesson])
            made = dict(zip(lesson, self.teacher.patterns(pairs), strict=True))
            self._cache.write(made)
            self._bank.add(made)
        self._waiting = [name for name in self._waiting if name not in self._bank]

    def _arrange(self, at_leisure: bool) -> None:
        self._bank.arrange(at_leisure)
        self._remembered = None
        if len(self._bank.names):
            situated = self.store.situated(self.languages)
            self._remembered = Remembered(self._bank, self._latest, self._stems, situated)
            _ = self.keys  # Made here, as it needs the threads on which guides are asked for.

    def _stored_settings(self) -> Settings:
        stored = self.store.setting(self._setting)
        return Settings(**stored) if stored else DEFAULTS
