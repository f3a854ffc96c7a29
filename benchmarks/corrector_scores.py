"""Scores for corrected text: GLEU, and precision, recall and F0.5 by edits or by sentences."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex
from nltk.tokenize import NLTKWordTokenizer
from rapidfuzz.distance import Indel

from benchmarks.corrector_sets import Example

# The source's tokens from start to end, and what is put for them.
Edit = tuple[int, int, tuple[str, ...]]

_TOKEN = regex.compile(r"\p{Han}|[^\W\p{Han}]+(?:['’]\p{Latin}+)?|\S")
_GAP = 100
_GLEU_ORDER, _GLEU_ROUNDS = 4, 500


@dataclass(frozen=True, slots=True)
class Tally:
    right: int = 0
    proposed: int = 0
    needed: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.right + other.right, self.proposed + other.proposed, self.needed + other.needed
        )

    @property
    def precision(self) -> float:
        return self.right / self.proposed if self.proposed else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.needed if self.needed else 0.0

    @property
    def f_half(self) -> float:
        return 1.25 * self.right / (self.proposed + 0.25 * self.needed) if self.right else 0.0


def _swap_cost(old: str, new: str) -> int:
    """A little less for like words, so that of equally short alignments the natural one wins."""
    return 0 if old == new else _GAP - round(10 * Indel.normalized_similarity(old, new))


def edits(source: str, target: str) -> set[Edit]:
    """Each replaced token is an edit, and so is each run of added or of deleted tokens.

    A token is a word, a Chinese character or a mark. Where a run could lie in several places, as
    with a doubled word, it lies in the first.
    """
    old, new = _TOKEN.findall(source), _TOKEN.findall(target)
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    cost = [[_GAP * (i + j) for j in range(len(new) + 1)] for i in range(len(old) + 1)]
    for i, a in enumerate(old):
        for j, b in enumerate(new):
            gap = _GAP + min(cost[i][j + 1], cost[i + 1][j])
            cost[i + 1][j + 1] = min(gap, cost[i][j] + _swap_cost(a, b))
    found: list[Edit] = []
    i, j, last_step = len(old), len(new), (1, 1)
    while i or j:
        if i and j and cost[i][j] == cost[i - 1][j - 1] + _swap_cost(old[i - 1], new[j - 1]):
            step = 1, 1
        else:
            step = (1, 0) if i and cost[i][j] == cost[i - 1][j] + _GAP else (0, 1)
        end, added = i, tuple(new[j - step[1] : j])
        if step == last_step != (1, 1):
            _, end, later = found.pop()
            added += later
        i, j, last_step = i - step[0], j - step[1], step
        if tuple(old[i:end]) != added:
            found.append((i, end, added))
    return set(found)


def by_edits(examples: Sequence[Example], outputs: Sequence[str]) -> Tally:
    """Each sentence counts against the reference that is best for the running F0.5, as in M2."""
    total = Tally()
    for example, output in zip(examples, outputs, strict=True):
        made = edits(example.text, output)
        wanted = (edits(example.text, reference) for reference in example.references)
        totals = [total + Tally(len(made & want), len(made), len(want)) for want in wanted]
        total = max(totals, key=lambda tally: (tally.f_half, tally.right, -tally.needed))
    return total


def by_sentences(examples: Sequence[Example], outputs: Sequence[str]) -> Tally:
    """A changed sentence is right only if it is a reference, whole."""
    total = Tally()
    for example, output in zip(examples, outputs, strict=True):
        changed, wrong = output != example.text, example.text not in example.references
        total += Tally(changed and wrong and output in example.references, changed, wrong)
    return total


def _gleu_counts(source: list[str], output: list[str], reference: list[str]) -> list[int]:
    """The two lengths, then for each order the n-grams credited and those written."""
    counts = [len(output), len(reference)]
    for n in range(1, _GLEU_ORDER + 1):
        given, written, wanted = (
            Counter(tuple(words[at : at + n]) for at in range(len(words) - n + 1))
            for words in (source, output, reference)
        )
        kept_faults = sum(count for gram, count in (written & given).items() if gram not in wanted)
        counts += [max(0, (written & wanted).total() - kept_faults), written.total()]
    return counts


def gleu(examples: Sequence[Example], outputs: Sequence[str]) -> float:
    """GLEU+, from 0 to 100 (Napoles et al. 2016, "GLEU Without Tuning"), as JFLEG scores it.

    It is the mean of 500 rounds, each with one reference drawn for each sentence.
    """
    words = NLTKWordTokenizer().tokenize
    counts = [
        [_gleu_counts(words(x.text), words(output), words(text)) for text in x.references]
        for x, output in zip(examples, outputs, strict=True)
    ]
    total = 0.0
    for number in range(_GLEU_ROUNDS):
        draw = random.Random(101 * number).random
        sums = np.sum([row[int(draw() * len(row))] for row in counts], axis=0)
        if sums.all():
            brevity = min(0, 1 - sums[1] / sums[0])
            total += math.exp(brevity + np.log(sums[2::2] / sums[3::2]).mean())
    return 100 * total / _GLEU_ROUNDS
