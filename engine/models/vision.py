"""The networks that look at a shot: a timm CNN for its scene, and YOLO for its objects.

Each is exported to ONNX once, so that analysing a video does not begin with seconds of imports.
"""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

from engine.atomic import replacing
from engine.errors import UserError
from engine.folders import cache_folder
from engine.models import catalogue, shelf
from engine.models.choice import fetch_model
from engine.models.download import Unavailable, address_of
from engine.models.first_use import run_apart
from engine.models.layout import DETECTORS, fingerprint

SCENES, OBJECTS = "scenes", "objects"
_ASK_AGAIN_S = 24 * 3600


def installed_model(purpose: str) -> Path | None:
    """A detector of the user's own comes first. The memory's scenes must all be of one network."""
    usual = catalogue.for_purpose(purpose)[0].repository
    detectors = [model for model in shelf.installed() if model.is_one_of(DETECTORS)]
    own = [model.folder for model in detectors if purpose == OBJECTS and model.name != usual]
    return own[0] if own else shelf.folder_of(usual) if shelf.is_installed(usual) else None


def network_path(folder: Path) -> Path:
    """Where the model's export is kept, in a folder that is named for the model's content."""
    return cache_folder() / "models" / fingerprint(folder) / "vision-v1.onnx"


def ready_network(purpose: str, notify: Callable[[str], None], endpoint: str | None = None) -> Path:
    """The exported network, downloaded if need be."""
    folder = installed_model(purpose) or _fetch(purpose, notify, endpoint)
    path = network_path(folder)
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            run_apart("engine.models.vision_export", "exported", folder, purpose, scratch)
    return path


def _fetch(purpose: str, notify: Callable[[str], None], endpoint: str | None) -> Path:
    """Analysis can do without the model, so it waits on a host that fails only once a day."""
    entry = catalogue.for_purpose(purpose)[0]
    asked = hashlib.sha256(f"{address_of(endpoint)} {entry.repository}".encode()).hexdigest()
    refusal = cache_folder() / f"refused-{asked[:16]}"
    if not (refusal.exists() and 0 <= time.time() - refusal.stat().st_mtime < _ASK_AGAIN_S):
        try:
            return fetch_model(entry.repository, notify, lambda *_: None, endpoint)
        except Unavailable:
            refusal.touch()
    raise UserError(
        f"{entry.repository} cannot be downloaded. Try `subloom models get {entry.name}`, "
        f"or `subloom models import FOLDER --name {entry.name}`."
    )
