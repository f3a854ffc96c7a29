"""What a video or sound file holds."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from engine.errors import UserError
from engine.media.containers import open_container

if TYPE_CHECKING:
    from av.container import InputContainer
    from av.stream import Stream
    from av.video.stream import VideoStream

_SAMPLED_PACKETS = 120
_REORDERED_PACKETS = 16  # The most that H.264 and HEVC store ahead of their showing.
_PICTURE_SUBTITLES = frozenset({"dvd_subtitle", "dvb_subtitle", "hdmv_pgs_subtitle", "xsub"})


@dataclass(frozen=True, slots=True)
class Track:
    """An audio or subtitle track. `language` is the file's own tag, such as "eng", or ""."""

    stream: int
    codec: str
    language: str = ""
    title: str = ""
    is_default: bool = False
    is_forced: bool = False

    @property
    def is_pictures(self) -> bool:
        """Whether these are subtitles stored as pictures, which hold no text to edit."""
        return self.codec in _PICTURE_SUBTITLES

    @property
    def label(self) -> str:
        """For menus, such as "Commentary · eng · aac"."""
        return " · ".join(part for part in (self.title, self.language, self.codec) if part)


@dataclass(frozen=True, slots=True)
class Picture:
    stream: int
    codec: str
    width: int
    height: int
    frame_rate: Fraction  # The average, where the rate varies.
    # By the header and the first frames. `frames.scan_frames` knows about every frame.
    is_variable_rate: bool
    start_ms: float


@dataclass(frozen=True, slots=True)
class Media:
    """Times count from the start of the file's first stream, as players count them."""

    path: Path
    duration_ms: int  # 0 if the file does not say, as with a recording that was cut off.
    picture: Picture | None
    audio_tracks: tuple[Track, ...]
    subtitle_tracks: tuple[Track, ...]
    container: str = ""

    @property
    def seeks_exactly(self) -> bool:
        """False for containers that lack an index or frame times, where a seek can miss a frame."""
        return self.container not in ("mpegts", "mpeg", "avi", "rm", "wtv")

    @property
    def frame_rate(self) -> float | None:
        return float(self.picture.frame_rate) if self.picture else None

    def share(self, time_ms: float) -> float:
        """For progress. It stays 0 where the length is unknown."""
        return min(1.0, time_ms / self.duration_ms) if self.duration_ms else 0.0

    @property
    def streams(self) -> list[int]:
        """The picture and the audio tracks."""
        parts = (self.picture, *self.audio_tracks)
        return [part.stream for part in parts if part is not None]

    @property
    def default_audio_track(self) -> int:
        """An index into `audio_tracks`."""
        return next((i for i, track in enumerate(self.audio_tracks) if track.is_default), 0)


def probe(path: Path) -> Media:
    """Read a file's header and first frames. Raises UserError unless it has picture or sound."""
    from av.stream import Disposition

    with open_container(path) as container:
        streams = container.streams
        # An album cover is stored as a video stream of one frame.
        videos = [s for s in streams.video if not s.disposition & Disposition.attached_pic]
        if not videos and not streams.audio:
            raise UserError(f"{path}: has neither picture nor sound")
        defaults = [s for s in videos if s.disposition & Disposition.default]
        return Media(
            path.absolute(),
            max(0, (container.duration or 0) // 1000),
            _picture(container, (defaults or videos)[0]) if videos else None,
            tuple(_track(stream) for stream in streams.audio),
            tuple(_track(stream) for stream in streams.subtitles),
            container.format.name,
        )


def packet_times_ms(
    container: "InputContainer", stream: "Stream", limit: int | None
) -> list[float]:
    """When each of a stream's first `limit` packets is shown, in order. Nothing is decoded."""
    import av

    origin_ms = (container.start_time or 0) / 1000
    tick_ms = float((stream.time_base or 0) * 1000)
    # AVI stores only decoding times, and the showing times that FFmpeg guesses from them have gaps.
    by_decoding_time = container.format.name == "avi"
    times = set()
    try:
        for packet in islice(container.demux(stream), limit):
            ticks = packet.dts if by_decoding_time or packet.pts is None else packet.pts
            if ticks is not None and packet.size and not packet.is_discard:
                times.add(round(ticks * tick_ms - origin_ms, 3))
    except av.FFmpegError:
        pass  # A file that was cut off still plays up to the cut.
    return sorted(times)


def _track(stream: "Stream") -> Track:
    from av.stream import Disposition

    # PyAV keeps a tag's bytes that are not UTF-8 as surrogates, which cannot be shown or stored.
    language, title = (
        stream.metadata.get(tag, "").encode(errors="replace").decode()
        for tag in ("language", "title")
    )
    return Track(
        stream.index,
        codec_of(stream),
        "" if language == "und" else language,
        title,
        bool(stream.disposition & Disposition.default),
        bool(stream.disposition & Disposition.forced),
    )


def codec_of(stream: "Stream") -> str:
    return stream.codec_context.codec.canonical_name if stream.codec_context else "unknown"


def _picture(container: "InputContainer", stream: "VideoStream") -> Picture:
    times = packet_times_ms(container, stream, _SAMPLED_PACKETS)
    if len(times) > _SAMPLED_PACKETS - _REORDERED_PACKETS:
        del times[-_REORDERED_PACKETS:]  # The frames between these may not have been read yet.
    gaps = [after - before for before, after in pairwise(times)]
    rates = [Fraction(r.num, r.den) for r in (stream.guessed_rate, stream.average_rate) if r]
    nominal, average = (rates[0], rates[-1]) if rates else (Fraction(25), Fraction(25))
    # Matroska rounds times to milliseconds, so a steady rate still wavers by one.
    varies = bool(gaps) and max(gaps) - min(gaps) > max(1.5, median(gaps) / 10)
    varies = varies or 0.01 < abs(average / nominal - 1) < 0.49  # Half is fields for frames.
    context = stream.codec_context
    return Picture(
        stream.index,
        codec_of(stream),
        context.width if context else 0,
        context.height if context else 0,
        average if varies or abs(average / nominal - 1) > 0.01 else nominal,
        varies,
        max(0.0, times[0]) if times else 0.0,
    )
