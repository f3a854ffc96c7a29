"""Published T5, Marian and M2M-100 weights, mapped onto our Transformer."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from engine.errors import UserError
from engine.models.layers import ACTIVATIONS, Shape
from engine.models.layout import TRANSLATORS, model_files, read_config
from engine.models.transformer import Transformer

# Our part of a layer, and the published parts that are stacked to make it. T5 numbers a layer's
# blocks, so its feed-forward block is {feed}: 1 in the encoder and 2 in the decoder.
_T5_PARTS = {
    "own.norm": ["0.layer_norm"],
    "own.project": ["0.SelfAttention.q", "0.SelfAttention.k", "0.SelfAttention.v"],
    "own.output": ["0.SelfAttention.o"],
    "cross.norm": ["1.layer_norm"],
    "cross.project": ["1.EncDecAttention.q"],
    "cross.read_source": ["1.EncDecAttention.k", "1.EncDecAttention.v"],
    "cross.output": ["1.EncDecAttention.o"],
    "feed.norm": ["{feed}.layer_norm"],
    "feed.widen": ["{feed}.DenseReluDense.wi"],
    "feed.output": ["{feed}.DenseReluDense.wo"],
}
_FAIRSEQ_PARTS = {
    "own.norm": ["self_attn_layer_norm"],
    "own.project": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "own.output": ["self_attn.out_proj"],
    "cross.norm": ["encoder_attn_layer_norm"],
    "cross.project": ["encoder_attn.q_proj"],
    "cross.read_source": ["encoder_attn.k_proj", "encoder_attn.v_proj"],
    "cross.output": ["encoder_attn.out_proj"],
    "feed.norm": ["final_layer_norm"],
    "feed.widen": ["fc1"],
    "feed.output": ["fc2"],
}


def load_checkpoint(folder: Path) -> Transformer:
    """The network in single precision, on the processor, in evaluation mode."""
    config, path = read_config(folder, TRANSLATORS), model_files(folder)[-1]
    published = read_weights(path)
    t5 = config["model_type"] == "t5"
    with fitting(path):
        shape = _t5_shape(config, published) if t5 else _fairseq_shape(config)
        if shape.activation not in ACTIVATIONS:
            raise UserError(f"{folder}: uses the activation {shape.activation}, which we lack")
        with torch.device("meta"):
            network = Transformer(shape)
        ours = {name: _find(name, shape, t5, published) for name in network.state_dict()}
        network.load_state_dict(ours, assign=True)
    network.tie()
    return network.eval()


@contextmanager
def fitting(path: Path) -> Iterator[None]:
    """Blame the checkpoint for what goes wrong while its weights are put in place."""
    try:
        yield
    except (KeyError, RuntimeError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())[:200]
        raise UserError(f"{path}: does not fit its config.json: {cause}") from error


def read_weights(path: Path) -> dict[str, Tensor]:
    try:
        if path.suffix == ".safetensors":
            return safetensors.torch.load_file(path)
        return torch.load(path, map_location="cpu", weights_only=True)
    except (safetensors.SafetensorError, pickle.UnpicklingError, RuntimeError, EOFError) as error:
        raise UserError(f"{path}: is damaged, or holds more than weights") from error


def _t5_shape(config: dict[str, Any], published: dict[str, Tensor]) -> Shape:
    gated, _, activation = config.get("feed_forward_proj", "relu").rpartition("-")
    scaled = config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True))
    return Shape(
        source_vocabulary=config["vocab_size"],
        target_vocabulary=config["vocab_size"],
        width=config["d_model"],
        heads=config["num_heads"],
        head_width=config["d_kv"],
        encoder_layers=config["num_layers"],
        decoder_layers=config.get("num_decoder_layers") or config["num_layers"],
        encoder_inner=config["d_ff"],
        decoder_inner=config["d_ff"],
        activation="gelu_new" if gated and activation == "gelu" else activation,
        gated=bool(gated),
        rms_norm=True,
        epsilon=config.get("layer_norm_epsilon", 1e-6),
        biases=False,
        scaled_attention=False,
        output_scale=config["d_model"] ** -0.5 if scaled else 1.0,
        tied_output=scaled or "lm_head.weight" not in published,
        buckets=config.get("relative_attention_num_buckets", 32),
        farthest=config.get("relative_attention_max_distance", 128),
        dropout=config.get("dropout_rate", 0.1),
    )


def _fairseq_shape(config: dict[str, Any]) -> Shape:
    marian = config["model_type"] == "marian"
    shared = config.get("share_encoder_decoder_embeddings", True)
    return Shape(
        source_vocabulary=config["vocab_size"],
        target_vocabulary=config["vocab_size" if shared else "decoder_vocab_size"],
        width=config["d_model"],
        heads=config["decoder_attention_heads"],
        head_width=config["d_model"] // config["decoder_attention_heads"],
        encoder_layers=config["encoder_layers"],
        decoder_layers=config["decoder_layers"],
        encoder_inner=config["encoder_ffn_dim"],
        decoder_inner=config["decoder_ffn_dim"],
        activation=config["activation_function"],
        pre_norm=not marian,
        embedding_scale=config["d_model"] ** 0.5 if config.get("scale_embedding") else 1.0,
        shared_embeddings=shared,
        tied_output=config.get("tie_word_embeddings", True),
        output_bias=marian,
        first_position=0 if marian else 2,
        closed_sinusoids=not marian,
        dropout=config.get("dropout", 0.1),
    )


def _find(name: str, shape: Shape, t5: bool, published: dict[str, Tensor]) -> Tensor:
    """The published tensors that make our parameter `name`."""
    root = "" if t5 else "model."
    match name.split("."):
        case ["output", "bias"]:
            return published["final_logits_bias"].flatten().float()
        case ["output", "weight"] if not shape.tied_output:
            names = ["lm_head.weight"]
        case ["output", "weight"]:
            return _find("decoder.embedding", shape, t5, published)
        case [side, "embedding"]:
            # Of tied tensors, a file may hold any one.
            own = f"{root}{side}.embed_tokens.weight"
            tied = [f"{root}shared.weight", f"{root}encoder.embed_tokens.weight"]
            aliases = [*(tied if shape.shared_embeddings else []), own, "lm_head.weight"]
            names = [next((alias for alias in aliases if alias in published), own)]
        case [side, "distances"]:
            names = [f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        case [side, "norm", kind]:
            names = [f"{root}{side}.{'final_layer_norm' if t5 else 'layer_norm'}.{kind}"]
        case [side, "layers", number, block, part, kind] if t5:
            parts = _T5_PARTS[f"{block}.{part}"]
            if shape.gated and part == "widen":
                parts = [f"{parts[0]}_0", f"{parts[0]}_1"]
            parts = [theirs.format(feed=1 if side == "encoder" else 2) for theirs in parts]
            names = [f"{side}.block.{number}.layer.{theirs}.{kind}" for theirs in parts]
        case [side, "layers", number, block, part, kind]:
            parts = _FAIRSEQ_PARTS[f"{block}.{part}"]
            names = [f"model.{side}.layers.{number}.{theirs}.{kind}" for theirs in parts]
    return stacked(published, names)


def stacked(published: dict[str, Tensor], names: list[str]) -> Tensor:
    tensors = [published[theirs].float() for theirs in names]
    return torch.cat(tensors) if len(tensors) > 1 else tensors[0]
