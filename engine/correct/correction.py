"""What the corrector is given, what it proposes, and what the user made of that."""

from dataclasses import dataclass

# Why a change is proposed, by the name of its kind.
REASONS = {
    "form": "Wrong form of the word",
    "agreement": "The verb does not agree with its subject",
    "verb": "Wrong verb form or tense",
    "number": "Singular or plural does not fit",
    "article": "Wrong article",
    "preposition": "Wrong preposition",
    "pronoun": "Wrong pronoun",
    "confused": "Easily confused word",
    "sound": "Character of like sound",
    "measure": "Wrong measure word",
    "particle": "Wrong particle",
    "capital": "Wrong capitalisation",
    "missing": "A word is missing",
    "extra": "A word too many",
    "doubled": "Doubled word",
    "order": "Wrong word order",
}


@dataclass(frozen=True, slots=True)
class Sentence:
    """Plain text, with no markup or line breaks."""

    text: str
    # Spans of it that are read but never changed, such as glossary terms.
    kept: tuple[tuple[int, int], ...] = ()
    # Whether misspelt words have been mended in it.
    had_typos: bool = False


@dataclass(frozen=True, slots=True)
class Correction:
    """Puts `replacement` for `text[start:end]`, spaces included. A sentence's never overlap."""

    start: int
    end: int
    replacement: str
    kind: str
    # From 0.5, at the threshold, to 1.
    confidence: float = 1.0

    def overlaps(self, other: "Correction") -> bool:
        return self.start < other.end and other.start < self.end

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.replacement + text[self.end :]


@dataclass(frozen=True, slots=True)
class Verdict:
    sentence: str
    correction: Correction
    accepted: bool
