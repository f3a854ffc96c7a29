"""Check the translation against a style profile, with a fix where one is safe."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, partial
from typing import NamedTuple

from engine import languages
from engine.subtitles import spans, words
from engine.subtitles.cue import Cue, State
from engine.subtitles.cut_rules import USUAL_REACH_MS, CutRules
from engine.subtitles.edits import wording
from engine.subtitles.formats.clock import timestamp
from engine.subtitles.line_breaks import break_lines, speaker_turns
from engine.subtitles.markup import plain
from engine.subtitles.numbers import number_difference
from engine.subtitles.profiles import Profile
from engine.subtitles.track import Edit


class Rule(StrEnum):
    """The values are stored in `Cue.waived`, so they never change."""

    EMPTY = "empty"
    UNTRANSLATED = "untranslated"
    TAGS = "tags"
    ITALICS = "italics"
    LINE_COUNT = "line-count"
    LINE_LENGTH = "line-length"
    LINE_BALANCE = "line-balance"
    SPEAKERS = "speakers"
    NUMBERS = "numbers"
    READING_SPEED = "reading-speed"
    DURATION = "duration"
    OVERLAP = "overlap"
    GAP = "gap"
    IN_NEAR_CUT = "in-near-cut"
    OUT_NEAR_CUT = "out-near-cut"


_CUT_RULES = frozenset({Rule.IN_NEAR_CUT, Rule.OUT_NEAR_CUT})
TIMING_RULES = _CUT_RULES | {Rule.DURATION, Rule.OVERLAP, Rule.GAP}

FILM_FPS = 24.0
# A fix that moves an out-time further could part the cue from its speech.
_MAX_FIX_MS = 500
_PLACEMENT = re.compile(r"\\an?[4-9]|\\a1[01]|\\(?:pos|move)\([^)]*\)|\bline:\S+")
_LOOK_AHEAD = 8


@dataclass(frozen=True)
class Finding:
    # A `Rule`, or the name under which another check's finding is waived.
    rule: str
    cue_id: int
    message: str
    mend: Callable[[], Cue | None] | None = field(default=None, compare=False, repr=False)
    # Timing is locked, so this fault of the source's timing belongs in the report.
    inherited: bool = False

    @cached_property
    def fixed(self) -> Cue | None:
        """The cue after this one fix, where a fix mends the fault and brings no other.

        Worked out on demand, since it costs far more than the check.
        """
        return self.mend() if self.mend else None


class _Fault(NamedTuple):
    rule: Rule
    message: str
    # For a fault of timing, the out-time that would mend it.
    end_ms: int | None = None


@dataclass(frozen=True, slots=True)
class Checker:
    """Checks each cue's `target`. Cues are given in time order; waived findings are left out."""

    profile: Profile
    # None when there is no source to compare with, and "" when its language is unknown.
    source_language: str | None = None
    frame_rate: float | None = None
    timing_locked: bool = False
    # The first frame of each shot, in order.
    cuts_ms: tuple[int, ...] = ()

    def check_cue(self, cues: Sequence[Cue], row: int) -> list[Finding]:
        """Quick enough to call while painting. The result depends on the neighbouring rows."""
        return [finding for finding in self.findings(cues, row) if not finding.inherited]

    def check(self, cues: Sequence[Cue]) -> list[Finding]:
        return [finding for row in range(len(cues)) for finding in self.check_cue(cues, row)]

    def report(self, cues: Sequence[Cue]) -> list[Finding]:
        """The timing faults that the lock keeps out of `check`, for the client to mend."""
        if not self.timing_locked:
            return []
        return [
            Finding(fault.rule, cue.id, fault.message, inherited=True)
            for row, cue in enumerate(cues)
            for fault in self._timing_faults(cue, _following(cues, row))
            if fault.rule not in cue.waived
        ]

    def findings(self, cues: Sequence[Cue], row: int) -> list[Finding]:
        """All that is wrong with one cue, the inherited faults included."""
        cue, following = cues[row], _following(cues, row)
        faults = [*self._source_faults(cues, row), *self._own_faults(cue, following)]
        present = {fault.rule for fault in faults}
        return [
            Finding(
                fault.rule,
                cue.id,
                fault.message,
                partial(self._cut_fix, *_around(cues, row), fault.rule)
                if fault.rule in _CUT_RULES
                else partial(self._safe_fix, cue, following, fault, present),
                inherited=self.timing_locked and fault.rule in TIMING_RULES,
            )
            for fault in faults
            if fault.rule not in cue.waived
        ]

    def fix_all(self, cues: Sequence[Cue], rows: Sequence[int] | None = None) -> Edit:
        """Every safe fix, or those of some rows, as one edit."""
        mended = list(cues)
        if self.profile.cut_reach_ms and not self.timing_locked:
            self._snap(mended, rows, is_asked=False)
        for row in range(len(cues)) if rows is None else rows:
            # Each fix removes a fault and adds none, so this ends.
            while fixed := next((f.fixed for f in self.check_cue(mended, row) if f.fixed), None):
                mended[row] = fixed
        return Edit("Fix style", _changed(cues, mended))

    def snap_to_cuts(self, cues: Sequence[Cue], rows: Sequence[int] | None = None) -> Edit:
        """Under any profile, even at a cost in reading speed. No cue gets too short or too near."""
        reach_ms = self.profile.cut_reach_ms or USUAL_REACH_MS
        checker = replace(self, profile=replace(self.profile, cut_reach_ms=reach_ms))
        checker._snap(mended := list(cues), rows, is_asked=True)
        return Edit("Snap to cuts", _changed(cues, mended))

    @property
    def _frame_ms(self) -> float:
        return 1000 / (self.frame_rate or FILM_FPS)

    @property
    def _cuts(self) -> CutRules:
        return CutRules(self.cuts_ms, self.profile.cut_reach_ms, self._frame_ms)

    def _snap(self, cues: list[Cue], rows: Sequence[int] | None, *, is_asked: bool) -> None:
        chosen = range(len(cues)) if rows is None else set(rows)
        for row in sorted(chosen) if self.cuts_ms else ():
            start, end = (row, Rule.IN_NEAR_CUT), (row, Rule.OUT_NEAR_CUT)
            # Cues that meet near a cut can only move together, or they would part or overlap.
            join = [end, (row + 1, Rule.IN_NEAR_CUT)] if row + 1 in chosen else [end]
            for edges in ([start, *join], [start, end], [start], join, [end]):
                for index, cue in self._snapped(cues, edges, is_asked=is_asked).items():
                    cues[index] = cue

    def _cut_fix(self, cues: Sequence[Cue], row: int, rule: Rule) -> Cue | None:
        snapped = {} if self.timing_locked else self._snapped(cues, [(row, rule)], is_asked=False)
        return snapped.get(row)

    def _snapped(
        self, cues: Sequence[Cue], edges: list[tuple[int, Rule]], *, is_asked: bool
    ) -> dict[int, Cue]:
        """By row, the cues with these edges snapped; none if that would bring a new fault."""
        moved: dict[int, Cue] = {}
        for row, rule in edges:
            cue = moved.get(row, cues[row])
            if rule == Rule.IN_NEAR_CUT and (move := self._cuts.in_time(cue)):
                moved[row] = replace(cue, start_ms=move[1])
            elif rule == Rule.OUT_NEAR_CUT and (move := self._cuts.out_time(cue)):
                moved[row] = replace(cue, end_ms=move[1])
        if not moved:
            return {}
        near, middle = _around(cues, edges[0][0])
        first = edges[0][0] - middle

        def faults(cues: list[Cue]) -> set[tuple[int, Rule, bool]]:
            """Each with whether a later out-time would mend it: a gap is too wide or too narrow."""
            return {
                (
                    first + row,
                    fault.rule,
                    fault.rule == Rule.GAP and (fault.end_ms or 0) > cue.end_ms,
                )
                for row, cue in enumerate(cues[: middle + 2])
                for fault in (
                    *self._timing_faults(cue, _following(cues, row)),
                    *(() if is_asked else self._speed_faults(cue)),
                )
            }

        after = faults([moved.get(row, cue) for row, cue in enumerate(near, first)])
        new = [is_wide for *_, is_wide in after - faults(near) if not (is_asked and is_wide)]
        return {} if new or any(fault[:2] in edges for fault in after) else moved

    def _safe_fix(
        self, cue: Cue, following: Cue | None, fault: _Fault, present: set[Rule]
    ) -> Cue | None:
        if fault.end_ms is not None:
            if self.timing_locked or abs(fault.end_ms - cue.end_ms) > _MAX_FIX_MS:
                return None
            fixed = replace(cue, end_ms=fault.end_ms)
            faults = (*self._speed_faults(fixed), *self._timing_faults(fixed, following))
            # A gap that was too wide and is now too narrow has the same rule, but is a new fault.
            if any(cue.end_ms <= (other.end_ms or -1) < fixed.end_ms for other in faults):
                return None
            return fixed if {other.rule for other in faults} <= present - {fault.rule} else None
        if fault.rule == Rule.TAGS:
            fixed = replace(cue, target=spans.balance(cue.target))
        elif fault.rule == Rule.ITALICS:
            fixed = replace(cue, target=spans.without_italics(cue.target))
        elif fault.rule in (Rule.LINE_COUNT, Rule.LINE_LENGTH, Rule.LINE_BALANCE, Rule.SPEAKERS):
            if _is_bilingual(cue.target):
                return None
            fixed = replace(cue, target=break_lines(cue.target, self.profile))
        else:
            return None
        left = {other.rule for other in self._own_faults(fixed, following)}
        return fixed if left <= present - {fault.rule} else None

    def _own_faults(self, cue: Cue, following: Cue | None) -> Iterator[_Fault]:
        if plain(cue.target):
            yield from self._markup_faults(cue.target)
            yield from self._layout_faults(cue.target)
            yield from self._speed_faults(cue)
        yield from self._timing_faults(cue, following)

    def _source_faults(self, cues: Sequence[Cue], row: int) -> Iterator[_Fault]:
        cue = cues[row]
        if not plain(cue.target):
            if plain(cue.source):
                yield _Fault(Rule.UNTRANSLATED, "Not translated")
            else:
                yield _Fault(Rule.EMPTY, "The cue is empty")
            return
        language = self.profile.language
        if self.source_language is None and _is_in_other_script(cue.target, language):
            yield _Fault(Rule.UNTRANSLATED, "Not translated: the text is in another script")
        if self.source_language is None or not cue.source:
            return
        is_other = languages.base(self.source_language) != languages.base(language)
        if is_other and cue.state != State.CONFIRMED and _is_copy(cue):
            yield _Fault(Rule.UNTRANSLATED, "Not translated: the text is the same as the source")
        near = [*cues[max(row - 1, 0) : row], *cues[row + 1 : row + 2]]
        sources, targets = [c.source for c in near], [c.target for c in near]
        if difference := number_difference(
            cue.source, cue.target, self.source_language, language, sources, targets
        ):
            yield _Fault(Rule.NUMBERS, difference)

    def _markup_faults(self, text: str) -> Iterator[_Fault]:
        if spans.has_torn_tag(text):
            yield _Fault(Rule.TAGS, "Unbalanced tags: a tag lacks one of its brackets")
        elif not spans.is_balanced(text):
            yield _Fault(Rule.TAGS, "Unbalanced tags: one is not opened or not closed")
        if not self.profile.italics and spans.has_italics(text):
            yield _Fault(Rule.ITALICS, "The profile allows no italics")

    def _layout_faults(self, text: str) -> Iterator[_Fault]:
        profile = self.profile
        lengths = profile.line_lengths(text)
        if 0 < profile.max_lines < len(lengths):
            yield _Fault(Rule.LINE_COUNT, f"{len(lengths)} lines; the limit is {profile.max_lines}")
        if 0 < profile.line_length < max(lengths):
            yield _Fault(
                Rule.LINE_LENGTH,
                f"Line too long: {max(lengths):g} characters; the limit is {profile.line_length}",
            )
        if any(len(speaker_turns(line)) > 1 for line in text.split("\n")):
            yield _Fault(Rule.SPEAKERS, "Two speakers on one line")
        elif min(lengths) < profile.line_balance * max(lengths) and len(speaker_turns(text)) == 1:
            yield _Fault(
                Rule.LINE_BALANCE,
                f"Uneven lines: {min(lengths):g} characters against {max(lengths):g}",
            )

    def _speed_faults(self, cue: Cue) -> Iterator[_Fault]:
        profile, duration_ms = self.profile, cue.end_ms - cue.start_ms
        if duration_ms <= 0:
            return
        speeds = [
            (profile.speed(cue.target, duration_ms), profile.reading_speed, "characters a second")
        ]
        if profile.words_per_minute and languages.has_spaces(profile.language):
            count = sum(any(map(str.isalnum, word)) for word in plain(cue.target).split())
            speeds.append(
                (count * 60_000 / duration_ms, profile.words_per_minute, "words a minute")
            )
        for speed, limit, unit in speeds:
            if 0 < limit < round(speed, 1):
                message = f"Reading speed too high: {speed:.1f} {unit}; the limit is {limit:g}"
                end_ms = cue.start_ms + int(duration_ms * speed / limit) + 1
                yield _Fault(Rule.READING_SPEED, message, end_ms)
                return

    def _cut_faults(self, cue: Cue) -> Iterator[_Fault]:
        for rule, edge, move in (
            (Rule.IN_NEAR_CUT, "In-time", self._cuts.in_time(cue)),
            (Rule.OUT_NEAR_CUT, "Out-time", self._cuts.out_time(cue)),
        ):
            if move:
                cut, right = map(timestamp, move)
                yield _Fault(rule, f"{edge} too near the cut at {cut}; it belongs at {right}")

    def _timing_faults(self, cue: Cue, following: Cue | None) -> Iterator[_Fault]:
        profile, duration_ms = self.profile, cue.end_ms - cue.start_ms
        least, most = profile.min_duration_ms, profile.max_duration_ms
        if duration_ms <= 0:
            yield _Fault(Rule.DURATION, "No duration: the cue does not end after it starts")
        elif duration_ms < least:
            message = f"Duration too short: {duration_ms} ms; the least is {least} ms"
            yield _Fault(Rule.DURATION, message, cue.start_ms + least)
        elif 0 < most < duration_ms:
            message = f"Duration too long: {duration_ms} ms; the limit is {most} ms"
            yield _Fault(Rule.DURATION, message)
        if self.cuts_ms:
            yield from self._cut_faults(cue)
        if following is None:
            return
        frame_ms = self._frame_ms
        gap_ms, wanted = following.start_ms - cue.end_ms, profile.min_gap_frames
        frames = round(gap_ms / frame_ms)
        end_ms = following.start_ms - round(wanted * frame_ms)
        if gap_ms < 0:
            yield _Fault(Rule.OVERLAP, f"Overlaps the next cue by {-gap_ms} ms", end_ms)
        elif frames < wanted:
            message = f"Gap to the next cue too short: {gap_ms} ms; the least is {wanted} frames"
            yield _Fault(Rule.GAP, message, end_ms)
        elif frames > wanted and gap_ms < profile.close_gaps_under_ms:
            message = f"Gap of {gap_ms} ms to the next cue should close to {wanted} frames"
            yield _Fault(Rule.GAP, message, end_ms)


def fix(finding: Finding) -> Edit:
    """The finding must be fresh: made from the cue as it is now."""
    return Edit("Fix style", (finding.fixed,) if finding.fixed else ())


def _changed(cues: Sequence[Cue], mended: Sequence[Cue]) -> tuple[Cue, ...]:
    return tuple(new for old, new in zip(cues, mended, strict=True) if new is not old)


def _around(cues: Sequence[Cue], row: int) -> tuple[list[Cue], int]:
    """The cues whose timing faults bear on a row's and the next's, and the row among them."""
    first = max(0, row - _LOOK_AHEAD)
    return list(cues[first : row + _LOOK_AHEAD + 2]), row - first


def _following(cues: Sequence[Cue], row: int) -> Cue | None:
    """The next cue in the same place on the screen: a sign may well overlap dialogue."""
    place = _place(cues[row])
    return next((c for c in cues[row + 1 : row + 1 + _LOOK_AHEAD] if _place(c) == place), None)


def _place(cue: Cue) -> list[str]:
    attributes = dict(cue.attributes)
    settings = (cue.target or cue.source) + " " + attributes.get("vtt.settings", "")
    return [attributes.get("ass.style", ""), *_PLACEMENT.findall(settings)]


def _is_copy(cue: Cue) -> bool:
    text = wording(cue.target)
    return text == wording(cue.source) and _is_sentence(text)


def _is_in_other_script(text: str, language: str) -> bool:
    """With no source to compare, English in a Chinese file or the reverse can still be told."""
    text = wording(text)
    unspaced = [words.is_unspaced(character) for character in text if character.isalpha()]
    if languages.has_spaces(language):
        return all(unspaced) and _is_sentence(text)
    return not any(unspaced) and len(text.split()) > 2 and _is_sentence(text)


def _is_sentence(text: str) -> bool:
    """Names, cries and code are often the same in both languages; a sentence is not."""
    if sum(c.isalpha() and words.is_unspaced(c) for c in text) > 1:
        return True
    tokens = [token.strip('.,;:?!…"“”-—♪[]()') for token in text.split()]
    found = list(dict.fromkeys(t for t in tokens if t.replace("'", "").isalpha()))
    return len(found) > 2 if text.isupper() else len(found) > 1 and any(map(str.islower, found))


def _is_bilingual(text: str) -> bool:
    """Re-breaking would run a Chinese line into the English one beneath it."""
    lines = plain(text).split("\n")
    return len({any(map(words.is_unspaced, line)) for line in lines}) > 1
