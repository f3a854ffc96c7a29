"""Linear layers in 8-bit integers, on ONNX Runtime's kernels.

Weights have a scale for each output and activations one for each row. The products are exact
integers, so a row's result does not depend on the rows beside it.
"""

from collections.abc import Collection
from concurrent.futures import Executor
from functools import cache

import numba
import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from engine.models.attention import Floats

_ZERO = 128


class Int8Linear(nn.Module):
    """`turned` spreads each row's few large numbers over all of it, so that they round less."""

    def __init__(
        self, weight: Tensor, bias: Tensor | None, levels: int, turned: bool = False
    ) -> None:
        super().__init__()
        self._turned = turned
        self.out_features, self.in_features = weight.shape
        whole, scales = torch.empty(weight.shape[::-1], dtype=torch.int8), torch.empty(len(weight))
        # In pieces, so that a vocabulary's worth of floats is never copied whole.
        for start in range(0, len(weight), 512):
            piece = slice(start, start + 512)
            rows = weight[piece].float().contiguous()
            rows = torch.from_numpy(_turn(rows.numpy())) if turned else rows
            scales[piece] = (rows.abs().amax(1) / levels).clamp(min=1e-20)
            whole[:, piece] = (rows / scales[piece, None]).round_().t()
        self._session = _product(whole.numpy(), scales.numpy())
        self._bias = np.zeros(len(weight), np.float32) if bias is None else bias.numpy().copy()

    def forward(self, rows: Tensor) -> Tensor:
        floats = rows.contiguous().numpy()
        levels, scales = _to_levels(_turn(floats) if self._turned else floats)
        [product] = self._session.run(None, {"rows": levels})
        _rescale(product, scales, self._bias)
        return torch.from_numpy(product)


@numba.njit(nogil=True, cache=True)
def _turn(rows: Floats) -> Floats:
    """The Walsh-Hadamard rotation, which leaves the product of two rows as it was."""
    width = rows.shape[1]
    block = width & -width
    turned, mixed = np.empty_like(rows), np.empty(width, np.float32)
    half = width // 2
    for number in range(len(rows)):
        row, size = rows[number] * np.float32(block**-0.5), 1
        # Every stage pairs neighbours and writes to the two halves, which the compiler vectorises.
        while size < block:
            low, high = mixed[:half], mixed[half:]
            for i in range(half):
                low[i], high[i] = row[2 * i] + row[2 * i + 1], row[2 * i] - row[2 * i + 1]
            row, mixed, size = mixed, row, 2 * size
        for i in range(width):
            turned[number, i] = row[i]
    return turned


@numba.njit(nogil=True, cache=True, error_model="numpy")
def _to_levels(rows: Floats) -> tuple[NDArray[np.uint8], Floats]:
    levels, scales = np.empty(rows.shape, np.uint8), np.empty(len(rows), np.float32)
    # Without their sign, floats order as their bits do, and the compiler vectorises only that.
    bits, largest = rows.view(np.int32), scales.view(np.int32)
    for row in range(len(rows)):
        most = np.int32(1 << 26)
        for i in range(rows.shape[1]):
            most = max(most, np.int32(bits[row, i] & 0x7FFFFFFF))
        largest[row] = most
        inverse = np.float32(127) / scales[row]
        for i in range(rows.shape[1]):
            levels[row, i] = np.int32(rows[row, i] * inverse + np.float32(_ZERO + 0.5))
    return levels, scales / np.float32(127)


@numba.njit(nogil=True, cache=True)
def _rescale(product: Floats, scales: Floats, bias: Floats) -> None:
    for row in range(len(product)):
        scale = scales[row]
        for i in range(len(bias)):
            product[row, i] = product[row, i] * scale + bias[i]


def _product(weight: NDArray[np.int8], scales: Floats) -> onnxruntime.InferenceSession:
    constants = {"one": np.float32(1), "scales": scales, "zero": np.uint8(_ZERO)}
    node = helper.make_node(
        "MatMulIntegerToFloat", ["rows", "weight", *constants], ["product"], domain="com.microsoft"
    )
    # Given apart from the graph, whose bytes the session would keep as a second copy.
    outside = TensorProto(name="weight", data_type=TensorProto.INT8, dims=weight.shape)
    outside.data_location = TensorProto.EXTERNAL
    outside.external_data.add(key="location", value="weight")
    graph = helper.make_graph(
        [node],
        "linear",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, ["n", len(weight)])],
        [helper.make_tensor_value_info("product", TensorProto.FLOAT, None)],
        [outside, *(numpy_helper.from_array(np.array(v), name) for name, v in constants.items())],
    )
    sets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, ir_version=9, opset_imports=sets)
    options, given = onnxruntime.SessionOptions(), onnxruntime.OrtValue.ortvalue_from_numpy(weight)
    options.add_external_initializers(["weight"], [given])
    options.intra_op_num_threads = 1  # Whole batches run side by side instead.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, ["CPUExecutionProvider"]
    )


# One arena for all layers: fresh pages from the system cost more than the product that fills them.
onnxruntime.create_and_register_allocator(
    onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    ),
    # One large piece, whose pages count only once they are used, does not fragment.
    onnxruntime.OrtArenaCfg({"initial_chunk_size_bytes": 1 << 28}),
)


@cache
def weight_levels() -> int:
    """The largest weight that this processor multiplies exactly.

    Without VNNI, x86 adds two products in 16 bits, which saturate unless weights have 7 bits.
    """
    ones = torch.ones(64, 64)
    return 127 if Int8Linear(ones, None, 127)(ones).allclose(ones * 64, rtol=1e-4) else 64


def quantise(network: nn.Module, threads: Executor, turning: Collection[str] = ()) -> None:
    """Swap every linear layer of `network` for its int8 form. `turning` has ends of names."""
    levels = weight_levels()

    def swap(name: str) -> None:
        layer = network.get_submodule(name)
        assert isinstance(layer, nn.Linear)
        bias = None if layer.bias is None else layer.bias.detach()
        # Nine tenths of t5-small's rounding error came from the layer that makes the logits.
        turned = name == "output" or name.endswith(tuple(turning))
        network.set_submodule(name, Int8Linear(layer.weight.detach(), bias, levels, turned))

    names = [name for name, part in network.named_modules() if isinstance(part, nn.Linear)]
    list(threads.map(swap, reversed(names)))
