"""The GRNN over the tagger's keys, which gives each word its edit."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from engine.correct.learned.words import KINDS, OPERATIONS, Operation
from engine.models.grnn import Grnn, Value

# Far from every pattern, a word is kept. Keys have a usual length of 1.
_TAU = 1.5
_LEAST = 1e-7
OPERATION_OF = torch.tensor([OPERATIONS[kind] for kind in KINDS])
_ROUNDS = 8


@dataclass(frozen=True, slots=True)
class Patterns:
    """Each stands for a cluster of words, as in Specht's form of the GRNN for many samples."""

    keys: Tensor  # (patterns, width)
    # How many of the cluster's words needed each kind of edit.
    counts: Tensor  # (patterns, kinds)

    def chances(self, keys: Tensor, sigma: Value, lambda_: Value) -> Tensor:  # (..., words, kinds)
        grnn, sizes = Grnn(sigma, lambda_, _TAU), self.counts.sum(1)
        squares = keys.square().sum(1, keepdim=True), self.keys.square().sum(1)
        activations = grnn.pattern_layer(keys @ self.keys.T, *squares) + sizes.log()
        # The floor keeps denormal numbers, which are very slow, out of the sums.
        floor = activations.amax(-1, keepdim=True).clamp(min=0) - 40
        shares = grnn.summation_layer(activations.maximum(floor))
        chances = shares @ (self.counts / sizes[:, None])
        chances[..., 0] += (1 - shares.sum(-1)).clamp(min=0)
        return chances


def odds(chances: Tensor) -> Tensor:  # (..., operations)
    """The log-odds of each operation against keeping the word. Chances alone would saturate."""
    summed = chances @ functional.one_hot(OPERATION_OF).float()
    logs = summed.clamp(min=_LEAST).log()
    return logs - logs[..., :1]


def likeliest_kind(chances: Tensor, operation: Operation) -> str:
    return KINDS[int(chances.masked_fill(OPERATION_OF.ne(operation), -1).argmax())]


def cluster(keys: Tensor, outputs: Tensor, count: int) -> Patterns:
    """K-means, with most centres where words are wrong or in doubt: elsewhere a few will do."""
    interest = 1.01 - outputs[:, 0]
    generator = torch.Generator().manual_seed(0)
    centres = keys[torch.multinomial(interest, min(count, len(keys)), generator=generator)]
    for _ in range(_ROUNDS):
        nearest = torch.cat([torch.cdist(part, centres).argmin(1) for part in keys.split(8192)])
        sizes = nearest.bincount(minlength=len(centres))
        sums = torch.zeros_like(centres).index_add_(0, nearest, keys)
        counts = torch.zeros(len(centres), len(KINDS)).index_add_(0, nearest, outputs)
        centres, counts = (sums / sizes[:, None])[sizes > 0], counts[sizes > 0]
    return Patterns(centres, counts)
