"""What the rest of the program knows of a translator: sentences in, candidates out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Request:
    """One sentence of plain text."""

    text: str
    # The translation must begin with these words.
    prefix: str = ""
    # Each entry lists the renderings of one term, of which one must appear. The first is preferred.
    required: tuple[tuple[str, ...], ...] = ()
    forbidden: tuple[str, ...] = ()
    # A second try: a wider search that does not repeat itself or stop early.
    careful: bool = False
    # Who speaks it and what is seen, as `Line.features`.
    features: bytes = b""


@dataclass(frozen=True, slots=True)
class Candidate:
    """`text` includes the request's prefix."""

    text: str
    # The geometric mean of its tokens' probabilities.
    confidence: float
    # The memory's lines, by id, that steered it, strongest first.
    shaped_by: tuple[int, ...] = ()
    # Its confidence is low for this kind of model.
    is_unsure: bool = False


class Translator(Protocol):
    def translate(
        self, requests: Sequence[Request], progress: Callable[[int], None] = ...
    ) -> list[list[Candidate]]:
        """For each request one or more candidates, best first, whatever it is batched with.

        Many requests in one call are much faster than a few in many. `progress` hears, on any
        thread, how many more of them are done.
        """

    def catch_up(self) -> bool:
        """Follow the memory's changes; `translate` does so too. False while some still wait."""

    def usual_case(self, word: str) -> str:
        """How this lower-case word is most often written: a name has its capitals."""

    def unknown_characters(self, text: str) -> set[str]:
        """The characters of `text` that this translator would lose."""
