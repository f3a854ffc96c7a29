"""From a sentence to the words that are read together, and from an edit back to its text."""

from dataclasses import replace

from engine.correct.correction import Sentence
from engine.correct.learned.words import Edit, Operation, Words, opens_sentence, split

# More than the sentences that a corrector is trained on, and well within any encoder's reach.
_MOST_WORDS = 60


def stretches(sentence: Sentence, capital_nouns: bool) -> list[Words]:
    """The sentence's words, with names, numbers and kept spans fixed, in stretches."""
    words = split(sentence.text)

    def is_free(at: int) -> bool:
        word = words[at]
        kept = any(start < word.end and word.start < end for start, end in sentence.kept)
        marked = word.text[0].isupper() and word.text.partition("'")[0] != "I"
        name = marked and not capital_nouns and not opens_sentence(words, at)
        return not (kept or name or any(map(str.isdigit, word.text)))

    rest = tuple(replace(word, free=is_free(at)) for at, word in enumerate(words))
    found, start = [], 0
    while len(rest) - start > _MOST_WORDS:
        ends = range(start + _MOST_WORDS // 3, start + _MOST_WORDS + 1)
        end = max(ends, key=lambda end: (_strength(rest[end - 1].text), end))
        found.append(rest[start:end])
        start = end
    return [*found, rest[start:]] if rest else []


def change(text: str, words: Words, edit: Edit) -> tuple[int, int, str]:
    """The span of `text` that an edit of its words takes, and what it puts there."""
    word = words[edit.at]
    written = edit.text.replace("'", "’") if "’" in text else edit.text
    unspaced = len(text[: word.start].rstrip()) if word.spaced else word.start
    match edit.operation:
        case Operation.REPLACE:
            return word.start, word.end, written
        case Operation.DELETE:
            end = words[edit.at + edit.width - 1].end
            joins_two = text[end : end + 1].isalnum()
            return word.start if joins_two else unspaced, end, ""
        case Operation.SWAP:
            last = words[edit.at + 1]
            parts = (last.start, last.end), (word.end, last.start), (word.start, word.end)
            return word.start, last.end, "".join(text[start:end] for start, end in parts)
    if not edit.written(words)[0].spaced:
        return unspaced, unspaced, written
    return word.start, word.start, f"{written} " if word.spaced else f" {written}"


def _strength(text: str) -> int:
    """How good a place it is to stop reading, after this word."""
    return 2 if text in ".!?。！？" else 1 if text in ",;:，；：" else 0
