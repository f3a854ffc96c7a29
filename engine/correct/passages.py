"""The sentences of a translation, read across its cues, with the place of every character."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import overload

import regex

from engine import languages
from engine.subtitles import markup
from engine.subtitles.cue import Cue
from engine.translate import sentences
from engine.translate.boundaries import lacks_comma, structural_odds
from engine.translate.parts import Kind, take_apart

# In characters. A longer translation is no subtitle, and is not read.
LONGEST_CUE = 5000
# How many cues a song may last between its opening and its closing ♪.
_VERSE_CUES = 8
_MUSIC = "♪♫♬♩🎵🎶"
_KARAOKE = regex.compile(r"\\[kK][fo]?\d")
_SONG_STYLE = regex.compile(r"(?i)(?<![a-z])(?:op|ed|songs?|lyrics?|karaoke|romaji)(?![a-z])|歌")
# Chinese subtitles write a space for a comma.
_PAUSE = regex.compile(r"(?<=\p{Han}) (?=\p{Han})")
_LETTER = regex.compile(r"(?s).\p{M}*")

# A cue, and an offset in its marked-up translation.
Place = tuple[Cue, int] | None


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence or a note as one line of plain text."""

    text: str
    # Of each character. None for a space, and for a comma that stands for a space or a cue's end.
    places: tuple[Place, ...]
    is_speech: bool
    is_closed: bool
    # Nothing shows that it begins or ends here, so the neighbouring cue may hold more of it.
    may_run_in: bool
    may_run_on: bool
    source: str


def passages(
    cues: Sequence[Cue], rows: Iterable[int], language: str
) -> Iterator[tuple[range, list[Passage]]]:
    """For each group of cues that holds one of the ascending `rows`: its rows and passages.

    Speakers' names, lyrics and lines in another script are left out.
    """
    translations = _Translations(cues)
    for _, group in sentences.groups_at(translations, rows, language):
        own = [cues[row] for row in group.indices]
        found = []
        for sentence in group.sentences:
            (first, opening), (last, closing) = sentence.parts[0], sentence.parts[-1]
            if sentence.kind in (Kind.LABEL, Kind.SONG) or _is_sung(cues, group.first + first):
                continue
            is_speech = sentence.kind is Kind.SPEECH
            text = _text(sentence.texts, language)
            text, places = _composed(text, list(_places(text, _characters(sentence, own))))
            begins_cue = is_speech and opening == group.layouts[first].spoken[0]
            ends_cue = is_speech and closing == group.layouts[last].spoken[-1]
            found.append(
                Passage(
                    text,
                    tuple(places),
                    is_speech,
                    closing.closed,
                    begins_cue and _is_open(translations, group.first + first - 1, language),
                    ends_cue and _is_open(translations, group.first + last, language),
                    " ".join(cue.source for cue in own),
                )
            )
        yield group.indices, found


@lru_cache(maxsize=16)
def shown_offsets(text: str) -> list[int]:
    """Those of all characters that are not markup."""
    in_tags = {at for tag in markup.TAG.finditer(text) for at in range(*tag.span())}
    return [at for at in range(len(text)) if at not in in_tags]


class _Translations(Sequence[Cue]):
    """The cues with their translations for sources, which is the side that grouping reads."""

    def __init__(self, cues: Sequence[Cue]) -> None:
        self._cues = cues
        self._made: dict[int, Cue] = {}

    def __len__(self) -> int:
        return len(self._cues)

    @overload
    def __getitem__(self, index: int) -> Cue: ...
    @overload
    def __getitem__(self, index: slice) -> list[Cue]: ...
    def __getitem__(self, index: int | slice) -> Cue | list[Cue]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        if index not in self._made:
            cue = self._cues[index]
            self._made[index] = replace(cue, source=cue.target * (len(cue.target) <= LONGEST_CUE))
        return self._made[index]


def _text(texts: list[str], language: str) -> str:
    if languages.base(language) != "zh":
        return sentences.join(texts, language)
    followers = [*texts[1:], ""]
    texts = [text + "，" * lacks_comma(text, f) for text, f in zip(texts, followers, strict=True)]
    return _PAUSE.sub("，", sentences.join(texts, language))


def _characters(sentence: sentences.Sentence, cues: list[Cue]) -> Iterator[tuple[Cue, int]]:
    for index, part in sentence.parts:
        cue = cues[index]
        offsets = shown_offsets(cue.target)[part.start : part.end]
        yield from ((cue, at) for at in offsets if not cue.target[at].isspace())


def _places(text: str, characters: Iterator[tuple[Cue, int]]) -> Iterator[Place]:
    """Joining has only changed spaces, dropped ellipses and added commas."""
    place = next(characters, None)
    for character in text:
        if character.isspace():
            yield None
            continue
        while place and place[0].target[place[1]] != character and character != "，":
            place = next(characters, None)
        if place and place[0].target[place[1]] == character:
            yield place
            place = next(characters, None)
        else:
            yield None


def _composed(text: str, places: list[Place]) -> tuple[str, list[Place]]:
    """A letter and its separate accent become one character, which has the letter's place."""
    if unicodedata.is_normalized("NFC", text):
        return text, places
    letters = [(unicodedata.normalize("NFC", f[0]), f.start()) for f in _LETTER.finditer(text)]
    kept = [places[at + n] for letter, at in letters for n in range(len(letter))]
    return "".join(letter for letter, _ in letters), kept


def _is_open(cues: Sequence[Cue], gap: int, language: str) -> bool:
    """Whether only a guess parts the sentences of `cues[gap]` and the next cue."""
    if not 0 <= gap < len(cues) - 1:
        return False
    first, second = cues[gap], cues[gap + 1]
    before, after = (take_apart(cue.source, language) for cue in (first, second))
    return structural_odds(first, second, before, after) is None


def _is_sung(cues: Sequence[Cue], row: int) -> bool:
    """Lyrics that have no ♪ of their own."""
    cue = cues[row]
    if _KARAOKE.search(cue.target) or _SONG_STYLE.search(dict(cue.attributes).get("ass.style", "")):
        return True
    earlier = _nearest_music(cues[max(0, row - _VERSE_CUES) : row][::-1])
    later = _nearest_music(cues[row + 1 : row + 1 + _VERSE_CUES])
    return bool(earlier and later) and earlier[-1] not in _MUSIC and later[0] not in _MUSIC


def _nearest_music(cues: Sequence[Cue]) -> str:
    has_music = (cue.target for cue in cues if any(sign in cue.target for sign in _MUSIC))
    return markup.plain(next(has_music, ""))
