"""The trained corrector at work: the best edit of each sentence, again until none is good."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from engine.correct.correction import Correction, Sentence, Verdict
from engine.correct.learned.passage import change, stretches
from engine.correct.learned.reader import Reader
from engine.correct.learned.search import Reading, Search, Trial
from engine.correct.learned.stored import Settings
from engine.correct.learned.tagger import Tagger, Tags
from engine.correct.learned.taste import Taste
from engine.correct.learned.trained import Trained
from engine.correct.learned.words import KINDS

_MOST_EDITS = 6
# Errors come together, so a sentence that has shown one needs less evidence for the next.
_ALREADY_FAULTY = 1.0
# A reading holds the encoder's states, so only so many are kept at a time.
_AT_ONCE = 96


class Corrector:
    def __init__(self, reader: Reader, trained: Trained, settings: Settings) -> None:
        self.trained, self.settings = trained, settings
        tagger = Tagger(reader.encoder).requires_grad_(False).eval()
        tagger.load_state_dict(trained.tagger, strict=False)
        self.search = Search(reader, tagger, trained.lexicon, self.chances)
        self._taste = Taste(self._keys_of)

    def chances(self, tags: Tags) -> Tensor:
        return self.trained.patterns.chances(tags.keys, self.settings.sigma, self.settings.lambda_)

    def teach(self, verdicts: Sequence[Verdict]) -> None:
        """Make these all the user's verdicts, oldest first."""
        self._taste.teach(verdicts)

    def correct(self, sentences: Sequence[Sentence]) -> list[list[Correction]]:
        found: list[list[Correction]] = [[] for _ in sentences]
        for owners, readings in self.readings(sentences):
            for _ in range(_MOST_EDITS):
                owners, readings = self._round(sentences, found, owners, readings)
        return [sorted(each, key=lambda correction: correction.start) for each in found]

    def readings(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], list[Reading]]]:
        """Some stretches at a time, each with the number of its sentence."""
        parts = [
            (number, words)
            for number, sentence in enumerate(sentences)
            for words in stretches(sentence, self.trained.lexicon.capital_nouns)
        ]
        for start in range(0, len(parts), _AT_ONCE):
            owners, words = zip(*parts[start : start + _AT_ONCE], strict=True)
            yield list(owners), self.search.read(words)

    def _round(
        self,
        sentences: Sequence[Sentence],
        found: list[list[Correction]],
        owners: list[int],
        readings: list[Reading],
    ) -> tuple[list[int], list[Reading]]:
        """Add each reading's best edit to `found`. Those that had one are returned, mended."""

        def is_hopeful(number: int, trial: Trial) -> bool:
            return self._judge(sentences[owners[number]], found[owners[number]], trial)[0] > 0

        going_on, mended = [], []
        for owner, trials in zip(owners, self.search.trials(readings, is_hopeful), strict=True):
            judged = [(*self._judge(sentences[owner], found[owner], t), t.after) for t in trials]
            margin, best, after = max(judged, key=lambda each: each[0], default=(0, None, None))
            if margin > 0 and best and after:
                found[owner].append(replace(best, confidence=1 / (1 + math.exp(-margin / 2))))
                going_on.append(owner)
                mended.append(after)
        return going_on, mended

    def _judge(
        self, sentence: Sentence, taken: list[Correction], trial: Trial
    ) -> tuple[float, Correction]:
        """How far the trial's score lies above the threshold, and what it would propose."""
        correction = Correction(*change(sentence.text, trial.before.words, trial.edit), trial.kind)
        if any(_clash(correction, other) for other in taken):
            return -math.inf, correction
        prior = _ALREADY_FAULTY if taken or sentence.had_typos else trial.before.prior
        facts = KINDS.index(correction.kind), trial.evidence, prior
        score = float(self.trained.scores(*map(torch.tensor, facts)))
        score += self._taste.shift(sentence.text, correction, trial.key)
        return score - self.settings.threshold, correction

    def _keys_of(self, verdicts: list[Verdict]) -> list[Tensor]:
        keys: dict[int, Tensor] = {}
        for owners, readings in self.readings([Sentence(each.sentence) for each in verdicts]):
            for owner, reading in zip(owners, readings, strict=True):
                for word, key in zip(reading.words, reading.tags.keys, strict=True):
                    if word.end > verdicts[owner].correction.start and owner not in keys:
                        keys[owner] = key.clone()
        return [keys[number] for number in range(len(verdicts))]


def _clash(one: Correction, other: Correction) -> bool:
    return one.start == other.start or one.overlaps(other)
