"""Forms that the source leaves open and the speaker settles: du or Sie, content or contente.

A model that is merely kept from "Sie" writes "Können du", or turns "you" into "I". So a finished
sentence is respelled by the grammar of its language, which cannot change what it says.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from engine.languages import base
from engine.translate.forms import chinese, french, gender, german
from engine.translate.forms.source import SOURCE_LANGUAGES, Source, read_source

Respell = Callable[[str, Source], str]

_ADDRESS: dict[str, tuple[Respell, Respell]] = {
    "de": (german.familiar, german.polite),
    "fr": (french.familiar, french.polite),
    "zh": (chinese.familiar, chinese.polite),
}


@dataclass(frozen=True, slots=True, eq=False)
class Distinction:
    """Two forms, numbered 0 and 1: familiar and polite, or masculine and feminine."""

    language: str  # of the sources
    forms: tuple[Respell, Respell]
    is_address: bool

    def respell(self, source: str, target: str, form: int) -> str:
        said = read_source(source, self.language)
        return target if self.is_address and said.is_settled else self.forms[form](target, said)

    def misfits(self, source: str, target: str) -> tuple[bool, bool]:
        """For each form, whether the translation has something against it."""
        return _misfits(self, source, target)


@lru_cache(maxsize=32768)
def _misfits(distinction: Distinction, source: str, target: str) -> tuple[bool, bool]:
    first, second = (distinction.respell(source, target, form) != target for form in (0, 1))
    return first, second


@cache
def distinctions(source_language: str, target_language: str) -> tuple[Distinction, ...]:
    source, target = base(source_language), base(target_language)
    found = []
    if source in SOURCE_LANGUAGES and target in _ADDRESS:
        found.append(Distinction(source, _ADDRESS[target], True))
    if source in SOURCE_LANGUAGES and (grammar := gender.GRAMMARS.get(target)):
        forms = partial(grammar.respell, 0), partial(grammar.respell, 1)
        found.append(Distinction(source, forms, False))
    return tuple(found)
