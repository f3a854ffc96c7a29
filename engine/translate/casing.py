"""Models read capitals badly, so a sentence in capitals is translated as it would be in prose."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

import regex

from engine.languages import capitalised
from engine.subtitles import markup

_WORD = regex.compile(r"(?:\p{L}\.){2,}|[\p{L}\d]+")
_INNER_WORD = regex.compile(r"(?<=[\p{L},] )\p{L}{2,}")
_TITLES = ("mr", "mrs", "ms", "dr", "prof", "st")
_AFTER_TITLE = regex.compile(rf"(?i)\b(?:{'|'.join(_TITLES)})\.? $")
_SENTENCE_START = regex.compile(r"(?:^\W*|[.?!]\W*\s\W*|[:,] [\"“])$")


def is_shouted(text: str) -> bool:
    if sum(map(str.islower, text[:12])) > 3:
        return False
    capitals = sum(map(str.isupper, text))
    return capitals > 1 and capitals >= 0.85 * sum(map(str.isalpha, text))


class Casing:
    """Knows names by how the file writes them elsewhere, and failing that from `usual_case`."""

    def __init__(
        self, texts: Iterable[str], language: str, usual_case: Callable[[str], str] = str.lower
    ) -> None:
        self._texts = texts
        self._language = language
        self._usual_case = usual_case

    def calm(self, text: str) -> str:
        return _WORD.sub(self._recase, text)

    def _spelling(self, lower: str) -> str:
        return self._spellings.get(lower) or (self._usual_case(lower) if len(lower) > 1 else lower)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        counts = Counter[str]()
        for text in self._texts:
            if not is_shouted(shown := markup.plain(text)):
                counts.update(_INNER_WORD.findall(shown))
        return {word.lower(): word for word, _ in reversed(counts.most_common())}

    def _recase(self, found: regex.Match[str]) -> str:
        word, before = found[0], found.string[max(0, found.start() - 8) : found.start()]
        if "." in word or (word[0].isalpha() and any(map(str.isdigit, word))):
            return word  # U.S., MP3 and the shield's stand-ins.
        lower = word.lower()
        if before[-1:] in ("'", "’") and before[-2:-1].isalpha() and len(word) < 3:
            return lower
        if self._language == "en" and (lower == "i" or lower in _TITLES):
            return word.capitalize()
        word = self._spelling(lower)
        if _SENTENCE_START.search(before) or _AFTER_TITLE.search(before):
            return capitalised(word)
        return word
