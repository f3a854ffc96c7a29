"""Clean sentences with made-up errors, each beside the edit that mends it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from engine.correct.learned.reader import Gap, Reader
from engine.correct.learned.recipe import Recipe, Rule
from engine.correct.learned.words import (
    OPERATIONS,
    Edit,
    Operation,
    Words,
    join,
    opens_sentence,
    split,
    uncapitalised,
)
from engine.languages import capitalised

# The encoder must find an error this much less likely, as a logarithm, for it to count as one.
_WORSE_BY = 2.0
_UNLIKELY_EXTRA = -4.0
# Words on each side that it reads to judge that.
_CONTEXT = 7
# A word commoner than this slips less often, or a few words would make most of the errors.
_COMMON = 3e-4
# Shares of sentences, as in automatic captions and in cues that carry a sentence on.
_NO_CAPITALS, _NO_FIRST_CAPITAL = 0.01, 0.05


@dataclass(frozen=True, slots=True)
class Example:
    words: Words
    # The kind and the repair of each error, by the place of its word.
    repairs: dict[int, tuple[str, Edit]]

    def is_mended_by(self, edit: Edit) -> bool:
        """Whether the edit does what one of the repairs does."""
        results = {join(repair.applied_to(self.words)) for _, repair in self.repairs.values()}
        return join(edit.applied_to(self.words)) in results


@dataclass(frozen=True, slots=True)
class _Slip:
    rule: Rule
    damage: Edit


class SlipMaker:
    def __init__(self, recipe: Recipe, reader: Reader, seed: int) -> None:
        self._recipe, self._reader, self._random = recipe, reader, Random(seed)
        self._total = recipe.counts.total()
        self._rules: dict[str, list[Rule]] = {}

    def spoken(self, text: str) -> str:
        """The text as it might stand in a subtitle, still without an error."""
        for habit in self._recipe.habits:
            places = list(habit.find.finditer(text))
            if places and self._random.random() < habit.rate:
                found = self._random.choice(places)
                changed = text[: found.start()] + found.expand(habit.put) + text[found.end() :]
                text = capitalised(changed) if text[0].isupper() and found.start() == 0 else changed
        if self._random.random() < _NO_CAPITALS:
            return text.lower()
        is_joined_late = text[1:2].islower() and self._random.random() < _NO_FIRST_CAPITAL
        return uncapitalised(text) if is_joined_late else text

    def examples(self, texts: Sequence[str], most: int = 4) -> list[Example]:
        """Each text with from none to `most` errors."""
        sentences = [split(text) for text in texts]
        planned = [list(self._plan(words))[:most] for words in sentences]
        doubtful = [
            (number, slip)
            for number, slips in enumerate(planned)
            for slip in slips
            if slip.rule.doubtful
        ]
        gaps = [self._gap(sentences[number], slip.damage) for number, slip in doubtful]
        for (number, slip), (wrong, *right) in zip(doubtful, self._reader.fits(gaps), strict=True):
            if wrong > (right[0] - _WORSE_BY if right else _UNLIKELY_EXTRA):
                planned[number].remove(slip)
        return list(map(_example, sentences, planned))

    def _plan(self, words: Words) -> Iterator[_Slip]:
        found = [slip for at in range(len(words)) for slip in self._slips_at(words, at)]
        self._random.shuffle(found)
        taken: list[int] = []
        for slip in found:
            # Errors side by side leave too little to tell what was meant.
            if all(abs(slip.damage.at - other) > 2 for other in taken):
                taken.append(slip.damage.at)
                yield slip

    def _slips_at(self, words: Words, at: int) -> Iterator[_Slip]:
        opening, text = opens_sentence(words, at), words[at].text
        capital = opening and text[0].isupper()
        if capital and self._recipe.counts[uncapitalised(text)] * 4 > self._recipe.counts[text]:
            text = uncapitalised(text)
        if text not in self._rules:
            self._rules[text] = [rule for rule in self._recipe.rules if _applies(rule, text)]
        rarity = min(_COMMON * self._total / (self._recipe.counts[text] + 1), 1) ** 0.4
        for rule in self._rules[text]:
            anywhere = not rule.before.pattern and not rule.after.pattern
            if self._random.random() > rule.rate * (rarity if anywhere else 1):
                continue
            before, after = self._recipe.context(words, at)
            if rule.before.match(before) and rule.after.match(after):
                damage = self._damage(rule, words, at, text)
                if damage.operation != Operation.REPLACE:
                    if _has_room(words, damage):
                        yield _Slip(rule, damage)
                elif not capital:
                    yield _Slip(rule, damage)
                elif capitalised(damage.text) != words[at].text:
                    yield _Slip(rule, replace(damage, text=capitalised(damage.text)))

    def _damage(self, rule: Rule, words: Words, at: int, text: str) -> Edit:
        match OPERATIONS[rule.kind]:
            case Operation.REPLACE:
                wrong = rule.wrong[text]
                [chosen] = self._random.choices(list(wrong), list(wrong.values()))
                return Edit(at, Operation.REPLACE, chosen)
            case Operation.DELETE if rule.extra:
                return Edit(at, Operation.INSERT, self._random.choice(rule.extra))
            case Operation.DELETE if rule.width:
                return Edit(at, Operation.INSERT, join(words[max(at - rule.width, 0) : at]))
            case Operation.DELETE:
                return Edit(at + 1, Operation.INSERT, text)
            case Operation.INSERT:
                return Edit(at, Operation.DELETE)
        return Edit(at, Operation.SWAP)

    def _gap(self, words: Words, damage: Edit) -> Gap:
        if damage.operation == Operation.INSERT:
            return self._reader.gap_before(words, damage.at, [damage.text], _CONTEXT)
        return self._reader.gap(words, damage.at, [damage.text, words[damage.at].text], _CONTEXT)


def _applies(rule: Rule, text: str) -> bool:
    if OPERATIONS[rule.kind] == Operation.REPLACE:
        return text in rule.wrong
    return bool(rule.word.fullmatch(text))


def _has_room(words: Words, damage: Edit) -> bool:
    """Speech drops and adds words freely at a sentence's edges, so no such error is made there."""
    if opens_sentence(words, damage.at) or damage.at + min(damage.reach, 1) >= len(words):
        return False
    following = words[damage.at + 1].text if damage.operation == Operation.SWAP else "a"
    return following.isalpha() and following != words[damage.at].text


def _example(words: Words, slips: list[_Slip]) -> Example:
    repairs, shift = {}, 0
    for slip in sorted(slips, key=lambda slip: slip.damage.at):
        at = slip.damage.at + shift
        damage = replace(slip.damage, at=at)
        kind, written = slip.rule.kind, len(damage.written(words))
        repairs[at] = kind, Edit(at, OPERATIONS[kind], words[at].text, max(written, 1))
        shift += written - damage.reach
        words = damage.applied_to(words)
    return Example(tuple(replace(word, free=True) for word in words), repairs)
