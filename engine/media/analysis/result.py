"""The analysis of a video. Times count from the start of the file, as a cue's do."""

from dataclasses import dataclass

import numpy as np

FRAME_MS = 16
CEPSTRA = 30
# The columns of `Sound.frames`. The cepstra follow.
SPEECH, PITCH, ENERGY, FIRST_CEPSTRUM = range(4)


@dataclass(frozen=True, slots=True, eq=False)
class Sound:
    # (spans, 2): the start and end in ms of each stretch of speech.
    speech: np.ndarray
    # (frames, FIRST_CEPSTRUM + CEPSTRA), one every FRAME_MS: the probability of speech, the pitch
    # in semitones above 55 Hz (0 where there is none), the energy in dB, and the MFCCs from c1.
    frames: np.ndarray


@dataclass(frozen=True, slots=True, eq=False)
class Shots:
    # The time of the first frame of each shot but the first.
    cuts_ms: np.ndarray
    # For every MOTION_MS, how much of the picture's range changes in a second, cuts left out.
    motion: np.ndarray
    # The frames at which the networks looked: one for each shot, and more for a long one.
    looks_ms: np.ndarray


MOTION_MS = 250


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    """A signal is None where its track or its model is missing."""

    sound: Sound | None = None
    shots: Shots | None = None
    # (looks, width): the CNN's embedding of each of `Shots.looks_ms`, of length 1.
    scenes: np.ndarray | None = None
    # What YOLO saw in each of them, the surest first.
    objects: tuple[tuple[str, ...], ...] | None = None
