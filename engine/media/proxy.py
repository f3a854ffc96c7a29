"""A small H.264 copy of a file that the player cannot show or seek in, with the same times."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.media import cache
from engine.media.containers import local_url, run_ffmpeg, times_done
from engine.media.probe import Media, Picture, probe

_MOST_LINES = 540
_PICTURE_OPTIONS: dict[str, Any] = {
    # Square pixels, and the even sizes that H.264 needs.
    "vf": f"scale=h='2*trunc(min({_MOST_LINES},ih)/2)':w='2*round(oh*dar/2)',setsar=1",
    "c:v": "libx264",
    "preset": "ultrafast",
    "crf": 26,
    "pix_fmt": "yuv420p",
    "g": 12,  # Seeking decodes from the last key frame, and subtitlers seek all the time.
    "fps_mode": "passthrough",
    "enc_time_base:v": "demux",
    "threads": 2,
}


def cached_proxy(media: Media) -> Path | None:
    path = _entry(media)
    try:
        probe(path)  # The index is written last, so a copy that was cut short does not open.
    except UserError:
        return None
    cache.mark_used(path)
    return path


def make_proxy(media: Media, report: Callable[[float], None] = lambda _: None) -> Path:
    """Make the copy in the cache, reporting the share that is done. Run it as a job."""
    options: dict[str, Any] = {
        "c:a": "aac",
        "ac": 2,
        "ar": 48_000,
        "format": "mp4",
        "progress": "pipe:1",
    }
    if media.picture:
        options |= _PICTURE_OPTIONS
        if media.container == "avi":
            options["vf"] += f",{restamping(media.picture)}"
    path = _entry(media)
    with (
        cache.making(path) as scratch,
        run_ffmpeg(media.path, media.streams, local_url(scratch), options) as progress,
    ):
        for time_ms in times_done(progress):
            report(media.share(time_ms))
    return path


def restamping(picture: Picture) -> str:
    """A filter for AVI, which stores no frame times, so that B-frames delay the whole picture."""
    return f"setpts=PTS-STARTPTS+{picture.start_ms / 1000}/TB"


def _entry(media: Media) -> Path:
    return cache.entry(media.path, "proxy-v1.mp4")
