"""One timed subtitle, with its translation."""

from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    UNTRANSLATED = "untranslated"
    DRAFT = "draft"
    EDITED = "edited"
    CONFIRMED = "confirmed"

    @property
    def is_users(self) -> bool:
        """Whether the translation is the user's own work, which no machine result may replace."""
        return self in (State.EDITED, State.CONFIRMED)


@dataclass(frozen=True, slots=True)
class Cue:
    """`source` and `target` carry inline markup (see `markup`), with "\\n" between lines."""

    start_ms: int
    end_ms: int
    source: str
    target: str = ""
    state: State = State.UNTRANSLATED
    # Unique in a document and never reused. The revision rises with every change, undo included.
    id: int = 0
    revision: int = 0
    # What the file said beside the times and the text (style, position, ...), as name and value.
    attributes: tuple[tuple[str, str], ...] = ()
    # The user's word on whether the sentence runs on into the next cue; None leaves it to us.
    joins_next: bool | None = None
    # Why the translator doubts its draft.
    doubts: tuple[str, ...] = ()
    # The memory's lines, by id, that shaped the draft.
    shaped_by: tuple[int, ...] = ()
    # The draft was made again because of a line that was confirmed later.
    redrafted: bool = False
    # False for a free rendering that the memory should not learn.
    teaches: bool = True
    # The source that the translation was made for, while it differs from the present one.
    former_source: str | None = None
    note: str = ""
    # Findings that the user has dismissed for this cue.
    waived: tuple[str, ...] = ()
    # The name that the user gave to whoever speaks it. Read it with `speakers.stated_speaker`.
    speaker: str = ""
