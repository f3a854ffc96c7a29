"""How much nearer sound and picture bring each confirmed line to the sentence at hand."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache, partial
from itertools import combinations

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
# By `SIGNALS`, the bearing of each before there is evidence. It halves in a memory of `_FEW` lines,
# where the lack of evidence begins to tell.
_PRESUMED, _FEW = np.array([0.7, 0.7, 0.4, 0.2, 0.4]), 50
# Chance alone explains about this much.
_CHANCE = 0.3
_MOST_COMPARED, _SAMPLE = 16, 64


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


# From benchmarks.fusion. Its videos were analysed without YOLO, so that of objects is a guess.
DEFAULT_WEIGHTS = Weights(speaker=3.06, voice=1.012, scene=3.107, motion=0.0, objects=0.5)


def vote(nearness: Vector, say: Vector) -> Vector:
    """A GRNN over whole lines: each one's share, along the last axis. Some must have a `say`."""
    nearness = np.where(say > 0, nearness, -np.inf)
    votes = say * np.exp((nearness - nearness.max(-1, keepdims=True)) / (2 * _SIGMA**2))
    return votes / (votes.sum(-1, keepdims=True) + _NULL)


def _closeness(situations: Situations, features: bytes) -> Vector:
    """(lines, SIGNALS), with NaN where a side lacks the signal."""
    return situations.closeness(Situations.of([unpack(features)]))[0]


class Situated:
    """Lines of one pair of languages whose situations are known, newest first."""

    def __init__(self, lines: Sequence[Line], weights: Weights = DEFAULT_WEIGHTS) -> None:
        self.lines, self.weights = lines, weights
        self._situations = Situations.of([unpack(line.features) for line in lines])
        # A sentence is asked about several times in a row: by recall, the search and the forms.
        # Neither cache refers back to this, or each stale one would wait for the collector.
        self.closeness = lru_cache(64)(partial(_closeness, self._situations))
        self._explained: dict[str, tuple[Vector, int]] = {}

    def telling(self, source: str, features: bytes) -> Vector:
        """`closeness`, as far as each signal has a bearing on this sentence's words."""
        return self.closeness(features) * self.bearing(source)

    def bearing(self, source: str) -> Vector:
        """For each signal, from 0 to 1: how well it explains why the user rendered a word two ways.

        Without this, the voice would vie with the scene over "bat", and both with mere chance.
        """
        keys = self._keys(source) if self.lines else ()
        presumed = _PRESUMED * _FEW / (_FEW + len(self.lines))
        self._explained.update({k: self._explain(k) for k in keys if k not in self._explained})
        values, counts = zip((presumed, 2), *(self._explained[key] for key in keys), strict=True)
        return (
            ((np.average(values, 0, counts) - _CHANCE) / (1 - _CHANCE)).clip(0).astype(np.float32)
        )

    def among_repeats(self, repeats: "Situated", features: bytes) -> Vector:
        """`telling`, for the lines of one sentence. Two or three are too few to need evidence."""
        bearing = self.bearing(repeats.lines[0].source)
        doubt = (1 - bearing.max()) / (2 * max(1, len(repeats.lines) - 1))
        return repeats.closeness(features) * (bearing + doubt)

    def _explain(self, key: str) -> tuple[Vector, int]:
        """By how much lines that agree are closer than those that do not, and the cases seen."""
        rows = self._rows_with.get(key, [])[:_MOST_COMPARED]
        agree = np.array([self._agree(*pair) for pair in combinations(rows, 2)], bool)
        if agree.all():
            return _PRESUMED, 0
        closeness = self._pairs(rows)
        together = (closeness[agree].sum(0) + self._usual) / (agree.sum() + 1)
        explained = (2 * (together - closeness[~agree].mean(0))).clip(-1, 1)
        return explained, min(len(rows) - 1, int((~agree).sum()))

    def _pairs(self, rows: Sequence[int]) -> Vector:
        """The closeness of each pair of these lines, in the order of `combinations`."""
        some = self._situations.take(rows)
        return np.nan_to_num(some.closeness(some)[np.triu_indices(len(rows), 1)])

    @cached_property
    def _usual(self) -> Vector:
        return self._pairs(range(0, len(self.lines), 1 + len(self.lines) // _SAMPLE)).mean(0)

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
