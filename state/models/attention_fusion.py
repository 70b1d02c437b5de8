"""Replace the plain self-attention of an exported graph by onnxruntime's own operator, which moves less memory.

onnxruntime's optimiser only recognises attention that has a mask, and we need none. Whatever differs from BERT's
attention, as by a mask that hides something or a bias for position, is left as it is.
"""

from typing import NamedTuple

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, helper, numpy_helper

_DOMAIN = "com.microsoft"
_HEADS_FIRST, _TOKENS_LAST = [0, 2, 1, 3], [0, 2, 3, 1]


class _Mismatch(Exception):
    pass


class _Projection(NamedTuple):
    source: str
    weights: np.ndarray
    bias: np.ndarray
    head_size: int


def fuse_attention(model: ModelProto, trace: dict[str, np.ndarray] | None = None) -> None:
    """`trace` has the graph's values for one unpadded input. Others' exports compute their masks and scales."""
    graph, matcher = model.graph, _Matcher(model.graph, trace or {})
    for node in graph.node:
        try:
            projections, scale = matcher.attention(node.output[0])
        except _Mismatch:
            continue
        query, names = projections[0], [f"{node.output[0]}.{part}" for part in ("weights", "bias")]
        joined = np.hstack([each.weights for each in projections]), np.hstack([each.bias for each in projections])
        graph.initializer.extend(map(numpy_helper.from_array, joined, names))
        heads = len(query.bias) // query.head_size
        inputs = [query.source, *names]
        node.CopyFrom(
            helper.make_node("Attention", inputs, node.output, node.name, domain=_DOMAIN, num_heads=heads, scale=scale)
        )
    model.opset_import.append(helper.make_opsetid(_DOMAIN, 1))
    _drop_unused(graph)


class _Matcher:
    """Walks back from a value through the nodes that make it, and raises `_Mismatch` at the first surprise."""

    def __init__(self, graph: GraphProto, trace: dict[str, np.ndarray]) -> None:
        self._trace = trace
        self._producers = {name: node for node in graph.node for name in node.output}
        self._initializers = {tensor.name: tensor for tensor in graph.initializer}

    def attention(self, name: str) -> tuple[list[_Projection], float]:
        """The projections of query, key and value, and the scale of the scores."""
        by_head, _ = self._inputs(name, "Reshape")
        shares, value = self._inputs(self._without_idle_reshape(self._transposed(by_head, _HEADS_FIRST)), "MatMul")
        (masked,) = self._inputs(self._without_guard(shares), "Softmax")
        scores, scale = self._scaled(self._without_mask(masked))
        (query, query_scale), (key, key_scale) = map(self._scaled, self._inputs(scores, "MatMul"))
        found = list(map(self._projection, (query, key, value), (_HEADS_FIRST, _TOKENS_LAST, _HEADS_FIRST)))
        if len({(each.source, each.weights.shape, each.head_size) for each in found}) > 1:
            raise _Mismatch
        return found, scale * query_scale * key_scale

    def _without_idle_reshape(self, name: str) -> str:
        if name in self._trace and self._is_made_by(name, "Reshape"):
            value, _ = self._inputs(name, "Reshape")
            if self._constant(value).shape == self._trace[name].shape:
                return value
        return name

    def _without_guard(self, name: str) -> str:
        """PyTorch's own attention sets the shares to 0 where a mask hides every token."""
        if self._is_made_by(name, "Where") and self._is_made_by(self._inputs(name, "Where")[0], "IsNaN"):
            return self._inputs(name, "Where")[2]
        return name

    def _without_mask(self, name: str) -> str:
        if self._is_made_by(name, "Add"):
            scores, mask = self._inputs(name, "Add")
            if not self._constant(mask).any():
                return scores
        return name

    def _scaled(self, name: str) -> tuple[str, float]:
        """A value before it was scaled, if it was, and the factor."""
        for operator, power in (("Mul", 1), ("Div", -1)):
            if self._is_made_by(name, operator):
                value, factor = self._inputs(name, operator)
                return value, self._number(factor) ** power
        return name, 1

    def _projection(self, name: str, order: list[int]) -> _Projection:
        flat, shape = self._inputs(self._transposed(name, order), "Reshape")
        bias, product = self._inputs(flat, "Add")
        source, weights = self._inputs(product, "MatMul")
        head_size = self._number(self._inputs(shape, "Concat")[-1])
        return _Projection(source, self._constant(weights), self._constant(bias), int(head_size))

    def _transposed(self, name: str, order: list[int]) -> str:
        node = self._producer(name, "Transpose")
        if [list(attribute.ints) for attribute in node.attribute] != [order]:
            raise _Mismatch
        return node.input[0]

    def _number(self, name: str) -> float:
        value = self._constant(name)
        if value.size != 1 or value.item() <= 0:
            raise _Mismatch
        return value.item()

    def _constant(self, name: str) -> np.ndarray:
        if name in self._initializers:
            return numpy_helper.to_array(self._initializers[name])
        if name in self._trace:
            return self._trace[name]
        return numpy_helper.to_array(self._producer(name, "Constant").attribute[0].t)

    def _is_made_by(self, name: str, operator: str) -> bool:
        return name in self._producers and self._producers[name].op_type == operator

    def _inputs(self, name: str, operator: str) -> list[str]:
        return list(self._producer(name, operator).input)

    def _producer(self, name: str, operator: str) -> NodeProto:
        if not self._is_made_by(name, operator):
            raise _Mismatch
        return self._producers[name]


def _drop_unused(graph: GraphProto) -> None:
    """Or the former weights would be quantised and kept too."""
    if any(attribute.HasField("g") for node in graph.node for attribute in node.attribute):
        return  # a branch or a loop uses values without naming them as inputs
    needed = {output.name for output in graph.output}
    for position in reversed(range(len(graph.node))):
        if needed.isdisjoint(graph.node[position].output):
            del graph.node[position]
        else:
            needed.update(graph.node[position].input)
    for position in reversed(range(len(graph.initializer))):
        if graph.initializer[position].name not in needed:
            del graph.initializer[position]
