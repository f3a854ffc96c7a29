"""A sentence as words, and the four edits that can be made at one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import regex
from rapidfuzz.distance import Prefix

from engine.correct.correction import REASONS

# A Chinese character is a word, and so is the space that subtitles put between two for a comma.
_WORD = regex.compile(
    r"\p{Han}|(?<=\p{Han})\s+(?=\p{Han})"
    r"|[[\p{L}\p{M}\p{N}]--\p{Han}]+(?:['’\-_.@/][[\p{L}\p{M}\p{N}]--\p{Han}]+)*|\.{2,}|\S",
    regex.V1,
)
_UNSPACED = regex.compile(r"\p{Han}")
_OPENS_SENTENCE = regex.compile(r"[.!?…:\"“„«»‘'(\-–—]+")


class Operation(IntEnum):
    KEEP = 0
    REPLACE = 1
    DELETE = 2
    # Before the word.
    INSERT = 3
    # With the next word.
    SWAP = 4


KINDS = ("keep", *REASONS)
OPERATIONS = dict.fromkeys(KINDS, Operation.REPLACE) | {
    "keep": Operation.KEEP,
    "extra": Operation.DELETE,
    "doubled": Operation.DELETE,
    "missing": Operation.INSERT,
    "order": Operation.SWAP,
}


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    # Whether a space comes before it.
    spaced: bool
    # Where it stood in the sentence as first given.
    start: int = 0
    end: int = 0
    # Whether it may be edited.
    free: bool = True


Words = tuple[Word, ...]


@dataclass(frozen=True, slots=True)
class Edit:
    at: int
    operation: Operation
    text: str = ""
    # How many words a deletion takes: a doubled Chinese word is two characters.
    width: int = 1

    @property
    def reach(self) -> int:
        """How many words it takes the place of."""
        return {Operation.INSERT: 0, Operation.SWAP: 2}.get(self.operation, self.width)

    def written(self, words: Words) -> Words:
        """The words that it puts there. None of them is edited again."""
        word = replace(words[self.at], free=False)
        match self.operation:
            case Operation.REPLACE:
                return (replace(word, text=self.text),)
            case Operation.INSERT:
                texts = (each.text for each in split(self.text))
                place = word.start, word.start
                return tuple(Word(t, not _UNSPACED.match(t), *place, False) for t in texts)
            case Operation.SWAP:
                following = replace(words[self.at + 1], free=False)
                return replace(word, text=following.text), replace(following, text=word.text)
        return ()

    def applied_to(self, words: Words) -> Words:
        return words[: self.at] + self.written(words) + words[self.at + self.reach :]


def split(text: str) -> Words:
    words: list[Word] = []
    for found in _WORD.finditer(text):
        spaced = bool(words) and words[-1].end < found.start()
        written = "，" if found[0].isspace() else found[0].replace("’", "'")
        words.append(Word(written, spaced, *found.span()))
    return tuple(words)


def join(words: Sequence[Word]) -> str:
    return "".join(" " * word.spaced + word.text for word in words)


def repeats(words: Words, at: int, width: int) -> bool:
    """Whether so many words from `at` say again what stands just before them."""
    texts = [word.text.lower() for word in words[max(at - width, 0) : at + width]]
    is_whole = len(texts) == 2 * width and all(text[0].isalpha() for text in texts)
    return is_whole and texts[:width] == texts[width:]


def opens_sentence(words: Words, at: int) -> bool:
    return at == 0 or bool(_OPENS_SENTENCE.fullmatch(words[at - 1].text))


def rewrite(wrong: str, right: str) -> str:
    """The change of ending, which walks to walk shares with cats to cat."""
    shared = Prefix.similarity(wrong.lower(), right.lower())
    return f"{wrong[shared:]}>{right[shared:]}".lower()


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]
