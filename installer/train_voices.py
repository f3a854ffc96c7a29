"""Trains resources/voices.safetensors, the network that turns MFCCs into a voice vector.

    apt-get download hedgewars-data ktuberling-data tuxpaint-stamps-default \
        asterisk-core-sounds-{en,fr,it,ru}-g722
    for deb in *.deb; do dpkg-deb -x $deb FOLDER; done
    python -m installer.train_voices FOLDER

These packages hold openly licensed recordings of about 39 people in many languages. Each is also
played faster and slower, which makes another person, and under music, noise and reverberation,
which must not.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
import torch
from safetensors.torch import save_file
from scipy import signal
from torch import nn

from engine.media.analysis import voices
from engine.media.analysis.result import SPEECH, VOICE_WIDTH
from engine.media.analysis.sound import CEPSTRA, Listener
from engine.media.audio import SAMPLE_RATE

_GAME = "games/hedgewars/Data"
_SPEAKERS = {
    "asterisk/sounds/*_{}_*/*.g722": "US CA IT RU",
    f"{_GAME}/Sounds/voices/{{}}/*.ogg": "British Default Default_es Default_pl Default_ru "
    "Default_uk HillBilly Mobster Pirate Russian Surfer",
    "ktuberling/sounds/{}/*.*": "ca da de el en fr gl lt nn ru sl uk wa",
    "tuxpaint/**/*_desc_{}.ogg": "be bg ca da el es fr lt nl ro ru",
}
_SPEEDS = (86, 93, 100, 108, 116)
_SPEECH_S, _TAKE_S, _TAKES = 100, 4, 36
# With longer training it tells these people apart better, and strangers worse.
_HIDDEN, _STEPS, _BATCH = 128, 1500, 96
_CROP_FRAMES = (30, 90)
random = np.random.default_rng(0)


def decode(path: Path, most_s: int) -> np.ndarray:
    """Not by `read_audio`, which would start a process for each of thousands of words."""
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    parts: list[np.ndarray] = []
    with av.open(str(path)) as container:
        for frame in container.decode(audio=0):
            parts += [part.to_ndarray()[0] for part in resampler.resample(frame)]
            if (frame.time or 0) > most_s:
                break
    samples = np.concatenate(parts)
    loud = np.flatnonzero(np.abs(samples) >= 0.03 * np.abs(samples).max())
    return samples[max(0, loud[0] - 800) : loud[-1] + 1600] / (np.abs(samples).max() + 1e-9) / 2


def recordings(share: Path) -> Iterator[np.ndarray]:
    for pattern, names in _SPEAKERS.items():
        for name in names.split():
            paths = sorted(share.glob(pattern.format(name)))
            parts: list[np.ndarray] = []
            for index in random.permutation(len(paths)):
                parts.append(decode(paths[index], _TAKE_S))
                if sum(map(len, parts)) > _SPEECH_S * SAMPLE_RATE:
                    break
            yield np.concatenate(parts)


def excerpt(samples: np.ndarray) -> np.ndarray:
    start = random.integers(len(samples))
    return samples.take(np.arange(start, start + _TAKE_S * SAMPLE_RATE), mode="wrap")


def disturb(speech: np.ndarray, music: list[np.ndarray]) -> np.ndarray:
    """The same person in another room, before another microphone, over other sounds."""
    if random.random() < 0.35:
        echo = random.normal(size=4000) * np.exp(-np.arange(4000) / random.uniform(200, 900))
        echo *= random.uniform(0.1, 0.8) / np.linalg.norm(echo)
        speech = speech + signal.fftconvolve(speech, echo)[: len(speech)]
    if random.random() < 0.6:
        hertz = np.fft.rfftfreq(len(speech), 1 / SAMPLE_RATE)
        gains_db = np.interp(hertz, (0, 250, 600, 1300, 2500, 4500, 8000), random.normal(0, 4, 7))
        if random.random() < 0.2:
            gains_db -= 40 * ((hertz < 250) | (hertz > 3600))  # A telephone.
        speech = np.fft.irfft(np.fft.rfft(speech) * 10 ** (gains_db / 20))
    hiss = signal.lfilter([1], [1, -random.uniform(0, 0.98)], random.normal(size=len(speech)))
    tune = excerpt(music[random.integers(len(music))])
    level = speech.std()
    for noise, below_db in ((hiss, random.uniform(15, 70)), (tune, random.uniform(3, 45))):
        speech = speech + noise / (noise.std() + 1e-9) * level * 10 ** (-below_db / 20)
    return (speech / np.abs(speech).max() * random.uniform(0.1, 0.9)).astype(np.float32)


def examples(share: Path) -> list[np.ndarray]:
    """For each person, real or made, the network's inputs for frames of speech in their order."""
    music = [decode(path, 30) for path in sorted(share.glob(f"{_GAME}/Music/*.ogg"))]
    listener, people = Listener(), []
    for recording in recordings(share):
        for speed in _SPEEDS:
            played = signal.resample_poly(recording, 100, speed)
            takes = (disturb(excerpt(played), music) for _ in range(_TAKES))
            heard = [
                voices.network_inputs(rows)[rows[:, SPEECH] > voices.SPEAKING]
                for rows in listener.hear_all(takes)
            ]
            people.append(np.concatenate(heard).astype(np.float16))
    return people


def train(people: list[np.ndarray]) -> dict[str, torch.Tensor]:
    """Tell the people apart by the direction of the mean over a cue's worth of frames."""
    torch.manual_seed(0)
    sample = torch.from_numpy(np.concatenate([frames[::20] for frames in people])).float()
    mean, spread = sample.mean(0), sample.std(0)
    layers = [nn.Linear(len(mean), _HIDDEN), nn.Linear(_HIDDEN, _HIDDEN)]
    layers.append(nn.Linear(_HIDDEN, VOICE_WIDTH))
    network = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU())
    centres = nn.Parameter(torch.randn(len(people), VOICE_WIDTH) / 5)
    weights = [centres, *(each for layer in layers for each in layer.parameters())]
    optimiser = torch.optim.AdamW(weights, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=_STEPS)
    for _ in range(_STEPS):
        who, length = random.integers(len(people), size=_BATCH), random.integers(*_CROP_FRAMES)
        starts = random.integers([len(people[person]) - length for person in who])
        # Neighbouring frames overlap, so every third teaches as much.
        crops = [
            people[person][at : at + length : 3] for person, at in zip(who, starts, strict=True)
        ]
        inputs = torch.from_numpy(np.stack(crops)).float()  # (batch, frames, inputs)
        # People raise and lower their voices far more in a film than in these recordings.
        semitones = 2 * torch.randn(_BATCH, 1, 1)
        inputs[..., :: CEPSTRA + 2] += semitones * inputs[..., 1 :: CEPSTRA + 2]
        inputs = (inputs - mean) / spread
        vectors = nn.functional.normalize(layers[2](network(inputs).mean(1)))
        cosines = vectors @ nn.functional.normalize(centres).T  # (batch, people)
        loss = nn.functional.cross_entropy(12 * cosines, torch.from_numpy(who))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        layers[0].weight /= spread
        layers[0].bias.sub_(layers[0].weight @ mean)
    return nn.Sequential(*layers).state_dict()


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the voice network.")
    parser.add_argument("folder", type=Path, help="where the Debian packages are unpacked")
    save_file(train(examples(parser.parse_args().folder / "usr/share")), voices.WEIGHTS)


if __name__ == "__main__":
    main()
