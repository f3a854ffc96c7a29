"""How much nearer sound and picture bring each confirmed line to the sentence at hand."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from engine.memory.content_words import content_stems
from engine.memory.line import Line, wording
from engine.memory.situation import Situations, Vector, unpack

# Only the latest lines are compared by sound and picture: about ten episodes.
MOST_LINES = 5000
# In squared distance. Lines that differ by less are in the same situation, but for noise.
CLEARLY_NEARER = 0.25
# Of the vote among whole lines: its sigma, and the null pattern's weight beside the nearest line's.
_SIGMA, _NULL = 0.39, 0.1
# By `SIGNALS`: the bearing of each where the memory has no evidence, and the closeness that two
# lines are presumed to have if they agree because of it.
_PRESUMED = np.array([0.5, 0.5, 0.2, 0.2, 0.2], np.float32)
_TOGETHER = 0.5
_MOST_COMPARED = 16


@dataclass(frozen=True, slots=True)
class Weights:
    """The squared distance between the same words in wholly unlike situations, by `SIGNALS`."""

    speaker: float
    voice: float
    scene: float
    motion: float
    objects: float

    def nearness(self, closeness: Vector) -> Vector:
        """What comes off each line's distance. A signal that a side lacks takes nothing off."""
        return np.nan_to_num(closeness) @ np.array(astuple(self), np.float32)


DEFAULT_WEIGHTS = Weights(speaker=2.0, voice=0.2, scene=2.0, motion=0.1, objects=0.5)


def vote(nearness: Vector, say: Vector) -> Vector:
    """A GRNN over whole lines: each one's share, along the last axis. Some must have a `say`."""
    nearness = np.where(say > 0, nearness, -np.inf)
    votes = say * np.exp((nearness - nearness.max(-1, keepdims=True)) / (2 * _SIGMA**2))
    return votes / (votes.sum(-1, keepdims=True) + _NULL)


class Situated:
    """Lines of one pair of languages whose situations are known, newest first."""

    def __init__(self, lines: Sequence[Line], weights: Weights = DEFAULT_WEIGHTS) -> None:
        self.lines, self.weights = lines, weights
        self._situations = Situations.of([unpack(line.features) for line in lines])
        # A sentence is asked about several times in a row: by recall, the search and the forms.
        self.closeness = lru_cache(256)(self._closeness)
        self._explained = cache(self._explain)

    def telling(self, source: str, features: bytes) -> Vector:
        """`closeness`, as far as each signal has a bearing on this sentence's words."""
        return self.closeness(features) * self.bearing(source)

    def bearing(self, source: str) -> Vector:
        """For each signal, from 0 to 1: how well it explains why the user rendered a word two ways.

        Without this, the voice would vie with the scene over "bat", and both with mere chance.
        """
        keys = self._keys(source) if self.lines else ()
        values, counts = zip((_PRESUMED, 1), *map(self._explained, keys), strict=True)
        return np.average(values, 0, counts).astype(np.float32)

    def _closeness(self, features: bytes) -> Vector:
        """(lines, SIGNALS), with NaN where a side lacks the signal."""
        return self._situations.closeness(Situations.of([unpack(features)]))[0]

    def _explain(self, key: str) -> tuple[Vector, int]:
        """By how much lines that agree are closer than those that do not, and the cases seen."""
        rows = self._rows_with.get(key, [])[:_MOST_COMPARED]
        pairs = np.triu_indices(len(rows), 1)
        agree = np.array([self._agree(rows[a], rows[b]) for a, b in zip(*pairs, strict=True)], bool)
        if agree.all():
            return _PRESUMED, 0
        some = self._situations.take(rows)
        closeness = np.nan_to_num(some.closeness(some)[pairs])
        together = (closeness[agree].sum(0) + _TOGETHER) / (agree.sum() + 1)
        explained = (1 - closeness[~agree].mean(0) / together).clip(0)
        return explained, min(len(rows) - 1, int((~agree).sum()))

    def _agree(self, first: int, second: int) -> bool:
        ours, theirs = self.lines[first], self.lines[second]
        if wording(ours.source) == wording(theirs.source):
            return ours.target == theirs.target
        stems = (content_stems(line.target, line.languages[1]) for line in (ours, theirs))
        return bool(frozenset.intersection(*stems))

    def _keys(self, source: str) -> list[str]:
        return [f" {wording(source)}", *content_stems(source, self.lines[0].languages[0])]

    @cached_property
    def _rows_with(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, line in enumerate(self.lines):
            for key in self._keys(line.source):
                rows.setdefault(key, []).append(row)
        return rows
