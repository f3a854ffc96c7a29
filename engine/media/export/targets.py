"""The containers that a video can be exported in, and what each of them holds."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.errors import UserError


@dataclass(frozen=True, slots=True)
class Target:
    muxer: str
    # The codecs that go in as they are.
    pictures: tuple[str, ...]
    sounds: tuple[str, ...]
    subtitles: tuple[str, ...]
    # For what must be encoded: ffmpeg's options, less the stream that they are for.
    picture_encoder: dict[str, Any]
    sound_encoder: str
    subtitle_encoder: str


_H264 = {"c": "libx264", "preset": "veryfast", "crf": 18}
_VP9 = {"c": "libvpx-vp9", "b": 0, "crf": 28, "cpu-used": 5, "row-mt": 1}

MP4 = Target(
    "mp4",
    ("h264", "hevc", "av1", "vp9", "mpeg4"),
    ("aac", "mp3", "ac3", "eac3", "alac", "flac", "opus", "dts"),
    ("mov_text", "dvd_subtitle"),
    _H264,
    "aac",
    "mov_text",
)
MOV = replace(
    MP4,
    muxer="mov",
    pictures=("h264", "hevc", "mpeg4", "prores", "dnxhd", "mjpeg"),
    sounds=("aac", "mp3", "ac3", "eac3", "alac", "pcm_s16le", "pcm_s24le"),
    subtitles=("mov_text",),
)
MATROSKA = Target(
    "matroska",
    (*MP4.pictures, "vp8", "mpeg2video", "mpeg1video", "theora", "prores", "ffv1", "vc1"),
    (*MP4.sounds, "vorbis", "mp2", "truehd", "pcm_s16le", "pcm_s24le"),
    ("subrip", "ass", "ssa", "webvtt", "dvd_subtitle", "dvb_subtitle", "hdmv_pgs_subtitle"),
    _H264,
    "aac",
    "srt",
)
WEBM = Target(
    "webm", ("vp8", "vp9", "av1"), ("opus", "vorbis"), ("webvtt",), _VP9, "libopus", "webvtt"
)

EXTENSIONS = {".mp4": MP4, ".mkv": MATROSKA, ".webm": WEBM, ".mov": MOV, ".m4v": MP4}


def target_for(output: Path) -> Target:
    if target := EXTENSIONS.get(output.suffix.lower()):
        return target
    raise UserError(f"{output}: the name must end in one of {', '.join(EXTENSIONS)}")
