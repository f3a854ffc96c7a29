"""The GRNN inside the search: confirmed lines correct the model's choice of each token."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from engine.memory.pattern_bank import Found
from engine.memory.remembered import Remembered
from engine.models.grnn import Grnn, Value
from engine.models.keys import KeyMaker
from engine.models.network import Indices
from engine.models.search import Beams, Guide, Hypothesis

# In logits. A line that pushed a whole sentence less than this is not said to have shaped it.
_LEAST_PUSH = 1.0
_MOST_CITED = 3
# Keys this near, squared, are as good as the same when neighbours vie by sound and picture. Beyond
# it, a rival must make up for each step that it is farther in the text by this many in the rest.
_SAME_PLACE, _HANDICAP = 0.8, 2.0


@dataclass(frozen=True, slots=True)
class Settings:
    sigma: Value
    lambda_: Value
    tau: Value
    # How far the logits move where the patterns have all the say.
    eta: Value

    def shares(self, products: Tensor, crowding: Tensor, fused: Value = 0) -> Tensor:
        """The weight of each neighbour's error in the logits."""
        grnn = Grnn(self.sigma, self.lambda_, self.tau)
        activations = grnn.pattern_layer(1 - crowding * (1 - products), fused=fused)
        return self.eta * grnn.summation_layer(activations)


# From benchmarks.memory_defaults.
DEFAULTS = Settings(sigma=0.423, lambda_=1.15, tau=0.338, eta=8.851)


def handicaps(products: Tensor, tokens: Tensor) -> Tensor:
    """(..., neighbour, rival): how much nearer in sound and picture the rival has to be to count.

    A neighbour that speaks for the same token is no rival.
    """
    distances = (2 - 2 * products.clamp(min=-1)).clamp(min=_SAME_PLACE)
    behind = (distances[..., None, :] - distances[..., None]).clamp(min=0)
    is_rival = (tokens[..., None, :] != tokens[..., None]) & products.isfinite()[..., None, :]
    return (_HANDICAP * behind).masked_fill(~is_rival, math.inf)


def fused_distances(nearness: Tensor, handicaps: Tensor) -> Tensor:
    """Each neighbour's distance in sound and picture, less that of its best rival.

    So a line loses weight only to one that says otherwise, for a nearer speaker or scene.
    """
    return ((nearness[..., None, :] - handicaps).amax(-1) - nearness).clamp(min=0)


class Steering(Guide):
    def __init__(
        self,
        remembered: Remembered,
        settings: Settings,
        keys: KeyMaker,
        sources: Sequence[str],
        features: Sequence[bytes],
    ) -> None:
        self.remembered, self._settings, self._keys = remembered, settings, keys
        self._crowding = torch.tensor([[remembered.crowding(source)] for source in sources])
        self._nearness = remembered.nearness(sources, features) if any(features) else None
        self._steps: list[tuple[Found, Tensor, Tensor]] = []

    def shift(self, beams: Beams, logits: Tensor, states: Tensor) -> None:
        found = self.remembered.bank.nearest(self._keys(states))
        tokens, values = self.remembered.errors(found.rows)
        fused = torch.zeros_like(found.products)
        if self._nearness is not None:
            nearness = self._nearness[beams.sentence[:, None], self.remembered.columns(found.pairs)]
            fused = fused_distances(nearness, handicaps(found.products, tokens[..., 0]))
        shares = self._settings.shares(found.products, self._crowding[beams.sentence], fused)
        self._steps.append((found, shares, fused))
        shares, tokens, values = (part.to(logits.device) for part in (shares, tokens, values))
        Grnn.output_layer(shares, tokens, values, into=logits)

    def neighbours(self, hypothesis: Hypothesis) -> Found:
        """Those of each token of a hypothesis, once the search has ended."""
        rows, whole = self._rows(hypothesis), self._record[1]
        return Found(whole.products[rows], whole.rows[rows], whole.pairs[rows])

    def fused(self, hypothesis: Hypothesis) -> Tensor:
        """The `fused_distances` of those neighbours."""
        return self._record[3][self._rows(hypothesis)]

    def shaped_by(self, hypothesis: Hypothesis) -> tuple[int, ...]:
        """The lines that pushed hardest for its tokens. Agreeing with the model is no push."""
        found, shares = self.neighbours(hypothesis), self._record[2][self._rows(hypothesis)]
        tokens, values = (part.numpy() for part in self.remembered.errors(found.rows))
        written = tokens == np.array(hypothesis.tokens)[:, None, None]
        pushes = shares.numpy() * (values * written).sum(2) * written[..., 0]
        pairs, places = np.unique(found.pairs, return_inverse=True)
        totals = np.bincount(places.ravel(), pushes.ravel(), len(pairs))
        strongest = [i for i in np.argsort(-totals)[:_MOST_CITED] if totals[i] > _LEAST_PUSH]
        return tuple(self.remembered.line(pairs[index]).id for index in strongest)

    def _rows(self, hypothesis: Hypothesis) -> Indices:
        length = len(hypothesis.tokens)
        return self._record[0][:length] + np.array(hypothesis.rows[:length], np.int64)

    @cached_property
    def _record(self) -> tuple[Indices, Found, Tensor, Tensor]:
        """Where each step begins, and all the steps end to end."""
        found, shares, fused = zip(*self._steps, strict=True)
        products, rows, pairs = zip(*found, strict=True)
        whole = Found(torch.cat(products), np.concatenate(rows), np.concatenate(pairs))
        return np.cumsum([0, *map(len, rows)]), whole, torch.cat(shares), torch.cat(fused)
