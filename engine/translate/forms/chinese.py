"""你 and 您."""

import regex

from engine.translate.forms.source import Source

# Not the plural, "mini" (迷你) or an idiom such as 你死我活.
_YOU = regex.compile(r"(?<!迷)[你妳](?![们們俩倆]|[死追情来來争爭]我|[他妈媽]+的)")


def familiar(text: str, _: Source) -> str:
    return regex.sub("您(?![们們])", "你", text)


def polite(text: str, _: Source) -> str:
    return _YOU.sub("您", text)
