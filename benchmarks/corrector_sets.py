"""The corrector's benchmark text, in a development and a test split that share no talk or film.

python -m benchmarks.corrector_sets DATA OUT writes the development split as plain files.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import regex

from benchmarks.corpora import Pair, read_table
from engine.subtitles import formats
from engine.subtitles.cue import Cue
from engine.translate.sentences import groups

T = TypeVar("T")

LANGUAGES = ("en", "de", "zh")
LEARNERS = {"en": ("jfleg",), "de": ("falko-merlin",), "zh": ("sighan15", "mucgec")}
_EVERYDAY = Path(__file__).with_name("everyday")
_DEV_TALKS = ("dev2010", "tst2010")
_DEV_FILMS = regex.compile(r"synfig-0[1-3]|hf-course-0[0-3]")
# The language pair of a TED file, and the column.
_TED = {"en": ("en-de", "src"), "de": ("en-de", "tgt"), "zh": ("zh-en", "src")}


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    references: tuple[str, ...]
    kind: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    """A text before and after every proposal for it is accepted."""

    text: str
    mended: str
    proposals: int


def sample(items: Sequence[T], count: int | None) -> list[T]:
    """A seeded choice, in the order given. A larger sample holds every smaller one."""
    order = random.Random(0).sample(range(len(items)), len(items))
    return [items[index] for index in sorted(order[:count])]


@dataclass(frozen=True, slots=True)
class Split:
    data: Path
    name: str  # "dev" or "test"

    def ted(self, language: str) -> list[str]:
        pair, column = _TED[language]
        return [row[column] for row in self._talks(pair)]

    def ted_pairs(self) -> list[Pair]:
        """English and German."""
        return [(row["src"], row["tgt"]) for row in self._talks("en-de")]

    def films(self, language: str) -> list[list[Cue]]:
        """Each film's cues, as they were published."""
        paths = sorted((self.data / "films").glob(f"*.{language}*.*"))
        chosen = [path for path in paths if self._holds(bool(_DEV_FILMS.match(path.name)))]
        return [list(formats.read(path).cues) for path in chosen]

    def everyday(self, language: str) -> list[Example]:
        return [example for example in self._everyday(language) if example.kind != "speech"]

    def speech(self, language: str) -> list[str]:
        """Ordinary speech, which must be left alone."""
        return [example.text for example in self._everyday(language) if example.kind == "speech"]

    def blimp(self) -> list[Example]:
        """Without the gender paradigm, whose bad sentences are wrong only if names have genders."""
        rows = read_table(self.data / "text/blimp/dev.en.tsv")
        return [
            Example(row["bad"], (row["good"],), row["paradigm"])
            for number, row in enumerate(rows)
            if self._holds(number % 5 == 0) and row["paradigm"] != "anaphor_gender_agreement"
        ]

    def learners(self, name: str) -> list[Example]:
        folder = self.data / "text" / name
        if name == "sighan15":
            return _examples(folder / ("train.zh.tsv" if self.name == "dev" else "test.zh.tsv"))
        examples = _examples(next(folder.glob("dev.*.tsv")))
        return [x for number, x in enumerate(examples) if self._holds(number < len(examples) // 3)]

    def _holds(self, is_development: bool) -> bool:
        return is_development == (self.name == "dev")

    def _everyday(self, language: str) -> list[Example]:
        return _examples(_EVERYDAY / f"{self.name}.{language}.tsv")

    def _talks(self, pair: str) -> list[dict[str, str]]:
        """By talk, because the two language pairs put some talks in different years."""
        folder = self.data / "text/iwslt17"
        early = [path for name in _DEV_TALKS for path in folder.glob(f"{name}.*")]
        talks = {row["doc"] for path in early for row in read_table(path)}
        rows = [row for path in sorted(folder.glob(f"*.{pair}.tsv")) for row in read_table(path)]
        return [row for row in rows if self._holds(row["doc"] in talks)]


def _examples(path: Path) -> list[Example]:
    return [
        Example(
            row["src"],
            tuple(text for name, text in row.items() if name.startswith("ref") and text),
            row.get("kind", ""),
        )
        for row in read_table(path)
    ]


def _film_sentences(cues: Sequence[Cue], language: str) -> Iterator[str]:
    if language == "zh":  # The lectures have the English under the Chinese.
        cues = [replace(cue, source=regex.sub(r"\n\P{Han}*$", "", cue.source)) for cue in cues]
    return (sentence.source for group in groups(cues, language) for sentence in group.sentences)


def development(data: Path, language: str) -> tuple[list[str], dict[str, list[Example]]]:
    """All that a corrector may be tuned on: clean sentences, and the sets of errors by name."""
    split = Split(data, "dev")
    films = [line for cues in split.films(language) for line in _film_sentences(cues, language)]
    errors = {name: split.learners(name) for name in LEARNERS[language]}
    errors["everyday"] = split.everyday(language)
    if language == "en":
        errors["blimp"] = split.blimp()
    return [*split.ted(language), *films, *split.speech(language)], errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/ and films/")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for language in LANGUAGES:
        clean, errors = development(arguments.data, language)
        files = {"clean.txt": clean}
        for name, examples in errors.items():
            files[f"{name}.tsv"] = ["\t".join((x.text, *x.references)) for x in examples]
        for name, lines in files.items():
            (arguments.out / f"{language}.{name}").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
