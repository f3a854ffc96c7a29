"""Finding cuts in real clips spliced at known frames, against PySceneDetect.

python -m benchmarks.cuts DATA
"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import scenedetect

from benchmarks.spliced import RATE, splice
from engine.media.analysis.picture import watch
from engine.media.probe import probe

# The detector was tuned on the seeds 101 and 102. An encoder usually puts a key frame at a cut,
# which helps us, so one film is encoded without that.
FILMS = {
    "720p": (60, 1, (1280, 720), {}),
    "360p": (120, 2, (640, 360), {}),
    "360p, no key frames at cuts": (120, 3, (640, 360), {"sc_threshold": "0"}),
}


def ours(film: Path) -> list[int]:
    return [round(cut_ms * RATE / 1000) for cut_ms in watch(probe(film)).cuts_ms.tolist()]


def theirs(detector: type, film: Path) -> list[int]:
    return [start.frame_num for start, _ in scenedetect.detect(str(film), detector())[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    media = parser.parse_args().data / "media"
    finders = {
        "subloom": ours,
        "PySceneDetect, content": partial(theirs, scenedetect.ContentDetector),
        "PySceneDetect, adaptive": partial(theirs, scenedetect.AdaptiveDetector),
    }
    print("| film | cuts | finder | missed | false | F1 | frames/s | frames/processor s |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for title, (seconds, seed, size, options) in FILMS.items():
            film = Path(scratch, f"{seed}.mp4")
            cuts = set(splice(media, film, seconds, seed, size, {"preset": "veryfast", **options}))
            for name, find in finders.items():
                began = time.perf_counter(), time.process_time()
                found = set(find(film))
                spent = time.perf_counter() - began[0], time.process_time() - began[1]
                f1 = 2 * len(found & cuts) / (len(found) + len(cuts))
                speeds = " | ".join(f"{seconds * RATE / each:.0f}" for each in spent)
                faults = f"{len(cuts - found)} | {len(found - cuts)}"
                print(f"| {title} | {len(cuts)} | {name} | {faults} | {f1:.3f} | {speeds} |")


if __name__ == "__main__":
    main()
