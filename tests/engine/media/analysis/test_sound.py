import librosa
import numpy as np
import pytest

from engine.media.analysis import sound
from engine.media.analysis.result import ENERGY, PITCH, PITCH_BASE_HZ, VOICE
from engine.media.analysis.sound import Listener
from engine.media.audio import BLOCK_SAMPLES, SAMPLE_RATE, read_audio
from engine.media.probe import probe
from tests.clips import ffmpeg
from tests.films import SAMPLE


def vowel(hertz, level=0.1):
    """Half a second each of silence, a tone with a voice's harmonics, and silence."""
    times = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    tone = sum(np.sin(2 * np.pi * hertz * n * times) / n for n in range(1, 12))
    return np.pad(tone * level / tone.std(), SAMPLE_RATE // 2).astype(np.float32)


def heard(samples):
    blocks = np.split(samples, range(BLOCK_SAMPLES, len(samples), BLOCK_SAMPLES))
    return np.concatenate(list(Listener().hear_all(blocks)))


@pytest.mark.parametrize("hertz", [85, 123, 220, 390])
def test_pitch_and_energy(hertz):
    rows = heard(vowel(hertz))
    assert PITCH_BASE_HZ * 2 ** (rows[36:58, PITCH] / 12) == pytest.approx(hertz, rel=0.015)
    assert rows[36:58, ENERGY] == pytest.approx(-20, abs=0.5)
    assert not rows[:28, PITCH].any()


def test_cepstra_are_librosas():
    samples = np.random.default_rng(0).normal(size=8000).astype(np.float32)
    framing = {"n_fft": sound.TRANSFORM, "win_length": sound.WINDOW, "hop_length": sound.HOP}
    bands = {"n_mels": sound.BANDS, "fmin": sound.LOWEST_HZ, "fmax": sound.HIGHEST_HZ}
    expected = librosa.feature.mfcc(y=samples, sr=SAMPLE_RATE, n_mfcc=31, **framing, **bands)
    power = np.abs(librosa.stft(samples, **framing)).T ** 2
    assert Listener().cepstra(power) == pytest.approx(expected[1:].T, abs=1e-3)


def test_noise_is_reduced(monkeypatch):
    clean = vowel(150)
    whine = 0.03 * np.sin(2 * np.pi * 1130 * np.arange(len(clean)) / SAMPLE_RATE)

    def error():
        both = [heard(each.astype(np.float32)) for each in (clean, clean + whine)]
        return np.abs(both[0] - both[1])[36:58, VOICE:].mean(), both[1][:25, ENERGY].mean()

    reduced = error()
    monkeypatch.setattr(sound, "reduce_noise", lambda power: power)
    assert reduced[0] < error()[0] and reduced[1] < error()[1] - 10


def test_frames_keep_time_across_blocks():
    rows = heard(np.concatenate([np.zeros(3 * BLOCK_SAMPLES - 12_000, np.float32), vowel(150)]))
    loud = np.flatnonzero(rows[:, ENERGY] > -23) * sound.HOP
    assert loud[[0, -1]] - 3 * BLOCK_SAMPLES == pytest.approx([-4000, 4000], abs=sound.HOP * 1.5)


def test_sides_that_are_out_of_phase_do_not_cancel(tmp_path):
    path = ffmpeg("-i", SAMPLE, "-t 3 -vn -af pan=stereo|c0=c0|c1=-1*c0", tmp_path / "a.wav")
    assert np.abs(next(read_audio(probe(path)))).max() > 0.1
