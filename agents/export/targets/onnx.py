"""A network as one ONNX file, for game clients.

The graph holds the network's integers in float32. No sum reaches 2^24 and every scale is a power
of two, so a runtime that sums in float32, in any order, gets Ladderproof's logits exactly.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ....envs.core import Game, import_extra
from ...core import Player
from ...networks import CLOCK_PLANES, OUTPUT_ONE, Layer, Network
from ...networks.kernels import CEILING
from .. import Target

FORMAT = 1
_OPSET, _IR_VERSION = 15, 8
"""Unity's Sentis takes opsets 7 to 15, and `Shape` has a `start` from 15 on."""


class _Graph:
    """An ONNX graph under construction, with its nodes in the order in which they were added."""

    def __init__(self, onnx: Any) -> None:
        """Start an empty graph. `onnx` is the imported library."""
        self._onnx = onnx
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """Add a node, and return the name of its output, which is `output` or else a new one.

        An input that is a string names a value in the graph, and any other becomes a constant.
        """
        output = output or f"{operator.lower()}_{len(self.nodes)}"
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        self.nodes.append(self._onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        """Add `value` as a constant, and return its name."""
        name = f"constant_{len(self.constants)}"
        self.constants.append(self._onnx.numpy_helper.from_array(np.asarray(value), name))
        return name

    def layer(self, source: str, layer: Layer) -> str:
        """Apply `layer` to the value named `source`, rounding down, and return the output's
        name.
        """
        scale = np.ldexp(np.float32(1), -layer.shifts)
        weights = layer.weights.astype(np.float32) * scale[:, None, None, None]
        biases, pad = layer.biases.astype(np.float32) * scale, weights.shape[-1] // 2
        return self.add("Floor", self.add("Conv", source, weights, biases, pads=[pad] * 4))

    def clip(self, source: str) -> str:
        """Clip the value named `source` to an activation's range, and return the output's name."""
        return self.add("Clip", source, np.float32(0), np.float32(CEILING))


def _render(tiers: Mapping[str, Any], game: Game) -> dict[str, bytes]:
    """Return {".onnx": the model of the one network in `tiers`}, for every board and batch size.

    docs/reference/ports.md describes its inputs and outputs.
    """
    [network] = tiers.values()
    network.check(game)
    onnx = import_extra("onnx", "onnx", "exporting to ONNX")
    helper, kinds, layers = onnx.helper, onnx.TensorProto, network.layers
    graph = _Graph(onnx)

    # Add the stem and the residual blocks, and then the policy half of the head.
    trunk = graph.clip(graph.layer(_with_clock(graph, kinds.FLOAT), layers.stem))
    for inner, outer in zip(layers.tower[::2], layers.tower[1::2], strict=True):
        branch = graph.layer(graph.clip(graph.layer(trunk, inner)), outer)
        trunk = graph.clip(graph.add("Add", trunk, branch))
    policy = graph.add("Flatten", graph.layer(trunk, Layer(*(part[:1] for part in layers.head))))
    policy = graph.add("Mul", policy, np.float32(1 / OUTPUT_ONE))
    graph.add("Where", "legal", policy, np.float32(-np.inf), output="logits")
    graph.add("ArgMax", "logits", output="move", axis=1, keepdims=0)

    # Declare the inputs and the outputs.
    value_info, planes = helper.make_tensor_value_info, layers.planes - CLOCK_PLANES
    inputs = [
        value_info("planes", kinds.UINT8, ["games", "rows", "columns", planes]),
        value_info("plies_left", kinds.INT64, ["games"]),
        value_info("legal", kinds.BOOL, ["games", "actions"]),
    ]
    outputs = [
        value_info("move", kinds.INT64, ["games"]),
        value_info("logits", kinds.FLOAT, ["games", "actions"]),
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.constants),
        producer_name="ladderproof",
        ir_version=_IR_VERSION,
        opset_imports=[helper.make_opsetid("", _OPSET)],
    )
    facts = {"format": FORMAT, "game": game.name, "version": game.version, **network.describe()}
    helper.set_model_props(model, {key: str(value) for key, value in facts.items()})
    return {".onnx": model.SerializeToString()}


def _with_clock(graph: _Graph, float32: int) -> str:
    """Add nodes that append three planes made from "plies_left" to the input "planes".

    Return the name of the result, which is (games, channels, rows, columns) and otherwise as
    `network_input` gives it. `float32` is ONNX's code for that type.
    """
    planes = graph.add("Transpose", graph.add("Cast", "planes", to=float32), perm=[0, 3, 1, 2])
    left = graph.add("Reshape", "plies_left", np.array([-1, 1, 1, 1], np.int64))
    left = graph.add("Cast", left, to=float32)
    clock = [
        graph.add("Mul", graph.add("Mod", left, np.float32(2), fmod=1), np.float32(8)),
        graph.add("Min", left, np.float32(16)),
        graph.add(
            "Min", graph.add("Floor", graph.add("Div", left, np.float32(4))), np.float32(255)
        ),
    ]
    board = graph.add("Shape", planes, start=2)
    spread = graph.add("Expand", graph.add("Concat", *clock, axis=1), board)
    return graph.add("Concat", planes, spread, axis=1)


def _as_network(player: Player) -> Network | None:
    """Return `player` if it is a convolutional network, and otherwise None."""
    return player if isinstance(player, Network) else None


TARGET = Target(".onnx", _render, _as_network, "networks such as elite", file_per_tier=True)
