"""Low-rank adaptation: a frozen layer, and beside it two thin matrices that learn."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn


class Lora(nn.Module):
    """`base` may be any layer that maps rows to rows, an int8 one too."""

    def __init__(self, base: nn.Module, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(inputs, rank) * inputs**-0.5)
        # Zero, so that training starts from the frozen layer's own answers.
        self.up = nn.Parameter(torch.zeros(rank, outputs))

    def forward(self, rows: Tensor) -> Tensor:
        product = self.base(rows)
        return product.addmm_(rows @ self.down, self.up.to(product.dtype))


def adapt(network: nn.Module, names: Iterable[str], rank: int) -> None:
    """Put an adapter beside each of the named linear layers."""
    for name in names:
        layer = network.get_submodule(name)
        network.set_submodule(name, Lora(layer, layer.in_features, layer.out_features, rank))  # type: ignore[arg-type]


def learned(network: nn.Module) -> dict[str, Tensor]:
    """All that training changes: the state without the frozen weights."""
    frozen = {name for name, part in network.named_parameters() if not part.requires_grad}
    return {name: value for name, value in network.state_dict().items() if name not in frozen}
