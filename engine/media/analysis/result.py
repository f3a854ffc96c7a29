"""The analysis of a video. Times count from the start of the file, as a cue's do."""

from dataclasses import dataclass

import numpy as np

FRAME_MS = 16
MOTION_MS = 250
VOICE_WIDTH = 32
PITCH_BASE_HZ = 55
# The columns of `Sound.frames`. Those of the voice are the last.
SPEECH, PITCH, ENERGY, VOICE = range(4)


@dataclass(frozen=True, slots=True, eq=False)
class Sound:
    # (spans, 2): the start and end in ms of each stretch of speech.
    speech: np.ndarray
    # (frames, VOICE + VOICE_WIDTH), one every FRAME_MS: the probability of speech, the pitch
    # in semitones above PITCH_BASE_HZ (0 for none), the energy in dB, and the voice (see `voices`).
    frames: np.ndarray


@dataclass(frozen=True, slots=True, eq=False)
class Shots:
    # The time of the first frame of each shot but the first.
    cuts_ms: np.ndarray
    # For every MOTION_MS, the mean optical flow in picture widths a second, cuts left out.
    motion: np.ndarray
    # The networks look at one frame of each shot, and at more of a long one. This is the time
    # from which each look stands for the picture.
    looks_ms: np.ndarray

    def looks_during(self, start_ms: int, end_ms: int) -> tuple[np.ndarray, np.ndarray]:
        """The indices of the looks that stand for a time, and each one's share of it."""
        end_ms = max(end_ms, start_ms + 1)
        first, last = np.searchsorted(self.looks_ms, (start_ms + 1, end_ms))
        looks = np.arange(max(0, first - 1), last)
        starts = self.looks_ms[looks].clip(start_ms)
        return looks, np.diff(starts, append=end_ms).astype(np.float32) / (end_ms - start_ms)


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    """A signal is None where its track or its model is missing."""

    sound: Sound | None = None
    shots: Shots | None = None
    # (looks, width): the CNN's embedding of each of `Shots.looks_ms`, of length 1.
    scenes: np.ndarray | None = None
    # What YOLO saw in each of them, the surest first.
    objects: tuple[tuple[str, ...], ...] | None = None
