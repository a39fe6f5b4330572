"""Decision trees as plain arrays, and their sum as an ONNX graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from regiosite.runtime import Scorer


@dataclass(frozen=True)
class Tree:
    left: np.ndarray  # -1 at a leaf
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    value: np.ndarray

    @classmethod
    def of(cls, fitted: Any, values: np.ndarray) -> Self:
        """From a scikit-learn `tree_`, with `values` at its nodes."""
        return cls(fitted.children_left, fitted.children_right, fitted.feature, fitted.threshold, values)


class TreeSum(Scorer):
    @classmethod
    def of(cls, trees: Sequence[Tree], width: int) -> Self:
        from onnx import TensorProto, helper

        left, right, feature, threshold, value = (
            np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("left", "right", "feature", "threshold", "value")
        )
        tree_ids = np.repeat(np.arange(len(trees)), [len(tree.left) for tree in trees])
        node_ids = np.concatenate([np.arange(len(tree.left)) for tree in trees])
        is_leaf = left < 0
        node = helper.make_node(
            "TreeEnsembleRegressor",
            ["features"],
            ["scores"],
            domain="ai.onnx.ml",
            n_targets=1,
            nodes_treeids=tree_ids.tolist(),
            nodes_nodeids=node_ids.tolist(),
            nodes_modes=np.where(is_leaf, "LEAF", "BRANCH_LEQ").tolist(),
            nodes_featureids=feature.clip(min=0).tolist(),
            nodes_values=threshold.tolist(),
            nodes_truenodeids=left.clip(min=0).tolist(),
            nodes_falsenodeids=right.clip(min=0).tolist(),
            target_treeids=tree_ids[is_leaf].tolist(),
            target_nodeids=node_ids[is_leaf].tolist(),
            target_ids=[0] * int(is_leaf.sum()),
            target_weights=value[is_leaf].tolist(),
        )
        graph = helper.make_graph(
            [node],
            "trees",
            [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, width])],
            [helper.make_tensor_value_info("scores", TensorProto.FLOAT, [None, 1])],
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("ai.onnx.ml", 3)]
        return cls(helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString())
