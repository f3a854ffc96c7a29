"""How much nearer sound and picture bring each confirmed line to the sentence at hand."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache

import numpy as np

from engine.memory.line import Line
from engine.memory.situation import Situations, Vector, unpack

# Only the latest lines are compared by sound and picture: about ten episodes.
MOST_LINES = 5000
# In squared distance. Lines that differ by less are in the same situation, but for noise.
CLEARLY_NEARER = 0.25
# Of the vote among whole lines: its sigma, and the null pattern's weight beside the nearest line's.
_SIGMA, _NULL = 0.39, 0.1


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
    """Lines whose situations are known."""

    def __init__(self, lines: Sequence[Line], weights: Weights = DEFAULT_WEIGHTS) -> None:
        self.lines, self.weights = lines, weights
        situations = Situations([unpack(line.features) for line in lines])
        # A sentence is asked about several times in a row: by recall, the search and the forms.
        self.closeness = lru_cache(256)(lambda features: situations.closeness(unpack(features)))

    def nearness(self, features: bytes) -> Vector:
        return self.weights.nearness(self.closeness(features))
