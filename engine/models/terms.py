"""A guide that builds a sentence round the terms that it must have, and keeps others out.

Hypotheses compete only with those that have written as much of the terms (Post and Vilar, "Fast
Lexically Constrained Decoding with Dynamic Beam Allocation for Neural Machine Translation"), so a
term lands where it costs the model least.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from torch import Tensor

from engine.languages import capitalised
from engine.models.network import Indices
from engine.models.search import Beams, Guide
from engine.models.top import top_tokens
from engine.models.vocabulary import Pieces
from engine.subtitles.words import is_unspaced

_Spelling = tuple[int, ...]
# Shorter words begin too many others for an ending to be taken as their inflection.
_SHORTEST_INFLECTED = 4
_LOOKED_AT = 8


@dataclass(frozen=True, slots=True)
class _Term:
    written: re.Pattern[str]
    # The tokens of each rendering, as a new word and with no space before it.
    spaced: tuple[_Spelling, ...]
    joined: tuple[_Spelling, ...]

    @property
    def size(self) -> int:
        return max(map(len, self.spaced + self.joined))


class Demands:
    """What one sentence must and must not say, in the model's own spelling."""

    def __init__(
        self,
        pieces: Pieces,
        required: Sequence[Sequence[str]],
        forbidden: Sequence[str],
        deadline: float = math.inf,
    ) -> None:
        """Where the terms' place is known, `deadline` is the token by which they are written."""
        self._pieces, self.deadline = pieces, deadline
        # The model writes what its vocabulary lacks as <unk>, and changes the width of some signs.
        self._typed = {self._spelt(word): word for words in required for word in words}
        self.terms = [self._term(renderings) for renderings in required]
        self.size = sum(term.size for term in self.terms)
        banned = "|".join(_pattern(self._spelt(word)) for word in forbidden)
        self.banned = re.compile(banned or "(?!)", re.IGNORECASE)

    def are_met(self, text: str) -> bool:
        return not self.banned.search(text) and all(t.written.search(text) for t in self.terms)

    def as_typed(self, text: str) -> str:
        for spelt, typed in self._typed.items():
            text = text.replace(spelt, typed)
        return text

    def _spelt(self, word: str) -> str:
        return self._pieces.spell(self._pieces.encode(word)).strip()

    def _term(self, renderings: Sequence[str]) -> _Term:
        forms = [form for r in map(self._spelt, renderings) for form in (r, capitalised(r))]
        joined = tuple(tuple(self._pieces.encode_joined(r)) for r in renderings)
        spaced = [
            alone if is_unspaced(rendering[0]) else tuple(self._pieces.encode(rendering))
            for rendering, alone in zip(renderings, joined, strict=True)
        ]
        return _Term(re.compile("|".join(map(_pattern, forms))), tuple(spaced), joined)


def _pattern(word: str) -> str:
    letter = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff\uf900-\ufaff]"  # of a script with spaces
    edge = re.compile(letter).match
    ending = f"{letter}{{0,2}}" * (len(word) >= _SHORTEST_INFLECTED and word[-1].isalpha())
    before = f"(?<!{letter})" if edge(word[:1]) else ""
    return before + re.escape(word) + (f"{ending}(?!{letter})" if edge(word[-1:]) else "")


class _Row(NamedTuple):
    sentence: int
    text: str
    # The terms that it is in the middle of: which, how many tokens are written, and the rest.
    begun: tuple[tuple[int, int, _Spelling], ...] = ()


class Terms(Guide):
    """`starts` gives the tokens of each sentence that another guide forces."""

    def __init__(
        self, pieces: Pieces, demands: Sequence[Demands], starts: Sequence[int], end: int
    ) -> None:
        self._pieces, self._demands, self._starts, self._end = pieces, demands, starts, end
        self._rows = [_Row(sentence, "") for sentence in range(len(demands))]
        self._ways: list[list[tuple[int, int, _Spelling]]] = []

    def propose(self, beams: Beams) -> list[tuple[int, int]]:
        self._ways = [
            [*row.begun, *self._beginnings(row)]
            if beams.tokens.shape[1] >= self._starts[row.sentence] and not self._is_late(beams, row)
            else []
            for row in self._rows
        ]
        firsts = ((row, rest[0]) for row, ways in enumerate(self._ways) for _, _, rest in ways)
        return list(dict.fromkeys(firsts))

    def restrict(self, beams: Beams, log_probabilities: Tensor) -> None:
        likely = top_tokens(log_probabilities, _LOOKED_AT)[1].tolist()
        unfinished = [number for number, row in enumerate(self._rows) if self._left(row)]
        ruled_out = [(number, self._end) for number in unfinished]
        for number, row in enumerate(self._rows):
            banned = self._demands[row.sentence].banned
            # The user's own beginning may hold a forbidden word; only a new one counts.
            had = len(banned.findall(row.text))
            ruled_out += [
                (number, token)
                for token in likely[number]
                if len(banned.findall(row.text + self._spell(token))) > had
            ]
        if ruled_out:
            log_probabilities[tuple(np.array(ruled_out).T)] = -math.inf
        late = [number for number in unfinished if self._is_late(beams, self._rows[number])]
        log_probabilities[late] = -math.inf

    def progress(self, parents: Indices, tokens: Indices) -> Indices:
        return np.array([self._written(row) for row in self._continued(parents, tokens)], np.int64)

    def advance(self, parents: Indices, tokens: Indices) -> None:
        self._rows = self._continued(parents, tokens)

    def _continued(self, parents: Indices, tokens: Indices) -> list[_Row]:
        rows = []
        for parent, token in zip(parents.tolist(), tokens.tolist(), strict=True):
            begun = tuple(
                (term, done + 1, rest[1:])
                for term, done, rest in self._ways[parent]
                if rest[0] == token and rest[1:]
            )
            sentence, text, _ = self._rows[parent]
            rows.append(_Row(sentence, text + self._spell(token), begun))
        return rows

    def _is_late(self, beams: Beams, row: _Row) -> bool:
        return beams.tokens.shape[1] > self._demands[row.sentence].deadline

    def _spell(self, token: int) -> str:
        return (
            self._pieces.spell([token])
            if token != self._end and token in self._pieces.pieces
            else ""
        )

    def _left(self, row: _Row) -> dict[int, _Term]:
        terms = self._demands[row.sentence].terms
        return {n: term for n, term in enumerate(terms) if not term.written.search(row.text)}

    def _beginnings(self, row: _Row) -> list[tuple[int, int, _Spelling]]:
        last = row.text[-1:]
        glued = bool(last) and (last in "([„«/" or is_unspaced(last))
        either = bool(last) and (last in "\"“'-" or is_unspaced(last))
        return [
            (number, 0, spelling)
            for number, term in self._left(row).items()
            for spelling in term.joined * (glued or either) + term.spaced * (either or not glued)
        ]

    def _written(self, row: _Row) -> int:
        left, terms = self._left(row), self._demands[row.sentence].terms
        whole = sum(term.size for number, term in enumerate(terms) if number not in left)
        return whole + max((done for term, done, _ in row.begun if term in left), default=0)
