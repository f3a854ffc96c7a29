"""Small changes to words, which the grammars share."""

from collections.abc import Mapping

from engine.languages import capitalised


def table(text: str) -> dict[str, str]:
    """From words written as "one/other"."""
    return {one: other for one, _, other in (pair.partition("/") for pair in text.split())}


def inverse(pairs: Mapping[str, str]) -> dict[str, str]:
    """Where two words share a counterpart, the first is taken."""
    return {other: one for one, other in reversed(list(pairs.items()))}


def with_ending(word: str, endings: Mapping[str, str]) -> str | None:
    """The word with its longest listed ending replaced. "^" stands for the start of the word."""
    marked = f"^{word}"
    for start in range(len(marked)):
        if marked[start:] in endings:
            return (marked[:start] + endings[marked[start:]]).removeprefix("^")
    return None


def cased_like(model: str, word: str) -> str:
    return capitalised(word) if model[:1].isupper() else word
