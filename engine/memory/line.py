"""One confirmed sentence and its translation."""

import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

# Source and target.
Languages = tuple[str, str]

# How the place of a line that was confirmed in the editor begins.
IN_EDITOR = "cue "

_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "…": "..."})


@dataclass(frozen=True, slots=True)
class Line:
    """Plain text on both sides: no markup, speaker labels or line breaks."""

    source: str
    target: str
    languages: Languages
    # The file or project that taught it.
    origin: str = ""
    # The source sentence before it.
    context: str = ""
    # Tells apart the repeats of one sentence within an origin.
    place: str = ""
    # Its speaker, sound and picture, where they are known, from `Situation.pack`.
    features: bytes = b""
    # Seconds since 1970. The store fills in the present for 0.
    confirmed_at: int = 0
    # Given by the store and never reused: a changed line gets a new one.
    id: int = 0
    # Where the user divided the target over its cues, as `sentences.Group.cuts` gives it.
    cuts: str = ""

    @property
    def is_typed(self) -> bool:
        """Whether it was confirmed in the editor, not learned from a file."""
        return self.place.startswith(IN_EDITOR)


def wording(text: str) -> str:
    """What two sentences share when one repeats the other, however each was typed."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).split())


def origin_of(path: Path) -> str:
    # A name that is not valid Unicode cannot go into SQLite as it is.
    return str(path.resolve()).encode(errors="replace").decode()


def parse_date(text: str) -> int:
    """An ISO 8601 date as `Line.confirmed_at`; 0 if it is not one."""
    try:
        date = datetime.fromisoformat(text)
    except ValueError:
        return 0
    # A wrong clock must not outrank what the user confirms from now on.
    return max(0, int(min(date.replace(tzinfo=date.tzinfo or UTC), datetime.now(UTC)).timestamp()))
