"""A small learned model of where sentences end, between cues that have no full stops.

It is a logistic regression: hashed features of the words on each side, plus a term for each of the
pause, the pitch, a change of speaker and a cut. A signal that is missing adds nothing.
"""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
import regex

from engine import languages
from engine.media.analysis.pooling import Signals
from engine.translate.boundaries import wording_odds
from resources import RESOURCES

PATH = RESOURCES / "sentence_ends.npz"
SLOTS = 1 << 18
# The words' weights are kept in 8 bits, in steps of this many log-odds.
STEP = 1 / 32
# Those whose words it knows. Others go by capitals and lengths.
LANGUAGES = ("en", "zh", "de", "fr", "es")

_WORD = regex.compile(r"[\p{L}\p{M}\d]+(?:'\p{L}+)?")
_LONGEST_PAUSE_MS = 2500
# Two clauses apart lose less than two sentences run together, of which a model may drop one.
_LEANING = 0.2


class Words(NamedTuple):
    """The text round a gap."""

    last: str
    following: str
    language: str
    # Of the cues nearby: whether any begins with a capital, whether any ends with a comma, and
    # whether most are as long as the longest, as a machine wraps them.
    has_capitals: bool
    has_commas: bool
    is_wrapped: bool
    # Whether `last` is long (4) or short (0) among them.
    fullness: int

    @classmethod
    def among(cls, last: str, following: str, language: str, nearby: Sequence[str]) -> Self:
        openings = (text[:2] for text in nearby)
        fullness = partial(_fullness, max(map(len, nearby)))
        return cls(
            last,
            following,
            languages.base(language) or "en",
            any(opening.istitle() and opening not in ("I ", "I'", "I’") for opening in openings),
            any(text[-1] in ",，" for text in nearby),
            2 * sum(fullness(text) == 4 for text in nearby) > len(nearby),
            fullness(last),
        )


def _fullness(longest: int, text: str) -> int:
    return min(4, 5 * len(text) // longest)


class Evidence(NamedTuple):
    """What is heard and seen at a gap. Each is 0 where it is unknown."""

    # Beside those nearby, since some subtitlers close every gap and others leave wide ones.
    pause: float
    # In seconds past the first half.
    long_pause: float
    # From -1 to 1: how steeply the pitch falls at the cue's end, and how it rises to the next.
    fall: float
    reset: float
    new_speaker: float
    cut: float

    @classmethod
    def between(
        cls, pause_ms: int, nearby_ms: Sequence[int], first: Signals | None, second: Signals | None
    ) -> Self:
        first, second = first or Signals(), second or Signals()
        reset = 0.0
        if first.pitch_end is not None and second.pitch_start is not None:
            reset = math.tanh((second.pitch_start - first.pitch_end) / 4)
        speakers = {first.speaker_number, second.speaker_number} - {0}
        return cls(
            _length(pause_ms) - fmean(map(_length, nearby_ms)),
            max(0, min(pause_ms, _LONGEST_PAUSE_MS) - 500) / 1000,
            math.tanh(-(first.pitch_slope or 0) / 10),
            reset,
            len(speakers) == 2,
            bool(first.cut_after),
        )


def _length(pause_ms: int) -> float:
    return math.log1p(min(max(pause_ms, 0), _LONGEST_PAUSE_MS) / 200)


@dataclass(frozen=True, slots=True, eq=False)
class EndModel:
    words: np.ndarray  # (SLOTS,), int8
    weights: tuple[float, ...]  # of the `inputs`

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(stored["words"], tuple(stored["weights"].tolist()))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, words=self.words, weights=np.array(self.weights))

    def inputs(self, words: Words, evidence: Evidence) -> tuple[float, ...]:
        """The words' odds are trusted apart with capitals, in its best languages, and in others."""
        if languages.has_spaces(words.language) or words.language == "zh":
            odds = STEP * int(self.words[slots(words)].sum())
        else:
            odds = wording_odds(words.last, words.following, 0, words.language, False)
        has_capitals = words.has_capitals and languages.has_spaces(words.language)
        kind = 0 if has_capitals else 1 if words.language in LANGUAGES[:2] else 2
        return *(odds * (kind == each) for each in range(3)), *evidence

    def odds(self, words: Words, evidence: Evidence) -> float:
        """The log-odds that a sentence ends."""
        terms = zip(self.weights, self.inputs(words, evidence), strict=True)
        return _LEANING + sum(map(math.prod, terms))


@cache
def shipped() -> EndModel:
    return EndModel.load(PATH)


@lru_cache(maxsize=4096)
def slots(words: Words) -> list[int]:
    """Where the weights of a gap's features lie."""
    own = _of_language(words) if words.language in LANGUAGES else ()
    named = (f"{words.language} {feature}" for feature in own)
    return [zlib.crc32(name.encode(errors="replace")) % SLOTS for name in (*_of_any(words), *named)]


def _of_any(words: Words) -> Iterator[str]:
    """These carry over to languages that it was not trained on."""
    last, following = words.last, words.following
    script = "spaced" if languages.has_spaces(words.language) else "unspaced"
    manner = f"{script} {words.has_capitals}"
    opening = following.lstrip("\"'“„«¿¡ ")[:2]
    case = "I" if opening in ("I ", "I'", "I’") else f"{opening.istitle()} {opening.islower()}"
    yield f"{manner} {words.has_commas}"
    yield f"{manner} case {case}"
    yield f"{manner} case {case} after {last.rpartition(' ')[2].istitle()}"
    yield f"{manner} rule {round(wording_odds(last, following, 0, words.language, False))}"
    yield f"{manner} full {words.fullness} {words.is_wrapped}"
    yield f"{script} last {int(2 * math.log2(len(last)))}"
    yield f"{script} following {int(2 * math.log2(len(following)))}"


def _of_language(words: Words) -> Iterator[str]:
    (before, tags_before), (after, tags_after) = (
        _tokens(text, words.language) for text in (words.last, words.following)
    )
    z, y, x = (*before[::-1], "", "", "")[:3]
    a, b, c = (*after, "", "", "")[:3]
    yield f"capital {words.has_capitals} {words.following[0].isupper()}"
    if words.has_capitals and words.following[0].isupper():
        yield f"capital {a}"
    yield from (f"z {z}", f"y {y}", f"yz {y} {z}", f"xyz {x} {y} {z}", f"z- {z[-2:]}")
    yield from (f"a {a}", f"b {b}", f"c {c}", f"ab {a} {b}", f"abc {a} {b} {c}", f"za {z} {a}")
    yield from (f"a- {a[-3:]}", f"b- {b[-2:]}", f"opens {before[:1]}", f"opens {before[:2]}")
    yield f"both {before[:1]} {a}"
    if tags_before and tags_after:
        yield from (f"z1 {z[-1:]}", f"a1 {a[:1]}", f"commas {words.has_commas} {tags_before[-1]}")
        yield from (f"tags before {tags_before[-n:]}" for n in (1, 2, 3))
        yield from (f"tags after {tags_after[:n]}" for n in (1, 2, 3))
        yield from (f"tags {tags_before[-1]} {tags_after[0]}", f"tags open {tags_before[:2]}")
        yield f"verbs {[any(t[0] == 'v' for t in tags) for tags in (tags_before, tags_after)]}"
        yield from (f"has {word}" for word in dict.fromkeys(before[-6:]))
        yield from (f"then {word}" for word in dict.fromkeys(after[:4]))


def _tokens(text: str, language: str) -> tuple[list[str], list[str]]:
    """The words and, in Chinese, their parts of speech."""
    if language != "zh":
        return _WORD.findall(text.replace("’", "'").lower()), []
    import rjieba

    tagged = [
        pair for pair in rjieba.tag(text.encode(errors="replace").decode()) if pair[0].strip()
    ]
    return [word for word, _ in tagged], [tag for _, tag in tagged]
