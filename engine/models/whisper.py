"""Whisper checkpoints, in the form that faster-whisper runs."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from engine.errors import UserError
from engine.folders import cache_folder
from engine.models.first_use import run_apart
from engine.models.layout import RECOGNISERS, fingerprint, read_config

PURPOSE = "transcription"


def converted(folder: Path, notify: Callable[[str], None]) -> Path:
    """The folder itself if it is in CTranslate2's form, or else its conversion in the cache."""
    if (folder / "model.bin").is_file():
        # faster-whisper would quietly download one.
        if not (folder / "tokenizer.json").is_file():
            raise UserError(f"{folder}: the model lacks tokenizer.json")
        return folder
    read_config(folder, RECOGNISERS)
    ready = cache_folder() / "models" / fingerprint(folder) / "whisper-v1"
    ready.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{ready}.lock"):
        if not ready.is_dir():
            notify("At its first use, a speech model is converted for this computer.")
            run_apart(__name__, "converted", folder, staging := ready.with_name("converting"))
            staging.rename(ready)
    return ready


def main() -> None:
    """The process that `converted` starts: torch must stay out of the one that transcribes."""
    from ctranslate2.converters import TransformersConverter

    folder, staging = map(Path, sys.argv[1:])
    converter = TransformersConverter(str(folder.absolute()))
    converter.convert(str(staging), quantization="float16", force=True)
    shutil.copyfile(folder / "tokenizer.json", staging / "tokenizer.json")
    features = {"feature_size": read_config(folder)["num_mel_bins"]}
    (staging / "preprocessor_config.json").write_text(json.dumps(features))
