"""The parts of an analysis in the media cache. Each is made, kept and lost on its own."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from engine.media import cache
from engine.media.analysis.result import FRAME_MS, SPEECH, VOICE, VOICE_WIDTH, Sound
from engine.media.probe import Media
from engine.media.speech import STEP_MS, speech_spans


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
