"""Running ONNX graphs."""

import numpy as np
import onnxruntime


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """One thread: large jobs are spread over processes, and a thread pool would slow a cold start."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Scorer:
    """A graph from rows of `features` to one score each."""

    def __init__(self, graph: bytes) -> None:
        self.graph = graph
        self._session = open_session(graph)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"features": features})[0][:, 0]
