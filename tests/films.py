"""Short real video files with known cuts, voices and objects, and the models that look at them."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from resources import RESOURCES

SIZE = 160, 96
SAMPLE = RESOURCES / "sample" / "sample.mp4"
# As installer/make_sample.py made it: the narrator is speaker 1, and Mara speaker 2.
SAMPLE_CUTS_MS = [8400, 15920, 22520, 29840]
SAMPLE_SPEAKERS = [1, 1, 1, 2, 2, 1, 1, 2, 2, 2, 1, 1, 1, 1]


def scenery(seed, width=SIZE[0] * 4):
    """Soft blotches of colour, wide enough to pan across."""
    coarse = np.random.default_rng(seed).integers(40, 215, (8, width // 12, 3), np.uint8)
    frame = av.VideoFrame.from_ndarray(coarse, "rgb24")
    return frame.to_ndarray(width=width, height=SIZE[1], format="rgb24", interpolation="BICUBIC")


def shot(seed, frames, pan_px=1):
    wide = scenery(seed, SIZE[0] * 4 + frames * pan_px)
    return [wide[:, n * pan_px : n * pan_px + SIZE[0]] for n in range(frames)]


def film(path, pictures, ticks=None, rate=24, codec="libx264", **options):
    """Picture n is shown at ticks[n] / rate seconds."""
    with av.open(f"file:{path}", "w") as container:
        stream = container.add_stream(codec, rate, {"threads": "1", **options})
        stream.cctx.height, stream.cctx.width = pictures[0].shape[:2]
        for tick, picture in zip(ticks or range(len(pictures)), pictures, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts, frame.time_base = tick, 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def with_object(picture, name, left=50, top=24, side=48):
    """A "ball" is a red disc and a "box" a blue square."""
    picture = picture.copy()
    y, x = np.ogrid[:side, :side]
    disc = np.hypot(x - side / 2, y - side / 2) < side / 2
    colour, mask = ((250, 10, 10), disc) if name == "ball" else ((10, 10, 250), disc | True)
    picture[top : top + side, left : left + side][mask] = colour
    return picture


def trained_detector(folder):
    """A tiny YOLO for balls and boxes. It trains apart, as ultralytics patches torch."""
    folder.mkdir()
    subprocess.run([sys.executable, "-P", __file__, folder], check=True)
    return folder


def _train(folder):
    import os

    from engine.models.vision_export import yolo_environment

    os.environ.update(yolo_environment())
    import torch
    from ultralytics.cfg import get_cfg
    from ultralytics.nn.tasks import DetectionModel

    torch.manual_seed(0)
    torch.set_num_threads(1)
    random, names = np.random.default_rng(0), ["ball", "box"]
    stem = [[-1, 1, "Conv", [width, 3, 2]] for width in (8, 16, 16, 32)]
    plan = {"nc": 2, "backbone": stem, "head": [[[3], 1, "Detect", ["nc"]]]}
    network = DetectionModel(plan, verbose=False)
    network.args, network.names = get_cfg(), dict(enumerate(names))
    optimiser = torch.optim.Adam(network.parameters())
    backgrounds = [scenery(seed)[:, : SIZE[0]] for seed in range(100, 160)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=250)
    for _ in range(250):
        pictures = [backgrounds[i] for i in random.integers(60, size=8)]
        boxes = []
        for index in range(6):
            left, top = random.integers((SIZE[0] - 48, SIZE[1] - 48))
            pictures[index] = with_object(pictures[index], names[index % 2], left, top)
            boxes.append(np.array([left + 24, top + 24, 48, 48]) / (*SIZE, *SIZE))
        batch = {
            "img": torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2) / 255,
            "batch_idx": torch.arange(6.0),
            "cls": torch.arange(6.0)[:, None] % 2,
            "bboxes": torch.tensor(np.array(boxes)).float(),
        }
        optimiser.zero_grad()
        network.loss(batch)[0].sum().backward()
        optimiser.step()
        schedule.step()
    # As ultralytics leaves a checkpoint when its training ends.
    network.criterion, network.args = None, dict(network.args)
    torch.save({"model": network.half(), "train_args": {"imgsz": SIZE[0]}}, folder / "best.pt")


if __name__ == "__main__":
    _train(Path(sys.argv[1]))
