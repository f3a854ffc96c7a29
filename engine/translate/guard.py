"""Recognise a translation that went wrong, without knowing either language."""

from collections import Counter

import regex

from engine.subtitles.numbers import number_difference
from engine.translate import doubts
from engine.translate.parts import DENSE, KANA, is_written_in

_WORD = regex.compile(r"\p{L}+")
_TOKEN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}\d]+")
_REPEAT = regex.compile(r"(\D.{0,80}?)\1{2,}")
_UNKNOWN = regex.compile(r"<unk>|⁇|\ufffd")
_LONGEST_LOOP = 12

# The graver, the more a candidate without it is preferred.
GRAVITY = {
    doubts.EMPTY: 16,
    doubts.LOOPING: 8,
    doubts.UNTRANSLATED: 4,
    doubts.TOO_SHORT: 3,
    doubts.TOO_LONG: 3,
    doubts.MISPLACED: 2,
    doubts.NUMBERS: 1,
    doubts.UNSURE: 0,
}


def faults(source: str, translation: str, source_language: str, target_language: str) -> list[str]:
    if not any(map(str.isalnum, translation)):
        return [doubts.EMPTY]
    found = []
    size, translated_size = _size(source), _size(translation)
    if _loops(source, translation):
        found.append(doubts.LOOPING)
    elif translated_size > 2.5 * size + 20:
        found.append(doubts.TOO_LONG)
    if translated_size < 0.62 * size - 6:
        found.append(doubts.TOO_SHORT)
    if _is_untranslated(source, translation, target_language):
        found.append(doubts.UNTRANSLATED)
    has_digits = any(map(str.isdigit, source))
    if has_digits and number_difference(source, translation, source_language, target_language):
        found.append(doubts.NUMBERS)
    return found


def without_unknowns(translation: str) -> str:
    return " ".join(_UNKNOWN.sub("", translation).split())


def without_loops(source: str, translation: str) -> str:
    """The last resort: what repeats is said once, and the rest is cut to a likely length."""
    text = _REPEAT.sub(lambda run: run[1] if len(run[0]) > 5 else run[0], translation + " ")
    while _loops(source, text) or _size(text) > 2.5 * _size(source) + 20:
        tokens = list(_TOKEN.finditer(text))
        if len(tokens) < 2:
            return text[: 2 * len(source)].strip()
        text = text[: tokens[len(tokens) * 4 // 5 - 1].end()]
    return text.strip(" ,，、")


def _size(text: str) -> float:
    """About how many letters English would take."""
    letters = sum(map(str.isalnum, text))
    if text.isascii():
        return letters
    return letters + 1.7 * len(DENSE.findall(text)) + 0.5 * len(KANA.findall(text))


def _loops(source: str, translation: str) -> bool:
    said, written = _TOKEN.findall(source.lower()), _TOKEN.findall(translation.lower())
    if len(set(written)) < len(written) - 1:
        allowed = max(_longest_run(said) + 1, 2)
        if (
            _longest_run(written) > allowed
            or _commonest_phrase(written) > _commonest_phrase(said) + 2
        ):
            return True
    # "Aaaaaaaaaaaa" and "hahahahahaha" are single words.
    stutters = (len(run[0]) for word in written if len(word) > 20 for run in _REPEAT.finditer(word))
    return max(stutters, default=0) > max(12, *map(len, said), 0)


def _longest_run(tokens: list[str]) -> int:
    """How many times in a row some word or phrase is said. Twice a long one counts as thrice."""
    longest = 1
    for length in range(1, min(_LONGEST_LOOP, len(tokens) // 2) + 1):
        matched = 0
        for token, later in zip(tokens, tokens[length:], strict=False):
            matched = matched + 1 if token == later else 0
            if matched >= length:
                longest = max(longest, 1 + matched // length + (length >= 5))
    return longest


def _commonest_phrase(tokens: list[str]) -> int:
    phrases = Counter(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))
    return max(phrases.values(), default=1)


def _is_untranslated(source: str, translation: str, target_language: str) -> bool:
    # Names, which have capitals, may well stay as they are.
    ordinary = [word for word in _WORD.findall(source) if not word[0].isupper()]
    if ordinary and not is_written_in(translation, target_language):
        return True
    written = set(_WORD.findall(translation.lower()))
    return len(ordinary) >= 2 and sum(word in written for word in ordinary) > 0.8 * len(ordinary)
