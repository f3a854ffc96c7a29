"""What is heard and seen during each cue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from engine.media.analysis.result import (
    ENERGY,
    FRAME_MS,
    MOTION_MS,
    PITCH,
    SPEECH,
    VOICE,
    VOICE_WIDTH,
    Analysis,
    Shots,
    Sound,
)
from engine.media.analysis.speakers import find_speakers
from engine.media.analysis.voices import SPEAKING, unit
from engine.subtitles.cue import Cue
from engine.subtitles.speakers import stated_speaker

_LEAST_FRAMES = 8
# A logo may be one cue for a whole film.
_MOST_FRAMES = 30_000 // FRAME_MS
_QUIETER_DB = 25
_EDGE_FRAMES = 200 // FRAME_MS
_SLOPE_FRAMES = 400 // FRAME_MS
# Cues are timed loosely, so a pause or a cut this near to the join of two is between them.
_JOIN_MS = 250


@dataclass(frozen=True, slots=True, eq=False)
class Signals:
    """None, or empty, where the analysis lacks a signal or the cue has none of it."""

    # The cue's own voice, and the steadier one of all its speaker's cues. See `voices`.
    voice: np.ndarray | None = None
    speaker_voice: np.ndarray | None = None
    # The name, which is stated by the user or the file, or else recognised by the voice.
    speaker: str = ""
    is_stated: bool = False
    # From 1, in order of appearance, for speakers with a name or without. 0 is unknown.
    speaker_number: int = 0
    speech_ms: int | None = None
    # The longest silence between this cue's speech and the next cue's.
    pause_ms: int | None = None
    # At the edges of the cue's speech, against its median: semitones, and dB.
    pitch_start: float | None = None
    pitch_end: float | None = None
    energy_start: float | None = None
    energy_end: float | None = None
    # Semitones a second, towards the end.
    pitch_slope: float | None = None
    scene: np.ndarray | None = None
    motion: float | None = None
    objects: tuple[str, ...] = ()
    cut_after: bool | None = None


def pool(
    analysis: Analysis, cues: Sequence[Cue], cast: Mapping[str, np.ndarray] | None = None
) -> list[Signals]:
    """The signals of all of a video's cues, given in order. `cast` has the voices known by name."""
    found: list[dict[str, Any]] = []
    voices, frames = np.zeros((len(cues), VOICE_WIDTH), np.float32), np.zeros(len(cues), int)
    for row, (cue, following) in enumerate(zip_longest(cues, cues[1:])):
        signals: dict[str, Any] = {}
        if sound := analysis.sound:
            signals = _speech(sound, cue, following)
            heard = _during(sound.frames, cue, FRAME_MS)[:_MOST_FRAMES]
            heard = heard[heard[:, SPEECH] > SPEAKING].astype(np.float32)
            if len(heard) >= _LEAST_FRAMES:
                voices[row], frames[row] = unit(heard[:, VOICE:].sum(axis=0)), len(heard)
                signals |= {"voice": voices[row], **_intonation(heard)}
        if analysis.shots:
            signals |= _picture(analysis, analysis.shots, cue, following)
        found.append(signals)
    names = [stated_speaker(cue) for cue in cues]
    numbers: dict[object, int] = {}
    speakers = find_speakers(voices, frames, names, cast or {})
    for signals, name, speaker in zip(found, names, speakers, strict=True):
        if speaker:
            signals |= {
                "speaker": speaker.name,
                "speaker_voice": speaker.voice,
                "speaker_number": numbers.setdefault(speaker, len(numbers) + 1),
                "is_stated": bool(name),
            }
    return [Signals(**signals) for signals in found]


def _during(rows: np.ndarray, cue: Cue, step_ms: int) -> np.ndarray:
    return rows[max(0, cue.start_ms // step_ms) : max(0, -(-cue.end_ms // step_ms))]


def _spans(sound: Sound, start_ms: int, end_ms: int) -> np.ndarray:
    """The stretches of speech that touch a time, whole."""
    first, last = np.searchsorted(sound.speech.reshape(-1), (start_ms, end_ms))
    return sound.speech[first // 2 : (last + 1) // 2]


def _join(cue: Cue, following: Cue) -> tuple[int, int]:
    early, late = sorted((cue.end_ms, following.start_ms))
    return early - _JOIN_MS, late + _JOIN_MS


def _speech(sound: Sound, cue: Cue, following: Cue | None) -> dict[str, Any]:
    inside = _spans(sound, cue.start_ms, cue.end_ms).clip(cue.start_ms, cue.end_ms)
    signals = {"speech_ms": int(np.diff(inside).sum())}
    if following and len(inside):
        edges = _spans(sound, cue.start_ms, max(cue.end_ms, following.end_ms)).reshape(-1)
        silences = np.append(edges[1:], max(edges[-1], following.end_ms)).reshape(-1, 2)
        early, late = _join(cue, following)
        at_join = silences[(silences[:, 1] > early) & (silences[:, 0] < late)]
        signals["pause_ms"] = int(np.diff(at_join).max(initial=0))
    return signals


def _intonation(rows: np.ndarray) -> dict[str, float]:
    rows = rows[(rows[:, PITCH] > 0) & (rows[:, ENERGY] > rows[:, ENERGY].max() - _QUIETER_DB)]
    if len(rows) < _LEAST_FRAMES:
        return {}
    pitch, energy = (rows[:, column] - _median(rows[:, column]) for column in (PITCH, ENERGY))
    # A frame that is nearly an octave out is a fault of the tracker, or creak.
    pitch = np.where(np.abs(pitch) < 10, pitch, pitch - 12 * np.round(pitch / 12))
    last = pitch[-_SLOPE_FRAMES:]
    seconds = (np.arange(len(last)) - (len(last) - 1) / 2) * FRAME_MS / 1000
    return {
        "pitch_start": _median(pitch[:_EDGE_FRAMES]),
        "pitch_end": _median(pitch[-_EDGE_FRAMES:]),
        "pitch_slope": float(seconds @ last / (seconds @ seconds)),
        "energy_start": _median(energy[:_EDGE_FRAMES]),
        "energy_end": _median(energy[-_EDGE_FRAMES:]),
    }


def _median(values: np.ndarray) -> float:
    """On a cue's few frames, `np.median` spends ten times as long."""
    return float(np.sort(values)[len(values) // 2])


def _picture(analysis: Analysis, shots: Shots, cue: Cue, following: Cue | None) -> dict[str, Any]:
    signals: dict[str, Any] = {}
    motion = _during(shots.motion, cue, MOTION_MS)
    if not len(motion):
        return signals  # The cue lies past the picture's end.
    signals["motion"] = float(motion.mean())
    if following:
        first, last = np.searchsorted(shots.cuts_ms, _join(cue, following))
        signals["cut_after"] = bool(last > first)
    looks, shares = shots.looks_during(cue.start_ms, cue.end_ms)
    if analysis.scenes is not None and len(looks):
        signals["scene"] = unit(shares @ analysis.scenes[looks])
    if analysis.objects is not None and len(looks):
        # A cue that spills a few frames over a cut is not about what lies beyond it.
        main = [looks[i] for i in np.argsort(-shares) if shares[i] >= shares.max() / 3]
        seen = (name for look in main for name in analysis.objects[look])
        signals["objects"] = tuple(dict.fromkeys(seen))
    return signals
