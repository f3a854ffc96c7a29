"""Cuts timed words into cues, and times the cues as a style profile wants them."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from engine.subtitles import markup, words
from engine.subtitles.checks import FILM_FPS
from engine.subtitles.cue import Cue
from engine.subtitles.line_breaks import break_lines, house_style
from engine.subtitles.profiles import Profile

# No cue runs over a pause this long.
_SILENCE_MS = 1200
_LEAD_MS, _LINGER_MS = 40, 300
# To be read, cues may run this far ahead of their speech or behind it, and no further.
_MOST_DRIFT_MS = 1200
# For a profile with no limits of its own.
_LONGEST_MS, _WIDEST = 7000, 84

# In the units of a cut's cost.
_CUE_COST = 1.0
_INNER_SENTENCE_COST = 2.5
_FLASH_COST = 6.0
_PAUSE_MS_A_UNIT = 150


@dataclass(frozen=True, slots=True)
class Word:
    """`text` has its punctuation, and the space before it if there is one."""

    start_ms: int
    end_ms: int
    text: str


def spot(
    heard: Sequence[Word], profile: Profile, duration_ms: int, frame_rate: float | None = None
) -> list[Cue]:
    """Cues that pass the profile, unless the speech is too fast for its reading speed."""
    cues = [cue for run in _runs(heard) for cue in _cut(run, profile)]
    gap_ms = round(profile.min_gap_frames * 1000 / (frame_rate or FILM_FPS))
    needs_ms = [_reading_ms(cue.source, profile) for cue in cues]
    starts_ms = _readable_starts(cues, [need + gap_ms for need in needs_ms], duration_ms + gap_ms)
    timed = []
    for row, (cue, start_ms) in enumerate(zip(cues, starts_ms, strict=True)):
        longest_ms = start_ms + (profile.max_duration_ms or math.inf)
        end_ms = max(min(cue.end_ms + _LINGER_MS, duration_ms), start_ms + needs_ms[row])
        end_ms = int(min(end_ms, longest_ms))
        if row + 1 < len(cues):
            next_ms = starts_ms[row + 1]
            if next_ms - end_ms < max(profile.close_gaps_under_ms, gap_ms):
                may_close = next_ms - gap_ms <= longest_ms
                end_ms = next_ms - (gap_ms if may_close else profile.close_gaps_under_ms)
        timed.append(Cue(start_ms, end_ms, cue.source))
    return timed


def _runs(heard: Sequence[Word]) -> Iterator[Sequence[Word]]:
    first = 0
    for index in range(1, len(heard) + 1):
        if index == len(heard) or heard[index].start_ms - heard[index - 1].end_ms >= _SILENCE_MS:
            yield heard[first:index]
            first = index


def _cut(run: Sequence[Word], profile: Profile) -> list[Cue]:
    """The cheapest way through the places to cut. The cues have the times of their speech."""
    text = "".join(word.text for word in run)
    ends = list(accumulate(len(word.text) for word in run))

    def time_ms(offset: int, *, is_end: bool) -> int:
        """A recogniser's word may be several of ours, as in Chinese."""
        index = min(bisect_right(ends, offset - is_end), len(run) - 1)
        word = run[index]
        share = 1 - (ends[index] - offset) / len(word.text)
        return round(word.start_ms + share * (word.end_ms - word.start_ms))

    points = [(0, 0.0), *words.break_points(text, profile.language), (len(text), 0.0)]
    starts_ms = [time_ms(offset, is_end=False) for offset, _ in points]
    ends_ms = [time_ms(offset, is_end=True) for offset, _ in points]
    pauses = [max(0, a - b) / _PAUSE_MS_A_UNIT for a, b in zip(starts_ms, ends_ms, strict=True)]
    widest = profile.line_length * (profile.max_lines or 2) or _WIDEST
    # With room to linger, and to close the gap to the next cue.
    longest_ms = (profile.max_duration_ms or _LONGEST_MS) - _LINGER_MS

    best: list[tuple[float, int, str]] = [(0.0, 0, "")]
    for last in range(1, len(points)):
        options: list[tuple[float, int]] = []
        inner = 0.0
        for first in reversed(range(last)):
            width = profile.width(text[points[first][0] : points[last][0]].strip())
            if options and (width > widest or ends_ms[last] - starts_ms[first] > longest_ms):
                break
            cost = best[first][0] + inner + _CUE_COST + 3 * (width / widest) ** 2
            if last + 1 < len(points):
                cost += max(points[last][1] - pauses[last], points[last][1] / 4)
                room = (starts_ms[last] - starts_ms[first]) / max(profile.min_duration_ms, 1)
                cost += _FLASH_COST * max(0, 1 - room)
            options.append((cost, first))
            inner += max(0, pauses[first] - 2)
            inner += _INNER_SENTENCE_COST * (points[first][1] == words.SENTENCE)
        for cost, first in sorted(options):
            lines = _laid_out(text[points[first][0] : points[last][0]], profile)
            if first == last - 1 or _fits(lines, profile):
                best.append((cost, first, lines))
                break
    cues = []
    last = len(points) - 1
    while last:
        _, first, lines = best[last]
        if any(map(str.isalnum, lines)):
            cues.append(Cue(starts_ms[first], ends_ms[last], lines))
        last = first
    return cues[::-1]


def _laid_out(text: str, profile: Profile) -> str:
    return break_lines(house_style(markup.escape(" ".join(text.split())), profile), profile)


def _fits(lines: str, profile: Profile) -> bool:
    lengths = profile.line_lengths(lines)
    return (
        len(lengths) <= (profile.max_lines or math.inf)
        and max(lengths) <= (profile.line_length or math.inf)
        and min(lengths) >= profile.line_balance * max(lengths)
    )


def _reading_ms(text: str, profile: Profile) -> int:
    needs = [profile.min_duration_ms, 1]
    if profile.reading_speed:
        needs.append(math.ceil(profile.length(text) * 1000 / profile.reading_speed))
    if profile.words_per_minute:
        needs.append(math.ceil(len(text.split()) * 60_000 / profile.words_per_minute))
    return max(needs)


def _readable_starts(cues: list[Cue], rooms_ms: list[int], end_ms: int) -> list[int]:
    """In-times that give each cue its room and lie, by least squares, nearest to the speech."""
    spoken = [max(0, cue.start_ms - _LEAD_MS) for cue in cues]
    rooms_ms = list(rooms_ms)
    while True:
        # Less the room of all cues before them, the in-times need only never fall.
        before = list(accumulate(rooms_ms, initial=0))
        wanted = [start - taken for start, taken in zip(spoken, before, strict=False)]
        starts: list[int] = []
        has_given_up = False
        for first, end, level in _pooled(wanted):
            level = max(0, min(level, max(end_ms - before[-1], level - _MOST_DRIFT_MS // 2)))
            starts += (level + taken for taken in before[first:end])
            if any(abs(level - each) > _MOST_DRIFT_MS for each in wanted[first:end]):
                # Too fast for too long: in time and hard to read is better than neither.
                for row in range(first, min(end, len(cues) - 1)):
                    room_ms = min(rooms_ms[row], max(spoken[row + 1] - spoken[row], _LINGER_MS))
                    has_given_up |= room_ms < rooms_ms[row]
                    rooms_ms[row] = room_ms
        if not has_given_up:
            return starts


def _pooled(values: list[int]) -> list[tuple[int, int, int]]:
    """Isotonic regression by pooling adjacent violators: each pool's first, end and mean."""
    pools: list[tuple[int, int, float]] = []
    for index, value in enumerate(values):
        first, mean = index, float(value)
        while pools and pools[-1][2] > mean:
            earlier, _, other = pools.pop()
            mean = (other * (first - earlier) + mean * (index + 1 - first)) / (index + 1 - earlier)
            first = earlier
        pools.append((first, index + 1, mean))
    return [(first, end, round(mean)) for first, end, mean in pools]
