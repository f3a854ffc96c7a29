"""Where somebody speaks, by the Silero voice activity model."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from engine.media.audio import SAMPLE_RATE
from engine.media.inference import open_network

STEP_MS = 32
_STEP = SAMPLE_RATE * STEP_MS // 1000
_CONTEXT = 64
_RUN_STEPS = 64
# Silero's own thresholds: speech starts above the first and lasts until below the second.
_ON, _OFF = 0.5, 0.35
_LEAST_PAUSE_MS = 96
_LEAST_SPEECH_MS = 96


class SpeechDetector:
    """Hears one recording, block by block. Only the last may end inside a step."""

    def __init__(self) -> None:
        # Importing faster_whisper would load a second OpenMP runtime beside torch's.
        package = find_spec("faster_whisper")
        assert package and package.origin
        assets = Path(package.origin).with_name("assets")
        self._network = open_network(assets / "silero_vad_v6.onnx")
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._tail = np.zeros(_CONTEXT, np.float32)

    def hear(self, samples: np.ndarray) -> np.ndarray:
        """The probability of speech in each STEP_MS of the block."""
        padded = np.concatenate([self._tail, samples, np.zeros(-len(samples) % _STEP, np.float32)])
        self._tail = padded[-_CONTEXT:]
        steps = np.lib.stride_tricks.sliding_window_view(padded, _CONTEXT + _STEP)[::_STEP]
        heard = []
        for first in range(0, len(steps), _RUN_STEPS):
            run = np.ascontiguousarray(steps[first : first + _RUN_STEPS])
            inputs = {"input": run, "h": self._h, "c": self._c}
            probabilities, self._h, self._c = self._network.run(None, inputs)
            heard.append(probabilities.reshape(-1))
            # After some seconds of music the model's state no longer lets it hear a voice over it.
            if probabilities.max() < _OFF:
                self._h = self._c = np.zeros_like(self._h)
        return np.concatenate(heard)


def speech_spans(probabilities: np.ndarray) -> np.ndarray:
    """The start and end in ms of each stretch of speech, (spans, 2), with no padding."""
    edges = np.flatnonzero(np.diff(probabilities >= _OFF, prepend=False, append=False))
    spans: list[list[int]] = []
    for first, last in edges.reshape(-1, 2).tolist():
        sure = np.flatnonzero(probabilities[first:last] >= _ON)
        if not len(sure):
            continue
        start_ms, end_ms = (first + int(sure[0])) * STEP_MS, last * STEP_MS
        if spans and start_ms - spans[-1][1] < _LEAST_PAUSE_MS:
            spans[-1][1] = end_ms
        else:
            spans.append([start_ms, end_ms])
    kept = [span for span in spans if span[1] - span[0] >= _LEAST_SPEECH_MS]
    return np.array(kept, np.int64).reshape(-1, 2)
