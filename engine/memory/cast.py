"""The voices of a series' named speakers, by which they are known again in the next episode."""

import json

import numpy as np

from engine.memory.series import Series

VERSION = 1


def load_cast(series: Series) -> dict[str, np.ndarray]:
    try:
        stored = json.loads((series.folder / "cast.json").read_bytes())
    except FileNotFoundError:
        return {}
    return {name: np.array(voice, np.float32) for name, voice in stored["voices"].items()}
