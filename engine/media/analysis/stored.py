"""The parts of an analysis in the media cache. Each is made, kept and lost on its own."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from engine.media import cache
from engine.media.analysis.result import FRAME_MS, SPEECH, VOICE, VOICE_WIDTH, Shots, Sound
from engine.media.probe import Media
from engine.media.speech import STEP_MS, speech_spans

_SHOTS = "shots-v1"


def load_sound(media: Media, audio_track: int) -> Sound | None:
    if (content := cache.load(_sound_entry(media, audio_track))) is None:
        return None
    frames = np.frombuffer(content, "<f2").reshape(-1, VOICE + VOICE_WIDTH)
    return Sound(speech_spans(frames[:: STEP_MS // FRAME_MS, SPEECH]), frames)


def store_sound(media: Media, audio_track: int, frames: Iterable[np.ndarray]) -> None:
    with cache.storing(_sound_entry(media, audio_track)) as append:
        for rows in frames:
            append(rows.astype("<f2").tobytes())


def _sound_entry(media: Media, audio_track: int) -> Path:
    return cache.entry(media.path, f"voices-v1-{media.audio_tracks[audio_track].stream}")


def load_shots(media: Media) -> Shots | None:
    arrays = _load_arrays(cache.entry(media.path, _SHOTS), 3)
    return Shots(*arrays) if arrays else None


def store_shots(media: Media, shots: Shots) -> None:
    _store_arrays(cache.entry(media.path, _SHOTS), shots.cuts_ms, shots.motion, shots.looks_ms)


def load_findings(media: Media, network: Path, shots: Shots) -> np.ndarray | None:
    """What a network made of the shots' looks. See `Eye.findings`."""
    arrays = _load_arrays(_findings_entry(media, network), 2)
    # In a damaged film, a later pass need not have chosen the same frames.
    return arrays[1] if arrays and np.array_equal(arrays[0], shots.looks_ms) else None


def store_findings(media: Media, network: Path, shots: Shots, findings: np.ndarray) -> None:
    _store_arrays(_findings_entry(media, network), shots.looks_ms, findings)


def _findings_entry(media: Media, network: Path) -> Path:
    return cache.entry(media.path, f"{network.stem}-{network.parent.name}")


def _load_arrays(path: Path, count: int) -> list[np.ndarray] | None:
    if (content := cache.load(path)) is None:
        return None
    file = io.BytesIO(content)
    return [np.load(file) for _ in range(count)]


def _store_arrays(path: Path, *arrays: np.ndarray) -> None:
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array, allow_pickle=False)
    with cache.storing(path) as append:
        append(file.getvalue())
