"""Analyse a video's sound and picture, or as much of them as the cache lacks."""

from collections.abc import Callable
from pathlib import Path

from engine.media.analysis import stored
from engine.media.analysis.result import Analysis
from engine.media.analysis.voices import with_voices
from engine.media.audio import read_audio
from engine.media.probe import probe


def cached_analysis(video: Path, audio_track: int | None = None) -> Analysis:
    media = probe(video)
    track = media.default_audio_track if audio_track is None else audio_track
    return Analysis(stored.load_sound(media, track) if media.audio_tracks else None)


def analyse(
    video: Path,
    progress: Callable[[int, int], None] = lambda *_: None,
    notify: Callable[[str], None] = lambda _: None,
    audio_track: int | None = None,
    picture: bool = True,
) -> Analysis:
    from engine.media.analysis.sound import Listener

    media = probe(video)
    track = media.default_audio_track if audio_track is None else audio_track
    if media.audio_tracks and not stored.load_sound(media, track):
        stored.store_sound(
            media, track, map(with_voices, Listener().hear_all(read_audio(media, track)))
        )
    return cached_analysis(video, track)
