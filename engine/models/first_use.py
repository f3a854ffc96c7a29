"""Check a model against `transformers` before its first use on this computer."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from engine.errors import UserError
from engine.folders import cache_folder
from engine.models.layout import fingerprint

REFUSED = 2


def approve(folder: Path, source: str, target: str, notify: Callable[[str], None]) -> Path:
    """The folder for what is computed from this model. Only one that has passed has a folder."""
    computed = cache_folder() / "models" / fingerprint(folder) / f"{source}-{target}"
    if not computed.is_dir():
        notify("At its first use, a model is checked against its reference implementation.")
        run_apart("engine.models.oracle", "checked", folder, source, target)
        computed.mkdir(parents=True, exist_ok=True)
    return computed


def run_apart(module: str, done: str, folder: Path, *arguments: object) -> None:
    """Run a module's `main` on a model's folder, after which the model will have been `done`."""
    # In a process of its own, because `transformers` never gives its memory back.
    # With -m, Python would run any folder named engine beside the user's subtitles.
    start = f"import sys; sys.path.insert(0, sys.argv.pop(1)); import {module} as m; m.main()"
    root = Path(__file__).parents[2]
    command = [sys.executable, "-P", "-X", "utf8", "-c", start, root, folder, *arguments]
    step = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    cause = step.stderr.strip().rpartition("\n")[2] or f"status {step.returncode}"
    if step.returncode == REFUSED:
        raise UserError(cause)
    if step.returncode:
        raise UserError(f"{folder}: the model could not be {done}: {cause}")
