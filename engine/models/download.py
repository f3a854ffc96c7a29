"""Fetch a model from the hub or a mirror of it."""

import hashlib
import io
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.models import catalogue, shelf
from engine.models.layout import OPTIONAL_FILES, TOKENISER_FILES, WEIGHT_FILES, read_config

Progress = Callable[[int, int], None]
_HUB = "https://huggingface.co"


class Unavailable(UserError):
    def __init__(self, name: str, cause: str) -> None:
        self.cause = cause
        super().__init__(
            f"{name}: cannot be downloaded: {cause}. Set a mirror (HF_ENDPOINT, or in Settings), "
            "or fetch it elsewhere and run: subloom models import FOLDER"
        )


def download(name: str, progress: Progress = lambda *_: None, endpoint: str | None = None) -> Path:
    """Install a model unless it is there already. `progress` hears bytes done and in all."""
    if not shelf.is_installed(name):
        address = address_of(endpoint)
        with shelf.installing(name) as staging:
            # Another process may have fetched it while we waited for the lock.
            if not shelf.is_installed(name):
                _Transfer(shelf.full_name(name), address, staging, progress).run()
    return shelf.folder_of(name)


def address_of(endpoint: str | None) -> str:
    return (endpoint or os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")


class _Transfer:
    def __init__(self, repository: str, endpoint: str, folder: Path, progress: Progress) -> None:
        self.repository, self.endpoint = repository, endpoint
        self.folder, self.progress = folder, progress
        self.done = self.total = 0
        # The user's own token is for the hub, and no business of a mirror's.
        self.token = None if endpoint == _HUB else False

    def run(self) -> None:
        # The library does not go on with what a killed download left, nor clear it away.
        shutil.rmtree(self.folder / ".cache", ignore_errors=True)
        entry = catalogue.find(self.repository)
        files = [self._require(entry.file)] if entry and entry.file else self._checkpoint()
        self.done, self.total = 0, sum(facts.size or 0 for _, facts in files)
        for name, facts in files:
            self._fetch(name, facts)
        shutil.rmtree(self.folder / ".cache", ignore_errors=True)

    def _checkpoint(self) -> list[tuple[str, Any]]:
        self._fetch(*self._require("config.json"))
        needed = TOKENISER_FILES[read_config(self.folder)["model_type"]]
        files = [self._require(name) for name in needed]
        files += filter(None, map(self._look_up, OPTIONAL_FILES))
        return [*files, self._require(*WEIGHT_FILES)]

    def _require(self, *names: str) -> tuple[str, Any]:
        if found := next(filter(None, map(self._look_up, names)), None):
            return found
        raise Unavailable(
            self.repository, f"{self.endpoint} refuses it or has no {names[0]} for it"
        )

    def _look_up(self, name: str) -> tuple[str, Any] | None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        address = hf_hub_url(self.repository, name, endpoint=self.endpoint)
        try:
            return name, get_hf_file_metadata(address, token=self.token, endpoint=self.endpoint)
        except Exception as error:  # The errors are those of whichever HTTP client the hub uses.
            if getattr(getattr(error, "response", None), "status_code", 0) in (401, 403, 404):
                return None
            raise Unavailable(self.repository, f"no answer from {self.endpoint}") from error

    def _fetch(self, name: str, facts: Any) -> None:
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        path, transfer = self.folder / name, self

        class Meter(tqdm):
            def __init__(self, *arguments: Any, **options: Any) -> None:
                super().__init__(initial=options.get("initial", 0), file=io.StringIO())

            def update(self, n: float | None = 1) -> None:
                self.n += int(n or 0)
                if transfer.total:
                    transfer.progress(min(transfer.done + self.n, transfer.total), transfer.total)

        if not _is_whole(path, facts):
            path.unlink(missing_ok=True)
            try:
                hf_hub_download(
                    self.repository,
                    name,
                    local_dir=self.folder,
                    endpoint=self.endpoint,
                    token=self.token,
                    tqdm_class=Meter,
                )
            except Exception as error:
                cause = getattr(error, "strerror", None) or "the transfer was cut off"
                raise Unavailable(self.repository, f"{name}: {cause}") from error
            if not _is_whole(path, facts):
                path.unlink()
                raise Unavailable(self.repository, f"{name} arrived damaged")
        self.done += facts.size or 0


def _is_whole(path: Path, facts: Any) -> bool:
    if not path.is_file() or facts.size not in (None, path.stat().st_size):
        return False
    if len(facts.etag or "") != 64:  # Only large files are tagged with their SHA-256.
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == facts.etag
