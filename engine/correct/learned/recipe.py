"""A language's recipe: the rules by which errors are made up in its clean text."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import regex

from engine.correct.learned import word_lists
from engine.correct.learned.lexicon import Confusion, Lexicon, members
from engine.correct.learned.words import OPERATIONS, Operation, Words, split
from resources import RESOURCES

_FOLDER = RESOURCES / "correctors" / "recipes"
_COMMON_WORDS = 60


@dataclass(frozen=True, slots=True)
class Rule:
    kind: str
    # The chance of the error at a word that the patterns match.
    rate: float
    before: regex.Pattern[str]
    word: regex.Pattern[str]
    after: regex.Pattern[str]
    # Whether its errors may turn out to be good language, so that each has to be checked.
    doubtful: bool
    # For a doubling: how many of the words before this one are said again.
    width: int
    # The words put in as extra, or for each right word the wrong ones and their weights.
    extra: list[str] = field(default_factory=list)
    wrong: dict[str, dict[str, float]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Habit:
    """A way in which people really speak or subtitlers really write, and which is no error."""

    find: regex.Pattern[str]
    put: str
    rate: float


class Recipe:
    def __init__(self, language: str, texts: Iterable[str]) -> None:
        self.counts = counts = Counter(word.text for text in texts for word in split(text))
        self._data = _read(language)
        self._gap = "" if self._data.get("unspaced") else " "
        common = [word for word, _ in counts.most_common(500) if word.islower() and word.isalpha()]
        self._classes = {"common": " ".join(common[:_COMMON_WORDS])} | self._data.get("classes", {})
        self._confusions: dict[Confusion, None] = {}
        self._families = word_lists.families(language, counts)
        self._families += [self._listed(family) for family in self._data.get("families", [])]
        self.rules = [self._rule(row) for row in self._data["rule"]]
        self.habits = [
            Habit(self._pattern(row["find"]), row["put"], row["rate"])
            for row in self._data.get("habit", []) + _toml("habits")["habit"]
        ]

    @property
    def lexicon(self) -> Lexicon:
        def words_of(operation: Operation, key: str) -> list[str]:
            rows = [row for row in self._data["rule"] if OPERATIONS[row["kind"]] == operation]
            return sorted({word for row in rows for word in self._listed(row.get(key, ""))})

        return Lexicon(
            list(self._confusions),
            words_of(Operation.INSERT, "words"),
            words_of(Operation.DELETE, "put"),
            self._data.get("capital_nouns", False),
            self._data.get("favoured", {}),
        )

    def context(self, words: Words, at: int) -> tuple[str, str]:
        """What comes before and after a word, as a rule's patterns see it."""
        before = "".join(word.text + self._gap for word in words[:at])
        after = "".join(self._gap + word.text for word in words[at + 1 :])
        return before.lower(), after.lower()

    def _listed(self, words: str) -> list[str]:
        return members(words.format_map(self._classes))

    def _pattern(self, text: str, flags: int = 0) -> regex.Pattern[str]:
        def alternatives(found: regex.Match[str]) -> str:
            return f"(?:{'|'.join(map(regex.escape, self._listed(self._classes[found[1]])))})"

        return regex.compile(regex.sub(r"(?<!\\p)\{([a-z_]+)\}", alternatives, text), flags)

    def _rule(self, row: Mapping[str, Any]) -> Rule:
        listed = "|".join(map(regex.escape, self._listed(row.get("words", ""))))
        gap, before, after = self._gap, row.get("before"), row.get("after")
        rule = Rule(
            row["kind"],
            row["rate"],
            self._pattern(f"(?r)(?:^|{gap})(?:{before}){gap}$" if before else ""),
            self._pattern(row.get("word", listed or r"\p{L}[\p{L}']*")),
            self._pattern(f"{gap}(?:{after})(?:$|{gap})" if after else ""),
            row.get("doubtful", False),
            row.get("width", 0),
            self._listed(row.get("put", "")),
            defaultdict(dict),
        )
        if OPERATIONS[rule.kind] == Operation.REPLACE:
            self._fill(rule, row)
        return rule

    def _fill(self, rule: Rule, row: Mapping[str, Any]) -> None:
        def confuse(rights: list[str], wrongs: list[str], weight: float = 1.0) -> None:
            written = (" ".join(w.replace(" ", "_") for w in side) for side in (rights, wrongs))
            right, wrong = written
            self._confusions[right, "" if wrong == right else wrong, weight] = None
            allow(rights, wrongs, weight)

        def allow(rights: list[str], wrongs: list[str], weight: float = 1.0) -> None:
            wrongs = list(filter(becomes.fullmatch, wrongs))
            for right in filter(rule.word.fullmatch, rights):
                for wrong in wrongs:
                    if wrong != right:
                        # Common words are written by mistake more readily than rare ones.
                        chance = weight * (self.counts[wrong] + 1) ** 0.5
                        rule.wrong[right][wrong] = max(rule.wrong[right].get(wrong, 0), chance)

        becomes = self._pattern(row.get("becomes", ".+"))
        for listed in row.get("sets", []):
            rights, _, wrongs = listed.partition(">")
            confuse(self._listed(rights), self._listed(wrongs or rights))
        match row.get("source"):
            case "families":
                ending = regex.compile(row.get("ending", ".+"))
                for family in self._families:
                    self._confusions[" ".join(family), "", 1.0] = None
                    stems = defaultdict(list)
                    for form in family:
                        stems[ending.sub("", form)].append(form)
                    for forms in stems.values():
                        allow(forms, forms)
            case "sounds":
                for characters, weight in word_lists.like_sounds():
                    confuse(characters, characters, weight)
            case "capitals":
                for word in {word for family in self._families for word in family}:
                    allow([word], [word[0].swapcase() + word[1:]])


def default_encoder(language: str) -> str:
    return _read(language)["encoder"]


def _read(language: str) -> dict[str, Any]:
    """A language with no recipe of its own has the one that needs no knowledge of it."""
    return _toml(language if (_FOLDER / f"{language}.toml").is_file() else "any")


def _toml(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))
