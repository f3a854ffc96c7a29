"""The files of a published checkpoint. No torch here: the window lists and imports models."""

import hashlib
import json
from pathlib import Path
from typing import Any

from engine.errors import UserError

TOKENISER_FILES = {
    "t5": ("spiece.model",),
    "marian": ("source.spm", "target.spm", "vocab.json"),
    "m2m_100": ("sentencepiece.bpe.model", "vocab.json"),
    "whisper": ("tokenizer.json", "generation_config.json"),
    "timm": (),
    "yolo": (),
    "bert": ("tokenizer.json",),
    "roberta": ("tokenizer.json",),
    "xlm-roberta": ("tokenizer.json",),
}
# The kinds of model that can do each job, and their names.
TRANSLATORS = {"marian": "Marian", "m2m_100": "M2M-100", "t5": "T5"}
SCENE_NETWORKS, DETECTORS = {"timm": "timm"}, {"yolo": "YOLO"}
RECOGNISERS = {"whisper": "Whisper"}
ENCODERS = {"bert": "BERT", "roberta": "RoBERTa", "xlm-roberta": "XLM-RoBERTa"}
# Either will do. Only these two can be read without running code from the file.
WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
# transformers' tokenisers read them where they exist.
OPTIONAL_FILES = ("tokenizer_config.json", "target_vocab.json")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise UserError(f"{path}: is damaged: {error}") from error
    if not isinstance(content, dict):
        raise UserError(f"{path}: is not a model's settings")
    return content


def read_config(folder: Path, kinds: dict[str, str] | None = None) -> dict[str, Any]:
    """The settings of a model of one of `kinds`, or of any that we know."""
    if (folder / "config.json").is_file():
        config = read_json(folder / "config.json")
    elif len(list(folder.glob("*.pt"))) == 1:
        config = {"model_type": "yolo"}  # Its one file holds all.
    else:
        raise UserError(f"{folder}: is not a model's folder: it has no config.json")
    if "pretrained_cfg" in config:
        config["model_type"] = "timm"
    if str(kind := config.get("model_type")) not in (kinds or TOKENISER_FILES):
        *some, last = (kinds or TRANSLATORS).values()
        needed = f"{', '.join(some)} or {last}" if some else last
        raise UserError(f"{folder}: is a {kind} model; this needs {needed}")
    return config


def model_files(folder: Path) -> list[Path]:
    """All that we use of a checkpoint, the weights last."""
    if read_config(folder)["model_type"] == "yolo":
        return list(folder.glob("*.pt"))
    needed = [folder / "config.json"]
    needed += [folder / name for name in TOKENISER_FILES[read_config(folder)["model_type"]]]
    weights = [folder / name for name in WEIGHT_FILES if (folder / name).is_file()]
    missing = [path.name for path in needed if not path.is_file()]
    if missing := missing + ([] if weights else [" or ".join(WEIGHT_FILES)]):
        raise UserError(f"{folder}: the model lacks {', '.join(missing)}")
    optional = [folder / name for name in OPTIONAL_FILES if (folder / name).is_file()]
    return [*needed, *optional, weights[0]]


def fingerprint(folder: Path) -> str:
    """Tells models apart wherever they lie, from samples, since hashing one whole takes seconds."""
    digest = hashlib.blake2b(digest_size=10)
    for path in model_files(folder):
        size = path.stat().st_size
        with path.open("rb") as file:
            for start in range(0, size, max(4096, size // 512)):
                file.seek(start)
                digest.update(file.read(4096))
    return digest.hexdigest()
