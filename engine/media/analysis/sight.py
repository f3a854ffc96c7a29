"""Shows a video's frames to the networks that `engine.models.vision` has exported."""

import json
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import av
import numpy as np

from engine.media.analysis.decoding import upright
from engine.media.analysis.voices import unit
from engine.media.inference import open_network

_SURE, _MOST_OBJECTS = 0.35, 8
_PADDING = 114  # The grey that YOLO was trained with.


class Eye:
    """A network, and what it has made of each frame so far."""

    def __init__(self, network: Path) -> None:
        self._network = open_network(network)
        self._height, self._width = self._network.get_inputs()[0].shape[2:]
        self._names = json.loads(self._network.get_modelmeta().custom_metadata_map["names"])
        self._seen: list[np.ndarray] = []

    def look(self, frame: av.VideoFrame) -> None:
        # A detector needs shapes as they are, whereas padding would make all scenes look alike.
        pixels = upright(frame, self._width, self._height, stretch=not self._names)
        canvas = np.full((self._height, self._width, 3), _PADDING, np.float32)
        canvas[: pixels.shape[0], : pixels.shape[1]] = pixels
        (output,) = self._network.run(None, {"pixels": canvas.transpose(2, 0, 1)[None] / 255})
        self._seen.append((output[0] if self._names else unit(output[0])).astype(np.float16))

    def findings(self) -> np.ndarray:
        """A row for each look: its embedding, or a detector's names, padded with empty ones."""
        seen = np.array(self._seen)
        if not self._names or not len(seen):
            return seen
        surest = np.argsort(-seen, axis=1)[:, :_MOST_OBJECTS]
        is_sure = np.take_along_axis(seen, surest, axis=1) >= _SURE
        return np.where(is_sure, np.array(self._names)[surest], "")


def looking(eyes: list[Eye], thread: ThreadPoolExecutor) -> Callable[[av.VideoFrame], None]:
    """A function that shows a frame to the eyes on `thread`, and returns while they look."""
    pending: list[Future[None]] = []

    def look(frame: av.VideoFrame) -> None:
        # Frames must not pile up faster than they are looked at.
        while pending:
            pending.pop().result()
        pending.extend(thread.submit(eye.look, frame) for eye in eyes)

    return look
