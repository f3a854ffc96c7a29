"""The user's preferences, as opposed to a project's settings."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from engine.atomic import write_atomically
from engine.errors import UserError
from engine.folders import config_folder

VERSION = 1
RECENT_FILES = 10


@dataclass
class Settings:
    # Empty strings follow the system.
    language: str = ""
    theme: str = ""
    keymap: str = "subloom"
    # The user's own keys by command id, which override the key map's.
    keys: dict[str, list[str]] = field(default_factory=dict)
    # For projects that name no model, wherever it translates their languages.
    model: str = ""
    mirror: str = ""
    speed: str = "balanced"
    target_language: str = ""
    overlay: str = "translation"
    analyses_videos: bool = True
    checks_wording: bool = True
    # The encoders whose download has been offered, which is done once.
    offered_encoders: list[str] = field(default_factory=list)
    reviews_in_film_order: bool = False
    plays_clips: bool = True
    recent: list[str] = field(default_factory=list)
    # Qt's saved geometry and splitter states, in base 64.
    layout: dict[str, str] = field(default_factory=dict)
    # False when the file could not be understood, so that it is not written over.
    writable: bool = True

    @classmethod
    def load(cls) -> "Settings":
        path, settings = _path(), cls()
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] > VERSION:
                raise UserError(f"{path}: was written by a newer subloom")
        except FileNotFoundError:
            return settings
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UserError(f"{path}: the settings cannot be read") from error
        for name, default in asdict(settings).items():
            if type(stored.get(name)) is type(default):
                setattr(settings, name, stored[name])
        return settings

    def save(self) -> None:
        stored = {"version": VERSION, **asdict(self)}
        if stored.pop("writable"):
            write_atomically(_path(), json.dumps(stored, indent=1, ensure_ascii=True).encode())

    def remember(self, path: Path) -> None:
        name = str(path.absolute())
        self.recent = [name, *(other for other in self.recent if other != name)][:RECENT_FILES]


def _path() -> Path:
    return config_folder() / "settings.json"
