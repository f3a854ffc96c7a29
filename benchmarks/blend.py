"""A peer for the GRNN: kNN-MT's blend of probabilities, over the same patterns and neighbours.

Khandelwal and others, "Nearest Neighbor Machine Translation".
"""

import math
from itertools import product

import torch

from engine.memory.learner import Learner
from engine.memory.steering import Steering
from engine.tune.memory import remember, split


class Blend:
    """Stands in for the learner. Its two settings are the likeliest on held-out confirmed lines."""

    def __init__(self, learner: Learner) -> None:
        self.learner, self.follow = learner, learner.follow
        known, held_out, _ = split(learner.store.lines(*learner.languages), seed=0)
        memory = remember(learner, known)

        def look_up(_, forced):
            found, written = memory.bank.nearest(forced.keys), torch.tensor(forced.tokens)[:, None]
            right = memory.errors(found.rows)[0][..., 0] == written
            return found.products, right, forced.log_probabilities.gather(1, written)[:, 0].exp()

        parts = learner.teacher.over(learner.pairs(held_out), look_up, None)
        products, right, own = map(torch.cat, zip(*filter(None, parts), strict=True))

        def likelihood(settings):
            weight, temperature = settings
            near = ((products / temperature).softmax(1) * right).sum(1)
            return (weight * near + (1 - weight) * own).log().sum()

        grid = product([n / 20 for n in range(1, 19)], (0.01, 0.02, 0.05, 0.1, 0.2))
        self.weight, self.temperature = max(grid, key=likelihood)

    def guide(self, sources, features):
        blend, usual = self, self.learner.guide(sources, features)

        class Blending(Steering):
            def shift(self, beams, logits, states):
                mixed = logits.softmax(1) * (1 - blend.weight)
                super().shift(beams, logits, states)
                found = self._steps[-1][0]
                tokens = self.remembered.errors(found.rows)[0][..., 0]
                near = (found.products / blend.temperature).softmax(1) * blend.weight
                logits[:] = mixed.scatter_add_(1, tokens, near).log()

            def neighbours(self, hypothesis):
                """None is near enough to vote on the draft's words."""
                found = super().neighbours(hypothesis)
                return found._replace(products=found.products - math.inf)

        return Blending(
            usual.remembered, self.learner.settings, self.learner.keys, sources, features
        )
