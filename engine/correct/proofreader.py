"""Check the grammar and spelling of cues. The editor and `subloom check` both come here."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate, islice
from typing import TYPE_CHECKING

import regex

from engine.correct import dictionary, verdicts
from engine.correct.brief import Brief
from engine.correct.correction import Correction, Sentence
from engine.correct.passages import Passage, passages
from engine.correct.proposal import GRAMMAR, SPELLING, Proposal
from engine.correct.speller import DICTIONARIES, Speller, open_speller
from engine.correct.splices import carry
from engine.correct.typos import WORD, Surroundings, is_foreign, typos
from engine.subtitles.cue import Cue
from engine.translate.casing import Casing, is_shouted
from engine.translate.glossary import Entry, Glossary

if TYPE_CHECKING:
    from engine.correct.corrector import Corrector

KINDS = (GRAMMAR, SPELLING)
# Addresses, file names, identifiers, handles and censored words.
_CODE = regex.compile(
    r"(?i)(?<![!-~])[!-~]*?(?:[_@#\\=*+`<>{}]|://|[a-z]\.[a-z]|[a-z][(\d]|\d[a-z])[!-~]*+"
)
_ENDING = regex.compile(r"(?i)(.{3,}?)(?:e?s|e?d|e[mnr]?|est|te?n?)$")
_GROUPS_A_BATCH = 256
_MOST_REMEMBERED = 20_000


def offered_kinds(language: str) -> list[str]:
    from engine.correct.corrector import known_languages

    offers = {GRAMMAR: known_languages(), SPELLING: DICTIONARIES}
    return [kind for kind in KINDS if language in offers[kind]]


def open_proofreader(
    language: str,
    kinds: Collection[str] = KINDS,
    notify: Callable[[str], None] = lambda _: None,
    progress: Callable[[int, int], None] = lambda *_: None,
    endpoint: str | None = None,
) -> "Proofreader":
    """For those of `kinds` that the language has. Grammar downloads its encoder if need be."""
    from engine.correct.corrector import open_corrector

    corrector = None
    if GRAMMAR in kinds and GRAMMAR in offered_kinds(language):
        corrector = open_corrector(language, notify=notify, progress=progress, endpoint=endpoint)
    return Proofreader(language, corrector, open_speller(language))


@dataclass(slots=True)
class _Reading:
    """One passage on its way through the checks."""

    passage: Passage
    # As the corrector is to read it: of the same length, but in ordinary case.
    sentence: Sentence
    has_grammar: bool
    # Of the words that do not exist, in order.
    mends: list[Correction] = field(default_factory=list)
    # One of those is a known word with an ending.
    has_wrong_form: bool = False
    # The other corrections, each after the sentence that it was found in and before its place in
    # the passage.
    found: list[tuple[str, Correction, Correction]] = field(default_factory=list)


class Proofreader:
    """Follows the user's verdicts and dictionary, whichever process changes them."""

    def __init__(
        self, language: str, corrector: "Corrector | None", speller: Speller | None
    ) -> None:
        self.language, self.corrector, self._speller = language, corrector, speller
        self._casing = Casing((), language, speller.usual_case if speller else str.lower)
        self._stamp: object = None
        self._rejections = verdicts.Rejections(())
        self._terms: tuple[list[str], Glossary, set[str]] | None = None
        self._corrections: dict[Sentence, list[Correction]] = {}

    def check(self, cues: Sequence[Cue], brief: Brief | None = None) -> list[Proposal]:
        """Every proposal for the cues' translations, in order. Cues need distinct ids."""
        batches = self.batches(cues, range(len(cues)), brief or Brief())
        return [each for batch in batches for proposals in batch.values() for each in proposals]

    def batches(
        self,
        cues: Sequence[Cue],
        rows: Iterable[int],
        brief: Brief,
        size: int = _GROUPS_A_BATCH,
    ) -> Iterator[dict[int, list[Proposal]]]:
        """By row, the proposals for these ascending rows and for the rest of their sentences."""
        film = cache(lambda: "\n".join(cue.target for cue in cues))
        uses = cache(lambda word: len(regex.findall(rf"\b{regex.escape(word)}\b", film())))
        # A source in the same language would vouch for its own typos.
        trusts_source = brief.source_language != self.language
        pending = passages(cues, rows, self.language)
        while groups := list(islice(pending, size)):
            self._follow_verdicts()
            terms, words = self._own_words(brief)
            readings = [
                self._read(passage, terms, words, uses, trusts_source)
                for _, found in groups
                for passage in found
            ]
            self._add_grammar([reading for reading in readings if reading.has_grammar])
            by_id: dict[int, list[Proposal]] = {cues[r].id: [] for rows, _ in groups for r in rows}
            for proposal in (each for reading in readings for each in _proposals(reading)):
                by_id[proposal.cue_id].append(proposal)
            yield {
                row: sorted(by_id[cues[row].id], key=lambda proposal: proposal.splice.start)
                for rows, _ in groups
                for row in rows
            }

    def _follow_verdicts(self) -> None:
        if (stamp := verdicts.stamp(self.language)) != self._stamp:
            self._rejections = verdicts.Rejections(verdicts.stored(self.language))
            if self.corrector:
                self.corrector.teach(verdicts.all_verdicts(self.language))
            self._corrections.clear()
            self._stamp = stamp

    def _own_words(self, brief: Brief) -> tuple[Glossary, set[str]]:
        """The renderings of the glossary and the user's dictionary: whole, and word by word."""
        phrases = [*dictionary.read_words(self.language), *brief.terms]
        if self._terms is None or self._terms[0] != phrases:
            terms = Glossary((Entry(each, each) for each in phrases), (self.language,) * 2)
            self._terms = phrases, terms, set(WORD.findall(" ".join(phrases).lower()))
        return self._terms[1:]

    def _read(
        self,
        passage: Passage,
        terms: Glossary,
        words: set[str],
        uses: Callable[[str], int],
        trusts_source: bool,
    ) -> _Reading:
        text, speller = passage.text, self._speller
        kept = [(use.start, use.end) for use in terms.find(text)]
        kept += (code.span() for code in _CODE.finditer(text))
        sentence = Sentence(text, tuple(sorted(kept)))
        is_prose = passage.is_speech
        if not speller:
            return _Reading(passage, sentence, is_prose)
        if is_foreign(text, speller):
            return _Reading(passage, sentence, False)

        def is_vouched_for(word: str) -> bool:
            lower = word.lower()
            # A term may have an ending.
            stems = (lower[: len(lower) - cut] for cut in range(3 if len(lower) > 5 else 1))
            is_in_source = trusts_source and lower in WORD.findall(passage.source.lower())
            return is_in_source or not words.isdisjoint(stems)

        misspelt = typos(sentence, speller, Surroundings(is_vouched_for, uses))
        misspelt = [typo for typo in misspelt if not self._rejections.has(text, typo)]
        if is_shouted(text):
            calm = self._casing.calm(text)
            # German in capitals hides which words are nouns.
            is_prose &= len(calm) == len(text) and self.language != "de"
            sentence = replace(sentence, text=calm)
        stems = (_ENDING.match(text, typo.start, typo.end) for typo in misspelt)
        has_wrong_form = any(
            speller.knows(stem[1]) or speller.knows(stem[1][:-1]) for stem in stems if stem
        )
        return _Reading(passage, sentence, is_prose, misspelt, has_wrong_form)

    def _add_grammar(self, readings: list[_Reading]) -> None:
        """Typos would mislead the corrector, so it reads each sentence with those mended."""
        self._mend_forms([reading for reading in readings if reading.has_wrong_form])
        sentences = [_with(reading.sentence, reading.mends) for reading in readings]
        for reading, sentence, found in zip(
            readings, sentences, self._correct(sentences), strict=True
        ):
            mends = reading.mends.copy()
            for correction in found:
                touched = [at for at, mend in enumerate(_after(mends)) if correction.overlaps(mend)]
                if not touched:
                    reading.found.append((sentence.text, correction, _before(correction, mends)))
                    continue
                # The mended word is in the wrong form too, which makes one proposal and not two.
                mend, word = mends[touched[0]], _after(mends)[touched[0]]
                is_same = (word.start, word.end) == (correction.start, correction.end)
                if is_same and mend.kind == SPELLING and correction.replacement.isalpha():
                    reading.mends[touched[0]] = replace(mend, replacement=correction.replacement)

    def _mend_forms(self, readings: list[_Reading]) -> None:
        """A word such as "hitted" is the corrector's to mend, if it will."""
        sentences = [reading.sentence for reading in readings]
        for reading, found in zip(readings, self._correct(sentences), strict=True):
            forms = {(c.start, c.end): c for c in found if c.replacement.isalpha()}
            reading.mends = [forms.get((typo.start, typo.end), typo) for typo in reading.mends]

    def _correct(self, sentences: list[Sentence]) -> list[list[Correction]]:
        if not self.corrector:
            return [[] for _ in sentences]
        if len(self._corrections) > _MOST_REMEMBERED:
            self._corrections.clear()
        if new := [each for each in dict.fromkeys(sentences) if each not in self._corrections]:
            for sentence, found in zip(new, self.corrector.correct(new), strict=True):
                wanted = [c for c in found if not self._rejections.has(sentence.text, c)]
                self._corrections[sentence] = wanted
        return [self._corrections[sentence] for sentence in sentences]


def _growth(correction: Correction) -> int:
    return len(correction.replacement) - (correction.end - correction.start)


def _with(sentence: Sentence, mends: list[Correction]) -> Sentence:
    def moved(offset: int) -> int:
        return offset + sum(_growth(mend) for mend in mends if mend.end <= offset)

    text = sentence.text
    for mend in reversed(mends):
        is_calmed = mend.replacement.isupper() and not text[mend.start : mend.end].isupper()
        word = mend.replacement.lower() if is_calmed else mend.replacement
        text = replace(mend, replacement=word).applied_to(text)
    kept = tuple((moved(start), moved(end)) for start, end in sentence.kept)
    return Sentence(text, kept, had_typos=bool(mends))


def _after(mends: list[Correction]) -> list[Correction]:
    """Each with the span that its replacement has in the mended sentence."""
    shifts = accumulate(map(_growth, mends), initial=0)
    return [
        replace(mend, start=mend.start + shift, end=mend.end + shift + _growth(mend))
        for mend, shift in zip(mends, shifts, strict=False)
    ]


def _before(correction: Correction, mends: list[Correction]) -> Correction:
    """A correction of the mended sentence, at its place in the sentence as it is written."""
    pairs = zip(mends, _after(mends), strict=True)
    shift = sum(_growth(mend) for mend, word in pairs if word.start < correction.start)
    return replace(correction, start=correction.start - shift, end=correction.end - shift)


def _proposals(reading: _Reading) -> Iterator[Proposal]:
    passage, calm = reading.passage, reading.sentence.text
    found = [(passage.text if m.kind == SPELLING else calm, m, m) for m in reading.mends]
    found += (each for each in reading.found if not _may_be_fragments(passage, each[2]))
    for sentence, correction, placed in sorted(found, key=lambda each: each[2].end):
        if calm != passage.text:
            placed = replace(placed, replacement=placed.replacement.upper())
        if carried := carry(passage, placed):
            cue, splice = carried
            proposal = Proposal(cue.id, cue.target, splice, sentence, correction)
            if proposal.waiver not in cue.waived:
                yield proposal


def _may_be_fragments(passage: Passage, correction: Correction) -> bool:
    """Whether the correction is at an edge beyond which the sentence may go on."""
    before, after = passage.text[: correction.start], passage.text[correction.end :]
    is_first, is_last = (not any(map(str.isalnum, side)) for side in (before, after))
    is_exchange = correction.end > correction.start and bool(correction.replacement.strip())
    if correction.kind == "doubled":
        return False
    if is_first and passage.text[0].islower() and (correction.kind == "capital" or not is_exchange):
        return True
    if is_last and not passage.is_closed and (passage.may_run_on or not is_exchange):
        return True
    return is_first and passage.may_run_in and not passage.text[0].isupper()
