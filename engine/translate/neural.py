"""The translator that runs a model on this computer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from engine.memory.anchors import steadiness
from engine.memory.corrections import Correction
from engine.memory.learner import Learner
from engine.models.model import Model
from engine.models.search import Breadth
from engine.models.terms import Demands
from engine.models.transformer import Transformer
from engine.translate.neural_search import Attempt, Searcher, Sentence
from engine.translate.translator import Candidate, Request

SPEEDS = {"fast": Breadth(1), "balanced": Breadth(4, 1.5), "best": Breadth(5, 4.0)}
_MOST_CORRECTIONS = 3
# In nats. A corrected word that costs this much more here than where it was taught does not fit.
_MISFIT = 6.0
# In tokens: how far past the drafted word its correction may begin.
_LEEWAY = 3
# Of the free draft's length. A term may be shorter than the words that it replaces.
_LEAST_LENGTH = 0.7
# Below this confidence a draft is worth a look. Models other than T5 were trained with label
# smoothing, which lowers all of their probabilities.
_UNSURE_T5, _UNSURE = 0.58, 0.35


@dataclass(slots=True)
class _Work:
    sentence: Sentence
    attempts: list[Attempt] = field(default_factory=list)
    made: list[Correction] = field(default_factory=list)
    tried: set[str] = field(default_factory=set)

    @property
    def required(self) -> list[tuple[str, ...]]:
        """The request's terms, and the corrections made so far."""
        return [*self.sentence.request.required, *((c.wanted,) for c in self.made)]

    def again(self) -> Sentence:
        """A model that is made to write a term may take the sentence for finished."""
        length = len(self.attempts[0].hypothesis.tokens)
        return replace(self.sentence, shortest=round(_LEAST_LENGTH * length))

    def next_correction(self) -> Correction | None:
        """The glossary and the user's own beginning come before the memory."""
        demands, kept = self.sentence.demands, [word for words in self.required for word in words]
        for correction in self.attempts[0].corrections if self.attempts else ():
            if (
                correction.wanted not in self.tried
                and correction.token >= len(self.sentence.prefix)
                and not demands.banned.search(correction.wanted)
                and not any(w in correction.drafted or correction.drafted in w for w in kept)
            ):
                self.tried.add(correction.wanted)
                return correction
        return None


class NeuralTranslator:
    """A `Translator`. With a `pivot` into English, `model` translates what the pivot gives."""

    def __init__(
        self, model: Model, breadth: Breadth, pivot: "NeuralTranslator | None" = None
    ) -> None:
        self.model, self.breadth, self.pivot = model, breadth, pivot
        self.memory: Learner | None = None

    def catch_up(self) -> bool:
        return self.memory.catch_up() if self.memory else True

    def unknown_characters(self, text: str) -> set[str]:
        source = (self.pivot or self).model.vocabulary.source
        return {character for character in set(text) if not source.knows(character)}

    def usual_case(self, word: str) -> str:
        return (self.pivot or self).model.vocabulary.source.usual_case(word)

    def as_read(self, texts: Sequence[str]) -> list[str]:
        """The sources as `model` gets them."""
        if not self.pivot:
            return list(texts)
        return [found[0].text for found in self.pivot.translate([Request(t) for t in texts])]

    def translate(
        self, requests: Sequence[Request], progress: Callable[[int], None] = lambda _: None
    ) -> list[list[Candidate]]:
        if self.memory:
            self.memory.follow()
        searcher = Searcher(self.model, self.breadth, self.memory)
        texts = self.as_read([request.text for request in requests])
        works = [_Work(self._sentence(*pair)) for pair in zip(requests, texts, strict=True)]
        wordy = [work for work in works if work.sentence.request.text.strip()]
        progress(len(works) - len(wordy))
        found = searcher.attempts([work.sentence for work in wordy], False, progress)
        for work, attempts in zip(wordy, found, strict=True):
            work.attempts = attempts
        # Most sentences get their terms unasked, and holding a search to them is slow.
        unmet = [
            w for w in wordy if w.attempts and not w.sentence.demands.are_met(w.attempts[0].text)
        ]
        found = searcher.attempts([work.again() for work in unmet], True)
        for work, attempts in zip(unmet, found, strict=True):
            work.attempts = attempts or work.attempts
        for _ in range(_MOST_CORRECTIONS):
            self._correct(wordy, searcher)
        return [self._candidates(work) for work in works]

    def _sentence(self, request: Request, text: str) -> Sentence:
        vocabulary = self.model.vocabulary
        demands = Demands(vocabulary.target, request.required, request.forbidden)
        prefix = tuple(vocabulary.target.encode(request.prefix))
        return Sentence(request, vocabulary.read(text), prefix, demands)

    def _correct(self, works: list[_Work], searcher: Searcher) -> None:
        """Write each draft again from just before a word that the user has corrected elsewhere."""
        due = [(work, correction) for work in works if (correction := work.next_correction())]
        if not due or not self.memory:
            return
        steady = steadiness(self.memory, [correction.places for _, correction in due])
        due = [pair for pair, value in zip(due, steady, strict=True) if value < pair[1].steadiest]
        found = searcher.attempts([self._with(*pair) for pair in due], True)
        for (work, correction), attempts in zip(due, found, strict=True):
            least = work.attempts[0].hypothesis.total - correction.surprise - _MISFIT
            if attempts and attempts[0].hypothesis.total > least:
                work.attempts = attempts + work.attempts
                work.made.append(correction)

    def _with(self, work: _Work, correction: Correction) -> Sentence:
        request, draft = work.sentence.request, work.attempts[0]
        required = [*work.required, (correction.wanted,)]
        # Or the model might write both. A word that comes twice may be right the other time.
        is_rival = draft.text.count(correction.drafted) == 1
        is_rival &= correction.drafted.casefold() not in correction.wanted.casefold()
        forbidden = [*request.forbidden, *[correction.drafted] * is_rival]
        pieces = self.model.vocabulary.target
        deadline = correction.token + len(pieces.encode(correction.wanted)) + _LEEWAY
        demands = Demands(pieces, required, forbidden, deadline if len(required) == 1 else math.inf)
        prefix = draft.hypothesis.tokens[: max(correction.lead_in, len(work.sentence.prefix))]
        return replace(work.again(), prefix=prefix, demands=demands)

    def _candidates(self, work: _Work) -> list[Candidate]:
        request, demands = work.sentence.request, work.sentence.demands
        if work.made:
            demands = Demands(self.model.vocabulary.target, work.required, ())
        network = self.model.network
        is_t5 = isinstance(network, Transformer) and network.shape.rms_norm
        least = _UNSURE_T5 if is_t5 else _UNSURE
        taught = [correction.line for correction in work.made]
        return [
            Candidate(
                demands.as_typed(attempt.text),
                math.exp(attempt.hypothesis.score),
                tuple(dict.fromkeys((*taught, *work.attempts[0].shaped_by))),
                is_unsure=math.exp(attempt.hypothesis.score) < least,
            )
            for attempt in work.attempts
        ] or [Candidate(request.prefix, 0.0)]
