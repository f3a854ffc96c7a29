"""Tune the memory's GRNN by differential evolution, on confirmed lines that it is not given."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from itertools import compress

import numpy as np
import torch
from torch import Tensor

from engine.errors import UserError
from engine.memory.fusion import DEFAULT_WEIGHTS, MOST_LINES, Situated, Weights
from engine.memory.learner import Learner
from engine.memory.line import Line, wording
from engine.memory.pattern_bank import PatternBank
from engine.memory.patterns import Forced
from engine.memory.remembered import Remembered, count_stems
from engine.memory.situation import SIGNALS
from engine.memory.steering import Settings, fused_distances, handicaps
from engine.optimise.differential_evolution import DifferentialEvolution
from engine.optimise.optimiser import Points
from engine.tune.ballots import Ballot, form_ballots, repeat_ballots

# sigma, lambda, tau and eta. Keys have length 1, so unrelated ones lie 2 apart, squared.
BOUNDS = ((0.1, 0.8), (0.7, 1.3), (-0.5, 2.0), (0.0, 20.0))
_WEIGHT_BOUNDS = (0.0, 4.0)
# In nats a token. A signal that lowers the loss by less is useless, and gets the weight 0.
_LEAST_GAIN = 1e-4
GENERATIONS = 40
FEWEST_LINES = 50
_MOST_HELD_OUT = 300
_MOST_REMEMBERED = 4000
# The tokens at each step whose logits are followed. The rest keep theirs.
_FOLLOWED = 24


@dataclass(frozen=True, slots=True)
class Tuning:
    settings: Settings
    weights: Weights = DEFAULT_WEIGHTS

    @property
    def point(self) -> Points:
        return np.array([*astuple(self.settings), *astuple(self.weights)])

    @classmethod
    def at(cls, point: Points) -> "Tuning":
        values = point.round(3).tolist()
        return cls(Settings(*values[: len(BOUNDS)]), Weights(*values[len(BOUNDS) :]))


@dataclass(frozen=True, slots=True)
class Trial:
    """Held-out tokens and their neighbours, found once, so that trying settings costs no model."""

    products: Tensor  # (tokens, neighbours)
    crowding: Tensor  # (tokens, 1)
    errors: Tensor  # (tokens, neighbours, followed); the user's token is the first
    log_probabilities: Tensor  # (tokens, followed + 1); the last is all the rest
    closeness: Tensor  # (tokens, neighbours, signals)
    handicaps: Tensor  # (tokens, neighbours, neighbours)
    ballots: Sequence[Ballot]
    # For each signal, whether the memory and the held-out lines both have it.
    signals: list[bool]

    @torch.inference_mode()
    def losses(self, points: Points) -> Points:
        """For each row, a `Tuning.point`, the negative log-likelihood for each token."""
        values = torch.from_numpy(points).float()
        settings, weights = Settings(*values.T[: len(BOUNDS), :, None]), values[:, len(BOUNDS) :]
        total = torch.zeros(len(points))
        for ballot in self.ballots:
            total += torch.from_numpy(ballot.losses(weights.numpy()))
        for start in range(0, len(self.products), 256):
            piece, fused = slice(start, start + 256), torch.zeros(())
            if self.closeness[piece].any():
                nearness = weights @ self.closeness[piece].mT  # (tokens, points, neighbours)
                fused = fused_distances(nearness, self.handicaps[piece, None])
            shares = settings.shares(self.products[piece, None], self.crowding[piece, None], fused)
            shifts = shares @ self.errors[piece]
            logits = torch.nn.functional.pad(shifts, (0, 1)) + self.log_probabilities[piece, None]
            total -= logits.log_softmax(2)[..., 0].sum(0)
        return (total / len(self.products)).double().numpy()

    def loss(self, tuning: Tuning) -> float:
        return float(self.losses(tuning.point[None])[0])


@dataclass(frozen=True, slots=True)
class Outcome:
    present: Tuning
    found: Tuning
    # Their losses on the lines that the optimiser did not see.
    present_loss: float
    found_loss: float
    checked_lines: int
    # Those that the lines have, and whose weights were therefore tuned.
    signals: tuple[str, ...]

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
    present = Tuning(learner.settings, learner.store.weights(learner.languages))
    trial, check = (make_trial(learner, memory, held, lines) for held in (tuning, checking))
    found = evolve([[trial]], present, seed, progress)
    signals = tuple(compress(SIGNALS, trial.signals))
    losses = check.loss(present), check.loss(found)
    outcome = Outcome(present, found, *losses, len(checking), signals)
    if outcome.is_better:
        with learner.store.together():
            learner.keep_settings(found.settings)
            if signals:
                learner.store.keep_weights(learner.languages, found.weights)
    return outcome


def split(lines: Sequence[Line], seed: int) -> tuple[list[Line], list[Line], list[Line]]:
    """Lines to remember, to tune on and to check on. A source is in only one, however typed."""

    def words(line: Line) -> str:
        return "".join(filter(str.isalnum, wording(line.source).casefold()))

    latest = {words(line): line for line in lines}
    sources = random.Random(seed).sample(list(latest), len(latest))
    held = min(_MOST_HELD_OUT, len(sources) // 5)
    rest = set(sources[2 * held :][:_MOST_REMEMBERED])
    remembered = {(x.source, x.target, x.features): x for x in lines if words(x) in rest}
    tuning, checking = ([latest[s] for s in sources[at : at + held]] for at in (0, held))
    return list(remembered.values()), tuning, checking


def evolve(
    corpora: Sequence[Sequence[Trial]],
    start: Tuning,
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
    *,
    only_weights: bool = False,
) -> Tuning:
    """What has the least mean loss over the corpora, each of which counts alike.

    The weight of a signal that they lack stays as it is.
    """
    signals = np.any([trial.signals for trials in corpora for trial in trials], 0)
    free = np.array([not only_weights] * len(BOUNDS) + signals.tolist())
    bounds = list(compress([*BOUNDS, *[_WEIGHT_BOUNDS] * len(SIGNALS)], free))

    def whole(values: Points) -> Points:
        points = np.tile(start.point, (len(values), 1))
        points[:, free] = values
        return points

    def loss(values: Points) -> Points:
        points = whole(values)
        return np.mean([np.mean([t.losses(points) for t in each], 0) for each in corpora], 0)

    evolution = DifferentialEvolution(seed=seed)
    first = start.point[free].tolist()
    best = evolution.minimise(loss, bounds, GENERATIONS, start=first, progress=progress).best
    # From the last, so that of two signals that say the same the speaker's is kept.
    for index in reversed(range(len(best) - signals.sum(), len(best))):
        without = np.where(np.arange(len(best)) == index, 0, best)
        if np.subtract(*loss(np.stack([without, best]))) < _LEAST_GAIN:
            best = without
    return Tuning.at(whole(best[None])[0])


def remember(learner: Learner, lines: Sequence[Line]) -> Remembered:
    """A memory of only these lines."""
    bank, pairs = PatternBank(), list({(x.source, x.target): x for x in lines}.values())
    bank.add(dict(enumerate(learner.teacher.patterns(learner.pairs(pairs)))))
    bank.arrange()
    situated = Situated([line for line in reversed(lines) if line.features][:MOST_LINES])
    return Remembered(bank, dict(enumerate(pairs)), count_stems(pairs), situated)


def make_trial(
    learner: Learner, memory: Remembered, lines: Sequence[Line], everything: Sequence[Line] = ()
) -> Trial:
    """`everything` is searched for other confirmations of these lines' very sentences."""

    def look_up(index: int, forced: Forced) -> list[Tensor]:
        line = lines[index]
        found, own = memory.bank.nearest(forced.keys), forced.log_probabilities.cpu()
        written = torch.tensor(forced.tokens)[:, None]
        tokens, values = memory.errors(found.rows)
        # Worth following are the likely tokens, and those that a neighbour could make likely.
        pushed = torch.zeros_like(own).scatter_(1, tokens[..., 0], BOUNDS[-1][1] / 2)
        followed = (own + pushed).scatter_(1, written, math.inf).topk(_FOLLOWED).indices
        moves = ((tokens[..., None] == followed[:, None, None]) * values[..., None]).sum(2)
        chances = own.gather(1, followed)
        rest = (1 - chances.exp().sum(1, keepdim=True)).clamp(min=1e-7).log()
        crowding = torch.full((len(own), 1), memory.crowding(line.source))
        closeness = memory.closeness(line.source, line.features)[memory.columns(found.pairs)]
        fusion = closeness, handicaps(found.products, tokens[..., 0])
        return [found.products, crowding, moves, torch.cat([chances, rest], dim=1), *fusion]

    parts = list(filter(None, learner.teacher.over(learner.pairs(lines), look_up, list[Tensor]())))
    if not parts:
        raise UserError(f"{learner.store.path}: its lines are too long to tune on")
    products, crowding, errors, chances, closeness, rivalry = map(
        torch.cat, zip(*parts, strict=True)
    )
    situated = memory.situated
    ballots = *form_ballots(situated, lines), *repeat_ballots(situated, everything, lines)
    known = [np.isfinite(situated.closeness(line.features)).any(0) for line in lines]
    signals = np.any(known, 0).tolist()
    return Trial(products, crowding, errors, chances, closeness, rivalry, ballots, signals)
