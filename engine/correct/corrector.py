"""The learned correctors that are to be had. Importing this loads no model."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from engine import languages
from engine.correct.learned import stored
from engine.errors import UserError
from engine.models import shelf
from engine.models.download import Progress

if TYPE_CHECKING:
    from engine.correct.learned.mending import Corrector


def known_languages() -> list[str]:
    return sorted(stored.paths())


def path_of(language: str) -> Path:
    if not (path := stored.paths().get(language)):
        raise UserError(f"there is no grammar corrector for {languages.name(language)}")
    return path


def encoder_of(language: str) -> str:
    """The name of the pretrained model that the language's corrector stands on."""
    return stored.read_label(path_of(language)).encoder


def is_ready(language: str) -> bool:
    """Whether the corrector can be opened without a download."""
    return language in stored.paths() and shelf.is_installed(encoder_of(language))


def open_corrector(
    language: str,
    notify: Callable[[str], None] = lambda _: None,
    progress: Progress = lambda *_: None,
    endpoint: str | None = None,
) -> "Corrector":
    from engine.models.choice import fetch_model

    label = stored.read_label(path := path_of(language))
    settings = stored.read_settings(language, label)
    folder = fetch_model(label.encoder, notify, progress, endpoint)

    from engine.correct.learned.mending import Corrector
    from engine.correct.learned.reader import Reader
    from engine.correct.learned.trained import Trained

    return Corrector(Reader(folder), Trained.load(path), settings)
