"""Style profiles: a client's limits for one language, read from TOML files."""

import math
import tomllib
import unicodedata
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from engine import languages
from engine.errors import UserError
from engine.folders import config_folder
from engine.subtitles.markup import plain
from engine.text_files import read_text
from resources import RESOURCES

DEFAULT = "netflix"
_VERSION = 1
_MAX_BYTES = 100_000
_BUILT_IN = RESOURCES / "profiles"


@dataclass(frozen=True, slots=True)
class Profile:
    """A limit of 0 is no limit."""

    name: str
    language: str
    title: str = ""
    line_length: int = 42
    max_lines: int = 2
    # Characters a second.
    reading_speed: float = 0
    words_per_minute: float = 0
    min_duration_ms: int = 0
    max_duration_ms: int = 0
    min_gap_frames: int = 0
    close_gaps_under_ms: int = 0
    # A time nearer than this to a cut must snap to it.
    cut_reach_ms: int = 0
    # The least length of the shorter line, as a share of the longer.
    line_balance: float = 0
    narrow_counts_half: bool = False
    italics: bool = True
    # What starts each speaker's line; empty leaves dashes as they are.
    dialogue_dash: str = ""
    # Punctuation that drafts write as a space.
    space_replaces: str = ""

    def length(self, text: str) -> float:
        """The characters that a viewer reads: no markup, line ends or combining marks."""
        return self.width(plain(text).replace("\n", ""))

    def width(self, shown: str) -> float:
        """The length of text that has no markup, with any spaces at its ends."""
        narrow = 0.5 if self.narrow_counts_half else 1
        if shown.isascii():
            return len(shown) * narrow
        return sum(
            narrow if unicodedata.east_asian_width(character) in ("Na", "H", "N") else 1
            for character in unicodedata.normalize("NFC", shown)
            if unicodedata.category(character) not in ("Mn", "Me", "Cf")
        )

    def line_lengths(self, text: str) -> list[float]:
        return [self.width(line) for line in plain(text).split("\n")]

    def speed(self, text: str, duration_ms: int) -> float:
        """Characters a second."""
        return self.length(text) * 1000 / max(duration_ms, 1)


_SETTINGS = {f.name: f.type for f in fields(Profile) if f.name not in ("name", "language")}


def user_folder() -> Path:
    return config_folder() / "profiles"


def profile_names() -> list[str]:
    return sorted(_files(), key=lambda name: (name != DEFAULT, name))


def load_profile(name: str | None, language: str) -> Profile:
    """`name` is one of `profile_names()` or the path of a TOML file; None is Netflix-style."""
    language = languages.recognise(language) or language
    path = _find(name or DEFAULT)
    settings: dict[str, Any] = {"title": path.stem} | _settings(path, language, ())
    return Profile(name or DEFAULT, language, **settings)


def _files() -> dict[str, Path]:
    paths = (*_BUILT_IN.glob("*.toml"), *user_folder().glob("*.toml"))
    return {path.stem.casefold(): path for path in paths}


def _find(name: str, beside: Path = Path()) -> Path:
    if path := _files().get(name.casefold()):
        return path
    if (beside / name).is_file():
        return beside / name
    # `netflix-zh` is a natural way to ask; the language is given apart.
    family, _, language = name.casefold().partition("-")
    if languages.recognise(language) and family in _files():
        return _files()[family]
    known = ", ".join(profile_names())
    raise UserError(f"{name}: no such style profile or file; the profiles are {known}")


def _settings(path: Path, language: str, heirs: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in heirs:
        raise UserError(f"{path}: the profile extends itself")
    table = _read(path)
    parent, by_language = table.pop("extends", None), table.pop("languages", {})
    if not isinstance(by_language, dict) or not all(
        isinstance(section, dict) for section in by_language.values()
    ):
        raise UserError(f"{path}: write the settings of a language under [languages.CODE]")
    sections = {}
    for code, section in by_language.items():
        if not languages.recognise(code):
            raise UserError(f"{path}: unknown language in [languages.{code}]")
        sections[languages.normalise(code)] = _checked(section, path)

    settings: dict[str, Any] = {}
    if parent is not None:
        # A user's `netflix.toml` that extends "netflix" means the one that it hides.
        hidden = _BUILT_IN / path.name
        is_namesake = str(parent) == path.stem and hidden.is_file()
        parent_path = hidden if is_namesake else _find(str(parent), path.parent)
        settings = _settings(parent_path, language, (*heirs, path.resolve()))
        settings.pop("title", None)
    settings |= _checked(table, path)
    return settings | sections.get(languages.base(language), {}) | sections.get(language, {})


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MAX_BYTES:
        raise UserError(f"{path}: too large for a style profile (over {_MAX_BYTES // 1000} kB)")
    try:
        text = path.read_text("utf-8") if path.parent == _BUILT_IN else read_text(path)
        table = tomllib.loads("\n".join(text.splitlines()))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UserError(f"{path}: not a style profile in TOML: {error}") from error
    if not table:
        raise UserError(f"{path}: the profile has no settings")
    version = table.pop("version", _VERSION)
    if version != _VERSION:
        raise UserError(f"{path}: profile version {version!r}; this subloom reads {_VERSION}")
    return table


def _checked(table: dict[str, Any], path: Path) -> dict[str, Any]:
    for key, value in table.items():
        kind = _SETTINGS.get(key)
        if kind is None:
            raise UserError(f"{path}: unknown setting {key!r}; use {', '.join(_SETTINGS)}")
        if kind in (int, float):
            is_valid = type(value) in (int, kind) and 0 <= value < math.inf
        else:
            is_valid = type(value) is kind
        if not is_valid:
            wanted = {int: "a whole number from 0", float: "a number from 0", str: "text in quotes"}
            expected = next((w for k, w in wanted.items() if k is kind), "true or false")
            raise UserError(f"{path}: {key} must be {expected}, not {value!r}")
    return table
