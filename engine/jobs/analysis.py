"""Analyse a video's sound and picture, or as much of them as the cache lacks."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np

from engine.errors import UserError
from engine.media.analysis import stored
from engine.media.analysis.result import FRAME_MS, Analysis, Shots, Sound
from engine.media.probe import Media, probe
from engine.models.vision import OBJECTS, SCENES, ready_network

Notify = Callable[[str], None]


def analyse(
    video: Path,
    progress: Callable[[int, int], None] = lambda *_: None,
    notify: Notify = lambda _: None,
    audio_track: int | None = None,
    picture: bool = True,
    endpoint: str | None = None,
    on_sound: Callable[[Analysis], None] = lambda _: None,
) -> Analysis:
    """`progress` hears the ms done and in all, and `notify` of each signal that is left out.

    The sound takes a fraction of the picture's time. If it is ready first, `on_sound` gets it.
    """
    media = probe(video)
    track = media.default_audio_track if audio_track is None else audio_track
    is_over = Event()
    sound, is_told = None, False

    def reach(done_ms: int) -> None:
        progress(done_ms, max(done_ms, media.duration_ms))

    def stop_if_over(_: int) -> None:
        if is_over.is_set():
            raise CancelledError

    if not (picture and media.picture):
        if picture:
            notify(f"{video.name} has no picture, so cuts, scenes and objects are left out.")
        with _optional("Speech and speakers", notify):
            sound = _hear(media, track, reach)
        return Analysis(sound)

    with ThreadPoolExecutor(1) as thread:
        hearing = thread.submit(_hear, media, track, stop_if_over)

        def pass_on(done_ms: int) -> None:
            nonlocal is_told
            reach(done_ms)
            if not is_told and hearing.done() and not hearing.exception():
                is_told = True
                on_sound(Analysis(hearing.result()))

        try:
            seen = _see(media, pass_on, notify, endpoint)
            with _optional("Speech and speakers", notify):
                sound = hearing.result()
        finally:
            is_over.set()
    return replace(seen, sound=sound)


def find_cuts(media: Media, progress: Callable[[int], None]) -> tuple[int, ...]:
    """The cuts alone, which need no model."""
    if not media.picture:
        raise UserError(f"{media.path}: has no picture, and so no cuts")
    return tuple((stored.load_shots(media) or _watch(media, [], progress)).cuts_ms.tolist())


def analysis_job(
    media: Media, audio_track: int, endpoint: str | None, report: Callable[[object], None]
) -> Analysis:
    """For a `Job`. It reports the share done, notices as text, and the sound's `Analysis`."""
    shown = -1

    def progress(done_ms: int, total_ms: int) -> None:
        nonlocal shown
        if shown != (shown := 200 * done_ms // max(1, total_ms)):
            report(shown / 200)

    return analyse(media.path, progress, report, audio_track, endpoint=endpoint, on_sound=report)


@contextmanager
def _optional(signals: str, notify: Notify) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        notify(f"{signals} are left out: {error}")


def _hear(media: Media, track: int, progress: Callable[[int], None]) -> Sound | None:
    if not media.audio_tracks:
        raise UserError(f"{media.path.name} has no sound.")
    if sound := stored.load_sound(media, track):
        return sound
    from engine.media.analysis.sound import Listener
    from engine.media.analysis.voices import with_voices
    from engine.media.audio import read_audio

    def frames() -> Iterator[np.ndarray]:
        heard = 0
        for rows in Listener().hear_all(read_audio(media, track)):
            yield with_voices(rows)
            progress((heard := heard + len(rows)) * FRAME_MS)

    stored.store_sound(media, track, frames())
    return stored.load_sound(media, track)


def _see(
    media: Media, progress: Callable[[int], None], notify: Notify, endpoint: str | None
) -> Analysis:
    networks = {}
    for purpose in (SCENES, OBJECTS):
        with _optional(purpose.capitalize(), notify):
            networks[purpose] = ready_network(purpose, notify, endpoint)
    shots = stored.load_shots(media)
    found = {
        purpose: stored.load_findings(media, network, shots) if shots else None
        for purpose, network in networks.items()
    }
    lacking = [network for purpose, network in networks.items() if found[purpose] is None]
    if lacking or not shots:
        with _optional("Cuts, scenes and objects", notify):
            shots = _watch(media, lacking, progress)
            found = {
                key: stored.load_findings(media, path, shots) for key, path in networks.items()
            }
    names = found.get(OBJECTS)
    objects = None if names is None else tuple(tuple(filter(None, row)) for row in names.tolist())
    return Analysis(None, shots, found.get(SCENES), objects)


def _watch(media: Media, networks: list[Path], progress: Callable[[int], None]) -> Shots:
    from engine.media.analysis.picture import watch
    from engine.media.analysis.sight import Eye, looking

    eyes = [Eye(network) for network in networks]
    with ThreadPoolExecutor(1) as thread:
        shots = watch(media, looking(eyes, thread), progress)
    if not len(shots.motion):
        raise UserError(f"{media.path.name} has a picture that cannot be decoded.")
    stored.store_shots(media, shots)
    for network, eye in zip(networks, eyes, strict=True):
        stored.store_findings(media, network, shots, eye.findings())
    return shots
