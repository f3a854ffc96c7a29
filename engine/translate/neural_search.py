"""Run the search over sentences, in batches, with the guides that each of them needs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.memory.corrections import Correction, find_corrections
from engine.memory.learner import Learner
from engine.models.constraints import NoRepeats, Prefix, Shortest
from engine.models.model import Model
from engine.models.search import Breadth, Hypothesis, search
from engine.models.terms import Demands, Terms
from engine.translate.translator import Request

_CAREFUL = Breadth(8, 4.0)
_TERMS_MARGIN = 2.0
_MOST_BEAMS = 64
# In tokens. The shortest sentence still has a row of logits for each of its beams.
_LEAST_SIZE = 16


@dataclass(frozen=True, slots=True)
class Sentence:
    request: Request
    source: list[int]
    # What the translation must begin with: the request's prefix, and perhaps more.
    prefix: tuple[int, ...]
    demands: Demands
    # In tokens.
    shortest: int = 0


@dataclass(frozen=True, slots=True)
class Attempt:
    hypothesis: Hypothesis
    # The request's prefix as it was typed, and the rest as the model spells it.
    text: str
    shaped_by: tuple[int, ...] = ()
    corrections: Sequence[Correction] = ()


class _Manner(NamedTuple):
    """What the sentences of one batch have in common."""

    breadth: Breadth
    careful: bool


@dataclass(frozen=True, slots=True)
class Searcher:
    model: Model
    breadth: Breadth
    memory: Learner | None

    def attempts(
        self,
        sentences: Sequence[Sentence],
        held: bool,
        progress: Callable[[int], None] = lambda _: None,
    ) -> list[list[Attempt]]:
        """Best first. A search that is `held` to the demands gives only attempts that meet them."""

        def run(batch: list[int]) -> list[list[Attempt]]:
            found = self._search([sentences[index] for index in batch], held)
            progress(len(batch))
            return found

        alike = defaultdict[_Manner, list[int]](list)
        for index, sentence in enumerate(sentences):
            alike[self._manner(sentence, held)].append(index)
        found: dict[int, list[Attempt]] = {}
        for manner, group in alike.items():
            # A wider beam keeps more keys and values for each token of the source.
            width = max(1, manner.breadth.beams // 4)
            sizes = [max(_LEAST_SIZE, len(sentences[i].source)) * width for i in group]
            found.update(zip(group, self.model.in_batches(group, sizes, run), strict=True))
        return [found[index] for index in range(len(sentences))]

    def _manner(self, sentence: Sentence, held: bool) -> _Manner:
        careful = sentence.request.careful
        if not held:
            return _Manner(_CAREFUL if careful else self.breadth, careful)
        # Each token of a term makes one more level of progress, which needs a beam of its own.
        beams = 8 * ((sentence.demands.size + 3) // 8 + 1)
        return _Manner(Breadth(min(beams, _MOST_BEAMS), _TERMS_MARGIN), careful)

    def _search(self, batch: list[Sentence], held: bool) -> list[list[Attempt]]:
        vocabulary, (breadth, careful) = self.model.vocabulary, self._manner(batch[0], held)
        pieces, end, lead = vocabulary.target, vocabulary.marks.end, len(vocabulary.read(""))
        sizes = [len(sentence.source) - lead for sentence in batch]
        shortest = [
            max(len(sentence.prefix) + 1, sentence.shortest, careful * size // 2)
            for size, sentence in zip(sizes, batch, strict=True)
        ]
        guides = [Prefix([sentence.prefix for sentence in batch]), Shortest(shortest, end)]
        if careful:
            guides.append(NoRepeats())
        if held:
            starts = [len(sentence.prefix) for sentence in batch]
            guides.append(Terms(pieces, [sentence.demands for sentence in batch], starts, end))
        texts = [sentence.request.text for sentence in batch]
        features = [sentence.request.features for sentence in batch]
        if steering := self.memory.guide(texts, features) if self.memory else None:
            guides.append(steering)
        longest = [
            3 * size + 10 + len(sentence.prefix) + sentence.demands.size
            for size, sentence in zip(sizes, batch, strict=True)
        ]
        sources = [sentence.source for sentence in batch]
        found = search(self.model.network, vocabulary.marks, sources, longest, breadth, guides)

        def attempt(sentence: Sentence, hypothesis: Hypothesis, is_best: bool) -> Attempt:
            request, tokens = sentence.request, hypothesis.tokens
            added = pieces.spell(tokens[len(pieces.encode(request.prefix)) :])
            text = " ".join((request.prefix.rstrip() + added).split())
            if not steering or not is_best:
                return Attempt(hypothesis, text)
            near = steering.neighbours(hypothesis), steering.fused(hypothesis)
            corrections = find_corrections(steering.remembered, pieces, request.text, tokens, *near)
            return Attempt(hypothesis, text, steering.shaped_by(hypothesis), corrections)

        results = []
        for sentence, hypotheses in zip(batch, found, strict=True):
            if held:
                # A term costs the same in any sentence, so a mean would favour padding it out.
                hypotheses = sorted(hypotheses, key=lambda hypothesis: -hypothesis.total)
            fit = [h for h in hypotheses if sentence.demands.are_met(pieces.spell(h.tokens))]
            kept = fit if fit or held else hypotheses
            results.append([attempt(sentence, h, h is kept[0]) for h in kept])
        return results
