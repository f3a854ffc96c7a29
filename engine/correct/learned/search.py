"""From the words that the GRNN suspects to edits, each with the evidence for it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from engine.correct.learned.lexicon import Lexicon
from engine.correct.learned.output import likeliest_kind, odds
from engine.correct.learned.reader import Gap, Pieces, Reader
from engine.correct.learned.tagger import Rivals, Tagger, Tags
from engine.correct.learned.words import Edit, Operation, Words, opens_sentence, repeats
from engine.models.model import in_batches

# Every suspect costs two or more readings of its sentence, so only the likeliest are tried.
_LEAST_ODDS = -2.5
_MOST_SUSPECTS = 3
_MOST_RIVALS = 3
_RIVAL_WITHIN = 4.0
_LEAST_FIT, _FLAWLESS = -15.0, -8.0
# Words on each side of a gap that the encoder reads.
_CONTEXT = 12
_SHORT_LINE, _LENGTH_WEIGHT = 10, 2.0
# The length of `Trial.evidence`.
EVIDENCE = 8


@dataclass(frozen=True, slots=True)
class Reading:
    words: Words
    tags: Tags
    chances: Tensor  # (words, kinds)

    @property
    def prior(self) -> float:
        """A line is hardly more often wrong for being long, so each of its words is less often."""
        return -_LENGTH_WEIGHT * math.log(max(len(self.words) / _SHORT_LINE, 1))


@dataclass(slots=True)
class Trial:
    """An edit, and what speaks for it. All the evidence is in logarithms."""

    before: Reading
    edit: Edit
    # The GRNN's, for this operation at this word.
    odds: float
    # The words that might be written, and the tagger's belief in each.
    options: dict[str, float] = field(default_factory=dict)
    # The pretrained encoder's belief in the new word and in the old one, each unseen.
    new_fit: float = 0.0
    old_fit: float = 0.0
    after: Reading | None = None

    @property
    def key(self) -> Tensor:
        return self.before.tags.keys[self.edit.at]

    @property
    def kind(self) -> str:
        return likeliest_kind(self.before.chances[self.edit.at], self.edit.operation)

    @property
    def evidence(self) -> list[float]:
        """The GRNN's odds come first. The last is constant, for the kind's own bias."""
        # Until the mended sentence is read, it is taken to be flawless.
        left_near, relief = _FLAWLESS, 1.0
        if self.after:
            was, left = _wrongness(self.before.tags), _wrongness(self.after.tags)
            left_near = float(left[max(self.edit.at - 1, 0) : self.edit.at + 2].max())
            relief = float((was.sigmoid().sum() - left.sigmoid().sum()).clamp(-1, 1))
        gain = min(max(self.new_fit - self.old_fit, -4), 8)
        choice = self.options.get(self.edit.text, 0.0)
        fits = max(self.new_fit, _LEAST_FIT), max(self.old_fit, _LEAST_FIT)
        return [self.odds, choice, *fits, gain, max(left_near, _FLAWLESS), relief, 1.0]


@dataclass(frozen=True, slots=True)
class Search:
    reader: Reader
    tagger: Tagger
    lexicon: Lexicon
    # Gives each word's chance of each kind of edit.
    output: Callable[[Tags], Tensor]

    def read(self, sentences: Sequence[Words]) -> list[Reading]:
        @torch.no_grad()
        def tag(batch: list[tuple[Words, list[Pieces]]]) -> list[Reading]:
            tags, readings, start = self.tagger([pieces for _, pieces in batch]), [], 0
            chances = self.output(tags)
            for words, _ in batch:
                rows = slice(start, start := start + len(words))
                readings.append(Reading(words, tags[rows], chances[rows]))
            return readings

        pairs = [(words, self.reader.sentence(words)) for words in sentences]
        return in_batches(pairs, [sum(map(len, pieces)) for _, pieces in pairs], tag)

    @torch.no_grad()
    def trials(
        self,
        readings: Sequence[Reading],
        is_hopeful: Callable[[int, Trial], bool] = lambda *_: True,
    ) -> list[list[Trial]]:
        """`is_hopeful` takes a reading's number and a trial, and may spare it its last reading."""
        found = [self._suspects(reading) for reading in readings]
        trials = [trial for each in found for trial in each]
        self._choose_rivals([t for t in trials if t.edit.operation == Operation.REPLACE])
        self._fit([trial for trial in trials if trial.edit.operation != Operation.SWAP])
        found = [[t for t in each if is_hopeful(number, t)] for number, each in enumerate(found)]
        trials = [trial for each in found for trial in each]
        mended = self.read([trial.edit.applied_to(trial.before.words) for trial in trials])
        for trial, reading in zip(trials, mended, strict=True):
            trial.after = reading
        return found

    def _suspects(self, reading: Reading) -> list[Trial]:
        if sum(word.text[0].isalnum() for word in reading.words) < 2:
            return []  # A word that stands alone has no grammar.
        # The softmax layer has a veto, so that no setting of the GRNN can bring up an edit which
        # tuning has not seen.
        scores, prior = odds(reading.chances), reading.prior
        worthy = is_worth_trying(scores.minimum(odds(by_softmax(reading.tags))), prior)
        worthy[:, Operation.KEEP] = False
        trials = []
        for at, operation in worthy.nonzero().tolist():
            width = 2 if operation == Operation.DELETE and repeats(reading.words, at, 2) else 1
            edit = Edit(at, Operation(operation), width=width)
            trials.append(Trial(reading, edit, float(scores[at, operation])))
        possible = [trial for trial in trials if self._is_possible(reading.words, trial.edit)]
        return sorted(possible, key=lambda trial: -trial.odds)[:_MOST_SUSPECTS]

    def _is_possible(self, words: Words, edit: Edit) -> bool:
        at, word = edit.at, words[edit.at]
        if edit.operation == Operation.REPLACE:
            return word.free and bool(self.lexicon.rivals(words, at))
        if opens_sentence(words, at):
            return False
        if edit.operation == Operation.INSERT:
            return bool(self.lexicon.missing) and (word.free or words[at - 1].free)
        if edit.operation == Operation.DELETE:
            is_extra = repeats(words, at, edit.width) or word.text in self.lexicon.extra
            return is_extra and all(each.free for each in words[at : at + edit.width])
        pair = words[at : at + 2]
        return len({each.text for each in pair if each.free and each.text[0].isalpha()}) == 2

    def _choose_rivals(self, trials: list[Trial]) -> None:
        if not trials:
            return
        places = [(trial.before.words, trial.edit.at) for trial in trials]
        rivals = [Rivals.of(self.reader, *place, self.lexicon.rivals(*place)) for place in places]
        rows = Tags.stack([trial.before.tags[trial.edit.at] for trial in trials])
        for trial, each, scores in zip(
            trials, rivals, self.tagger.choose(rows, rivals), strict=True
        ):
            best, indices = (top.tolist() for top in scores.topk(min(_MOST_RIVALS, len(scores))))
            trial.options = {
                each.texts[index]: score
                for score, index in zip(best, indices, strict=True)
                if score > best[0] - _RIVAL_WITHIN
            }

    def _fit(self, trials: list[Trial]) -> None:
        gaps = [self._gap(trial) for trial in trials]
        for trial, fits in zip(trials, self.reader.fits(gaps), strict=True):
            if trial.edit.operation != Operation.INSERT:
                trial.old_fit = fits.pop()
            if trial.options:
                fit = dict(zip(trial.options, fits, strict=True))
                # The tagger has seen the wrong word, which tells more than the gap alone.
                text = max(fit, key=lambda text: trial.options[text] + fit[text] / 2)
                trial.edit, trial.new_fit = (
                    Edit(trial.edit.at, trial.edit.operation, text),
                    fit[text],
                )

    def _gap(self, trial: Trial) -> Gap:
        words, at = trial.before.words, trial.edit.at
        if trial.edit.operation != Operation.INSERT:
            return self.reader.gap(words, at, [*trial.options, words[at].text], _CONTEXT)
        trial.options = dict.fromkeys(self.lexicon.missing, 0.0)
        return self.reader.gap_before(words, at, list(trial.options), _CONTEXT)


def by_softmax(tags: Tags) -> Tensor:
    return tags.logits.softmax(-1)


def is_worth_trying(odds: Tensor, prior: float | Tensor) -> Tensor:
    return odds + prior / 2 > _LEAST_ODDS


def _wrongness(tags: Tags) -> Tensor:
    """Each word's log-odds of needing any edit, by the softmax layer."""
    return tags.logits[:, 1:].logsumexp(1) - tags.logits[:, 0]
