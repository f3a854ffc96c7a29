"""Divide a sentence's translation over its cues, by speaking time and at grammatical breaks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import regex
from rapidfuzz import fuzz

from engine.subtitles import words

# Beside the cost of a break, from 0 to 10: what it costs to miss by the smaller cue's whole length.
_MISS = 30.0
# What it costs to put a name or number in another cue than the one in which it is heard.
_STRAY = 4.0
# What a break at a comma gains when the source's cue ends on one too.
_SAME_COMMA = 6.0
_LIKE_SETTLED = 25.0
# In ms. A silence this long between two cues is as good as a comma.
_PAUSE_MS = 400
_ANCHOR = regex.compile(r"\d+|(?<=\S )\p{Lu}\p{L}{2,}")


@dataclass(frozen=True, slots=True)
class Share:
    """One cue's part of a sentence."""

    source: str
    # How long the cue shows this part.
    duration_ms: float
    # The translation that this part already has and keeps.
    settled: str | None = None
    # From the sound, where there is any: how long this part is spoken, and the silence after it.
    speech_ms: float | None = None
    pause_ms: int | None = None

    @property
    def ends_clause(self) -> bool:
        return not self.source[-1].isalnum() or (self.pause_ms or 0) >= _PAUSE_MS

    @property
    def speaking_time(self) -> float:
        """A cue lingers after short speech and is cut off in fast, so its text counts as well."""
        heard_ms = self.speech_ms or self.duration_ms
        return math.sqrt(len(self.source) * min(max(heard_ms, 200), 150 * len(self.source)))


def divide(text: str, shares: Sequence[Share], language: str) -> list[str] | None:
    """A piece with words in it for each share; None if there are too few words for that."""
    if len(shares) == 1:
        return [text] if any(map(str.isalnum, text)) else None
    points = _points(text, language)
    if len(points) < len(shares) - 1:
        return None
    total = sum(share.speaking_time for share in shares)
    sizes = [len(text) * share.speaking_time / total for share in shares]
    anchors = _anchors(text, shares)

    # best[p] is the cheapest way to make the cuts so far with none at or after point p.
    best: list[tuple[float, tuple[int, ...]]] = [(0.0, ())] * (len(points) + 1)
    for cut, ideal in enumerate(accumulate(sizes[:-1])):
        before, after = shares[cut], shares[cut + 1]
        scale = max(min(sizes[cut], sizes[cut + 1]), len(text) / len(shares) / 2)
        layer: list[tuple[float, tuple[int, ...]]] = [(math.inf, ())]
        for (so_far, cuts), (offset, cost) in zip(best, points, strict=False):
            if cost <= words.CLAUSE and before.ends_clause:
                cost -= _SAME_COMMA
            cost += _MISS * ((offset - ideal) / scale) ** 2
            cost += _STRAY * sum((at < offset) != (home <= cut) for at, home in anchors)
            if after.settled:
                beginning = after.settled[:24].casefold()
                following = text[offset:].lstrip()[: len(beginning)].casefold()
                cost -= _LIKE_SETTLED * max(0.0, fuzz.ratio(beginning, following) / 50 - 1)
            layer.append(min(layer[-1], (so_far + cost, (*cuts, offset))))
        best = layer
    return [text[start:end].strip() for start, end in pairwise((0, *best[-1][1], len(text)))]


def halve(text: str, language: str) -> tuple[str, str] | None:
    """Two stretches that can be translated apart, cut near the middle."""
    points = _points(text, language)
    if not points:
        return None
    offset, _ = min(
        points, key=lambda point: point.cost + 25 * (point.offset / len(text) - 0.5) ** 2
    )
    return text[:offset].rstrip(), text[offset:].lstrip()


def _points(text: str, language: str) -> list[words.BreakPoint]:
    points: list[words.BreakPoint] = []
    for point in words.break_points(text, language):
        if any(map(str.isalnum, text[points[-1].offset if points else 0 : point.offset])):
            points.append(point)
        elif points and point.cost < points[-1].cost:
            points[-1] = point
    if points and not any(map(str.isalnum, text[points[-1].offset :])):
        points.pop()
    return points


def _anchors(text: str, shares: Sequence[Share]) -> list[tuple[int, int]]:
    """The offset of each name and number that came through unchanged, and the share it is from."""
    sources = " ".join(share.source for share in shares)
    return [
        (text.index(word), home)
        for home, share in enumerate(shares)
        for word in _ANCHOR.findall(share.source)
        if text.count(word) == sources.count(word) == 1
    ]
