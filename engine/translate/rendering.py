"""Translate one sentence safely: shield it, ask the model, and ask again if the answer is bad."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import regex

from engine.languages import capitalised
from engine.subtitles import words
from engine.translate import doubts, guard, punctuation
from engine.translate.casing import Casing, is_shouted
from engine.translate.division import halve
from engine.translate.glossary import Glossary, Use
from engine.translate.rounds import Task, gather
from engine.translate.sentences import word_count
from engine.translate.shield import Shield, shield
from engine.translate.translator import Candidate, Request, Translator

# Models are trained on sentences, and leave things out of anything much longer than this.
_LONGEST_WORDS = 70
_SHORTEST_TO_HALVE = 8
_MENDED_BY_HALVING = {doubts.EMPTY, doubts.LOOPING, doubts.TOO_SHORT, doubts.UNTRANSLATED}
_NUMBER = regex.compile(r"(?<![\p{Latin}\d])\d+(?:[.,:]\d+)*")


@dataclass(frozen=True, slots=True)
class Rendering:
    text: str
    doubts: tuple[str, ...] = ()
    shaped_by: tuple[int, ...] = ()
    # Of a sentence from the memory: how the user divided it over its cues.
    cuts: str = ""

    @property
    def is_faulty(self) -> bool:
        return any(doubt != doubts.UNSURE for doubt in self.doubts)


@dataclass(frozen=True, slots=True)
class Renderer:
    translator: Translator
    source: str
    target: str
    glossary: Glossary
    casing: Casing
    # The situation of the sentence at hand, as `Line.features`.
    features: bytes = b""

    def render(
        self, text: str, settled: str = "", elsewhere: str = "", free_from: int = 0
    ) -> Task[Rendering]:
        """The translation of `text`, or what is left of it after the words `settled`.

        `settled` stands for the source before offset `free_from`, and `elsewhere` is what later
        cues of the sentence already say. The text is empty only if there is nothing to add.
        """
        if not settled and word_count(text, self.source) > _LONGEST_WORDS:
            whole = yield from self._in_stretches(self._stretches(text))
            if whole:
                return whole
        # How the user rendered a term in their own cue is their business.
        uses = [u for u in self.glossary.find(text) if u.entry.target and u.start >= free_from]
        is_all_terms = not any(map(str.isalpha, _without(text, uses)))
        hidden = [
            use
            for use in uses
            if (is_all_terms and not use.inflected)
            or self.translator.unknown_characters(text[use.start : use.end])
        ]
        while True:
            rendering = yield from self._render(text, settled, elsewhere, uses, hidden)
            if not uses or not rendering.text:
                return rendering
            faults = self.glossary.faults(text, f"{settled} {rendering.text} {elsewhere}")
            missing = {fault.entry for fault in faults if not fault.forbidden}
            missing.update(use.entry for use in uses if _is_copied(text, use, rendering.text))
            # The model cannot spell or place every term, but it can copy a stand-in.
            if not (lost := [use for use in uses if use.entry in missing and use not in hidden]):
                return rendering
            hidden += lost

    def _render(
        self, text: str, settled: str, elsewhere: str, uses: list[Use], hidden: list[Use]
    ) -> Task[Rendering]:
        case = str.upper if hidden and is_shouted(text) and " " in text else str
        terms = [(text[use.start : use.end], case(use.entry.target)) for use in hidden]
        covered = shield(text, self.translator.unknown_characters, terms)
        if not covered.has_words:
            if not terms:
                return Rendering(text)
            restored = covered.restore(covered.text, self.target)
            return Rendering(punctuation.for_script(restored, self.target))

        shouted = is_shouted(covered.text)
        prefix = covered.cover(punctuation.TRAILING.sub("", settled))
        required, forbidden = self.glossary.constraints(covered.text)
        if settled:
            wanted = {use.entry.target for use in uses}
            required = tuple(renderings for renderings in required if renderings[0] in wanted)
        request = Request(
            punctuation.for_model(self._calm(covered.text), self.source),
            self._calm(prefix) if shouted else prefix,
            required,
            forbidden,
            features=self.features,
        )
        rest = covered.without(settled + elsewhere)
        best, faults = yield from self._guarded(request, rest)

        gave_up = _MENDED_BY_HALVING.intersection(faults)
        if gave_up and not settled and word_count(text, self.source) >= _SHORTEST_TO_HALVE:
            halves = yield from self._in_stretches(self._stretches(text))
            if halves and _gravity(halves.doubts) < _gravity(faults):
                return halves
        if doubts.EMPTY in faults:
            return Rendering("" if settled else text, (doubts.EMPTY,))
        translation = guard.without_unknowns(best.text)
        if doubts.LOOPING in faults:
            translation = guard.without_loops(request.text, translation)
        if settled and not (translation := after(request.prefix, translation)):
            return Rendering("")

        translation = punctuation.like_source(translation, covered.text, self.source, self.target)
        if covered.tail and not punctuation.is_closed(covered.text):
            translation = translation.rstrip(".。")
        if not settled and covered.text[0].isupper() and not _is_term(translation, required):
            translation = capitalised(translation)
        rest = replace(rest, lead="") if settled else rest
        translation = rest.restore(translation.upper() if shouted else translation, self.target)
        faults = faults or [doubts.UNSURE] * best.is_unsure
        return Rendering(translation, tuple(faults), best.shaped_by)

    def _calm(self, text: str) -> str:
        return self.casing.calm(text) if is_shouted(text) else text

    def _guarded(self, request: Request, covered: Shield) -> Task[tuple[Candidate, list[str]]]:
        """The first candidate with no fault, or after a careful try the one with the least."""
        [candidates] = yield [request]
        tried = self._judged(request, candidates or [Candidate("", 0.0)], covered)
        if tried[-1][1]:
            first, faults = tried[0]
            [candidates] = yield [self._second_try(request, first.text, covered, faults)]
            tried += self._judged(request, candidates, covered)
        return min(tried, key=lambda pair: _gravity(pair[1]))

    def _judged(
        self, request: Request, candidates: list[Candidate], covered: Shield
    ) -> list[tuple[Candidate, list[str]]]:
        """The candidates with their faults, as far as the first that has none."""
        judged = []
        for candidate in candidates:
            text = guard.without_unknowns(candidate.text)
            faults = guard.faults(request.text, text, self.source, self.target)
            judged.append((candidate, faults + [doubts.MISPLACED] * bool(covered.missing(text))))
            if not judged[-1][1]:
                break
        return judged

    def _second_try(
        self, request: Request, text: str, covered: Shield, faults: list[str]
    ) -> Request:
        lost = [(stand_in,) for stand_in in covered.missing(text)]
        if doubts.NUMBERS in faults:
            written = {regex.sub(r"\D", "", number) for number in _NUMBER.findall(text)}
            lost += [
                tuple(dict.fromkeys((number, number.translate(str.maketrans(".,", ",.")))))
                for number in dict.fromkeys(_NUMBER.findall(request.text))
                if regex.sub(r"\D", "", number) not in written
            ]
        return replace(request, careful=True, required=(*request.required, *lost))

    def _stretches(self, text: str) -> list[str]:
        """The sentences that the user joined into `text`, or else its two halves."""
        if ends := punctuation.sentence_ends(text, self.source):
            return [text[start:end].strip() for start, end in pairwise((0, *ends, len(text)))]
        return list(halve(text, self.source) or ())

    def _in_stretches(self, stretches: list[str]) -> Task[Rendering | None]:
        if not stretches:
            return None
        renderings = yield from gather(map(self.render, stretches))
        return Rendering(
            reduce(words.join, (rendering.text for rendering in renderings)),
            tuple(dict.fromkeys(doubt for r in renderings for doubt in r.doubts)),
            tuple(dict.fromkeys(line for r in renderings for line in r.shaped_by)),
        )


def after(prefix: str, text: str) -> str:
    """What follows `prefix` in `text`, whose spacing and marks a tokeniser may have changed."""
    left, position = sum(map(str.isalnum, prefix)), 0
    while left and position < len(text):
        left -= text[position].isalnum()
        position += 1
    rest = regex.sub(r"^[^\s\w\p{Ps}“]*[\s,;:，、]*", "", text[position:])
    return rest if any(map(str.isalnum, rest)) else ""


def _without(text: str, uses: list[Use]) -> str:
    edges = [0, *(edge for use in uses for edge in (use.start, use.end)), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _is_copied(source: str, use: Use, translation: str) -> bool:
    """Whether the term stands untranslated, so that its rendering was only put in beside it."""
    term = source[use.start : use.end].casefold()
    if any(use.entry.source.casefold() in other.casefold() for other in use.entry.renderings):
        return False
    return len(term) > 3 and bool(
        regex.search(rf"\b{regex.escape(term)}\b", translation.casefold())
    )


def _gravity(faults: tuple[str, ...] | list[str]) -> int:
    return sum(guard.GRAVITY[fault] for fault in faults)


def _is_term(translation: str, required: tuple[tuple[str, ...], ...]) -> bool:
    """Whether it begins with a word such as "iPhone", whose small first letter is meant."""
    first = translation.partition(" ")[0]
    return not first.islower() or any(first in renderings for renderings in required)
