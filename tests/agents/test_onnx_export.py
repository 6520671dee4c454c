import numpy as np
import onnx
import onnxruntime
import pytest
from networks import random_network, random_positions

from ladderproof.agents import load_player
from ladderproof.agents.export import export
from ladderproof.agents.networks.layers import OUTPUT_ONE
from ladderproof.envs import InputError, make_game

GAME = make_game("cell-division")


def exported(network, folder):
    export({"net": network}, GAME, "onnx", folder / "net.onnx")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(folder / "net.onnx", options)


def ask(session, game, positions):
    engine = game.engine
    inputs = {
        "planes": engine.planes(positions),
        "plies_left": game.length - engine.plies(positions),
        "legal": engine.legal(positions),
    }
    return session.run(["move", "logits"], inputs)


def exact_logits(network, game, positions):
    logits = network.evaluate(game, positions)[0] / OUTPUT_ONE
    return np.where(game.engine.legal(positions), logits, -np.inf)


def test_onnxruntime_picks_elites_move_on_10_000_positions(tmp_path):
    elite = load_player("elite", GAME)
    session = exported(elite, tmp_path)
    for board, batch in {4: 1, 5: 7, 6: 64, 7: 500, 8: 2000}.items():
        game = GAME.on(board)
        positions = random_positions(game, 2000, seed=board)
        answers = [ask(session, game, positions[i : i + batch]) for i in range(0, 2000, batch)]
        moves, logits = map(np.concatenate, zip(*answers, strict=True))
        np.testing.assert_array_equal(logits, exact_logits(elite, game, positions))
        tied = (logits == logits.max(axis=1, keepdims=True)).sum(axis=1) > 1
        own = elite.agent(game).compiled(positions, np.arange(2000), 0)
        assert tied.sum() < 20
        assert (moves == own)[~tied].all()


def test_logits_are_exact_even_when_sums_are_as_large_as_they_get(tmp_path):
    network, positions = random_network(blocks=2, gain=8), random_positions(GAME, 30)
    logits = ask(exported(network, tmp_path), GAME, positions)[1]
    np.testing.assert_array_equal(logits, exact_logits(network, GAME, positions))


def test_the_export_is_one_valid_file_that_repeats(tmp_path):
    for name in ("one.onnx", "two.onnx"):
        export({"net": random_network()}, GAME, "onnx", tmp_path / name)
    one, two = sorted(tmp_path.glob("[!.]*"))
    assert one.read_bytes() == two.read_bytes()
    onnx.checker.check_model(onnx.load(one), full_check=True)


def test_a_table_is_refused(tmp_path):
    with pytest.raises(InputError, match="is a table player, and this format holds networks"):
        export({"net": load_player("hard", GAME)}, GAME, "onnx", tmp_path / "hard.onnx")
