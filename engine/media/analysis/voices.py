"""A voice as a vector that means the same in every recording."""

import numpy as np

from engine.media.analysis.result import CEPSTRA, ENERGY, FIRST_CEPSTRUM, PITCH, SPEECH

LEAST_FRAMES = 8
_QUIETER_DB = 25


def voiced(frames: np.ndarray) -> np.ndarray:
    """The rows of `Sound.frames` in which the vocal folds sound."""
    rows = frames[(frames[:, SPEECH] > 0.35) & (frames[:, PITCH] > 0)].astype(np.float32)
    return rows[rows[:, ENERGY] > rows[:, ENERGY].max(initial=-200) - _QUIETER_DB]


def voice_vector(rows: np.ndarray) -> np.ndarray:
    spread = 60 / (np.arange(CEPSTRA) + 2) + 2
    cepstra = rows[:, FIRST_CEPSTRUM:].mean(axis=0) / spread / 4
    return np.append(cepstra, (np.median(rows[:, PITCH]) - 18) / 7).astype(np.float32)
