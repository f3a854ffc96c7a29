"""`subloom transcribe` beside plain faster-whisper with the same model, on real recordings."""

import argparse
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import jiwer
from faster_whisper import WhisperModel
from opencc import OpenCC

from benchmarks.made_films import samples
from engine.cli.transcribe import transcribed
from engine.errors import UserError
from engine.media.probe import probe
from engine.models import whisper
from engine.models.choice import fetch_model
from engine.subtitles import formats
from engine.subtitles.checks import Checker
from engine.subtitles.profiles import load_profile

SPOKEN = {
    "librivox-sonnet1.mp3": ("en", "librivox-sonnet1.en.txt"),
    "two-speakers.wav": ("en", "two-speakers.stm"),
    "sintel-trailer.mp4": ("en", "sintel-trailer.en.vtt"),
    "friday.mp4": ("en", "friday.en.vtt"),
    **{
        f"{name}.wav": ("zh", f"{name}.zh-CN.txt")
        for name in ("aishell-BAC009S0724W0121", "fleurs-zh-1805-1830", "fleurs-zh-1883")
    },
}
UNSPOKEN = ("no-speech-guitar.ogg", "silent-audio-track.webm")
_SIMPLIFY = OpenCC("t2s").convert


def reference(path: Path) -> str:
    if path.suffix == ".vtt":
        return " ".join(cue.source for cue in formats.read(path).cues)
    lines = path.read_text("utf-8").splitlines()
    return " ".join(line.split(maxsplit=5)[5] if path.suffix == ".stm" else line for line in lines)


def tokens(text: str) -> list[str]:
    """Words, or Chinese characters. Both sides are simplified, so that the script is no error."""
    found = re.findall(r"[a-z\d']+|\w", _SIMPLIFY(text).lower().replace("’", "'"))
    return ["one" if token == "1" else token for token in found]


def errors(right: str, heard: str) -> int:
    counts = jiwer.process_words(" ".join(tokens(right)), " ".join(tokens(heard)))
    return counts.substitutions + counts.deletions + counts.insertions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="whisper-tiny")
    options = parser.parse_args()
    media = options.data / "media"
    folder = whisper.converted(fetch_model(options.model, print, lambda *_: None), print)
    model = WhisperModel(str(folder), "cpu", compute_type="float32")

    def plain(name: str) -> str:
        return "".join(segment.text for segment in model.transcribe(samples(media / name))[0])

    totals = Counter[tuple[str, str]]()
    for name, (language, transcript) in SPOKEN.items():
        right = reference(media / transcript)
        ours = transcribed(probe(media / name), None, options.model)
        shown = [replace(cue, source="", target=cue.source) for cue in ours.cues]
        counts = {
            "words": len(tokens(right)),
            "plain": errors(right, plain(name)),
            "subloom": errors(right, " ".join(cue.source for cue in ours.cues)),
            "cues": len(shown),
            "findings": len(Checker(load_profile(None, language)).check(shown)),
        }
        print(f"{name} (heard as {ours.language}): {counts}", flush=True)
        totals.update({(language, key): count for key, count in counts.items()})
    for language in ("en", "zh"):
        rates = (
            f"{who} {totals[language, who] / totals[language, 'words']:.1%}"
            for who in ("plain", "subloom")
        )
        print(f"{language}, {totals[language, 'words']} words: {', '.join(rates)}")
    for name in UNSPOKEN:
        try:
            invented = [
                cue.source for cue in transcribed(probe(media / name), None, options.model).cues
            ]
        except UserError:
            invented = []
        print(f"{name}: plain {plain(name)!r}, subloom {invented}")


if __name__ == "__main__":
    main()
