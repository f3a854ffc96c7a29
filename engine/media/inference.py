"""Runs small exported networks, in processes that need not spend seconds on importing torch."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


def open_network(path: Path) -> "InferenceSession":
    """On one thread, since a job has other work for the other cores."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read at import.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
