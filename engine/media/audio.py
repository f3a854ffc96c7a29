"""An audio track as the stream of samples that speech models take."""

from collections.abc import Iterator

import numpy as np

from engine.media.containers import run_ffmpeg
from engine.media.probe import Media

SAMPLE_RATE = 16_000
# About 16 s, and a whole number of the voice activity model's frames.
BLOCK_SAMPLES = 2**18


def read_pcm(media: Media, audio_track: int, block_samples: int) -> Iterator[np.ndarray]:
    """16-bit samples, (time, 2), counted from the start of the file. The last block is shorter.

    Two channels, since mixing down to one would cancel a recording whose sides are out of phase.
    """
    options = {
        # Silence for a late start and for gaps, so that the sound stays in step with the picture.
        "af": f"aresample={SAMPLE_RATE}:async=1:min_hard_comp=0.02:first_pts=0",
        "ac": 2,
        "format": "s16le",
    }
    stream = media.audio_tracks[audio_track].stream
    beside = [] if media.seeks_exactly else media.streams
    with run_ffmpeg(media.path, [stream], "pipe:1", options, beside) as sound:
        while len(block := sound.read(block_samples * 4)) >= 4:
            yield np.frombuffer(block, "<i2", len(block) // 4 * 2).reshape(-1, 2)


def read_audio(media: Media, audio_track: int | None = None) -> Iterator[np.ndarray]:
    """Mono float32 samples in -1 to 1, BLOCK_SAMPLES at a time. None is the default track."""
    track = media.default_audio_track if audio_track is None else audio_track
    for block in read_pcm(media, track, BLOCK_SAMPLES):
        left, right = block.T.astype(np.float32) / 2**16
        middle, side = left + right, left - right
        yield side if side @ side > 10 * (middle @ middle) else middle
