"""Hold our reading of a checkpoint to that of `transformers`, once for each model."""

import sys
from pathlib import Path
from typing import Any

import torch

from engine import languages
from engine.errors import UserError
from engine.models.checkpoint import load_checkpoint
from engine.models.first_use import REFUSED
from engine.models.layout import TRANSLATORS, read_config
from engine.models.vocabulary import Vocabulary

_SENTENCE = "The ferry leaves at 6:45, doesn't it? 渡轮明天早上开。"
_CLASSES = {
    "t5": ("T5Tokenizer", "T5ForConditionalGeneration"),
    "marian": ("MarianTokenizer", "MarianMTModel"),
    "m2m_100": ("M2M100Tokenizer", "M2M100ForConditionalGeneration"),
}


def load_reference(folder: Path, source: str) -> tuple[Any, Any]:
    """The tokeniser and model as `transformers` reads them."""
    import warnings

    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokeniser_class, model_class = (
        getattr(transformers, name)
        for name in _CLASSES[read_config(folder, TRANSLATORS)["model_type"]]
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Marian's recommends a library that it then never calls.
        tokeniser = tokeniser_class.from_pretrained(folder, local_files_only=True)
        model = model_class.from_pretrained(folder, local_files_only=True, dtype=torch.float32)
    if hasattr(tokeniser, "lang_code_to_id"):
        tokeniser.src_lang = languages.base(source)
    return tokeniser, model.eval()


@torch.inference_mode()
def verify(folder: Path, source: str, target: str) -> None:
    """Raise UserError unless token ids and logits agree."""
    vocabulary = Vocabulary(folder, source, target)
    text = " ".join("".join(filter(vocabulary.source.knows, _SENTENCE)).split())
    tokens = vocabulary.read(text)
    inputs = [*vocabulary.marks.opening, *vocabulary.target.encode(text)]
    # One after the other, so that the weights are never in memory twice.
    ours, _ = load_checkpoint(folder).force([tokens], [inputs])
    tokeniser, model = load_reference(folder, source)
    if tokens != tokeniser(vocabulary.task + text).input_ids:
        raise UserError(f"{folder}: subloom would split this model's words wrongly")
    theirs = model(torch.tensor([tokens]), decoder_input_ids=torch.tensor([inputs])).logits[0]
    if not torch.allclose(ours, theirs, rtol=1e-3, atol=1e-2):
        raise UserError(f"{folder}: subloom would run this model wrongly: its logits differ")


def main() -> None:
    """The process that `first_use` starts."""
    try:
        verify(Path(sys.argv[1]), *sys.argv[2:])
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(REFUSED)
