"""Which words a word may be a slip for, and which are apt to go missing."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from engine.correct.learned.words import Words, opens_sentence, uncapitalised
from engine.languages import capitalised

# Right words, the wrong ones that get written for them, and how readily. Words are joined by
# spaces, with _ for a space within one; no wrong ones means that the right are mixed up.
Confusion = tuple[str, str, float]


def members(words: str) -> list[str]:
    return [word.replace("_", " ") for word in words.split()]


@dataclass(frozen=True)
class Lexicon:
    confusions: list[Confusion]
    # What may be put in, and what may be taken out unless it is doubled.
    missing: list[str]
    extra: list[str]
    # Whether nouns have a capital, so that one does not mark a name.
    capital_nouns: bool
    # What is added to the score of each kind of edit in a short line.
    favoured: dict[str, float] = field(default_factory=dict)

    @cached_property
    def _by_wrong_word(self) -> dict[str, list[Confusion]]:
        found = defaultdict(list)
        for confusion in self.confusions:
            for wrong in members(confusion[1] or confusion[0]):
                found[wrong].append(confusion)
        return found

    def rivals(self, words: Words, at: int) -> dict[str, float]:
        """What may have been meant by a word, each with the logarithm of its weight."""
        text = words[at].text
        opening = text[0].isupper() and opens_sentence(words, at)
        weights: dict[str, float] = {}
        for written in dict.fromkeys([text, uncapitalised(text)] if opening else [text]):
            for rights, _, weight in self._by_wrong_word.get(written, ()):
                for right in members(rights):
                    right = capitalised(right) if opening else right
                    weights[right] = max(weights.get(right, 0.0), weight)
        other = text[0].swapcase() + text[1:]
        if self.capital_nouns and not opens_sentence(words, at) and other in self._by_wrong_word:
            weights[other] = 1.0
        weights.pop(text, None)
        return {right: math.log(weight) for right, weight in weights.items()}
