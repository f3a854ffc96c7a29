"""Videos staged from a script: Piper's synthetic voices over pictures from real clips.

In a script, "[du|Sie]" gives the words of the first side and of the second. The sides are two
speakers or, in a set named "scene", two places. The other of the two is drawn at random.
"""

import hashlib
import random
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import av
import numpy as np
import regex

from benchmarks.corpora import read_table
from engine.subtitles import formats
from engine.subtitles.cue import Cue

VOICES = {
    "dev": (
        "en/en_US/john/medium/en_US-john-medium",
        "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    ),
    "test": (
        "en/en_GB/cori/high/en_GB-cori-high",
        "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    ),
}
# The lines to learn are spoken over a clip's first two seconds, and the others over the next two.
PLACES = {
    "dev": ("silent-audio-track.webm", "nasa-webb.mp4"),
    "test": ("no-audio.mp4", "friday.mp4"),
}
_SOUND_RATE, _FRAME_RATE, _SIZE = 22050, 5, (256, 144)
_CHOICE = regex.compile(r"\[([^|]*)\|([^\]]*)\]")


@dataclass(frozen=True)
class Said:
    source: str
    # With both sides' words.
    template: str
    side: int
    voice: int
    place: int
    is_repeat: bool = False

    @property
    def target(self) -> str:
        return _CHOICE.sub(lambda found: found[1 + self.side], self.template)

    def words(self, side: int) -> str:
        """The last word in which the sides differ."""
        return _CHOICE.findall(self.template)[-1][side].split()[-1]


def read_script(split: str) -> dict[str, tuple[list[Said], list[Said]]]:
    """By set: the lines to confirm, and those to translate, which both sides say."""
    sets: dict[str, tuple[list[Said], list[Said]]] = {}
    chance = random.Random(0)
    for row in read_table(Path(__file__).parent / f"scripts/{split}.tsv"):
        confirmed, later = sets.setdefault(row["set"], ([], []))
        for side, name in enumerate(("first", "second")):
            for lines in [later] + [confirmed] * (row["use"] in (name, "both")):
                cast = (side, chance.randrange(2))[:: -1 if "scene" in row["set"] else 1]
                lines.append(Said(row["src"], row["tgt"], side, *cast, row["use"] != "new"))
    for sides in sets.values():
        for lines in sides:
            chance.shuffle(lines)
    return sets


def stage(stem: Path, lines: Sequence[Said], split: str, data: Path, from_s: int) -> None:
    """Write STEM.mkv, with its subtitles in STEM.src.srt and their translation in STEM.tgt.srt."""
    sounds, pictures, times = [], [], []
    for line in lines:
        speech = _spoken(stem.parent, VOICES[split][line.voice], line.source)
        frames = len(speech) * _FRAME_RATE // _SOUND_RATE + 3
        lead = _SOUND_RATE // _FRAME_RATE
        sounds.append(np.pad(speech, (lead, (frames - 1) * lead - len(speech))))
        start_ms = 1000 * (len(pictures) + 1) // _FRAME_RATE
        times.append((start_ms, start_ms + 1000 * len(speech) // _SOUND_RATE))
        shot = _frames(data / "media" / PLACES[split][line.place], from_s)
        pictures += [shot[min(number, len(shot) - 1)] for number in range(frames)]
    with av.open(str(stem.with_suffix(".mkv")), "w") as container:
        video = container.add_stream("libx264", _FRAME_RATE, {"preset": "ultrafast"})
        video.width, video.height = _SIZE
        audio = container.add_stream("flac", _SOUND_RATE, layout="mono")
        sound = av.AudioFrame.from_ndarray(np.concatenate(sounds)[None], "s16", "mono")
        sound.sample_rate, sound.pts = _SOUND_RATE, 0
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts = number
            container.mux(video.encode(frame))
        container.mux([*audio.encode(sound), *audio.encode(), *video.encode()])
    for name, texts in ("src", [x.source for x in lines]), ("tgt", [x.target for x in lines]):
        cues = [Cue(*span, text) for span, text in zip(times, texts, strict=True)]
        formats.write(formats.SubtitleFile(cues), stem.with_suffix(f".{name}.srt"))


def _spoken(folder: Path, voice: str, text: str) -> np.ndarray:
    path = folder / f"{hashlib.sha256(f'{voice}{text}'.encode()).hexdigest()[:16]}.wav"
    if not path.exists():
        speaker = _voice(voice)
        with wave.open(str(path), "wb") as file:
            speaker.synthesize_wav(text, file)
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), np.int16)


@cache
def _voice(name: str):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    files = (hf_hub_download("rhasspy/piper-voices", f"{name}.onnx{end}") for end in ("", ".json"))
    return PiperVoice.load(*files)


@cache
def _frames(clip: Path, from_s: int) -> list[np.ndarray]:
    found = []
    with av.open(str(clip)) as container:
        for frame in container.decode(video=0):
            if frame.time >= from_s + 2:
                break
            if frame.time >= from_s + len(found) / _FRAME_RATE:
                found.append(frame.to_ndarray(width=_SIZE[0], height=_SIZE[1], format="rgb24"))
    return found
