"""BERT and RoBERTa: encoders that read a whole sentence, and can fill a gap in it."""

import copy
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.models.attention import View, pack
from engine.models.checkpoint import fitting, read_weights, stacked
from engine.models.layers import Layer, Shape
from engine.models.layout import ENCODERS, model_files, read_config
from engine.models.model import to_int8

_PARTS = {
    "own.norm": ["attention.output.LayerNorm"],
    "own.project": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "own.output": ["attention.output.dense"],
    "feed.norm": ["output.LayerNorm"],
    "feed.widen": ["intermediate.dense"],
    "feed.output": ["output.dense"],
}


class TextEncoder(nn.Module):
    def __init__(self, shape: Shape, positions: int) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Parameter(torch.empty(shape.source_vocabulary, shape.width))
        self.positions = nn.Parameter(torch.empty(positions, shape.width))
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.layers = nn.ModuleList(Layer(shape, False) for _ in range(shape.encoder_layers))
        self.guess = nn.Linear(shape.width, shape.width)
        self.guess_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.output = nn.Linear(shape.width, shape.source_vocabulary, bias=False)
        self.output_bias = nn.Parameter(torch.empty(shape.source_vocabulary))

    def forward(self, sentences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """The states two thirds of the way up and at the top, the sentences laid end to end."""
        lengths = np.array([len(pieces) for pieces in sentences])
        places, sentence, position = pack(lengths)
        view = View(places, sentence, lengths[sentence], position)
        pieces = torch.tensor(list(chain.from_iterable(sentences)))
        rows = self.embedding[pieces].float() + self.positions[torch.from_numpy(position)]
        rows = middle = self.norm(rows)
        for number, layer in enumerate(self.layers, 1):
            assert isinstance(layer, Layer)
            rows, _ = layer.feed(layer.own(rows, view, lambda own: own)[0])
            if number == len(self.layers) * 2 // 3:
                middle = rows
        return middle, rows

    def guesses(self, states: Tensor) -> Tensor:
        """Rows whose product with a piece's embedding says how well it fits there."""
        return self.guess_norm(functional.gelu(self.guess(states)))

    def twin(self) -> "TextEncoder":
        """Another encoder on the same weights, whose layers can be adapted apart from ours."""
        leaves = [part for part in self.modules() if not any(part.children())]
        return copy.deepcopy(self, {id(part): part for part in chain(leaves, self.parameters())})


def load_encoder(folder: Path, int8: bool = False) -> TextEncoder:
    """Frozen and on the processor, in single precision or in int8."""
    config, path = read_config(folder, ENCODERS), model_files(folder)[-1]
    with fitting(path), torch.device("meta"):
        shape, bert = _shape(config), config["model_type"] == "bert"
        encoder = TextEncoder(shape, config["max_position_embeddings"] - shape.first_position)
    encoder.requires_grad_(False).eval()
    layers, encoder.layers = encoder.layers, nn.ModuleList()
    # A part at a time, each from a mapping of its own, so that the file is never all in memory.
    for prefix, part in [("", encoder), *((f"layers.{n}.", each) for n, each in enumerate(layers))]:
        # The oldest checkpoints name a norm's parameters gamma and beta.
        published = {
            name.replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
            for name, tensor in read_weights(path).items()
        }
        with fitting(path):
            ours = {
                name: _find(prefix + name, shape, bert, published) for name in part.state_dict()
            }
            part.load_state_dict(ours, assign=True)
        if int8:
            # These read the residual stream, two of whose dimensions dwarf the rest in RoBERTa.
            to_int8(part, turning=("project", "widen", "guess"))
    encoder.layers = layers
    return encoder


def _shape(config: dict[str, Any]) -> Shape:
    return Shape(
        source_vocabulary=config["vocab_size"],
        target_vocabulary=config["vocab_size"],
        width=config["hidden_size"],
        heads=config["num_attention_heads"],
        head_width=config["hidden_size"] // config["num_attention_heads"],
        encoder_layers=config["num_hidden_layers"],
        decoder_layers=0,
        encoder_inner=config["intermediate_size"],
        decoder_inner=0,
        activation=config["hidden_act"],
        pre_norm=False,
        epsilon=config.get("layer_norm_eps", 1e-12),
        first_position=0 if config["model_type"] == "bert" else config["pad_token_id"] + 1,
        dropout=0.0,
    )


def _find(name: str, shape: Shape, bert: bool, published: dict[str, Tensor]) -> Tensor:
    root, head = ("bert", "cls.predictions") if bert else ("roberta", "lm_head")
    match name.split("."):
        case ["embedding"] | ["output", "weight"]:
            names = [f"{root}.embeddings.word_embeddings.weight"]
        case ["positions"]:
            # All our text is of the first segment, so that embedding is added once and for all.
            segment = published[f"{root}.embeddings.token_type_embeddings.weight"][0]
            positions = published[f"{root}.embeddings.position_embeddings.weight"]
            return positions[shape.first_position :].float() + segment
        case ["norm", kind]:
            names = [f"{root}.embeddings.LayerNorm.{kind}"]
        case ["guess", kind]:
            names = [f"{head}.{'transform.dense' if bert else 'dense'}.{kind}"]
        case ["guess_norm", kind]:
            names = [f"{head}.{'transform.LayerNorm' if bert else 'layer_norm'}.{kind}"]
        case ["output_bias"]:
            names = [f"{head}.bias"]
        case ["layers", number, block, part, kind]:
            parts = _PARTS[f"{block}.{part}"]
            names = [f"{root}.encoder.layer.{number}.{theirs}.{kind}" for theirs in parts]
    return stacked(published, names)
