"""Cues whose sentence ends are known, for training and measuring the model that finds them."""

import random
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import regex
from scipy.optimize import minimize

from engine import languages
from engine.jobs.analysis import analyse
from engine.media.analysis.pooling import pool
from engine.subtitles import formats, markup, words
from engine.subtitles.cue import Cue
from engine.translate import punctuation
from engine.translate.parts import take_apart
from engine.translate.sentence_ends import EndModel, Evidence, Words
from engine.translate.sentences import open_gaps
from engine.translate.situations import Perceived

# The recordings are few and short, so the weights that only they inform start from a guess.
_EXPECTED = Evidence(pause=0, long_pause=0, fall=0.5, reset=0.5, new_speaker=3, cut=0.5)
_SPREAD = 0.7
_MARKS = regex.compile(r"[.,;:](?!\d)|[?!…\"“”„«»¿¡，。？！；：、「」]|\s[-–—]+(?=\s|$)|--+|—+")
_STOPS = regex.compile(r"[.。]+(?=[\"”]?(?:\s|$))|。")


def without_marks(text: str) -> str:
    return " ".join(_MARKS.sub(" ", text).split())


def as_recognised(text: str) -> str:
    """As speech recognisers write: no capitals and no punctuation."""
    return without_marks(text).lower()


def without_stops(text: str) -> str:
    return " ".join(_STOPS.sub(" ", text).split())


Example = tuple[Words, Evidence, bool]


@dataclass(frozen=True)
class Sample:
    language: str
    cues: list[Cue]
    # By gap, whether a sentence ends there. Gaps of which that is unknown are left out.
    ends: dict[int, bool]
    signals: Perceived = field(default_factory=dict)

    def edited(self) -> "Sample":
        """In edited text, a cue with no stop is inside a sentence, whatever follows it."""
        bare = (gap for gap, cue in enumerate(self.cues[:-1]) if cue.source[-1].isalnum())
        return replace(self, ends=dict.fromkeys(bare, False) | self.ends)

    def examples(self, write: Callable[[str], str]) -> Iterator[Example]:
        """The gaps that are the model's to decide, once the cues are written like this."""
        cues = self.written(write).cues
        for gap, words_, evidence in open_gaps(cues, self.language, self.signals):
            if gap in self.ends:
                yield words_, evidence, self.ends[gap]

    def written(self, write: Callable[[str], str]) -> "Sample":
        return replace(self, cues=[replace(cue, source=write(cue.source)) for cue in self.cues])


def labelled(language: str, cues: Iterable[Cue]) -> Sample:
    """By their own punctuation. A capital after a bare word may be a name or a missing stop."""
    cues = [replace(cue, id=row) for row, cue in enumerate(cues)]
    ends = {}
    for gap, (first, second) in enumerate(pairwise(cues)):
        if punctuation.is_closed(first.source):
            ends[gap] = True
        elif not punctuation.TRAILING.search(first.source) and (
            first.source[-1] in ",，、" or not second.source[0].isupper() or language == "de"
        ):
            ends[gap] = False
    return Sample(language, cues, ends)


def spoken(cues: Iterable[Cue], language: str) -> Iterator[Cue]:
    """Only their words: no markup, dashes, notes or lines in another script."""
    for cue in cues:
        layout = take_apart(markup.plain(cue.source), language)
        lines = [part.text for part in layout.spoken]
        if language == "zh":  # The course's cues have the English on their last line.
            lines = layout.plain.split("\n")[:1]
        if lines and without_marks(text := " ".join(lines)):
            yield Cue(cue.start_ms, cue.end_ms, text)


def films(data: Path, training: bool) -> Iterator[Sample]:
    """Real cues at their real times. No film, or half of the long one, is on both sides."""
    for path in sorted((data / "films").glob("*.*.*")):
        title, tag = path.stem.rsplit(".", 1)
        language = languages.base(languages.normalise(tag))
        is_early = bool(regex.fullmatch("hf-course-0[0-4]|synfig-0[1-3]|morevna-ep3", title))
        if language in ("ar", "ja", "ko", "th"):  # Their files have few full stops.
            continue
        cues = list(spoken(formats.read(path).cues, language))
        if title == "internets-own-boy":
            yield labelled(language, (c for c in cues if (c.start_ms < 3_100_000) == training))
        elif is_early == training:
            yield labelled(language, cues)


def wrapped(text: str, width: int) -> list[str]:
    """As a machine cuts a sentence into cues: each is full."""
    return textwrap.wrap(text, width, break_on_hyphens=False, break_long_words=False)


def phrased(text: str, width: int, language: str, chance: random.Random) -> list[str]:
    """As people do: at many commas, and otherwise at a fair break into cues of uneven length."""
    commas = r"[，；：] ?" if language == "zh" else r"(?<=.{12})[,;:] (?=.{12})"
    clauses = regex.sub(commas, lambda found: found[0] + "\n" * (chance.random() < 0.6), text)
    found = []
    for rest in filter(None, map(str.strip, clauses.split("\n"))):
        while len(rest) > (room := width * chance.uniform(0.7, 1.1)):
            ideal = min(room, len(rest) / 2) * chance.uniform(0.6, 1.3)
            costs = [
                (cost + chance.uniform(0, 4) + 10 * (offset / ideal - 1) ** 2, offset)
                for offset, cost in words.break_points(rest[: 2 * width], language)
            ]
            if not costs:
                break
            found.append(rest[: min(costs)[1]].strip())
            rest = rest[min(costs)[1] :].strip()
        found.append(rest)
    return found


def sentences(text: str, language: str) -> list[str]:
    ends = punctuation.sentence_ends(text, language)
    return [text[start:end].strip() for start, end in pairwise((0, *ends, len(text)))]


def subdivided(cue: Cue, language: str, width: int, chance: random.Random | None) -> list[Cue]:
    """Cues that share this one's time by their lengths, with no gaps between them.

    With no `chance`, a machine cuts them.
    """
    texts = [
        piece
        for text in sentences(cue.source, language)
        for piece in (phrased(text, width, language, chance) if chance else wrapped(text, width))
        if without_marks(piece)
    ]
    sizes = list(accumulate(map(len, texts), initial=0))
    times = [cue.start_ms + (cue.end_ms - cue.start_ms) * n // (sizes[-1] or 1) for n in sizes]
    return [Cue(*span, text) for span, text in zip(pairwise(times), texts, strict=False)]


def clips(data: Path) -> Iterator[Sample]:
    """Real recordings, in cues of a few words that leave no gaps, as automatic captions do."""
    media = data / "media"
    turns = [
        line.split(maxsplit=5) for line in (media / "two-speakers.stm").read_text().splitlines()
    ]
    transcripts = {
        "two-speakers.wav": [
            Cue(round(1000 * float(row[3])), round(1000 * float(row[4])), row[5]) for row in turns
        ]
    }
    for name in ("sintel-trailer.mp4", "nasa-webb.mp4", "friday.mp4", "librivox-sonnet1.mp3"):
        [subtitles] = media.glob(f"{Path(name).stem}.en.[sv][rt]t")
        transcripts[name] = list(spoken(formats.read(subtitles).cues, "en"))
    for name, whole in transcripts.items():
        chance = random.Random(0)
        sample = labelled(
            "en", (part for cue in whole for part in subdivided(cue, "en", 28, chance))
        )
        yield replace(sample, signals=dict(enumerate(pool(analyse(media / name), sample.cues))))


def timed_examples(samples: Iterable[Sample]) -> list[Example]:
    """Each with its capitals and without."""
    writings = as_recognised, without_marks
    return [each for sample in samples for write in writings for each in sample.examples(write)]


def fit_signals(model: EndModel, examples: Iterable[Example]) -> EndModel:
    """The likeliest weights of the words' odds and the signals, with a normal prior."""
    rows = [(*model.inputs(words_, evidence), is_end) for words_, evidence, is_end in examples]
    inputs, ends = np.array(rows, float)[:, :-1], np.array(rows, float)[:, -1]
    expected = np.array([1, 1, 1, *_EXPECTED])

    def loss(weights: np.ndarray) -> float:
        misses = np.logaddexp(0, (1 - 2 * ends) * (inputs @ weights))
        return misses.sum() + (((weights - expected) / _SPREAD) ** 2).sum() / 2

    # The words are never trusted beyond their own odds: in films, only clear cases are labelled.
    best = minimize(loss, expected, bounds=[(0, 1)] * 3 + [(0, None)] * len(_EXPECTED)).x
    return replace(model, weights=tuple(best.round(2).tolist()))
