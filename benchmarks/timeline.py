"""How long the timeline takes to paint while it is scrolled and zoomed, on a two-hour film.

python -m benchmarks.timeline DATA
"""

import argparse
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import psutil
from PySide6.QtWidgets import QApplication

from engine.media.analysis.pooling import Signals
from engine.media.analysis.result import Analysis, Shots, Sound
from engine.subtitles import formats
from engine.subtitles.cue import Cue, State
from engine.subtitles.document import Document
from gui import theme
from gui.player import Player
from gui.timeline import Timeline
from gui.timeline.lanes import Lanes

FILM_MS = 2 * 3600 * 1000
PAINTS = 60


def looped_film(clip: Path, film: Path) -> Path:
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-stream_loop", "-1", "-i", clip]
    subprocess.run([*command, "-t", str(FILM_MS // 1000), "-c", "copy", film], check=True)
    return film


def spread_cues(texts: list[str], count: int) -> Document:
    chance, step_ms = random.Random(0), FILM_MS // count
    return Document(
        Cue(
            index * step_ms,
            index * step_ms + round(step_ms * chance.uniform(0.5, 1.05)),
            texts[index % len(texts)],
            state=chance.choice(list(State)),
        )
        for index in range(count)
    )


def made_lanes(document: Document) -> Lanes:
    """A cut every 2.5 s, a stretch of speech every 2 s and six speakers."""
    speech = np.arange(0, FILM_MS, 1000).reshape(-1, 2)
    cuts_ms, none = np.arange(0, FILM_MS, 2500), np.zeros(0)
    analysis = Analysis(Sound(speech, none), Shots(cuts_ms, none, cuts_ms))
    signals = {cue.id: Signals(speaker_number=cue.id % 6 + 1) for cue in document.cues}
    return Lanes(analysis, document.cues, signals, {n: f"Speaker {n}" for n in range(1, 7)})


def paint_times_ms(timeline: Timeline, move: Callable[[int], None]) -> list[float]:
    times = []
    for turn in range(PAINTS):
        began = time.perf_counter()
        move(turn)
        timeline.repaint()
        times.append(1000 * (time.perf_counter() - began))
        QApplication.processEvents()
    return times


def measure(timeline: Timeline) -> None:
    print("| seconds in view | scroll, p95 ms | zoom, p95 ms |\n|---|---|---|")
    timeline.zoom_to_fit()
    every: list[float] = []
    while True:
        view, zoom = timeline.view, timeline.view.ms_per_px
        view.place(FILM_MS / 2, view.width / 2)
        scrolling = paint_times_ms(timeline, lambda _: timeline.scroll_by(190))
        zooming = paint_times_ms(timeline, lambda turn: timeline.zoom_by(1.2 ** (-1) ** turn))
        every += scrolling + zooming
        figures = (f"{np.percentile(times, 95):.1f}" for times in (scrolling, zooming))
        print(f"| {zoom * view.width / 1000:.1f} | {' | '.join(figures)} |")
        view.place(FILM_MS / 2, view.width / 2, zoom / 2)
        if view.ms_per_px == zoom:
            print(f"\nall {len(every)} paints: p95 {np.percentile(every, 95):.1f} ms")
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    application = QApplication([])
    theme.use_theme("dark")
    texts = [cue.source for cue in formats.read(data / "media/librivox-sonnet1.en.srt").cues]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SUBLOOM_HOME"] = scratch
        film = looped_film(data / "media/sintel-trailer.mp4", Path(scratch, "film.mp4"))
        player, timeline = Player(), Timeline()
        timeline.attach(player)
        timeline.resize(1920, 180)
        timeline.show()
        began, first_s = time.perf_counter(), 0.0
        player.open(film)
        print(f"opened in {time.perf_counter() - began:.2f} s")
        while timeline.peaks is None or timeline.peaks.duration_ms < FILM_MS - 1000:
            application.processEvents()
            time.sleep(0.01)
            if timeline.peaks is None:
                first_s = time.perf_counter() - began
        print(f"waveform: first in {first_s:.1f} s, whole in {time.perf_counter() - began:.1f} s")
        for count in (3000, 30_000):
            document = spread_cues(texts, count)
            player.set_document(document)
            timeline.set_document(document)
            timeline.set_lanes(made_lanes(document))
            print(f"\n{count} cues, {timeline.width()} x {timeline.height()}\n")
            measure(timeline)
        print(f"\nmemory: {psutil.Process().memory_info().rss / 1e6:.0f} MB")
        player.close_media()


if __name__ == "__main__":
    main()
