"""Speech, pitch, energy and MFCCs of a recording, frame by frame, after noise reduction."""

from collections.abc import Iterable, Iterator

import librosa
import numpy as np
from scipy import fft

from engine.media.analysis.result import FRAME_MS, PITCH_BASE_HZ
from engine.media.audio import SAMPLE_RATE
from engine.media.speech import STEP_MS, SpeechDetector

HOP = SAMPLE_RATE * FRAME_MS // 1000
# Three periods of a low voice. The rest of the transform keeps the autocorrelation from wrapping.
WINDOW, TRANSFORM = 640, 1024
CEPSTRA, BANDS, LOWEST_HZ, HIGHEST_HZ = 30, 48, 80, 7000
_LAGS = slice(SAMPLE_RATE // 500, SAMPLE_RATE // 60)
_VOICED = 0.55
_PITCH_BELOW_HZ = 1500
# What is left of a bin that holds only noise. Removing all of it would make the cepstra jump.
_LEAST_GAIN = 0.05
# Bands this far under a frame's loudest hold what the codec left there, and nothing of the voice.
_RANGE = 1e-6
_SILENCE = 1e-10


class Listener:
    """Hears a recording in blocks, and gives each frame's speech, pitch, energy and MFCCs.

    The window and filters are librosa's, and the cepstra equal `librosa.feature.mfcc`'s. That
    function is not called, because importing it first compiles unrelated kernels for 12 s.
    """

    def __init__(self) -> None:
        self._detector = SpeechDetector()
        self._window = librosa.filters.get_window("hann", WINDOW).astype(np.float32)
        self._bands = librosa.filters.mel(
            sr=SAMPLE_RATE, n_fft=TRANSFORM, n_mels=BANDS, fmin=LOWEST_HZ, fmax=HIGHEST_HZ
        ).T
        taper = fft.irfft(np.abs(fft.rfft(self._window, TRANSFORM)) ** 2)
        self._taper = taper[: _LAGS.stop + 1] / taper[0]
        self._unheard = np.zeros((WINDOW - HOP) // 2, np.float32)
        self._speech = np.zeros(0, np.float32)

    def hear_all(self, blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        for block in blocks:
            speech = self._detector.hear(block).repeat(STEP_MS // FRAME_MS)
            self._speech = np.concatenate([self._speech, speech])
            self._unheard = np.concatenate([self._unheard, block])
            if len(self._unheard) >= WINDOW:
                yield self._frames()

    def cepstra(self, power: np.ndarray) -> np.ndarray:
        bands = power @ self._bands  # (frames, BANDS)
        floor = bands.max(axis=1, keepdims=True) * _RANGE + _SILENCE
        return fft.dct(10 * np.log10(np.maximum(bands, floor)), norm="ortho")[:, 1 : CEPSTRA + 1]

    def _frames(self) -> np.ndarray:
        windows = np.lib.stride_tricks.sliding_window_view(self._unheard, WINDOW)[::HOP]
        count = len(windows)
        self._unheard = self._unheard[count * HOP :]
        speech, self._speech = self._speech[:count], self._speech[count:]
        power = np.abs(fft.rfft(windows * self._window, TRANSFORM)) ** 2  # (frames, bins)
        power = reduce_noise(power)
        energy = 10 * np.log10(power.sum(axis=1) / (WINDOW * TRANSFORM * 3 / 16) + _SILENCE)
        columns = [speech, self._pitch(power), energy, self.cepstra(power)]
        return np.column_stack(columns).astype(np.float32)

    def _pitch(self, power: np.ndarray) -> np.ndarray:
        """By autocorrelation, corrected for the window's taper as in Praat."""
        low = power[:, : _PITCH_BELOW_HZ * TRANSFORM // SAMPLE_RATE]
        # The root flattens the formants, which would otherwise be taken for the pitch.
        lags = fft.irfft(low**0.75, TRANSFORM)[:, : _LAGS.stop + 1]
        lags = lags / (lags[:, :1] + _SILENCE) / self._taper  # (frames, lags)
        before, here, after = (lags[:, _LAGS.start + i : _LAGS.stop + i] for i in (-1, 0, 1))
        peaks = np.where((here > before) & (here >= after), here, 0)
        # Twice the period fits as well as the period does, so the shorter lag is favoured.
        favour = 1 - 0.06 * np.log2(np.arange(_LAGS.start, _LAGS.stop) / _LAGS.start)
        best = (peaks * favour).argmax(axis=1)
        rows = np.arange(len(best))
        a, b, c = before[rows, best], here[rows, best], after[rows, best]
        is_voiced = peaks[rows, best] > _VOICED
        vertex = np.where(is_voiced, (c - a) / np.maximum(2 * (2 * b - a - c), _SILENCE), 0)
        hertz = SAMPLE_RATE / (_LAGS.start + best + vertex)
        return np.where(is_voiced, 12 * np.log2(hertz / PITCH_BASE_HZ), 0)


def reduce_noise(power: np.ndarray) -> np.ndarray:
    """Spectral subtraction. The noise is the mean of the block's quietest tenth of frames."""
    loudness = power.sum(axis=1)
    noise = power[loudness <= np.quantile(loudness, 0.1)].mean(axis=0)
    return np.maximum(power - 1.5 * noise, _LEAST_GAIN * power)
