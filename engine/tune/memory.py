"""Tune the memory's GRNN by differential evolution, on confirmed lines that it is not given."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass

import numpy as np
import torch
from torch import Tensor

from engine.errors import UserError
from engine.memory.fusion import Situated
from engine.memory.learner import Learner
from engine.memory.line import Line, wording
from engine.memory.pattern_bank import PatternBank
from engine.memory.patterns import Forced
from engine.memory.remembered import Remembered, count_stems
from engine.memory.steering import Settings
from engine.optimise.differential_evolution import DifferentialEvolution
from engine.optimise.optimiser import Points

# sigma, lambda, tau and eta. Keys have length 1, so unrelated ones lie 2 apart, squared.
BOUNDS = ((0.1, 0.8), (0.7, 1.3), (-0.5, 2.0), (0.0, 20.0))
GENERATIONS = 40
FEWEST_LINES = 50
_MOST_HELD_OUT = 300
_MOST_REMEMBERED = 4000
# The tokens at each step whose logits are followed. The rest keep theirs.
_FOLLOWED = 24


@dataclass(frozen=True, slots=True)
class Trial:
    """Held-out tokens and their neighbours, found once, so that trying settings costs no model."""

    products: Tensor  # (tokens, neighbours)
    crowding: Tensor  # (tokens, 1)
    errors: Tensor  # (tokens, neighbours, followed); the user's token is the first
    log_probabilities: Tensor  # (tokens, followed + 1); the last is all the rest

    @torch.inference_mode()
    def losses(self, points: Points) -> Points:
        """For each row of sigma, lambda, tau and eta, the mean negative log-likelihood."""
        settings = Settings(*torch.from_numpy(points).float().T[:, :, None])
        total = torch.zeros(len(points))
        for start in range(0, len(self.products), 512):
            piece = slice(start, start + 512)
            shares = settings.shares(self.products[piece, None], self.crowding[piece, None])
            shifts = shares @ self.errors[piece]
            logits = torch.nn.functional.pad(shifts, (0, 1)) + self.log_probabilities[piece, None]
            total -= logits.log_softmax(2)[..., 0].sum(0)
        return (total / len(self.products)).double().numpy()

    def loss(self, settings: Settings) -> float:
        return float(self.losses(np.array([astuple(settings)]))[0])


@dataclass(frozen=True, slots=True)
class Outcome:
    present: Settings
    found: Settings
    # Their losses on the lines that the optimiser did not see.
    present_loss: float
    found_loss: float
    checked_lines: int

    @property
    def is_better(self) -> bool:
        return self.found_loss < self.present_loss


def tune_memory(
    learner: Learner, seed: int = 0, progress: Callable[[int, int], object] | None = None
) -> Outcome:
    """Keeps the result in the memory if it beats the present settings."""
    lines = learner.store.lines(*learner.languages)
    remembered, tuning, checking = split(lines, seed)
    if len(remembered) + len(tuning) + len(checking) < FEWEST_LINES:
        raise UserError(
            f"{learner.store.path}: tuning needs {FEWEST_LINES} different lines in this pair of "
            "languages"
        )
    memory = remember(learner, remembered)
    present = learner.settings
    found = evolve([[make_trial(learner, memory, tuning)]], present, seed, progress)
    check = make_trial(learner, memory, checking)
    outcome = Outcome(present, found, check.loss(present), check.loss(found), len(checking))
    if outcome.is_better:
        learner.keep_settings(found)
    return outcome


def split(lines: Sequence[Line], seed: int) -> tuple[list[Line], list[Line], list[Line]]:
    """Lines to remember, to tune on and to check on. A source is in only one, however typed."""

    def words(line: Line) -> str:
        return "".join(filter(str.isalnum, wording(line.source).casefold()))

    latest = {words(line): line for line in lines}
    sources = random.Random(seed).sample(list(latest), len(latest))
    held = min(_MOST_HELD_OUT, len(sources) // 5)
    rest = set(sources[2 * held :][:_MOST_REMEMBERED])
    remembered = {(line.source, line.target): line for line in lines if words(line) in rest}
    tuning, checking = ([latest[s] for s in sources[at : at + held]] for at in (0, held))
    return list(remembered.values()), tuning, checking


def evolve(
    corpora: Sequence[Sequence[Trial]],
    start: Settings,
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
) -> Settings:
    """The settings with the least mean loss over the corpora, each of which counts alike."""

    def loss(points: Points) -> Points:
        return np.mean([np.mean([t.losses(points) for t in each], 0) for each in corpora], 0)

    result = DifferentialEvolution(seed=seed).minimise(
        loss,
        BOUNDS,
        GENERATIONS,
        start=astuple(start),
        progress=progress,
    )
    return Settings(*result.best.round(3).tolist())


def remember(learner: Learner, lines: Sequence[Line]) -> Remembered:
    """A memory of only these lines."""
    bank = PatternBank()
    bank.add(dict(enumerate(learner.teacher.patterns(learner.pairs(lines)))))
    bank.arrange()
    situated = Situated([line for line in lines if line.features])
    return Remembered(bank, dict(enumerate(lines)), count_stems(lines), situated)


def make_trial(learner: Learner, memory: Remembered, lines: Sequence[Line]) -> Trial:
    def look_up(index: int, forced: Forced) -> list[Tensor]:
        found, own = memory.bank.nearest(forced.keys), forced.log_probabilities.cpu()
        written = torch.tensor(forced.tokens)[:, None]
        tokens, values = memory.errors(found.rows)
        # Worth following are the likely tokens, and those that a neighbour could make likely.
        pushed = torch.zeros_like(own).scatter_(1, tokens[..., 0], BOUNDS[-1][1] / 2)
        followed = (own + pushed).scatter_(1, written, math.inf).topk(_FOLLOWED).indices
        moves = ((tokens[..., None] == followed[:, None, None]) * values[..., None]).sum(2)
        chances = own.gather(1, followed)
        rest = (1 - chances.exp().sum(1, keepdim=True)).clamp(min=1e-7).log()
        crowding = torch.full((len(own), 1), memory.crowding(lines[index].source))
        return [found.products, crowding, moves, torch.cat([chances, rest], dim=1)]

    parts = list(filter(None, learner.teacher.over(learner.pairs(lines), look_up, list[Tensor]())))
    if not parts:
        raise UserError(f"{learner.store.path}: its lines are too long to tune on")
    return Trial(*(torch.cat(column) for column in zip(*parts, strict=True)))
