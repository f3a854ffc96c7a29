"""What a job says of the words that may stand in its translation."""

from dataclasses import dataclass

from engine.translate.glossary import Glossary


@dataclass(frozen=True, slots=True)
class Brief:
    # The glossary's renderings.
    terms: tuple[str, ...] = ()
    source_language: str = ""

    @classmethod
    def of(cls, glossary: Glossary) -> "Brief":
        terms = tuple(rendering for entry in glossary.entries for rendering in entry.renderings)
        return cls(terms, glossary.languages[0])
