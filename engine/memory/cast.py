"""The voices of a series' named speakers, by which they are known again in the next episode."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from filelock import FileLock

from engine.atomic import write_atomically
from engine.errors import UserError
from engine.media.analysis.result import VOICE_WIDTH
from engine.media.analysis.voices import unit
from engine.memory.series import Series

# The vectors are those of one voice network, so another network needs another version.
VERSION = 1

Cast = Mapping[str, np.ndarray]


def load_cast(series: Series) -> Cast:
    """Each name's mean voice over the episodes."""
    sums: dict[str, np.ndarray] = {}
    for cast in _read(_path(series)).values():
        for name, voice in cast.items():
            sums[name] = sums.get(name, 0) + np.array(voice, np.float32)
    return {name: unit(voice) for name, voice in sums.items()}


def store_cast(series: Series, episode: str, cast: Cast) -> None:
    """In place of what this episode had, so that a name that was changed or undone is forgotten."""
    path = _path(series)
    path.parent.mkdir(parents=True, exist_ok=True)
    voices = {name: voice.astype(float).round(4).tolist() for name, voice in cast.items()}
    with FileLock(f"{path}.lock"):
        episodes = _read(path)
        if episodes.get(episode, {}) != voices:
            content = {"version": VERSION, "episodes": episodes | {episode: voices}}
            write_atomically(path, json.dumps(content).encode())


def forget_cast(series: Series) -> None:
    _path(series).unlink(missing_ok=True)


def _path(series: Series) -> Path:
    return series.folder / "voices.json"


def _read(path: Path) -> dict[str, dict[str, list[float]]]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise UserError(f"{path}: was written by a newer subloom")
        return {
            episode: {
                name: np.array(voice, float).reshape(VOICE_WIDTH).tolist()
                for name, voice in cast.items()
            }
            for episode, cast in stored["episodes"].items()
        }
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path}: the known voices cannot be read; delete the file") from error
