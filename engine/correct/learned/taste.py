"""A second GRNN, whose patterns are the user's verdicts and whose output moves a score."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from engine.correct.correction import Correction, Verdict
from engine.correct.learned.words import rewrite
from engine.models.grnn import Grnn

_GRNN = Grnn(sigma=0.6, lambda_=1.0, tau=1.5)
# Added to the squared distance where the same change is made to another word.
_OTHER_WORD = 2.0
# A refusal counts for more, since a checker that cries wolf is switched off.
_SHIFTS = {True: 1.5, False: -8.0}
# For each change. Taste drifts, and each verdict costs a reading when it is first needed.
_NEWEST = 40


class Taste:
    def __init__(self, keys_of: Callable[[list[Verdict]], list[Tensor]]) -> None:
        self._keys_of = keys_of
        self._keys: dict[Verdict, Tensor] = {}
        self._verdicts: dict[str, list[Verdict]] = {}

    def teach(self, verdicts: Sequence[Verdict]) -> None:
        self._verdicts = defaultdict(list)
        for verdict in verdicts:
            if verdict.sentence[verdict.correction.start :].strip():
                words = _words(verdict.sentence, verdict.correction)
                self._verdicts[rewrite(*words)].append(verdict)

    def shift(self, sentence: str, correction: Correction, key: Tensor) -> float:
        """What the verdicts on like proposals add to this one's score."""
        words = _words(sentence, correction)
        if not (like := self._verdicts.get(rewrite(*words), [])[-_NEWEST:]):
            return 0.0
        new = [verdict for verdict in like if verdict not in self._keys]
        self._keys.update(zip(new, self._keys_of(new), strict=True))
        keys = torch.stack([self._keys[verdict] for verdict in like])
        other = torch.tensor([_words(each.sentence, each.correction) != words for each in like])
        squares = key.square().sum(), keys.square().sum(1)
        shares = _GRNN.summation_layer(
            _GRNN.pattern_layer(keys @ key, *squares, other * _OTHER_WORD)
        )
        return float(shares @ torch.tensor([_SHIFTS[verdict.accepted] for verdict in like]))


def _words(sentence: str, correction: Correction) -> tuple[str, str]:
    old = sentence[correction.start : correction.end]
    return old.strip().lower(), correction.replacement.strip().lower()
