"""The speed and memory of analysing 720p video with sound, at two lengths.

python -m benchmarks.analysis DATA [--minutes 10]

Where YOLO's weights cannot be had, the same network with random weights does the same work.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import imageio_ffmpeg
import psutil

from benchmarks.spliced import splice
from engine.errors import UserError
from engine.jobs.analysis import analysis_job
from engine.jobs.process import Job, Outcome
from engine.media.probe import probe
from engine.models import shelf, vision

_UNTRAINED = """
import os, sys
from engine.models.vision_export import yolo_environment
os.environ.update(yolo_environment(), YOLO_VERBOSE="false")
from ultralytics import YOLO
YOLO("yolo11n.yaml").save(sys.argv[1])
"""


def install_networks(scratch: Path) -> None:
    vision.ready_network(vision.SCENES, print)
    try:
        vision.ready_network(vision.OBJECTS, print)
    except UserError:
        print("YOLO11n runs with random weights.")
        subprocess.run([sys.executable, "-c", _UNTRAINED, scratch / "yolo11n.pt"], check=True)
        shelf.import_folder(scratch, "YOLO11")
        vision.ready_network(vision.OBJECTS, print)


def looped(picture: Path, sound: Path, minutes: int, film: Path) -> Path:
    inputs = [word for path in (picture, sound) for word in ("-stream_loop", "-1", "-i", path)]
    options = f"-map 0:v -map 1:a -c copy -t {60 * minutes}".split()
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *inputs, *options, film]
    subprocess.run(command, check=True)
    return film


def measure(film: Path) -> tuple[float, float, float]:
    """The editor's job from its start: seconds, processor seconds, and its processes' peak MB."""
    began, used, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    job = Job(analysis_job, probe(film), 0, None)
    worker = psutil.Process(job.pid)
    while not (ending := job.wait(0.2)):
        try:
            processes = [worker, *worker.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in processes))
        except psutil.NoSuchProcess:
            continue
    assert ending.outcome is Outcome.FINISHED, ending.message
    assert ending.value.sound and ending.value.scenes is not None and ending.value.objects
    return time.perf_counter() - began, sum(os.times()[2:4]) - used, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--minutes", type=int, default=10, help="the longer film's length")
    arguments = parser.parse_args()
    media = arguments.data / "media"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SUBLOOM_HOME"], scratch = folder, Path(folder)
        install_networks(scratch)
        picture = scratch / "picture.mp4"
        cuts = splice(media, picture, 30, 1, (1280, 720), {"preset": "veryfast"})
        print(f"a cut every {30 / (len(cuts) + 1):.1f} s\n")
        print("| minutes | seconds | times its playing speed | processor seconds | peak MB |")
        print("|---" * 5 + "|")
        for minutes in (1, arguments.minutes):
            film = looped(picture, media / "librivox-sonnet1.mp3", minutes, scratch / "film.mkv")
            seconds, used, megabytes = measure(film)
            film.unlink()
            speed = 60 * minutes / seconds
            print(f"| {minutes} | {seconds:.1f} | {speed:.1f} | {used:.1f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main()
