"""The misspelt words of a sentence, as opposed to its names, jargon, slang and code."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import regex

from engine.correct.correction import Correction, Sentence
from engine.correct.speller import CAPITALISES_NOUNS, Speller, open_speller
from engine.correct.verdicts import SPELLING

WORD = regex.compile(r"[\p{L}\p{M}]+(?:['’][\p{L}\p{M}]+)*")
# "goin'", "'cause", "beca--", "Ein- und Ausgang", and the first tries of a stammer.
_CUT_SHORT = regex.compile(r"['’](?!\w)|[-–—]+(?!\w)|--|—|\.\.|…")
_CUT_IN = regex.compile(r"(?:^|\s)(?:['’]|-|\.{2,}|…)$")
_DRAWN_OUT = regex.compile(r"(?i)([aeiouyаеиоуя])\1\1|(.)\2\2(?:\2|$)|^(..)\3.?$|^.?([aowh])\4$")
_OPENING = regex.compile(r"(?:^|[:.?!…]\s|[\"“„«‘])\W*$")
_TITLE = regex.compile(r"\b(?:Mrs?|Ms|Dr|Prof|Herrn?|Frau|Sr|Sra|Mme|namens|heiße|heißt)\.? $")

# What is added to the margin that a suggestion needs.
_MAY_BE_NAME = 0.6
_LIKELY_NAME = 1.5
_SHORT = 0.5
_LOAN = 1.0
_HABIT = 0.8
_HABITUAL_USES = 3


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the rest of the work says of a word."""

    # Whether the source or the glossary has it.
    is_vouched_for: Callable[[str], bool]
    # How often the film has it.
    uses: Callable[[str], int]


def typos(sentence: Sentence, speller: Speller, around: Surroundings) -> list[Correction]:
    text = sentence.text
    found = []
    for start, end in _unknown_words(sentence, speller):
        word = text[start:end]
        if around.is_vouched_for(word) or not (suggestion := speller.suggest(word)):
            continue
        if suggestion.word.lower() == word.lower() and text.islower():
            continue  # Captions with no capitals at all.
        spare = suggestion.margin - _caution(text, start, end, suggestion.word, speller)
        if 0 <= spare < _HABIT and around.uses(word) >= _HABITUAL_USES:
            continue
        if spare >= 0:
            confidence = 1 - 0.5 / (1 + spare)
            found.append(Correction(start, end, suggestion.word, SPELLING, confidence))
    return found


def is_foreign(text: str, speller: Speller) -> bool:
    """Whether it is in another language, such as a line that was left untranslated."""
    words = [word for word in WORD.findall(text) if word.islower() and len(word) > 1]
    unknown = [word for word in words if not speller.knows(word.upper())]
    if len(unknown) < max(2, len(words) / 2):
        return False
    english = open_speller("en")
    if speller is not english and english and all(map(english.knows, unknown)):
        return True
    return sum(speller.suggest(word) is None for word in unknown) >= max(2, len(words) / 4)


def _unknown_words(sentence: Sentence, speller: Speller) -> Iterator[tuple[int, int]]:
    text = sentence.text
    for found in (word for word in WORD.finditer(text) if not speller.knows(word[0])):
        start, end = found.span()
        if "'" in (plain := found[0].replace("’", "'")):
            pieces = plain.split("'")
            if speller.language != "en" or pieces[1:] == ["s"]:  # "geht's", "l'homme", "Sintel's"
                longest = max(pieces, key=len)
                start += plain.index(longest)
                end = start + len(longest)
        word, before, after = text[start:end], text[max(0, start - 4) : start], text[end : end + 40]
        is_meant = (
            len(word) < 2
            or speller.knows(word)
            or speller.knows(word + after[:1])
            or not (word[1:].islower() or text.isupper())
            or any(first < end and start < last for first, last in sentence.kept)
            or _CUT_SHORT.match(after)
            or _CUT_IN.search(before)
            or _DRAWN_OUT.search(word)
            or after.lower().startswith(f"-{word.lower()}")
        )
        if not is_meant:
            yield start, end


def _caution(text: str, start: int, end: int, meant: str, speller: Speller) -> float:
    word, before, after = text[start:end], text[max(0, start - 30) : start], text[end : end + 30]
    is_opening = bool(_OPENING.search(before))
    is_same = regex.sub("['’ ]", "", meant).casefold() == word.casefold()
    if is_same and meant.lower() != word.lower() and (is_opening or not word.istitle()):
        return 0.0  # "dont", "Alot", "daß"
    caution = 0 if is_same else _SHORT * max(0, 5 - len(word))
    if "-" in (before[-1:], after[:1]):
        caution += _SHORT
    english = open_speller("en")
    if speller is not english and english and english.knows(word):
        caution += _LOAN
    if word.islower():
        return caution + _MAY_BE_NAME * (meant.istitle() and not is_same)
    neighbours = [*WORD.findall(before)[-1:], *WORD.findall(after)[:1]]
    if _TITLE.search(before) or any(w.istitle() and not speller.knows(w) for w in neighbours):
        return caution + 2 * _LIKELY_NAME
    if speller.language in CAPITALISES_NOUNS:
        return caution + _MAY_BE_NAME * (2 if len(word) < 6 else 1 if len(word) < 8 else 0.5)
    if not speller.knows(meant.lower()):
        return caution + _LIKELY_NAME * (1 + (len(word) < 7))
    if text.isupper() or is_opening:
        return caution + _MAY_BE_NAME
    return caution + 2 * _LIKELY_NAME
