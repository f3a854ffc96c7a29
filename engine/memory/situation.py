"""Who speaks a sentence and what is seen meanwhile, in the form that the memory keeps."""

import base64
import json
import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

VERSION = 1
SIGNALS = SPEAKER, VOICE, SCENE, MOTION, OBJECTS = "speaker", "voice", "scene", "motion", "objects"

Vector = NDArray[np.float32]

# Squared distances between voices: as likely one speaker as two, and how fast that changes.
_VOICES = {SPEAKER: (0.9, 0.15), VOICE: (1.4, 0.3)}
# The distances at which nothing is left in common. Scenes and objects have length 1.
_FAR = {SCENE: 1.0, MOTION: 2.0, OBJECTS: math.sqrt(2)}
_STILL = 0.01
_OBJECT_SLOTS = 128
# Closer than this, two measurements of one sentence differ only by how its cues were timed.
_UNCHANGED = 0.8


@dataclass(frozen=True, slots=True, eq=False)
class Situation:
    name: str = ""
    # By signal. That of SPEAKER is the voice of all the speaker's cues, and VOICE this cue's own.
    vectors: dict[str, Vector] = field(default_factory=dict)

    @classmethod
    def measured(
        cls,
        name: str = "",
        speaker: ArrayLike | None = None,
        voice: ArrayLike | None = None,
        scene: ArrayLike | None = None,
        motion: float | None = None,
        objects: Sequence[str] = (),
    ) -> Self:
        seen = np.zeros(_OBJECT_SLOTS)
        seen[[zlib.crc32(each.encode()) % _OBJECT_SLOTS for each in objects]] = 1
        vectors = {
            SPEAKER: speaker,
            VOICE: voice,
            SCENE: scene,
            MOTION: None if motion is None else [math.log(motion + _STILL)],
            OBJECTS: seen / np.linalg.norm(seen) if objects else None,
        }
        found = {k: np.asarray(v, np.float32) for k, v in vectors.items() if v is not None}
        return cls(name.casefold(), found)

    def pack(self) -> bytes:
        """For `Line.features`. Empty if nothing is known."""
        if not (self.name or self.vectors):
            return b""
        coded = {
            k: base64.b64encode(v.astype("<f2").tobytes()).decode() for k, v in self.vectors.items()
        }
        return json.dumps({"version": VERSION, "name": self.name, "vectors": coded}).encode()


@lru_cache(maxsize=8192)
def unpack(features: bytes) -> Situation:
    """What a later version stored counts as unknown."""
    stored = json.loads(features or b"{}")
    if stored.get("version") != VERSION:
        return Situation()
    vectors = {
        signal: np.frombuffer(base64.b64decode(text), "<f2").astype(np.float32)
        for signal, text in stored["vectors"].items()
    }
    return Situation(stored["name"], vectors)


def updated(old: bytes, new: bytes) -> bytes:
    """A sentence's features, measured again. `old` itself if that has told nothing new.

    What is missing now, because the video is not at hand or not analysed yet, is kept.
    """
    if not new or new == old:
        return old
    before, now = unpack(old), unpack(new)
    name = now.name if now.name or SPEAKER in now.vectors else before.name
    [[closeness]] = Situations.of([before]).closeness(Situations.of([Situation("", now.vectors)]))
    is_same = all(closeness[SIGNALS.index(signal)] > _UNCHANGED for signal in now.vectors)
    if is_same and name == before.name:
        return old
    return Situation(name, before.vectors | now.vectors).pack()


@dataclass(frozen=True, slots=True)
class Situations:
    """Many, to be compared all at once."""

    names: NDArray[np.object_]
    # By signal and width, as vectors from another network cannot be compared. A lack is NaN.
    tables: dict[tuple[str, int], Vector]

    @classmethod
    def of(cls, situations: Sequence[Situation]) -> Self:
        tables: dict[tuple[str, int], Vector] = {}
        for row, situation in enumerate(situations):
            for signal, vector in situation.vectors.items():
                if (key := (signal, len(vector))) not in tables:
                    tables[key] = np.full((len(situations), len(vector)), np.nan, np.float32)
                tables[key][row] = vector
        return cls(np.array([situation.name for situation in situations], object), tables)

    def take(self, rows: Sequence[int]) -> "Situations":
        rows = list(rows)
        return Situations(
            self.names[rows], {key: table[rows] for key, table in self.tables.items()}
        )

    def closeness(self, others: "Situations") -> Vector:
        """(others, ours, SIGNALS): 0 for unlike, 1 for the same, and NaN where a side lacks it."""
        found = np.full((len(others.names), len(self.names), len(SIGNALS)), np.nan, np.float32)
        for key in self.tables.keys() & others.tables.keys():
            ours, theirs, column = self.tables[key], others.tables[key], SIGNALS.index(key[0])
            squares = np.vecdot(theirs, theirs)[:, None] + np.vecdot(ours, ours)
            distances = (squares - 2 * theirs @ ours.T).clip(0)
            found[..., column] = np.fmax(found[..., column], _closeness(key[0], distances))
        # Names outrank voices, so that the user's correction always counts.
        named = (others.names != "")[:, None] & (self.names != "")
        is_same = (others.names[:, None] == self.names)[named]
        found[named, SIGNALS.index(SPEAKER)] = is_same
        found[named, SIGNALS.index(VOICE)] *= is_same
        return found


def _closeness(signal: str, squared_distances: Vector) -> Vector:
    if signal in _VOICES:
        middle, spread = _VOICES[signal]
        return (1 - np.tanh((squared_distances - middle) / (2 * spread))) / 2
    return (1 - np.sqrt(squared_distances) / _FAR[signal]).clip(0)
