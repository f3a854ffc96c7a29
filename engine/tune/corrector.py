"""Tune the corrector's GRNN and threshold by differential evolution, on clean text.

Any proposal in the text as it is counts as a false alarm. Errors are then made up in it, and the
best settings mend most of them while false alarms stay within their allowance.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
import torch
from torch import Tensor

from engine.correct.correction import Sentence
from engine.correct.learned.fitting import Sample, sample
from engine.correct.learned.mending import Corrector
from engine.correct.learned.output import OPERATION_OF, odds
from engine.correct.learned.passage import stretches
from engine.correct.learned.recipe import Recipe
from engine.correct.learned.search import by_softmax, is_worth_trying
from engine.correct.learned.slips import Example, SlipMaker
from engine.correct.learned.stored import FALSE_ALARMS, Settings
from engine.optimise.differential_evolution import DifferentialEvolution
from engine.optimise.optimiser import Bounds, Points

# sigma, lambda and the threshold. Keys have a usual length of 1.
BOUNDS = ((0.06, 0.4), (0.8, 1.2), (-4.0, 10.0))
GENERATIONS = 25
_MOST_LINES = 6000
_MOST_FAULTY = 1500
_POPULATION = 20
# Scores this near the threshold count in part, so that no single line decides where it lies.
_SOFTNESS = 0.2


@dataclass(frozen=True, slots=True)
class Figures:
    """Of 100 lines."""

    false_alarms: float
    mended: float

    def loss(self, allowed: float) -> float:
        return 1000 * max(self.false_alarms - allowed, 0) - self.mended

    def __str__(self) -> str:
        return f"{self.false_alarms:.2f} false alarms in 100, {self.mended:.1f} % of errors mended"


@dataclass(frozen=True, slots=True)
class Study:
    """The edits tried in each line, found once, so that trying settings costs no encoder."""

    corrector: Corrector
    clean: Sample
    faulty: Sample

    @classmethod
    def of(cls, corrector: Corrector, language: str, texts: Sequence[str], seed: int) -> "Study":
        search, texts = replace(corrector.search, output=by_softmax), texts[:_MOST_LINES]
        clean = [
            Example(words, {})
            for text in texts
            for words in stretches(Sentence(text), search.lexicon.capital_nouns)
        ]
        maker = SlipMaker(Recipe(language, texts), search.reader, seed)
        faulty = [each for each in maker.examples(texts[:_MOST_FAULTY], most=1) if each.repairs]
        return cls(corrector, sample(search, clean), sample(search, faulty))

    def figures(self, settings: Settings) -> Figures:
        alarms, _ = self._proposed(self.clean, settings)
        proposed, mends = self._proposed(self.faulty, settings)
        # One alarm more than were seen: a short text with none does not show that there are none.
        return Figures(
            100 * float(alarms.sum() + 1) / self.clean.sentences,
            100 * float(proposed[mends].sum()) / max(self.faulty.sentences, 1),
        )

    def evolve(
        self,
        allowed: float = FALSE_ALARMS,
        seed: int = 0,
        progress: Callable[[int, int], object] | None = None,
        bounds: Bounds = BOUNDS,
    ) -> Settings:
        def loss(points: Points) -> Points:
            return np.array([self.figures(Settings(*p)).loss(allowed) for p in points.tolist()])

        start = astuple(self.corrector.settings)
        optimiser = DifferentialEvolution(_POPULATION, seed=seed)
        result = optimiser.minimise(loss, bounds, GENERATIONS, start=start, progress=progress)
        return Settings(*result.best.round(3).tolist())

    def odds(self, trials: Sample, settings: Settings) -> Tensor:
        patterns = self.corrector.trained.patterns
        chances = patterns.chances(trials.keys, settings.sigma, settings.lambda_)
        return odds(chances).gather(1, OPERATION_OF[trials.kinds, None])[:, 0]

    def _proposed(self, trials: Sample, settings: Settings) -> tuple[Tensor, Tensor]:
        """For each line's best edit, how far it is proposed, and whether it mends the error."""
        evidence = torch.cat([self.odds(trials, settings)[:, None], trials.evidence[:, 1:]], dim=1)
        scores = self.corrector.trained.scores(trials.kinds, evidence, trials.priors)
        scores[~is_worth_trying(evidence[:, 0], trials.priors)] = -torch.inf
        highest = torch.full((trials.sentences,), -torch.inf)
        best = scores == highest.scatter_reduce(0, trials.owners, scores, "amax")[trials.owners]
        return ((scores[best] - settings.threshold) / _SOFTNESS).sigmoid(), trials.mends[best]


@dataclass(frozen=True, slots=True)
class Outcome:
    present: Settings
    found: Settings
    # On the lines that the optimiser did not see.
    present_figures: Figures
    found_figures: Figures
    checked_lines: int
    is_better: bool


def tune_corrector(
    corrector: Corrector,
    language: str,
    texts: Sequence[str],
    allowed: float = FALSE_ALARMS,
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
) -> Outcome:
    texts = random.Random(seed).sample(list(texts), len(texts))
    cut = len(texts) // 2
    found = Study.of(corrector, language, texts[cut:], seed).evolve(allowed, seed, progress)
    check = Study.of(corrector, language, texts[:cut], seed)
    before, after = check.figures(corrector.settings), check.figures(found)
    is_better = after.loss(allowed) < before.loss(allowed)
    return Outcome(corrector.settings, found, before, after, check.clean.sentences, is_better)
