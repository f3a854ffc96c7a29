"""The loudness of an audio track over time, for drawing."""

from collections.abc import Callable
from pathlib import Path

from engine.media import cache
from engine.media.probe import Media

PEAK_MS = 2
_PEAKS_PER_REPORT = 15_000


def cached_peaks(media: Media, audio_track: int) -> bytes | None:
    """All that `compute_peaks` reported, if it has run to the end on this track."""
    return cache.load(_entry(media, audio_track))


def compute_peaks(media: Media, audio_track: int, report: Callable[[bytes], None]) -> None:
    """Report a track's peaks piece by piece, in constant memory, and cache them. Run it as a job.

    There is a byte for every PEAK_MS from the start of the file: 255 times the square root of the
    largest amplitude, which leaves a quiet recording enough steps to be drawn.
    """
    import numpy as np

    from engine.media.audio import SAMPLE_RATE, read_pcm

    per_peak = SAMPLE_RATE * PEAK_MS // 1000
    with cache.storing(_entry(media, audio_track)) as append:
        for block in read_pcm(media, audio_track, _PEAKS_PER_REPORT * per_peak):
            samples = np.abs(block.astype(np.int32)).reshape(-1)
            largest = np.maximum.reduceat(samples, np.arange(0, len(samples), per_peak * 2))
            peaks = np.rint(255 * np.sqrt(largest / 2**15)).astype(np.uint8).tobytes()
            append(peaks)
            report(peaks)


def _entry(media: Media, audio_track: int) -> Path:
    return cache.entry(media.path, f"peaks-v1-{media.audio_tracks[audio_track].stream}")
