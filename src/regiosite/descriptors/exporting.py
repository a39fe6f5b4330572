"""A torch network as an ONNX graph, so that prediction needs no torch."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import onnx
import torch


def export_graph(
    network: torch.nn.Module, example: Mapping[str, torch.Tensor], free_axes: int, outputs: Sequence[str]
) -> onnx.ModelProto:
    """The first `free_axes` axes of each input may have any length. In `example` they must be longer than 1."""
    shapes = {name: dict.fromkeys(range(free_axes), torch.export.Dim.DYNAMIC) for name in example}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists the torchvision operators that it lacks
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(
            network.eval(), kwargs=dict(example), dynamic_shapes=shapes, output_names=outputs, verbose=False
        )
    assert program is not None
    model = program.model_proto
    _strip_debug_notes(model)
    model.ir_version = 10  # readable by every ONNX Runtime that the package allows
    return model


def _strip_debug_notes(model: onnx.ModelProto) -> None:
    """The exporter records stack traces, and with them local paths."""
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]
    for part in parts:
        part.ClearField("metadata_props")
