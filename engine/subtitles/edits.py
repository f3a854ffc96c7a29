"""Edits to cues' text and state. Each function makes an `Edit` for `Document.apply`.

Those that take `cues` work on a whole selection at once. Times are changed in `timing`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from engine.errors import UserError
from engine.subtitles import spans, words
from engine.subtitles.cue import Cue, State
from engine.subtitles.line_breaks import break_lines
from engine.subtitles.markup import plain
from engine.subtitles.profiles import Profile
from engine.subtitles.track import Edit, Track

Side = Literal["source", "target"]

NEW_CUE_MS = 2000
# Two frames of film.
GAP_MS = 83
_LEAST_ROOM_MS = 300


def text_of(cue: Cue, side: Side) -> str:
    return cue.source if side == "source" else cue.target


def wording(text: str) -> str:
    """The words alone, so that markup and line breaks do not count as a change."""
    lines = plain(text).split("\n")
    return " ".join(words.join_all(lines).split())


def with_text(cue: Cue, side: Side, text: str) -> Cue:
    """The cue as the user's change to its text leaves it."""
    if text == text_of(cue, side):
        return cue
    is_reworded = wording(text) != wording(text_of(cue, side))
    if side == "target":
        if not text.strip():
            return replace(_cleared(cue), target=text)
        if not is_reworded and cue.state == State.CONFIRMED:
            return replace(cue, target=text)
        return replace(cue, target=text, state=State.EDITED, doubts=(), redrafted=False)
    if not cue.target or not is_reworded:
        return replace(cue, source=text)
    former = cue.source if cue.former_source is None else cue.former_source
    return replace(
        cue,
        source=text,
        former_source=None if wording(former) == wording(text) else former,
        # The user vouched for another pair, so the memory must not learn this one unseen.
        state=State.EDITED if cue.state == State.CONFIRMED else cue.state,
    )


def type_text(cue: Cue, side: Side, text: str) -> Edit:
    """One keystroke's result. Those that follow it in the same text box join its undo step."""
    title = "Edit source" if side == "source" else "Edit translation"
    return Edit(title, (with_text(cue, side, text),), run=(side, cue.id))


def clear_translation(cues: Iterable[Cue]) -> Edit:
    return Edit("Clear translation", tuple(map(_cleared, cues)))


def confirm(cues: Iterable[Cue], *, teach: bool = True) -> Edit:
    """Cues with no translation are passed over."""
    confirmed = (
        replace(
            cue,
            state=State.CONFIRMED,
            teaches=teach,
            doubts=(),
            redrafted=False,
            former_source=None,
        )
        for cue in cues
        if plain(cue.target)
    )
    return Edit("Confirm" if teach else "Confirm without teaching", tuple(confirmed))


def unconfirm(cues: Iterable[Cue]) -> Edit:
    reopened = (replace(cue, state=State.EDITED) for cue in cues if cue.state == State.CONFIRMED)
    return Edit("Unconfirm", tuple(reopened))


def set_note(cue: Cue, note: str) -> Edit:
    return Edit("Edit note", (replace(cue, note=note),), run=("note", cue.id))


def waive(cues: Iterable[Cue], rule: str) -> Edit:
    waived = (replace(cue, waived=(*cue.waived, rule)) for cue in cues if rule not in cue.waived)
    return Edit("Waive finding", tuple(waived))


def unwaive(cues: Iterable[Cue]) -> Edit:
    return Edit("Restore waived findings", tuple(replace(cue, waived=()) for cue in cues))


def italics(cues: Iterable[Cue], side: Side = "target") -> Edit:
    """Italicise whole cues, or set them upright if all are italic already.

    For part of a text, pass `spans.toggle_italics` to `type_text`.
    """
    texts = [(cue, text) for cue in cues if plain(text := text_of(cue, side))]
    upright = [(cue, text) for cue, text in texts if not spans.is_italic(text)]
    changed = (with_text(cue, side, spans.toggle_italics(text)) for cue, text in upright or texts)
    return Edit("Italics", tuple(changed))


def rebreak(cues: Iterable[Cue], profile: Profile, side: Side = "target") -> Edit:
    """`profile` is for the language of `side`. No word changes, so no state does."""
    return Edit(
        "Re-break lines",
        tuple(
            replace(cue, source=break_lines(cue.source, profile))
            if side == "source"
            else replace(cue, target=break_lines(cue.target, profile))
            for cue in cues
        ),
    )


def insert(start_ms: int, end_ms: int, source: str = "") -> Edit:
    """The new cue's row is in the `inserted` of the change that `apply` returns."""
    start_ms, end_ms = max(0, min(start_ms, end_ms)), max(0, start_ms, end_ms)
    return Edit("Insert cue", (Cue(start_ms, max(end_ms, start_ms + 1), source),))


def insert_at(track: Track, time_ms: int) -> Edit:
    """A cue of the usual length, ending before the next one where there is room."""
    row = track.row_from(time_ms)
    room = track.cues[row].start_ms - GAP_MS - time_ms if row < len(track.cues) else NEW_CUE_MS
    return insert(time_ms, time_ms + min(max(room, _LEAST_ROOM_MS), NEW_CUE_MS))


def insert_after(track: Track, cue: Cue) -> Edit:
    row = track.row_of(cue.id) + 1
    start_ms = cue.end_ms + GAP_MS
    if row < len(track.cues):  # With no gap to fill, it must still come next in the table.
        start_ms = max(cue.start_ms, min(start_ms, track.cues[row].start_ms - _LEAST_ROOM_MS))
    return insert_at(track, start_ms)


def insert_before(track: Track, cue: Cue) -> Edit:
    row = track.row_of(cue.id)
    end_ms = cue.start_ms - GAP_MS
    start_ms = end_ms - NEW_CUE_MS
    if row:
        previous = track.cues[row - 1]
        free_from = min(previous.end_ms + GAP_MS, end_ms - _LEAST_ROOM_MS)
        start_ms = max(start_ms, free_from, previous.start_ms)
    return insert(start_ms, max(end_ms, max(start_ms, 0) + _LEAST_ROOM_MS))


def delete(cues: Iterable[Cue]) -> Edit:
    return Edit("Delete", remove=tuple(cue.id for cue in cues))


def split(
    cue: Cue,
    source_at: int | None = None,
    target_at: int | None = None,
    time_ms: int | None = None,
    *,
    source_language: str = "",
    target_language: str = "",
    gap_ms: int = GAP_MS,
) -> Edit:
    """Divide source and translation, each at its own cursor (an offset in Python characters).

    A text with no cursor inside it is divided at its best break near the same share. Unless
    `time_ms` lies inside the cue, the time is shared out by the length of the text.
    """
    duration = cue.end_ms - cue.start_ms
    if duration < 2:
        raise UserError("This cue is too short to split.")
    at_time = time_ms if time_ms is not None and cue.start_ms < time_ms < cue.end_ms else None
    shares = (
        _share(cue.source, source_at),
        _share(cue.target, target_at),
        at_time and (at_time - cue.start_ms) / duration,
    )
    share = next(filter(None, shares), 0.5)

    def halves(text: str, cursor: int | None, language: str) -> Sequence[str]:
        if cursor is not None and _share(text, cursor):
            return spans.cut(text, cursor)
        return divide(text, (share, 1 - share), language)

    sources = halves(cue.source, source_at, source_language)
    targets = halves(cue.target, target_at, target_language)
    if at_time is None:
        lengths = [len(plain(half)) for half in (sources if all(sources) else targets)]
        share = lengths[0] / sum(lengths) if all(lengths) else 0.5
        at_time = cue.start_ms + min(max(round(duration * share), 1), duration - 1)
    end_ms = at_time - gap_ms if at_time - cue.start_ms > 2 * gap_ms else at_time
    first = replace(cue, end_ms=end_ms, source=sources[0], joins_next=None)
    second = replace(cue, start_ms=at_time, source=sources[1], id=0, note="")
    return Edit("Split cue", (_retold(first, targets[0]), _retold(second, targets[1])))


def merge(cues: Sequence[Cue], profile: Profile | None = None) -> Edit:
    """One cue from several, in order. With the target's profile, extra lines are re-broken."""
    if len(cues) < 2:
        raise UserError("There is no other cue to merge with.")
    merged = combine(cues)
    if profile and profile.max_lines and merged.target.count("\n") >= profile.max_lines:
        merged = replace(merged, target=break_lines(merged.target, profile))
    return Edit("Merge cues", (merged,), tuple(cue.id for cue in cues[1:]))


def combine(cues: Sequence[Cue]) -> Cue:
    """The first cue, holding the time, text and notes of all."""
    states = {cue.state for cue in cues if cue.source or cue.target}
    if len(states) > 1:
        states = {State.EDITED if any(state.is_users for state in states) else State.DRAFT}
    formers = [cue.source if cue.former_source is None else cue.former_source for cue in cues]
    speakers = {cue.speaker for cue in cues} - {""}
    is_revised = any(cue.former_source is not None for cue in cues)
    return replace(
        cues[0],
        start_ms=min(cue.start_ms for cue in cues),
        end_ms=max(cue.end_ms for cue in cues),
        source=stack(cue.source for cue in cues),
        target=stack(cue.target for cue in cues),
        state=states.pop() if states else State.UNTRANSLATED,
        joins_next=cues[-1].joins_next,
        speaker=speakers.pop() if len(speakers) == 1 else "",
        doubts=tuple(dict.fromkeys(doubt for cue in cues for doubt in cue.doubts)),
        shaped_by=tuple(dict.fromkeys(line for cue in cues for line in cue.shaped_by)),
        teaches=all(cue.teaches for cue in cues),
        former_source=stack(formers) if is_revised else None,
        note="\n".join(dict.fromkeys(cue.note for cue in cues if cue.note)),
        waived=tuple(dict.fromkeys(rule for cue in cues for rule in cue.waived)),
    )


def stack(texts: Iterable[str]) -> str:
    """Texts on lines of their own, because a space would read as a comma in Chinese."""
    first, *rest = [text.strip() for text in texts if text.strip()] or [""]
    position = spans.split_overrides(first)[0]
    return "\n".join([first, *(text.removeprefix(position) for text in rest)])


def divide(text: str, shares: Sequence[float], language: str) -> list[str]:
    """Cut text into parts of about these shares. With too few words, the last parts are empty."""
    parts = []
    rest, remaining = text, sum(shares)
    for i, share in enumerate(shares[:-1]):
        points = words.break_points(rest, language)
        # Leave a word for each later part.
        points = points[: max(1, len(points) - (len(shares) - i - 2))]
        wanted = len(rest) * share / (remaining or 1)
        remaining -= share
        scores = (
            (cost - 2 * (rest[offset] == "\n") + 20 * abs(offset - wanted) / len(rest), offset)
            for offset, cost in points
        )
        part, rest = spans.cut(rest, min(scores, default=(0, len(rest)))[1])
        parts.append(part)
    return [*parts, rest]


def join_sentence(cues: Sequence[Cue]) -> Edit:
    """Make the cues one sentence; a single cue is joined with the next."""
    return Edit("Join sentence", tuple(replace(c, joins_next=True) for c in cues[:-1] or cues))


def separate_sentence(cues: Sequence[Cue]) -> Edit:
    """End the sentence after each of the cues."""
    return Edit("Separate sentence", tuple(replace(cue, joins_next=False) for cue in cues))


def move_word(
    track: Track, cue: Cue, step: Literal[-1, 1], profile: Profile, side: Side = "target"
) -> Edit:
    """Move the last word to the next cue (`step` 1) or the first word to the previous one (-1).

    `profile` is for the language of `side`.
    """
    title = "Move word to next cue" if step > 0 else "Move word to previous cue"
    row = track.row_of(cue.id) + step
    if not 0 <= row < len(track.cues) or not plain(text_of(cue, side)):
        return Edit(title)
    neighbour = track.cues[row]
    position, text = spans.split_overrides(text_of(cue, side))
    its_position, its_text = spans.split_overrides(text_of(neighbour, side))
    points = words.break_points(text, profile.language)
    if step > 0:
        kept, word = spans.cut(text, points[-1].offset if points else 0)
        grown = spans.run_on(word, its_text)
    else:
        word, kept = spans.cut(text, points[0].offset if points else len(text))
        grown = spans.run_on(its_text, word)
    if 0 < profile.line_length < max(profile.line_lengths(grown)):
        grown = break_lines(grown, profile)
    shrunk = with_text(cue, side, kept and position + kept)
    return Edit(title, (shrunk, with_text(neighbour, side, its_position + grown)))


def _share(text: str, cursor: int | None) -> float | None:
    """How much of the text lies before the cursor; None if it divides nothing."""
    left, right = map(plain, spans.cut(text, cursor or 0))
    return len(left) / (len(left) + len(right)) if left and right else None


def _retold(cue: Cue, target: str) -> Cue:
    if not target:
        return _cleared(cue)
    # A half may no longer say what its source says, so it needs confirming again.
    state = State.EDITED if cue.state == State.CONFIRMED else cue.state
    return replace(cue, target=target, state=state)


def _cleared(cue: Cue) -> Cue:
    return replace(
        cue,
        target="",
        state=State.UNTRANSLATED,
        doubts=(),
        shaped_by=(),
        redrafted=False,
        former_source=None,
    )
