"""The votes among whole lines that held-out lines would have led to, for tuning the weights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.memory.fusion import Situated, vote
from engine.memory.line import Line, wording
from engine.memory.situation import Vector
from engine.translate.forms import distinctions
from engine.translate.recollection import form_of, showing, voters

_MOST_VOTERS = 200
# The chance that the user writes what no line voted for.
_SURPRISE = 0.02


@dataclass(frozen=True, slots=True)
class Ballot:
    closeness: Vector  # (lines, signals)
    say: Vector
    # Whether each line is on the side of what the user confirmed.
    agrees: np.ndarray

    def losses(self, weights: Vector) -> Vector:
        """For each row of weights, the negative log-likelihood of the user's choice."""
        return -np.log(vote(weights @ self.closeness.T, self.say) @ self.agrees + _SURPRISE)


def form_ballots(memory: Situated, held_out: Sequence[Line]) -> Iterator[Ballot]:
    for line in held_out:
        for distinction in distinctions(*line.languages) if line.features else ():
            if (form := form_of(line, distinction)) is not None:
                rows, forms = showing(memory, distinction)
                closeness = memory.closeness(line.features)[rows]
                yield from _ballot(closeness, voters(closeness, distinction), forms == form)


def repeat_ballots(
    memory: Situated, everything: Sequence[Line], held_out: Sequence[Line]
) -> Iterator[Ballot]:
    """Each confirmation of a held-out sentence, as its other confirmations would have it."""
    repeats = defaultdict[str, list[Line]](list)
    for line in everything:
        repeats[wording(line.source)] += [line] * bool(line.features)
    for line in held_out:
        lines = repeats[wording(line.source)][-_MOST_VOTERS:]
        situated, targets = Situated(lines), np.array([other.target for other in lines])
        for row, own in list(enumerate(lines))[-4:]:
            others = (np.arange(len(lines)) != row).astype(np.float32)
            yield from _ballot(
                memory.among_repeats(situated, own.features),
                others,
                targets == own.target,
            )


def _ballot(closeness: Vector, say: Vector, agrees: np.ndarray) -> Iterator[Ballot]:
    """None where all are of one mind, since the weights then change nothing."""
    rows = np.flatnonzero(say)[-_MOST_VOTERS:]
    if agrees[rows].any() and not agrees[rows].all():
        yield Ballot(np.nan_to_num(closeness[rows]), say[rows], agrees[rows])
