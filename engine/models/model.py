"""A checkpoint made ready to run on this computer."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import psutil
import torch

from engine.models.checkpoint import load_checkpoint
from engine.models.network import Network
from engine.models.vocabulary import Vocabulary

T = TypeVar("T")
R = TypeVar("R")

# Tokens in a batch. On the processor, a larger one is hardly faster and takes more memory.
_PROCESSOR_BATCH = 800
_GRAPHICS_BATCH = 3000


@dataclass(frozen=True, slots=True)
class Model:
    network: Network
    vocabulary: Vocabulary
    # For what is computed from this model in this direction.
    cache: Path
    on_processor: bool = True

    def in_batches(
        self, items: Sequence[T], sizes: Sequence[int], work: Callable[[list[T]], Sequence[R]]
    ) -> list[R]:
        return in_batches(items, sizes, work, self.on_processor)


def in_batches(
    items: Sequence[T],
    sizes: Sequence[int],
    work: Callable[[list[T]], Sequence[R]],
    on_processor: bool = True,
) -> list[R]:
    """The result of `work` for each item, from batches of items of like size in tokens."""
    if on_processor:
        plan, each = list(batches(sizes, _PROCESSOR_BATCH, cores())), threads().map
    else:
        plan, each = list(batches(sizes, _GRAPHICS_BATCH)), map  # type: ignore[assignment]
    results: dict[int, R] = {}
    done = each(work, ([items[index] for index in batch] for batch in plan))
    for batch, found in zip(plan, done, strict=True):
        results.update(zip(batch, found, strict=True))
    return [results[index] for index in range(len(items))]


def load_model(folder: Path, source: str, target: str, computed: Path) -> Model:
    """In int8 on the processor, or in half precision on a graphics card if there is one."""
    vocabulary = Vocabulary(folder, source, target)
    network = load_checkpoint(folder).requires_grad_(False)
    device = _device()
    if device.type == "cpu":
        to_int8(network)
        network.kept_as = torch.bfloat16
    else:
        # T5's activations overflow float16.
        network.to(device, torch.bfloat16 if network.shape.rms_norm else torch.float16)
    return Model(network, vocabulary, computed, device.type == "cpu")


@cache
def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Python's share of each step is serial, so more threads than this only use more memory.
    return min(allowed or 1, psutil.cpu_count(logical=False) or 8, 8)


@cache
def threads() -> ThreadPoolExecutor:
    """One batch to a core: a decoder's products are too small to be worth sharing out."""
    return ThreadPoolExecutor(cores(), "model", torch.set_num_threads, (1,))


def batches(lengths: Sequence[int], budget: int, least: int = 1) -> Iterator[list[int]]:
    """Indices, longest first, in at least `least` batches of about `budget` tokens at most."""
    total = sum(lengths)
    count = least * -(-total // (budget * least))
    batch, held = [], 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        batch.append(index)
        held += lengths[index]
        if held * count >= total:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


def _device() -> torch.device:
    if chosen := os.environ.get("SUBLOOM_DEVICE"):
        return torch.device(chosen)
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def to_int8(network: torch.nn.Module, turning: Sequence[str] = ()) -> None:
    from engine.models.int8 import quantise

    quantise(network, threads(), turning)
    # What is left still points into the checkpoint's mapped file, and would keep it all resident.
    for name, parameter in network.named_parameters():
        is_large = name.endswith("embedding")
        parameter.data = parameter.data.to(torch.float16 if is_large else torch.float32, copy=True)
