"""The user's own words: a text file for each language, with a word or a name on each line."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

from engine.atomic import write_atomically
from engine.errors import UserError
from engine.folders import config_folder
from engine.text_files import read_text

VERSION = 1
_HEADER = re.compile(r"# subloom dictionary, version (\d+)")


def path_of(language: str) -> Path:
    return config_folder() / "dictionaries" / f"{language}.txt"


def read_words(language: str) -> list[str]:
    path = path_of(language)
    text = read_text(path) if path.exists() and path.stat().st_size else ""
    if (header := _HEADER.match(text)) and int(header[1]) > VERSION:
        raise UserError(f"{path}: was written by a newer subloom")
    return _tidied(text.splitlines())


def change_words(language: str, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
    path = path_of(language)
    path.parent.mkdir(exist_ok=True)
    gone = {word.lower() for word in _tidied(remove)}
    with FileLock(path.with_suffix(".lock")):
        kept = [word for word in read_words(language) if word.lower() not in gone]
        words = sorted(_tidied([*kept, *add]), key=str.lower)
        lines = [f"# subloom dictionary, version {VERSION}", *words, ""]
        write_atomically(path, "\n".join(lines).encode())


def _tidied(lines: Iterable[str]) -> list[str]:
    words = (" ".join(unicodedata.normalize("NFC", line).split()) for line in lines)
    return list(dict.fromkeys(word for word in words if word and not word.startswith("#")))
