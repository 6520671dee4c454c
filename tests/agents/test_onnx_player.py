import numpy as np
import onnx
import pytest
from networks import random_network
from own_projects import section_player

from ladderproof.agents import Table
from ladderproof.agents.core.fixed_positions import fixed_positions
from ladderproof.agents.export import export
from ladderproof.envs import InputError, make_game


def linear_model(folder, name, shape, weights, **keys):
    helper, kind = onnx.helper, onnx.TensorProto.FLOAT
    graph = helper.make_graph(
        [helper.make_node("MatMul", [name, "w"], ["y"])],
        "linear",
        [helper.make_tensor_value_info(name, kind, shape)],
        [helper.make_tensor_value_info("y", kind, None)],
        [onnx.numpy_helper.from_array(np.asarray(weights, np.float32), "w")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(model, folder / "model.onnx")
    return section_player({"onnx": "model.onnx", **keys}, folder, "mine")


@pytest.mark.parametrize("shape", [["moves", 14], [1, 25, 14]])
@pytest.mark.parametrize("temperature", [0, 0.25])
def test_a_model_over_features_plays_as_its_table_does(tmp_path, shape, temperature):
    game = make_game("cell-division", 5)
    table = Table(weights={"openness": 1, "edge": -0.5}, temperature=temperature)
    weights = [table.weights.get(name, 0) for name in game.features]
    agent = linear_model(tmp_path, "x", shape, weights, temperature=temperature).agent(game)
    for position in fixed_positions(game):
        assert agent.choose_action(*position) == table.agent(game).choose_action(*position)


def test_an_exported_network_comes_back_as_the_same_player(tmp_path):
    game, network = make_game("cell-division", 6), random_network()
    export({"net": network}, game, "onnx", tmp_path / "net.onnx")
    back = section_player({"onnx": "net.onnx"}, tmp_path, "mine").agent(game)
    for position in fixed_positions(game):
        assert back.choose_action(*position) == network.agent(game).choose_action(*position)


@pytest.mark.parametrize(("name", "size"), [("openspiel", 126), ("pettingzoo", 84)])
def test_a_model_over_the_observation_takes_its_best_legal_action(tmp_path, name, size):
    game = make_game(f"{name}:connect_four")
    agent = linear_model(tmp_path, "obs", [1, size], np.tile(range(7), (size, 1))).agent(game)
    state = game.new_state(0)
    for _ in range(6):
        state.play(6)
    assert agent.choose_action(state, 0, []) == 5


@pytest.mark.parametrize(
    ("name", "shape", "weights", "message"),
    [
        ("features", ["moves", 3], [1, 2, 3], r"failed on features \[16, 14\]"),
        ("features", ["moves", 14], np.ones((14, 2)), "gave 32 scores"),
        ("features", ["moves", 14], [np.nan] * 14, "NaN"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_at_once(tmp_path, name, shape, weights, message):
    with pytest.raises(InputError, match=message):
        linear_model(tmp_path, name, shape, weights).agent(make_game("cell-division", 4))
