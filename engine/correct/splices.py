"""Carry a sentence's correction into a cue's text, round its markup and line breaks."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import regex

from engine.correct.correction import Correction
from engine.correct.passages import Passage, Place, shown_offsets
from engine.subtitles import markup, words
from engine.subtitles.cue import Cue

T = TypeVar("T")
_ACCENTS = regex.compile(r"\p{M}+")
_WORD = regex.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class Splice:
    """Offsets in a cue's text. Those of one text can be made together, in any order."""

    removed: frozenset[int]
    # Each with the offset that it goes before.
    added: tuple[tuple[int, str], ...]
    # What to underline: the words that change, or the one that a new word goes beside.
    start: int
    end: int

    def after(self, made: "Splice") -> "Splice":
        """The same change, to the text as another has left it."""

        def moved(offset: int) -> int:
            longer = sum(len(text) for at, text in made.added if at <= offset)
            return offset + longer - sum(at < offset for at in made.removed)

        return Splice(
            frozenset(map(moved, self.removed - made.removed)),
            tuple((moved(at), text) for at, text in self.added),
            moved(self.start),
            moved(self.end - 1) + 1,
        )


def spliced(text: str, splices: Iterable[Splice]) -> str:
    removed, added = set[int](), defaultdict[int, str](str)
    for splice in splices:
        removed |= splice.removed
        for at, new in splice.added:
            added[at] += new
    kept = ("" if at in removed else character for at, character in enumerate(text))
    return "".join(added[at] + character for at, character in enumerate(kept)) + added[len(text)]


def carry(passage: Passage, correction: Correction) -> tuple[Cue, Splice] | None:
    """None if the change would not stay within one cue, or would leave that cue empty."""
    text, places = passage.text, passage.places
    removed: list[Place] = []
    added: list[tuple[Cue, int, str]] = []
    dropped: list[Place] = []
    marked = [at for at in range(correction.start, correction.end) if not text[at].isspace()]
    for word, old, new in _changes(text, correction):
        removed += (places[at] for at in old)
        if not new:
            dropped += [places[word.start]] * (old == word)
            continue
        # A new word goes with the next word; new letters go with the letters before them.
        follows = not old and old.start > word.start and places[old.start - 1] is not None
        anchor = old.start - follows
        if anchor >= len(text) or not (place := places[anchor]):
            return None
        added.append((place[0], _end(*place) if follows else place[1], new))
        marked = marked or ([anchor] if words.is_unspaced(text[anchor]) else list(word))
    touched = [place[0] for place in filter(None, removed)] + [cue for cue, _, _ in added]
    if None in removed or len({cue.id for cue in touched}) != 1:
        return None
    cue = touched[0]
    gone = {each for _, at in filter(None, removed) for each in range(at, _end(cue, at))}
    underlined = [place[1] for at in marked if (place := places[at]) and place[0] is cue]
    underlined = underlined or [*gone] or [min(added[0][1], len(cue.target) - 1)]
    for _, at in filter(None, dropped):
        gone |= _spare_space(cue.target, at, gone)
    new_text = tuple((at, new) for _, at, new in added)
    splice = Splice(frozenset(gone), new_text, min(underlined), _end(cue, max(underlined)))
    has_words = any(map(str.isalnum, markup.plain(spliced(cue.target, [splice]))))
    return (cue, splice) if has_words else None


def _end(cue: Cue, offset: int) -> int:
    """Of the character at `offset`, with any accents that are written apart from it."""
    accents = _ACCENTS.match(cue.target, offset + 1)
    return accents.end() if accents else offset + 1


def _changes(text: str, correction: Correction) -> Iterator[tuple[range, range, str]]:
    """A word of `text`, the part of it that goes, and what comes instead.

    Words are changed one for one, so that a line break between two of them stays.
    """
    old = list(_WORD.finditer(text))
    new = correction.applied_to(text).split()
    first, olds, news = _differing([word[0] for word in old], new)
    if news and not olds:
        at_end = first == len(old)
        word = range(*old[first - at_end].span())
        edge = word.stop if at_end else word.start
        phrase = " ".join(news)
        yield word, range(edge, edge), f" {phrase}" if at_end else f"{phrase} "
    for index, meant in enumerate(_paired(len(olds), news, " "), first):
        word = range(*old[index].span())
        if not meant:
            yield word, word, ""
            continue
        same, letters, wanted = _differing(old[index][0], meant)
        start = word.start + same
        if wanted and not letters:
            yield word, range(start, start), "".join(wanted)
        for at, letter in enumerate(_paired(len(letters), wanted, ""), start):
            yield word, range(at, at + 1), letter


def _differing(old: Sequence[T], new: Sequence[T]) -> tuple[int, Sequence[T], Sequence[T]]:
    """How many items begin both, and what lies between those and the items that end both."""
    shorter, head, tail = min(len(old), len(new)), 0, 0
    while head < shorter and old[head] == new[head]:
        head += 1
    while head + tail < shorter and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return head, old[head : len(old) - tail], new[head : len(new) - tail]


def _paired(count: int, new: Sequence[str], joint: str) -> list[str]:
    """What comes for each of `count` old items: one new item each, and the rest for the last."""
    shares = [*new[: count - 1], joint.join(new[count - 1 :])]
    return (shares + [""] * count)[:count]


def _spare_space(text: str, word: int, gone: set[int]) -> set[int]:
    """The space that a dropped word leaves over, or the line end if it had the line to itself."""
    left = [at for at in shown_offsets(text) if at not in gone]
    place = bisect(left, word)
    sides = [at for at in left[max(0, place - 1) : place + 1][::-1] if text[at].isspace()]
    return set(sorted(sides, key=lambda at: text[at] == "\n")[:1])
