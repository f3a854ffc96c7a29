"""The models on this computer. One counts as installed only once all of it is there."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from engine.errors import UserError
from engine.folders import data_folder
from engine.models import catalogue
from engine.models.layout import TRANSLATORS, model_files, read_config

_NAME = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*")


@dataclass(frozen=True, slots=True)
class Installed:
    name: str
    folder: Path

    @property
    def megabytes(self) -> int:
        return round(sum(path.stat().st_size for path in self.folder.iterdir()) / 1e6)

    def translates(self, source: str, target: str) -> bool:
        """Whether it may: of a model outside the catalogue we seldom know."""
        entry = catalogue.find(self.name)
        return entry.translates(source, target) if entry else self.is_one_of(TRANSLATORS)

    def is_one_of(self, kinds: dict[str, str]) -> bool:
        try:
            return bool(read_config(self.folder, kinds))
        except UserError:
            return False


def full_name(name: str) -> str:
    entry = catalogue.find(name)
    return entry.repository if entry else name


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def folder_of(name: str) -> Path:
    if not is_name(name):
        raise UserError(f"{name}: is neither a folder nor a model's name")
    return data_folder() / "models" / full_name(name).replace("/", "--")


def is_installed(name: str) -> bool:
    return folder_of(name).is_dir()


def installed() -> list[Installed]:
    folders = sorted((data_folder() / "models").glob("[!.]*/"))
    return [Installed(path.name.replace("--", "/", 1), path) for path in folders if path.is_dir()]


@contextmanager
def installing(name: str) -> Iterator[Path]:
    """Yield a folder to fill. It outlasts a failure, so finished files need not come again."""
    folder = folder_of(name)
    staging = folder.with_name(f".{folder.name}")
    folder.parent.mkdir(exist_ok=True)
    with FileLock(f"{staging}.lock"):
        staging.mkdir(exist_ok=True)
        yield staging
        if not folder.is_dir():
            model_files(staging)
            staging.rename(folder)
        shutil.rmtree(staging, ignore_errors=True)


def import_folder(folder: Path, name: str | None = None) -> str:
    """Copy a checkpoint in and return its name. A catalogue model's name makes it that model."""
    files = model_files(folder)
    name = full_name(name or _own_name(folder))
    if is_installed(name):
        raise UserError(f"{name}: is installed already; remove it first, or give another name")
    with installing(name) as staging:
        shutil.rmtree(staging)
        staging.mkdir()
        for path in files:
            shutil.copyfile(path, staging / path.name)
    return name


def remove(name: str) -> None:
    folder = folder_of(name)
    if not folder.is_dir():
        raise UserError(f"{name}: is not installed")
    # Moved first, so that an interruption leaves no half of a model that counts as installed.
    with TemporaryDirectory(prefix=".", dir=folder.parent) as bin:
        folder.rename(Path(bin) / folder.name)


def _own_name(folder: Path) -> str:
    """The folder's name, or the repository's where it is a snapshot in the hub's cache."""
    folder = folder.absolute()
    if folder.parent.name == "snapshots":
        return folder.parent.parent.name.removeprefix("models--").replace("--", "/", 1)
    return re.sub(r"[^\w.-]+", "-", folder.resolve().name).strip(".-")
