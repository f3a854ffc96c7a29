"""Exports a timm or YOLO model, in the process that `vision` starts.

Either export takes RGB from 0 to 1, (1, 3, height, width), and gives one row of numbers.
"""

import json
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from engine.folders import cache_folder
from engine.models.checkpoint import read_weights
from engine.models.layout import DETECTORS, SCENE_NETWORKS, model_files, read_config
from engine.models.vision import SCENES

_SCENE_SIZE = 128, 160
# As wide as a film, since the rest of a square would be padding. The sides are in YOLO's strides.
_MOST_ROWS, _MOST_COLUMNS, _STRIDE = 8, 14, 32


class _Export(nn.Module):
    def __init__(self, network: nn.Module, run: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.network, self.run = network.float().eval(), run

    def forward(self, pixels: Tensor) -> Tensor:
        return self.run(pixels)

    def save(self, path: Path, size: tuple[int, int], names: list[str]) -> None:
        with warnings.catch_warnings(action="ignore"):
            example = (torch.zeros(1, 3, *size),)
            torch.onnx.export(self.eval(), example, path, input_names=["pixels"], dynamo=False)
        graph = onnx.load(path)
        onnx.helper.set_model_props(graph, {"names": json.dumps(names)})
        onnx.save(graph, path)


def export_scenes(folder: Path, path: Path) -> None:
    import timm

    config = read_config(folder, SCENE_NETWORKS)
    # From a name with a source in it, timm would fetch whatever the name says.
    if not timm.is_model(config["architecture"]) or ":" in config["architecture"]:
        raise ValueError(f"timm has no architecture {config['architecture']!r}")
    network = timm.create_model(config["architecture"], num_classes=config["num_classes"])
    network.load_state_dict(read_weights(model_files(folder)[-1]))
    network.reset_classifier(0)  # type: ignore[operator]
    mean, spread = (
        torch.tensor(config["pretrained_cfg"][k]).view(3, 1, 1) for k in ("mean", "std")
    )
    _Export(network, lambda pixels: network((pixels - mean) / spread)).save(path, _SCENE_SIZE, [])


def export_objects(folder: Path, path: Path) -> None:
    """The export gives each class's best score. We need no boxes, and so no suppression."""
    read_config(folder, DETECTORS)
    os.environ.update(yolo_environment())
    from ultralytics.nn.tasks import load_checkpoint

    network, checkpoint = load_checkpoint(model_files(folder)[-1], fuse=True)
    if network.task != "detect":
        raise ValueError(f"it was trained to {network.task}, not to detect")
    names = [str(name) for _, name in sorted(network.names.items())]

    def best_scores(pixels: Tensor) -> Tensor:
        found = network(pixels)[0]
        if not getattr(network, "end2end", False):
            return found[:, 4:].amax(2)  # From (1, 4 + classes, boxes).
        # From (1, boxes, 6), which ends with the score and the class.
        return (found[..., 4:5] * (found[..., 5:] == torch.arange(len(names)))).amax(1)

    # A detector knows its objects only at about the size at which it was trained.
    trained = int(torch.tensor(checkpoint.get("train_args", {}).get("imgsz", 640)).max())
    rows, columns = (min(most, max(2, trained // _STRIDE)) for most in (_MOST_ROWS, _MOST_COLUMNS))
    _Export(network, best_scores).save(path, (rows * _STRIDE, columns * _STRIDE), names)


def yolo_environment() -> dict[str, str]:
    """To be set before ultralytics is imported."""
    (settings := cache_folder() / "ultralytics").mkdir(exist_ok=True)
    return {
        "YOLO_CONFIG_DIR": str(settings),
        # Offline, it sends no analytics or crash reports, and does not look for a network.
        "YOLO_OFFLINE": "true",
        "YOLO_AUTOINSTALL": "false",
        # A checkpoint is a pickle. This lets it name only torch's and ultralytics' own classes.
        "ULTRALYTICS_SAFE_LOAD": "true",
    }


def main() -> None:
    folder, purpose, path = sys.argv[1:]
    try:
        (export_scenes if purpose == SCENES else export_objects)(Path(folder), Path(path))
    except Exception as error:  # Each library has its own, and some run to several lines.
        sys.exit(str(error).removeprefix("ERROR ❌️ ").strip().partition("\n")[0] or repr(error))
