"""A voice as a vector of length 1 that means the same in every recording.

Plain statistics of a short cue's MFCCs tell its vowels more than its speaker. So a small network
(see installer/train_voices.py) maps each frame first, and the mean is taken of its outputs.
"""

from functools import cache

import numpy as np
from safetensors.numpy import load_file

from engine.media.analysis.result import PITCH, VOICE
from resources import RESOURCES

WEIGHTS = RESOURCES / "voices.safetensors"
# The probability of speech from which a frame counts.
SPEAKING = 0.35
_NEIGHBOURS = (-2, 0, 2)


def network_inputs(rows: np.ndarray) -> np.ndarray:
    """From a `Listener`'s rows. Loudness is left out, as it says more of the mix than the voice."""
    own = np.column_stack([rows[:, PITCH], rows[:, PITCH] > 0, rows[:, VOICE:]])
    near = [own.take(np.arange(len(own)) + step, axis=0, mode="clip") for step in _NEIGHBOURS]
    return np.hstack(near)  # (frames, inputs)


def with_voices(rows: np.ndarray) -> np.ndarray:
    """A `Listener`'s rows as those of `Sound.frames`: the network's outputs replace the MFCCs."""
    weights, states = _weights(), network_inputs(rows)
    for layer in range(3):
        states = np.maximum(states, 0) if layer else states
        states = states @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]
    return np.hstack([rows[:, :VOICE], states])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-9))


@cache
def _weights() -> dict[str, np.ndarray]:
    return load_file(WEIGHTS)
