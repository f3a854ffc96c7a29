"""How likely it is that a sentence ends between two cues, from their words and the pause."""

import math
from collections.abc import Sequence
from itertools import pairwise

import regex

from engine import languages
from engine.subtitles.cue import Cue
from engine.subtitles.speakers import stated_speaker
from engine.translate import english, punctuation
from engine.translate.parts import Kind, Layout, Part
from engine.translate.rolling import repeats

CERTAIN = math.inf

_LONGEST_PAUSE_MS = 4000
_OVERLAP_MS = 120  # Less than this is careless timing, not two things at once.
_SIGN = regex.compile(r"\\(?:pos|move)\(")
_MANNER = regex.compile(r"\\an?\d+|<v[ .][^>]*>")
_MANNER_ATTRIBUTES = frozenset(["ass.style", "ass.name", "ass.layer"])
_WORDS = regex.compile(r"[\p{L}\d]+(?:['’]\p{L}+)?")
_FULL_STOP = regex.compile(r"(?<!\.)[.。।۔][\"'”’」]?$")
_COMMA = regex.compile(r"[,;:，、；：،][\"'”’]?$")
# Such as "#2: Getting Started".
_TITLE_CASE = regex.compile(r"[#\d:. ]*\p{Lu}\S*(?: (?:\p{Ll}{1,3} ){0,2}[\p{Lu}\d]\S*)+")
_UNFINISHED_ZH = regex.compile(
    r"(?:[和与與跟及或把被给給让讓在从從向对對是将將为為]|因为|因為|如果|但是|所以|而且|然后|然後"
    r"|的话|的話|的时候|的時候|之后|之後|以后|以後|之前|觉得|覺得|认为|認為|关于|關於|就|都|一个|一個)$"
)
_CUT_SHORT_ZH = regex.compile(
    r"(?:[和与與跟及或把被给給让讓在从從向对對是将將为為的就都]|一个|一個)$"
)
_DEPENDENT_ZH = regex.compile(
    r"^(?:\p{Han}{0,2})(?:如果|要是|因为|因為|虽然|雖然|只要|即使|既然|为了|為了)"
)
_FINISHED_ZH = regex.compile(r"[吗嗎呢吧啊呀嘛啦哦喔了]$")
_CONTINUING_ZH = regex.compile(
    r"^(?:[的就才也都还還并並而或和与與却卻来來]|以及|以便|从而|從而|其中|包括)"
)


def structural_odds(first: Cue, second: Cue, before: Layout, after: Layout) -> float | None:
    """±CERTAIN where the user, the markup or a full stop settles the matter; otherwise None."""
    if first.joins_next is not None:
        return -CERTAIN if first.joins_next else CERTAIN
    if not before.spoken or not after.spoken:
        return CERTAIN
    last, following = before.spoken[-1], after.spoken[0]
    apart = (
        last.closed
        or following.opens_turn
        or len({stated_speaker(cue).casefold() for cue in (first, second)} - {""}) > 1
        or Kind.SONG in (last.kind, following.kind)
        or second.start_ms < first.end_ms - _OVERLAP_MS
        or second.start_ms > first.end_ms + _LONGEST_PAUSE_MS
        or repeats(first, second)
        or _SIGN.search(first.source + second.source)
        or (_manner(first) != _manner(second) and _is_placed_or_voiced(first, second, after))
        or (last.text.isupper() != following.text.isupper() and _shouts(last.text, following.text))
    )
    return CERTAIN if apart else None


def wording_odds(last: str, following: str, pause_ms: int, language: str, stops: bool) -> float:
    """The log-odds of an end. `stops`: whether the cues nearby end sentences with full stops."""
    pause = min(max(pause_ms, 0), 2500) / 1000
    if punctuation.TRAILING.search(last):
        resumes = punctuation.LEADING.match(following) or following[0].islower()
        return -2.0 if resumes else 4.0
    if _COMMA.search(last):
        return pause - 3.0
    if punctuation.LEADING.match(following):
        # With no full stops to say otherwise, it is somebody who is heard from mid-sentence.
        return pause - 2.0 if stops else 1.0
    if not languages.has_spaces(language):
        return _unspaced_odds(last, following, pause, stops)

    ending, opening = _WORDS.findall(last[-40:]), _WORDS.findall(following[:40])
    if not ending or not opening:
        return 4.0
    last_word, first_word = (word.replace("’", "'") for word in (ending[-1], opening[0]))
    is_english = languages.base(language) in ("en", "")
    odds = 2.0 * pause - (3.5 if stops else 1.5)
    if is_english and last_word.lower() in english.UNFINISHED:
        odds -= 3.5
    if first_word[0].isupper() and not following.isupper() and first_word.split("'")[0] != "I":
        if is_english and first_word.lower() in english.NO_NAMES:
            return odds + 4.5
        return odds + (1.0 if stops else 2.5) + 3.0 * bool(_TITLE_CASE.fullmatch(last[:80]))
    if is_english:
        odds += 1.0 * (first_word.lower() in english.OPENING)
        odds -= 1.5 * (first_word.lower() in english.CONTINUING)
    if first_word == "I" or first_word.startswith("I'"):
        odds += 0.7
    elif not first_word[0].islower() and not first_word[0].isdigit():
        odds += 0.5  # The script, or the file, has no case to go by.
    return odds


def is_marked(last: str, following: str, language: str) -> bool:
    """Whether a comma or an ellipsis stands between two cues, or a word such as "the"."""
    if languages.base(language) in ("en", "") and last.split()[-1].lower() in english.NEVER_LAST:
        return True
    marks = punctuation.TRAILING.search(last), _COMMA.search(last)
    return any(marks) or bool(punctuation.LEADING.match(following))


def has_full_stop(part: Part) -> bool:
    return bool(_FULL_STOP.search(part.text[-3:]))


def uses_full_stops(parts: Sequence[Part]) -> bool:
    """Whether these neighbouring parts end more sentences with a full stop than with nothing."""
    marked = sum(map(has_full_stop, parts))
    openings = (b.text.split()[0] for a, b in pairwise(parts) if a.text[-1].islower())
    bare = sum(word.istitle() and word.lower() in english.NO_NAMES for word in openings)
    return marked > bare


def lacks_comma(last: str, following: str) -> bool:
    """Whether the end of a Chinese cue stands for a comma, rather than cutting a phrase."""
    is_bare = regex.search(r"\p{Han}$", last) and regex.match(r"(?!的)\p{Han}", following)
    return bool(is_bare) and not _CUT_SHORT_ZH.search(last)


def _unspaced_odds(last: str, following: str, pause: float, stops: bool) -> float:
    """Such cues are nearly always whole clauses, which are safer alone than wrongly joined."""
    odds = 1.5 * pause + (-3.0 if stops else 0.5)
    odds += 2.0 * bool(_FINISHED_ZH.search(last)) - 3.0 * bool(_UNFINISHED_ZH.search(last))
    odds -= 2.0 * bool(_CONTINUING_ZH.match(following)) + 2.0 * bool(_DEPENDENT_ZH.match(last))
    return odds


def _manner(cue: Cue) -> set[object]:
    attributes = {pair for pair in cue.attributes if pair[0] in _MANNER_ATTRIBUTES}
    return {*attributes, *_MANNER.findall(cue.source)}


def _is_placed_or_voiced(first: Cue, second: Cue, after: Layout) -> bool:
    """Speech moves to the top in mid-sentence when the picture has text of its own below."""
    differences = _manner(first) ^ _manner(second)
    only_moved = all(isinstance(item, str) and item.startswith("\\") for item in differences)
    return not (only_moved and after.spoken[0].text[0].islower())


def _shouts(last: str, following: str) -> bool:
    """Whether the one in capitals is a sign or a shout, rather than a lone acronym or number."""
    capitals, other = (last, following) if last.isupper() else (following, last)
    if other == other.upper():
        return False
    return " " in capitals or (capitals is last and not following[0].islower())
