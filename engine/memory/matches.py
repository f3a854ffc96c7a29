"""Which confirmed lines bear on a sentence: its exact repeats, and those close to it."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal, Self

import regex
from rapidfuzz import fuzz, process

from engine.memory.fusion import CLEARLY_NEARER
from engine.memory.line import Line, wording

# Out of 100. Below this, two sentences share little more than common letters.
LEAST_SIMILARITY = 60

_LETTERS = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]]+"
# A word, or one character of a script without spaces, or anything else; with the spaces after it.
_TOKEN = regex.compile(rf"(?V1)(?:{_LETTERS}(?:['’]{_LETTERS})?|\X)\s*")

# "old" words are only in the confirmed line, and "new" ones only in the present sentence.
Difference = tuple[Literal["same", "old", "new"], str]


@dataclass(frozen=True, slots=True)
class Rendering:
    """One translation of a repeated sentence. `line` is its latest confirmation."""

    line: Line
    count: int

    @property
    def target(self) -> str:
        return self.line.target


def rank_renderings(
    repeats: Sequence[Line], context: str, nearness: Mapping[int, float]
) -> list[Rendering]:
    """Those confirmed for the nearest speaker and scene lead. `nearness` is by line id.

    Among equals, those after the same sentence or a like one win, then the more frequent, and then
    the more recent.
    """
    bar = max(nearness.values(), default=0) - CLEARLY_NEARER
    context = wording(context)
    by_target = defaultdict(list)
    for line in repeats:
        by_target[line.target].append(line)

    def merit(lines: list[Line]) -> tuple[bool, int, int, int, tuple[int, int]]:
        near = [line for line in lines if nearness.get(line.id, 0) > bar]
        lines = near or lines
        likeness = [fuzz.ratio(context, wording(line.context)) for line in lines if context]
        same = sum(score == 100 for score in likeness)
        like = sum(score >= LEAST_SIMILARITY for score in likeness)
        return bool(near), same, like, len(lines), max(map(_age, lines))

    ranked = sorted(by_target.values(), key=merit, reverse=True)
    return [Rendering(max(lines, key=_age), len(lines)) for lines in ranked]


def _age(line: Line) -> tuple[int, int]:
    return line.confirmed_at, line.id


@dataclass(frozen=True, slots=True)
class Match:
    line: Line
    # From 0 to 1.
    similarity: float
    differences: tuple[Difference, ...]

    @classmethod
    def between(cls, source: str, line: Line) -> Self:
        texts = wording(source), wording(line.source)
        # A difference of case alone is still a difference.
        most = 100 if texts[0] == texts[1] else 99
        similarity = min(fuzz.ratio(*texts, processor=str.casefold), most) / 100
        return cls(line, similarity, tuple(differences(line.source, source)))


def differences(old: str, new: str) -> Iterable[Difference]:
    old_tokens, new_tokens = ([token[0] for token in _TOKEN.finditer(t)] for t in (old, new))
    words = [[wording(token) for token in tokens] for tokens in (old_tokens, new_tokens)]
    matcher = SequenceMatcher(None, words[0], words[1], autojunk=False)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal" and old_end > old_start:
            # The words before are shown as the new text has them, which may be without a space.
            gap = (
                old_start > 0
                and old_tokens[old_start - 1][-1] == " " != new_tokens[new_start - 1][-1]
            )
            yield "old", " " * gap + "".join(old_tokens[old_start:old_end])
        if new_end > new_start:
            yield "same" if kind == "equal" else "new", "".join(new_tokens[new_start:new_end])


class SourceIndex:
    """The distinct sources of one language pair, held in memory for comparing them all at once."""

    def __init__(self) -> None:
        self.generation = -1
        self._turn = threading.Lock()
        self._wordings: dict[int, str] = {}
        self._uses: Counter[str] = Counter()
        self._folded: dict[str, str] = {}

    def follow(
        self,
        generation: int,
        ids: Sequence[int],
        read: Callable[[list[int]], Iterable[tuple[int, str]]],
    ) -> None:
        """Hold just these lines, reading only the ones that are new."""
        with self._turn:
            for id in self._wordings.keys() - ids:
                gone = self._wordings.pop(id)
                self._uses[gone] -= 1
                if not self._uses[gone]:
                    del self._uses[gone], self._folded[gone]
            for id, text in read([id for id in ids if id not in self._wordings]):
                self._wordings[id] = text
                self._uses[text] += 1
                self._folded[text] = text.casefold()
            self.generation = generation

    def nearest(self, text: str, limit: int) -> list[str]:
        with self._turn:
            found = process.extract(
                text.casefold(),
                self._folded,
                scorer=fuzz.ratio,
                score_cutoff=LEAST_SIMILARITY,
                limit=limit + 1,
            )
        return [source for _, _, source in found if source != text][:limit]
