"""The one training loop: AdamW for a number of steps or minutes, resuming from a checkpoint."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from engine.atomic import replacing
from engine.train.lora import learned

Batch = TypeVar("Batch")
_CHECKPOINT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Schedule:
    """Training ends with whichever limit comes first."""

    learning_rate: float
    steps: float = float("inf")
    minutes: float = float("inf")
    warm_up_steps: int = 50
    # The share of the run over which the rate falls to nothing. It is level until then.
    cool_down: float = 0.5
    weight_decay: float = 0.01

    def share_done(self, steps: int, seconds: float) -> float:
        return min(max(steps / self.steps, seconds / 60 / self.minutes), 1.0)

    def rate(self, steps: int, seconds: float) -> float:
        cooled = (1 - self.share_done(steps, seconds)) / self.cool_down
        return self.learning_rate * min((steps + 1) / self.warm_up_steps, cooled, 1.0)


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    share_done: float
    loss: float


def fastest_precision() -> torch.dtype:
    """bfloat16 trains five times as fast where the processor has it, and is slower elsewhere."""
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def train(
    network: nn.Module,
    batches_from: Callable[[int], Iterator[Batch]],
    loss_of: Callable[[Batch], Tensor],
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[Step], object] = lambda _: None,
) -> None:
    """Train whatever in `network` is not frozen. `batches_from` is told the steps already made."""
    precision = fastest_precision()
    for layer in network.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            layer.to(precision)  # Once, where autocast would do it at every step.
    weights = [part for part in network.parameters() if part.requires_grad]
    optimiser = torch.optim.AdamW(
        weights, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )
    steps, seconds = 0, 0.0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
        steps, seconds = state["steps"], state["seconds"]
    network.train()
    batches, began, saved = batches_from(steps), time.monotonic() - seconds, seconds
    while schedule.share_done(steps, seconds) < 1:
        batch = next(batches)
        optimiser.param_groups[0]["lr"] = schedule.rate(steps, seconds)
        halved = torch.autocast("cpu", torch.bfloat16, enabled=precision == torch.bfloat16)
        # On sentences this short, the fused kernel's way back took a quarter of the whole step.
        with halved, sdpa_kernel(SDPBackend.MATH):
            loss = loss_of(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        steps, seconds = steps + 1, time.monotonic() - began
        done = schedule.share_done(steps, seconds)
        if seconds > saved + _CHECKPOINT_SECONDS or done == 1:
            state = {"network": learned(network), "optimiser": optimiser.state_dict()}
            with replacing(checkpoint) as scratch:
                torch.save(state | {"steps": steps, "seconds": seconds}, scratch)
            saved = seconds
        report(Step(steps, done, loss.item()))
    network.eval()
