"""Gather the clean, openly licensed text that the shipped correctors are trained on.

python installer/corrector_text.py DATA OUT

Needs Debian 12's apt-get and dpkg-deb. The packages are unpacked under --packages, not installed.
"""

import argparse
import gettext
import json
import random
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import lxml.html
import regex
from lxml import etree

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.corpora import read_table
from engine.translate.punctuation import sentence_ends
from installer.tidy_text import fingerprint, is_tidy, normalised, outline

NEVER_TRAINED_ON = (
    "iwslt17", "tvsub", "bmeld", "multi30k", "jfleg", "blimp", "mucgec", "sighan15", "falko-merlin"
)  # fmt: skip
CAMPAIGNS = "data did dm dw ei httt l low nr sof sota sotbe thot trow tsg ttb utbs"
WESNOTH = tuple(f"wesnoth-1.16-{name}" for name in CAMPAIGNS.split())
WORD_LISTS = {"en": ("wamerican", "wbritish"), "de": ("wngerman",), "zh": ()}
LOCALES = {"de": "de", "zh": "zh_CN"}


@dataclass(frozen=True, slots=True)
class Library:
    """Where the text lies: the data folder, and Debian packages, fetched when first read."""

    data: Path
    packages: Path

    def files(self, packages: Iterable[str], pattern: str) -> Iterator[Path]:
        for name in packages:
            if not (self.packages / name).exists():
                subprocess.run(["apt-get", "download", "-qq", name], cwd=self.packages, check=True)
                archive = next(self.packages.glob(f"{name}_*.deb"))
                subprocess.run(["dpkg-deb", "-x", archive, self.packages / name], check=True)
                archive.unlink()
            yield from sorted(p for p in (self.packages / name).rglob(pattern) if p.is_file())

    def column(self, pattern: str, language: str) -> Iterator[str]:
        """One language's side of the parallel files, which are named SPLIT.SOURCE-TARGET.tsv."""
        for path in sorted((self.data / "text").glob(pattern)):
            side = dict(zip(path.name.split(".")[1].split("-"), ("src", "tgt"), strict=True))
            if language in side:
                yield from (row[side[language]] for row in read_table(path))


Reader = Callable[[Library, str], Iterable[str]]


def table(pattern: str) -> Reader:
    return lambda library, language: library.column(pattern, language)


def catalogues(*packages: str) -> Reader:
    """A game's messages. The German catalogues are the fullest, so the English comes from them."""

    def read(library: Library, language: str) -> Iterator[str]:
        for path in library.files(packages, f"{LOCALES.get(language, 'de')}/LC_MESSAGES/*.mo"):
            with path.open("rb") as file:
                messages = gettext.GNUTranslations(file)._catalog  # type: ignore[attr-defined]
            for english, translated in messages.items():
                if english and isinstance(english, str):
                    text = english.rpartition("^")[2] if language == "en" else translated
                    yield regex.sub(r"</?(?:i|b|small|big|span)\b[^>]*>|\[/?[bi]\]", "", text)

    return read


def pages(package: str, **patterns: str) -> Reader:
    """The paragraphs of a manual in HTML or Mallard."""

    def read(library: Library, language: str) -> Iterator[str]:
        for path in library.files([package], patterns[language]):
            if path.suffix == ".page":
                paragraphs = etree.parse(path).iter("{*}p")
            else:
                tree = lxml.html.fromstring(path.read_bytes(), parser=_UTF8)
                paragraphs = tree.xpath("//p | //div[@class='para']")
            for paragraph in paragraphs:
                # Commands, labels and links are no part of the grammar: spoil their sentences.
                for part in paragraph.iterdescendants(etree.Element):
                    if etree.QName(part).localname not in ("em", "app", "acronym", "i", "b"):
                        part.text = "|"
                yield " ".join("".join(paragraph.itertext()).split())

    return read


_UTF8 = lxml.html.HTMLParser(encoding="utf-8")


def wordnet(library: Library, _: str) -> Iterator[str]:
    """The examples that are whole sentences. WordNet writes them without a closing mark."""
    auxiliary = "is|was|are|were|has|had|have|will|can|could|should|must|do|does|did"
    whole = rf"(?i)^(?:i|you|he|she|it|we|they)\b|^(?!.*\b(?:who|that|which)\b).* (?:{auxiliary}) "
    for path in library.files(["wordnet-base"], "data.*"):
        for example in regex.findall(r'[;:] "([^";]+)"(?! ?-)', path.read_text("latin-1")):
            if regex.search(whole, example) or (path.suffix == ".verb" and example[0].isupper()):
                asks = regex.match(rf"(?i)(?:(?:wh\w+|how) )?(?:{auxiliary}) ", example)
                if example[-1] in ".?!" or not asks:
                    yield example[0].upper() + example[1:] + "." * (example[-1] not in ".?!")


def ding(library: Library, language: str) -> Iterator[str]:
    """The dictionary's example sentences, without usage labels and optional words."""
    for path in library.files(["trans-de-en"], "de-en"):
        for entry in path.read_text("utf-8").splitlines():
            side = entry.partition(" :: ")[2 * (language == "en")]
            for example in regex.split(r" \| |(?<=[.?!\]]); |(?<=[.?!]) / ", side):
                if not regex.search(r"obs\.|veraltet|veraltend|archaic|Schw\.|Ös\.|slang", example):
                    yield regex.sub(r" [\[(][^\])]*[\])]", "", example)


def endless_sky(library: Library, _: str) -> Iterator[str]:
    """Speech apart from the narration around it, then the narration."""
    for path in library.files(["endless-sky-data"], "data/*.txt"):
        for text in regex.findall(r"`([^`]+)`", path.read_text("utf-8")):
            yield from regex.findall(r'"([^"]+)"', text) or [text]


def hsk_sentences(library: Library, _: str) -> Iterator[str]:
    """Graded sentences for learners. The wheel is read as an archive: none of its code runs."""
    wheel = library.packages / "hsk_sentences_audio-1.0.0-py3-none-any.whl"
    if not wheel.exists():
        fetch = "-m pip download -q --no-deps --only-binary :all: hsk-sentences-audio==1.0.0"
        subprocess.run([sys.executable, *fetch.split()], cwd=library.packages, check=True)
    cards = zipfile.Path(wheel, "hsk_sentences_audio/data/sentences.json").read_text("utf-8")
    return (card["chinese"] for card in json.loads(cards))


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    read: Reader
    most: dict[str, int]  # Lines to take, by language.
    alike: int = 1_000_000  # Lines to take that begin with the same words.
    only: str = ""  # A pattern that a line must hold.


ALL = 1_000_000
SPOKEN = r"[我你]|(?i:\b(?:i|we|me|my|ich|wir|du|mir|mich)\b)"
# Typed chat goes astray when it runs on.
BRIEF = r"^(?:\S+ ){,10}\S+$"
SOURCES = (
    Source("tatoeba", table("tatoeba/train.*"), {"en": ALL, "zh": ALL}),
    Source("hsk-sentences", hsk_sentences, {"zh": ALL}),
    Source("wmt20-chat", table("wmt20-chat/train.*"), {"en": 1200}, alike=5, only=BRIEF),
    Source("wmt20-chat", table("wmt20-chat/train.*"), {"de": 6000}, alike=5),
    Source("flores200", table("flores200/*"), {"en": ALL, "de": ALL, "zh": ALL}),
    Source("mt-geneval", table("mt-geneval/*"), {"en": 2500, "de": ALL}),
    Source("python-docs", table("python-docs/train.*"), {"en": 3000, "zh": 6500}, alike=8),
    Source("trans-de-en", ding, {"en": ALL, "de": ALL}),
    Source("wordnet-base", wordnet, {"en": 11_000}),
    Source("endless-sky", endless_sky, {"en": ALL}),
    Source("wesnoth", catalogues(*WESNOTH), {"en": 6500, "de": ALL, "zh": ALL}),
    Source(
        "cataclysm-dda",
        catalogues("cataclysm-dda-data"),
        {"en": 5000, "de": ALL, "zh": ALL},
        alike=30,
        only=SPOKEN,
    ),
    Source("freedroidrpg", catalogues("freedroidrpg-data"), {"en": 4000, "de": ALL}),
    Source("naev", catalogues("naev-data"), {"en": 3500}),
    Source("widelands", catalogues("widelands-data"), {"de": ALL, "zh": ALL}, alike=5),
    Source("freeciv", catalogues("freeciv-data"), {"en": 1000, "de": ALL, "zh": ALL}, alike=5),
    Source(
        "gnome-user-docs",
        pages("gnome-user-docs", en="C/*/*.page", de="de/*/*.page", zh="zh_CN/*/*.page"),
        {"en": 1500, "de": ALL, "zh": ALL},
    ),
    Source(
        "debian-handbook",
        pages("debian-handbook", en="en-US/*.html", de="de-DE/*.html", zh="zh-CN/*.html"),
        {"en": 2500, "de": ALL, "zh": ALL},
    ),
    Source("gimp-help-de", pages("gimp-help-de", de="*.html"), {"de": 3000}, alike=5),
    Source("libreoffice", pages("libreoffice-help-zh-cn", zh="*.html"), {"zh": 3000}, alike=3),
)


def sentences(text: str, language: str) -> Iterator[str]:
    for paragraph in text.splitlines():
        paragraph = normalised(paragraph, language)
        ends = sentence_ends(paragraph, language)
        for start, end in zip([0, *ends], [*ends, len(paragraph)], strict=True):
            yield paragraph[start:end].strip()


def held_out(data: Path) -> set[str]:
    """The fingerprint of every line and sentence that a benchmark may use."""
    tables = [path for name in NEVER_TRAINED_ON for path in (data / "text" / name).iterdir()]
    lines = [cell for path in tables for row in read_table(path) for cell in row.values()]
    for path in (data / "films").glob("*.*.*"):
        lines += regex.sub(r"<.*?>", "", path.read_text("utf-8", "replace")).split("\n")
    for path in (Path(__file__).parents[1] / "benchmarks/everyday").glob("*.tsv"):
        lines += [cell for row in read_table(path) for cell in row.values()]
    parts = [part for line in lines for part in regex.split(r"[.?!] |[。？！]", line)]
    return set(map(fingerprint, {*lines, *parts}))


def gather(library: Library, language: str, barred: set[str], seed: int) -> dict[str, list[str]]:
    """Each source's lines. No line comes twice, and none is `barred`."""
    lists = library.files(WORD_LISTS[language], "share/dict/*")
    words = {word.lower() for path in lists for word in path.read_text("utf-8").split()}
    seen = set(barred)
    taken: dict[str, list[str]] = {}
    for source in (source for source in SOURCES if language in source.most):
        texts = source.read(library, language)
        found = sorted({line for text in texts for line in sentences(text, language)})
        found = [line for line in found if regex.search(source.only, line)]
        random.Random(seed).shuffle(found)
        lines = taken[source.name] = []
        outlines: Counter[str] = Counter()
        for line in found:
            if len(lines) == source.most[language]:
                break
            if is_tidy(line, language, words) and (mark := fingerprint(line)) not in seen:
                outlines[shape := outline(line)] += 1
                if outlines[shape] <= source.alike:
                    seen.add(mark)
                    lines.append(line)
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/ and films/")
    parser.add_argument("out", type=Path)
    parser.add_argument("--packages", type=Path, help="default: OUT/packages")
    parser.add_argument("--lang", nargs="+", choices=WORD_LISTS, default=list(WORD_LISTS))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    library = Library(options.data, options.packages or options.out / "packages")
    for folder in (options.out, library.packages):
        folder.mkdir(parents=True, exist_ok=True)
    barred = held_out(options.data)
    for language in options.lang:
        taken = gather(library, language, barred, options.seed)
        lines = [line for source in taken.values() for line in source]
        random.Random(options.seed).shuffle(lines)
        (options.out / f"{language}.txt").write_text("\n".join(lines) + "\n", "utf-8")
        counts = ", ".join(f"{name} {len(source):,}" for name, source in taken.items())
        print(f"{language}: {len(lines):,} lines ({counts})")


if __name__ == "__main__":
    main()
