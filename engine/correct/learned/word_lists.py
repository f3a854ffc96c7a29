"""From dictionaries: the forms of each word, and the Chinese characters that sound alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import regex
import wordfreq
from pypinyin import Style, pinyin
from simplemma.strategies.dictionaries.dictionary_factory import (
    SUPPORTED_LANGUAGES,
    DefaultDictionaryFactory,
)

_COMMON_FORMS = 60_000
_COMMON_CHARACTERS = 4000
# Sounds that many speakers merge, and that input methods therefore offer for one another.
_MERGED = [(r"^([zcs])h", r"\1"), (r"ng$", "n"), (r"^[nr]", "l"), (r"v", "u")]


def families(language: str, counts: Counter[str]) -> list[list[str]]:
    """The forms of each word, as far as they are in use. Dictionaries list many that are not."""
    if language not in SUPPORTED_LANGUAGES:
        return []
    common = {word.casefold() for word, count in counts.items() if count > 1}
    if language in wordfreq.available_languages():
        common.update(wordfreq.top_n_list(language, _COMMON_FORMS))
    forms = defaultdict(list)
    for form, lemma in DefaultDictionaryFactory().get_dictionary(language).items():
        alike = form[0].isupper() == lemma[0].isupper() and form[1:].islower()
        if alike and form.isalpha() and form.casefold() in common:
            forms[lemma].append(form)
    return [sorted(family) for family in forms.values()]


def like_sounds() -> Iterator[tuple[list[str], float]]:
    """Sets of common characters, with less weight the less alike they sound."""
    usage: dict[str, float] = defaultdict(float)
    for word, frequency in wordfreq.get_frequency_dict("zh").items():
        for character in regex.findall(r"\p{Han}", word):
            usage[character] += frequency
    sets: dict[tuple[str, float], dict[str, None]] = defaultdict(dict)
    for character in sorted(usage, key=usage.__getitem__, reverse=True)[:_COMMON_CHARACTERS]:
        # Beyond the first two, a character's readings are mostly archaic.
        for reading in pinyin(character, Style.TONE3, heteronym=True)[0][:2]:
            merged = toneless = reading.rstrip("12345")
            for sound, like in _MERGED:
                merged = regex.sub(sound, like, merged)
            for key in (reading, 0.9), (toneless, 0.4), (merged, 0.08):
                sets[key][character] = None
    return ((list(characters), weight) for (_, weight), characters in sets.items())
