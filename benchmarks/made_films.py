"""Sound tracks with known subtitles: real voices and music, laid out at real films' cue times."""

import wave
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.media.audio import SAMPLE_RATE, read_audio
from engine.media.probe import probe
from engine.subtitles.cue import Cue

_PER_MS = SAMPLE_RATE // 1000
_FRAME = 10 * _PER_MS
_LEVEL = 0.06
_SCENE_MS = 30_000


def samples(path: Path) -> np.ndarray:
    return np.concatenate(list(read_audio(probe(path))))


def phrases(recording: np.ndarray) -> Iterator[np.ndarray]:
    """A clean recording's stretches between pauses, found by loudness and not by our detector."""
    frames = recording[: len(recording) // _FRAME * _FRAME].reshape(-1, _FRAME).std(axis=1)
    loud = np.flatnonzero(frames > np.percentile(frames, 95) / 8)
    for run in np.split(loud, np.flatnonzero(np.diff(loud) > 20) + 1):
        if run[-1] - run[0] > 60:
            phrase = recording[run[0] * _FRAME : (run[-1] + 1) * _FRAME]
            yield phrase * _LEVEL / phrase.std()


def sound_track(
    cues: Sequence[Cue], voices: list[np.ndarray], music: list[np.ndarray], seed: int
) -> np.ndarray:
    """As in real subtitles, the speech keeps only loosely to the cues."""
    random = np.random.default_rng(seed)
    length_ms = max(cue.end_ms for cue in cues) + 8000
    track = random.standard_normal(length_ms * _PER_MS, np.float32) * (_LEVEL / 100)

    def lay(sound: np.ndarray, at_ms: float) -> None:
        place = track[max(0, int(at_ms * _PER_MS)) :][: len(sound)]
        place += sound[: len(place)]

    def speak(at_ms: float, for_ms: float) -> None:
        pieces: list[np.ndarray] = []
        while sum(map(len, pieces)) < for_ms * _PER_MS:
            pause = np.zeros(random.integers(30, 300) * _PER_MS, np.float32)
            pieces += [voices[random.integers(len(voices))], pause]
        lay(np.concatenate(pieces)[: int(for_ms * _PER_MS)] * random.uniform(0.5, 1.5), at_ms)

    for cue in cues:
        if random.random() > 0.08:  # The rest are signs.
            for_ms = max(300, (cue.end_ms - cue.start_ms) * random.uniform(0.6, 1))
            speak(cue.start_ms + random.normal(40, 80), min(for_ms, 9000))
    for _ in range(len(cues) // 12):  # Cries and asides, which nobody subtitles.
        speak(random.uniform(0, length_ms), random.uniform(400, 2000))
    for at_ms in range(0, length_ms, _SCENE_MS):
        if random.random() < 0.6:
            tune = music[random.integers(len(music))]
            tune = np.resize(np.roll(tune, random.integers(len(tune))), _SCENE_MS * _PER_MS)
            lay(tune * (_LEVEL / tune.std() * 10 ** (-random.uniform(3, 20) / 20)), at_ms)
    return track


def with_advert(
    cues: Sequence[Cue], track: np.ndarray, row: int, advert: np.ndarray
) -> tuple[list[Cue], np.ndarray]:
    """The cues and the sound once an advert comes before cue `row`."""
    at = (cues[row - 1].end_ms + cues[row].start_ms) // 2 * _PER_MS
    later = moved(cues[row:], len(advert) // _PER_MS)
    return [*cues[:row], *later], np.concatenate([track[:at], advert, track[at:]])


def moved(cues: Sequence[Cue], by_ms: int, ratio: float = 1) -> list[Cue]:
    return [
        replace(
            c, start_ms=round(c.start_ms * ratio) + by_ms, end_ms=round(c.end_ms * ratio) + by_ms
        )
        for c in cues
    ]


def write_wave(track: np.ndarray, path: Path) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for block in np.array_split(track, len(track) // 2**20 + 1):
            file.writeframes((np.clip(block, -1, 1) * 32767).astype("<i2").tobytes())
    return path
