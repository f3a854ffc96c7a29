"""A video's frames, as few and as roughly decoded as finding its cuts allows.

Decoding is most of the cost of analysis. Half of a film's frames are B-frames that no other frame
refers to, and these are skipped unless a cut may lie among them. That shows in the size of the
frame that follows them, which is stored first: it cannot be predicted across a cut.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import av
import numpy as np

from engine.media.containers import open_container
from engine.media.frames import ROUNDING_MS
from engine.media.probe import Media

_SURPRISE = 1.4
_NEAR_MS = 500
# With no index a seek lands on any frame, and decoding begins only at the next key frame.
_LONGEST_GROUP_MS = 10_500


def rough_frames(media: Media) -> Iterator[tuple[float, av.VideoFrame]]:
    """Frames with their times in ms. What is damaged is passed over."""
    return _frames(media, None)


def frames_from(media: Media, start_ms: float) -> Iterator[tuple[float, av.VideoFrame]]:
    """Every frame, properly decoded, beginning with the one that is on screen at `start_ms`."""
    held: list[tuple[float, av.VideoFrame]] = []
    for time_ms, frame in _frames(media, start_ms):
        if time_ms <= start_ms + ROUNDING_MS:
            held.clear()
        held.append((time_ms, frame))
        if time_ms > start_ms - ROUNDING_MS:
            yield from held
            held.clear()
    yield from held


def upright(frame: av.VideoFrame, width: int, height: int, *, stretch: bool = False) -> np.ndarray:
    """RGB as a player shows it, at the largest size that fits, or stretched to fill."""
    turns = round(frame.rotation / 90)
    if turns % 2:
        width, height = height, width
    if not stretch:
        scale = min(width / frame.width, height / frame.height)
        width, height = (max(1, round(side * scale)) for side in (frame.width, frame.height))
    pixels = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
    return np.ascontiguousarray(np.rot90(pixels, turns))


def _frames(media: Media, start_ms: float | None) -> Iterator[tuple[float, av.VideoFrame]]:
    """Rough frames from the beginning, or else all from the key frame before `start_ms`."""
    assert media.picture
    with open_container(media.path) as container:
        stream = next(
            each for each in container.streams.video if each.index == media.picture.stream
        )
        if not (decoder := stream.codec_context):
            return
        origin_ms, tick_ms = (container.start_time or 0) / 1000, float(stream.time_base * 1000)
        if start_ms is None:
            decoder.thread_type = "AUTO"
            decoder.options = {"skip_loop_filter": "all"}
        elif (from_ms := start_ms - (0 if media.seeks_exactly else _LONGEST_GROUP_MS)) > 0:
            container.seek(round((origin_ms + from_ms) / tick_ms), stream=stream)
        # AVI stores only decoding times, which the frames take in their order of showing.
        is_counted = container.format.name == "avi"
        turns: deque[int] = deque()
        latest, latest_size, is_wary, shown = None, 0, True, None
        for packet in _packets(container, stream):
            if is_counted and packet and packet.dts is not None:
                turns.append(packet.dts)
            elif start_ms is not None and packet and packet.pts is not None:
                is_near = packet.pts * tick_ms - origin_ms > start_ms - _NEAR_MS
                decoder.skip_frame = "DEFAULT" if is_near else "NONREF"
            elif packet and packet.pts is not None:
                is_larger = packet.size > _SURPRISE * latest_size
                if latest is None or packet.pts > latest:
                    is_wary = packet.is_keyframe or is_larger
                    latest, latest_size = packet.pts, packet.size
                decoder.skip_frame = "DEFAULT" if is_wary or is_larger else "NONREF"
            try:
                frames = decoder.decode(packet)
            except av.FFmpegError:
                continue
            for frame in frames:
                ticks = turns.popleft() if turns else frame.pts
                if ticks is not None and (shown is None or ticks > shown):
                    shown = ticks
                    yield max(0.0, ticks * tick_ms - origin_ms), frame


def _packets(
    container: av.container.InputContainer, stream: av.VideoStream
) -> Iterator[av.Packet | None]:
    """Then None, which drains the decoder, also where the file was cut off."""
    with suppress(av.FFmpegError):
        yield from (packet for packet in container.demux(stream) if packet.size)
    yield None
