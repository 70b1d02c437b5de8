"""Fused attention gives what its parts give, and any other attention is left alone."""

import copy

import numpy as np
import onnx
import pytest
from dropdesk.state.models.attention_fusion import fuse_attention
from dropdesk.state.models.native import import_onnxruntime

PROJECTION = """
    {0}_product = MatMul({1}, {0}_weights)
    {0}_flat = Add({0}_bias, {0}_product)
    {0}_split = Reshape({0}_flat, by_head)
    {0} = Transpose<perm = {2}>({0}_split)
"""
ATTENTION = f"""
<ir_version: 8, opset_import: ["" : 17]>
attention (float[1, tokens, 12] text) => (float[1, tokens, 12] output) {{
    front = Constant<value = int64[3] {{1, -1, 3}}>()
    head_size = Constant<value = int64[1] {{4}}>()
    by_head = Concat<axis = 0>(front, head_size)
    doubled = Add(text, text)
    {PROJECTION.format("query", "text", [0, 2, 1, 3])}
    {PROJECTION.format("key", "text", [0, 2, 3, 1])}
    {PROJECTION.format("value", "text", [0, 2, 1, 3])}
    scale = Constant<value = float {{0.3}}>()
    scores = MatMul(query, key)
    scaled = Mul(scores, scale)
    biased = Add(scaled, scores)
    shares = Softmax(scaled)
    mixed = MatMul(shares, value)
    by_token = Transpose<perm = [0, 2, 1, 3]>(mixed)
    whole = Constant<value = int64[3] {{1, -1, 12}}>()
    output = Reshape(by_token, whole)
}}
"""
# As publishers' exports have it: the mask and the scale are computed, and so are known only from a trace.
MASKED = ATTENTION.replace("Mul(scores, scale)", "Div(scores, scale)").replace(
    "biased = Add(scaled, scores)\n    shares = Softmax(scaled)",
    "mask = Sub(scores, scores) masked = Add(scaled, mask) shares = Softmax(masked)",
)
SCALED_FIRST = MASKED.replace(
    "scores = MatMul(query, key)",
    "root = Sqrt(scale) left = Mul(query, root) right = Mul(key, root) scores = MatMul(left, right)",
).replace("Add(scaled, mask)", "Add(scores, mask)")
GUARDED = MASKED.replace(
    "mixed = MatMul(shares, value)",
    "hidden = IsNaN(shares) safe = Where(hidden, mask, shares) sums = MatMul(safe, value)"
    " shape = Shape(sums) mixed = Reshape(sums, shape)",
)


def run(model, text):
    return import_onnxruntime().InferenceSession(model.SerializeToString()).run(None, {"text": text})[0]


def trace(model, text):
    names, traced = [node.output[0] for node in model.graph.node], copy.deepcopy(model)
    traced.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, names[:-1]))
    session = import_onnxruntime().InferenceSession(traced.SerializeToString())
    return dict(zip(names, session.run(names, {"text": text}), strict=True))


@pytest.mark.parametrize(
    ("graph", "fused"),
    [
        (ATTENTION, True),
        (ATTENTION.replace("Softmax(scaled)", "Softmax(biased)"), False),
        (ATTENTION.replace("MatMul(text, key_weights)", "MatMul(doubled, key_weights)"), False),
        (MASKED, True),
        (SCALED_FIRST, True),
        (GUARDED, True),
        (MASKED.replace("Sub(scores, scores)", "Relu(scores)"), False),
    ],
    ids=[
        "plain",
        "with a bias on its scores",
        "with keys from elsewhere",
        "masked",
        "scaled first",
        "guarded",
        "with a mask that hides",
    ],
)
def test_fusing_changes_no_result(graph, fused):
    model, random = onnx.parser.parse_model(graph), np.random.default_rng(0)
    for name in ("query", "key", "value"):
        for part, shape in (("weights", (12, 12)), ("bias", 12)):
            values = random.standard_normal(shape, np.float32) / 2
            model.graph.initializer.append(onnx.numpy_helper.from_array(values, f"{name}_{part}"))
    text = random.standard_normal((1, 7, 12), np.float32)
    before = run(model, text)

    fuse_attention(model, trace(model, text[:, :3]) if "mask" in graph else None)

    assert np.allclose(run(model, text), before, atol=1e-4)
    assert ([node.op_type for node in model.graph.node] == ["Attention"]) == fused
    assert len(model.graph.initializer) == (2 if fused else 6)


def test_every_layer_of_the_default_model_is_fused(embedder):
    """Another version of the exporter may write attention in another way, which would only show as lost speed."""
    operators = [node.op_type for node in onnx.load(embedder.info.folder / "model.onnx").graph.node]
    assert operators.count("QAttention") == 6 and "Softmax" not in operators
