"""Where correctors lie, what each file says of itself, and the user's own settings for one."""

import json
import math
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open

from engine.atomic import write_atomically
from engine.errors import UserError
from engine.folders import data_folder
from engine.models.layout import read_json
from resources import RESOURCES

VERSION = 1
# In 100 lines. The rest of the one in 100 is left for spelling, and for text of another kind.
FALSE_ALARMS = 0.5
_SUFFIX = ".safetensors"


@dataclass(frozen=True, slots=True)
class Settings:
    sigma: float = 0.1
    lambda_: float = 1.0
    # The least score of an edit that is proposed.
    threshold: float = 0.0

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, astuple(self))) or self.sigma <= 0:
            raise ValueError("settings out of range")

    def __str__(self) -> str:
        return f"sigma {self.sigma:g}, lambda {self.lambda_:g}, threshold {self.threshold:g}"


@dataclass(frozen=True, slots=True)
class Label:
    """All that can be known of a corrector without loading it."""

    encoder: str
    # Tells one training from another, since settings suit only the one they were tuned for.
    identity: str
    settings: Settings

    def as_metadata(self) -> dict[str, str]:
        return {"subloom-corrector": json.dumps({"version": VERSION} | asdict(self))}


def own_path(language: str) -> Path:
    """Where a corrector that the user trained lies. It goes before a shipped one."""
    return data_folder() / "correctors" / f"{language}{_SUFFIX}"


def paths() -> dict[str, Path]:
    folders = RESOURCES / "correctors", data_folder() / "correctors"
    return {path.stem: path for folder in folders for path in folder.glob(f"[!.]*{_SUFFIX}")}


def read_label(path: Path) -> Label:
    try:
        with safe_open(path, "np") as file:
            facts = json.loads(file.metadata()["subloom-corrector"])
        _require_version(path, facts)
        return Label(str(facts["encoder"]), facts["identity"], Settings(**facts["settings"]))
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path}: is damaged, or is not a corrector") from error


def read_settings(language: str, label: Label) -> Settings:
    """Those that `subloom tune corrector` kept, or else the corrector's own."""
    if not (path := _settings_path(language)).is_file():
        return label.settings
    try:
        _require_version(path, kept := read_json(path))
        return Settings(**kept["settings"]) if kept["for"] == label.identity else label.settings
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(
            f"{path}: is damaged; delete it to go back to the usual settings"
        ) from error


def keep_settings(language: str, label: Label, settings: Settings | None) -> None:
    path = _settings_path(language)
    if not settings:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(exist_ok=True)
    kept = {"version": VERSION, "for": label.identity, "settings": asdict(settings)}
    write_atomically(path, json.dumps(kept).encode())


def _settings_path(language: str) -> Path:
    return own_path(language).with_suffix(".json")


def _require_version(path: Path, facts: dict[str, int]) -> None:
    if facts["version"] > VERSION:
        raise UserError(f"{path}: was made by a newer subloom")
