"""What a source sentence says about who is addressed."""

from dataclasses import dataclass

import regex

# Other languages mostly mark these forms themselves, and then the model should follow them.
SOURCE_LANGUAGES = ("en", "zh")

_YOU = {"en": r"\b(?:you|ya)\b", "zh": "[你妳](?!的)"}
_YOUR = {"en": r"\byours?\b", "zh": "[你妳]"}
_THEY = {"en": r"\bthey\b", "zh": "[他她它][们們]"}
_THEIR = {"en": r"\b(?:their|her|its)\b", "zh": "[他她它]"}
_SETTLED = {
    "en": r"\byou (?:guys|all|both|two|three|people|kids|boys|girls|folks|lot)\b|\byourselves\b"
    r"|\b(?:all|both|two|three|some|any|none|one|each|many|most) of you\b|\by['’]all\b"
    r"|\byour (?:majesty|honou?r|highness|excellency|grace)\b",
    "zh": "您|[你妳][们們俩倆]|各位|诸位|諸位",
}
_CALLED_A = {"en": r"\bI(?:['’]m| am| was) (?:\w+ )?(?:an?|the|your|his|her|their)\b", "zh": "是"}


@dataclass(frozen=True, slots=True)
class Source:
    # How often it says "you". A command does not.
    yous: int
    # "You" comes before any "they", and "your" before any "her" or "their".
    you_leads: bool
    your_leads: bool
    # It addresses several people, or is polite in so many words.
    is_settled: bool
    # The speaker says what they are, and not just their name.
    names_a_role: bool


def read_source(text: str, language: str) -> Source:
    def places(patterns: dict[str, str]) -> list[int]:
        return [found.start() for found in regex.finditer(patterns[language], text, regex.I)]

    def leads(ours: list[int], theirs: list[int]) -> bool:
        return bool(ours) and (not theirs or ours[0] < theirs[0])

    yous, yours = places(_YOU), places(_YOUR)
    return Source(
        len(yous),
        leads(sorted(yous + yours), places(_THEY)),
        leads(yours, places(_THEIR)),
        bool(places(_SETTLED)),
        bool(places(_CALLED_A)),
    )
