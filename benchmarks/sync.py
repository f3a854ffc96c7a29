"""`subloom sync` beside ffsubsync: where cues land, and how long each whole command takes."""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import imageio_ffmpeg
import numpy as np
import pysrt

from benchmarks.made_films import moved, phrases, samples, sound_track, with_advert, write_wave
from engine.media.audio import SAMPLE_RATE
from engine.media.listening import listen
from engine.media.probe import probe
from engine.media.sync.verdict import judge, spoken_times
from engine.subtitles import formats
from engine.subtitles.cue import Cue

# None of these was used for tuning. The clips were.
FILMS = ("sintel.en.srt", "synfig-04.en.srt", "hf-course-06.en.srt")
VOICES = ("fleurs-de-001.ogg", "fleurs-de-003.ogg", "fleurs-zh-1883.wav", "fleurs-zh-1805-1830.wav")
MUSIC = ("no-speech-guitar.ogg", "tears-of-steel-battle.webm")
EPISODE, EPISODE_MS = "internets-own-boy.en.srt", 45 * 60_000
PAL = 25 / (24000 / 1001)
MAIN = Path(__file__).parents[1] / "main.py"


@dataclass
class Run:
    errors_ms: np.ndarray
    seconds: float
    processor_seconds: float


class Bench:
    def __init__(self, folder: Path, ffsubsync: str) -> None:
        self.folder = folder
        (folder / "ffmpeg").symlink_to(imageio_ffmpeg.get_ffmpeg_exe())
        self.programs = {
            "subloom": lambda wrong, sound: [sys.executable, MAIN, "sync", wrong, "--video", sound],
            "ffsubsync": lambda wrong, sound: [ffsubsync, sound, "-i", wrong],
        }

    def run(self, name: str, wrong: list[Cue], right: list[Cue], sound: Path, *options: str) -> Run:
        """A refusal counts as leaving the cues where they were."""
        given, output = self.folder / "in.srt", self.folder / "out.srt"
        formats.write(formats.SubtitleFile(wrong), given)
        output.unlink(missing_ok=True)
        path = {"PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}"}
        command = [*self.programs[name](given, sound), "-o", output, *options]
        used, start = _processor_seconds(), time.perf_counter()
        subprocess.run(command, capture_output=True, env=os.environ | path)
        seconds, used = time.perf_counter() - start, _processor_seconds() - used
        # By their text, as ffsubsync leaves out the cues that it moves to before the start.
        written = pysrt.open(output if output.exists() else given, "utf-8")
        starts = {item.text: item.start.ordinal for item in written}
        errors = [abs(starts.get(cue.source, np.inf) - cue.start_ms) for cue in right]
        return Run(np.array(errors), seconds, used)


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def numbered(cues: list[Cue]) -> list[Cue]:
    return [Cue(cue.start_ms, cue.end_ms, f"Line {row}") for row, cue in enumerate(cues)]


def faults(
    cues: list[Cue], track: np.ndarray, advert: np.ndarray
) -> Iterator[tuple[str, list[Cue], list[Cue], np.ndarray]]:
    """Each with its wrong cues, its right cues and its sound."""
    yield "in time", cues, cues, track
    yield "2.5 s late", moved(cues, 2500), cues, track
    yield "59 s late", moved(cues, 59_000), cues, track
    yield "59 s early", cues, moved(cues, 59_000), np.pad(track, (59 * SAMPLE_RATE, 0))
    yield "23.976 on 25", moved(cues, 0, PAL), cues, track
    yield "25 on 23.976, 4 s late", moved(cues, 4000, 1 / PAL), cues, track
    longer_cues, longer_track = with_advert(cues, track, len(cues) // 2, advert)
    yield "advert cut out", longer_cues, cues, track
    yield "advert added", cues, longer_cues, longer_track


def accuracy(bench: Bench, title: str, sets: dict, advert: np.ndarray) -> None:
    print(f"\n{title}: median error in ms (cues within 100 ms), subloom | ffsubsync")
    times: dict[str, list[Run]] = {name: [] for name in bench.programs}
    for name, (cues, track) in sets.items():
        for fault, wrong, right, sound in faults(cues, track, advert):
            path = write_wave(sound, bench.folder / "sound.wav")
            cells = []
            for program, runs in times.items():
                splits = ["--split-penalty"] * (program == "ffsubsync" and "advert" in fault)
                runs.append(run := bench.run(program, wrong, right, path, *splits))
                cells.append(
                    f"{np.median(run.errors_ms):.0f} ({np.mean(run.errors_ms <= 100):.0%})"
                )
            print(f"  {name}, {fault}: {' | '.join(cells)}", flush=True)
    for program, runs in times.items():
        landed = sum(np.mean(run.errors_ms <= 100) >= 0.95 for run in runs)
        print(f"  {program}: {landed} of {len(runs)} with 95 % within 100 ms; {_timing(runs)}")


def _timing(runs: list[Run]) -> str:
    wall, used = median(r.seconds for r in runs), median(r.processor_seconds for r in runs)
    return f"{wall:.2f} s, {used:.2f} s of processor time"


def strangers(bench: Bench, sets: dict) -> None:
    heard = {
        name: listen(probe(write_wave(track, bench.folder / "sound.wav")), None, lambda _: None)
        for name, (_, track) in sets.items()
    }
    pairs = list(permutations(sets, 2))
    refused = sum(judge(spoken_times(sets[a][0]), heard[b]) is None for a, b in pairs)
    print(f"\nAnother video's subtitles: refused in {refused} of {len(pairs)} pairs")


def speed(bench: Bench, cues: list[Cue], track: np.ndarray) -> None:
    wave, film = write_wave(track, bench.folder / "sound.wav"), bench.folder / "episode.mka"
    encode = ["-v", "error", "-i", wave, "-ac", "2", "-ar", "48000", "-c:a", "ac3", film]
    subprocess.run([bench.folder / "ffmpeg", *encode], check=True)
    print(f"\n45 minutes of AC-3, {len(cues)} cues, 25 on 23.976 and 30 s late")
    for program in bench.programs:
        run = bench.run(program, moved(cues, 30_000, 1 / PAL), cues, film)
        print(f"  {program}: median error {np.median(run.errors_ms):.0f} ms; {_timing([run])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ffsubsync", default="ffsubsync", help="the program")
    parts = ["clips", "films", "speed"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    media, films = options.data / "media", options.data / "films"
    voices = [phrase for name in VOICES for phrase in phrases(samples(media / name))]
    music = [samples(media / name) for name in MUSIC]
    advert = samples(media / "sintel-trailer.mp4")[: 20 * SAMPLE_RATE]

    def read(path: Path) -> list[Cue]:
        return numbered(formats.read(path).cues)

    turns = [line.split()[3:5] for line in (media / "two-speakers.stm").read_text().splitlines()]
    call = numbered([Cue(round(float(a) * 1000), round(float(b) * 1000), "") for a, b in turns])
    clips = {
        "sonnet": (
            read(media / "librivox-sonnet1.en.srt"),
            samples(media / "librivox-sonnet1.mp3"),
        ),
        "call": (call, samples(media / "two-speakers.wav")),
        "trailer": (read(media / "sintel-trailer.en.vtt"), samples(media / "sintel-trailer.mp4")),
    }
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.ffsubsync)
        if "clips" in options.only:
            accuracy(bench, "Real clips", clips, advert)
        if "films" in options.only:
            made = {
                name: (cues := read(films / name), sound_track(cues, voices, music, seed))
                for seed, name in enumerate(FILMS, 100)
            }
            accuracy(bench, "Made sound tracks", made, advert)
            strangers(bench, made | clips)
        if "speed" in options.only:
            episode = [cue for cue in read(films / EPISODE) if cue.end_ms < EPISODE_MS]
            speed(bench, episode, sound_track(episode, voices, music, 200))


if __name__ == "__main__":
    main()
