"""The models on offer, and the order in which they are tried for a pair of languages."""

import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

from engine import languages
from resources import RESOURCES


@dataclass(frozen=True, slots=True)
class Entry:
    repository: str
    sources: tuple[str, ...]
    targets: tuple[str, ...]
    megabytes: int
    licence: str
    # Offered by default only where nothing else translates the pair.
    last_resort: bool = False
    # Used only when better models cannot be had, and never as half of a route.
    stand_in: bool = False
    # What a model that does not translate is for.
    purpose: str = ""
    # For a model that is one file of its repository.
    file: str = ""

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    def translates(self, source: str, target: str) -> bool:
        return languages.base(source) in self.sources and languages.base(target) in self.targets


# One model, or two that go through English.
Route = tuple[Entry, ...]


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "models.toml").read_text("utf-8"))


@cache
def entries() -> tuple[Entry, ...]:
    found = []
    for row in _data()["model"]:
        sides = [
            tuple(row.get(side, row.get("languages")).split()) for side in ("sources", "targets")
        ]
        facts = row["megabytes"], row["licence"], "last_resort" in row, "stand_in" in row
        if "{" not in row["repository"]:
            found.append(Entry(row["repository"], sides[0], sides[1], *facts))
            continue
        for source, target in product(*sides):
            if source != target:
                repository = row["repository"].format(source=source, target=target)
                found.append(Entry(repository, (source,), (target,), *facts))
    found += (Entry(sources=(), targets=(), **row) for row in _data()["other_model"])
    return tuple(found)


def find(name: str) -> Entry | None:
    """The entry with this short name or repository."""
    wanted = name.casefold()
    return next(
        (e for e in entries() if wanted in (e.name.casefold(), e.repository.casefold())), None
    )


def for_pair(source: str, target: str) -> list[Entry]:
    """Every model that translates the pair directly, for a chooser."""
    return [entry for entry in entries() if entry.translates(source, target)]


def for_purpose(purpose: str) -> list[Entry]:
    """The best first."""
    return [entry for entry in entries() if entry.purpose == purpose]


def routes(source: str, target: str) -> list[Route]:
    """The ways to translate the pair when the user names no model, best first."""

    def usual(source: str, target: str) -> list[Entry]:
        return [e for e in for_pair(source, target) if not e.last_resort and not e.stand_in]

    found: list[Route] = [(entry,) for entry in usual(source, target)]
    found = found or list(product(usual(source, "en")[:1], usual("en", target)[:1]))
    direct = for_pair(source, target)
    found = found or [(entry,) for entry in direct if entry.last_resort]
    return found + [(entry,) for entry in direct if entry.stand_in]


def marian_tags(language: str) -> list[str]:
    return _data()["marian_tags"].get(language, [])


def m2m_languages() -> list[str]:
    return next(row["languages"].split() for row in _data()["model"] if "languages" in row)
