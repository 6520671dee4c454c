"""Tiny runs of the three trainers, which must learn, repeat and resume."""

import json

import numpy as np
import pytest
import torch
from networks import random_network, random_positions
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from ladderproof.agents import load_player
from ladderproof.agents.networks.layers import OUTPUT_ONE, network_input
from ladderproof.agents.networks.network_file import load_network, network_bytes
from ladderproof.agents.networks.tree_search import move_values, mover_lead
from ladderproof.envs import InputError, make_game
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation.play.outcomes import SCORE_SCALE
from ladderproof.evaluation.play.playing import play_games
from ladderproof.training.alphazero.elite import train_elite
from ladderproof.training.alphazero.labelling import Samples, search_samples
from ladderproof.training.alphazero.learner import _draw_minibatch
from ladderproof.training.alphazero.resnet import ResNet
from ladderproof.training.alphazero.settings import EliteSettings, TeacherSettings
from ladderproof.training.alphazero.teacher import train_teacher
from ladderproof.training.evolution.elite_linear import EliteLinearSettings, train_elite_linear

GAME = make_game("cell-division", 5)
TINY = {"boards": ["4", "5"], "blocks": 1, "simulations": 8}
GENERATIONS = 16


def margin(player, rival, game=GAME):
    agents, seeds = [player.agent(game), rival.agent(game)], game_seeds(9, game.board, 0, 600)
    first, second = (play_games(game, seats, seeds, 2)[0] for seats in (agents, agents[::-1]))
    return (first.diffs - second.diffs).mean() / SCORE_SCALE / 2


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Search alone has to do the teaching: there is no imitation."""
    settings = TeacherSettings(**TINY, generations=GENERATIONS, games=48, imitation=0, reuse=4)
    out = tmp_path_factory.mktemp("teacher")
    train_teacher(GAME, settings, out)
    return out


def test_the_teacher_learns_from_its_own_search(run):
    first, last = (load_network(run / f"generations/{n}.npz").network for n in (1, GENERATIONS))
    assert margin(last, first) > 2
    assert margin(last, load_player("random", GAME)) > 15


def test_a_run_leaves_its_curves_and_its_record(run):
    losses = EventAccumulator(str(run / "tensorboard")).Reload().Scalars("loss/value")
    assert [event.step for event in losses] == list(range(1, GENERATIONS + 1))
    assert losses[-1].value < losses[0].value
    record = json.loads((run / "teacher.json").read_text())
    assert record["digest"] == load_network(run / "teacher.npz").describe()["digest"]
    assert (record["seed"], record["threads"]) == (0, 1)
    assert record["spent"]["positions"] == GENERATIONS * 48 * 41


def test_imitation_catches_up_with_its_table(tmp_path):
    settings = TeacherSettings(**TINY, generations=3, games=64, imitation=3)
    network = load_network(train_teacher(GAME, settings, tmp_path)).network
    assert margin(network, load_player("medium", GAME)) > 3


def test_elite_learns_what_the_teacher_finds_by_search(run, tmp_path):
    """This teacher's policy is blank, so all that it knows of moves comes from searching."""
    network = load_network(run / "teacher.npz").network
    network.layers.head.weights[0] = 0
    teacher = tmp_path / "blank.npz"
    teacher.write_bytes(network_bytes(network, TINY["simulations"]))
    settings = EliteSettings(
        **TINY | {"boards": ["3", "5"]},
        teacher=str(teacher),
        generations=3,
        games=48,
        learning_rate=0.02,
    )
    elite = load_network(train_elite(GAME, settings, tmp_path))
    assert elite.describe()["kind"] == "network"
    # It starts as a copy of the teacher's network, so any lead over that was learnt.
    assert margin(elite, load_network(teacher).network) > 25


def test_elite_linear_beats_its_start_and_repeats(tmp_path):
    settings = EliteLinearSettings(start="medium", boards=["5"], generations=6, games=24)
    one, two = (load_player(train_elite_linear(GAME, settings, tmp_path / n), GAME) for n in "ab")
    assert one == two
    assert 0 < one.switch < 1
    assert one.weights != one.endgame.weights
    assert margin(one, load_player("medium", GAME)) > 3


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path):
    settings = TeacherSettings(**TINY, generations=3, games=4, imitation=1)

    def interrupt(done, *_):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_teacher(GAME, settings, tmp_path / "broken", report=interrupt)
    reseeded = settings.model_copy(update={"seed": 1})
    with pytest.raises(InputError, match="seed was 0 and is now 1"):
        train_teacher(GAME, reseeded, tmp_path / "broken", resume=True)

    with pytest.raises(KeyboardInterrupt):  # --resume is forgotten, and the run starts again.
        train_teacher(GAME, reseeded, tmp_path / "broken", report=interrupt)

    played = []
    resumed = train_teacher(
        GAME, settings, tmp_path / "broken", resume=True, report=lambda n, *_: played.append(n)
    )
    assert played == [3]
    whole = train_teacher(GAME, settings, tmp_path / "whole")
    other = train_teacher(GAME, reseeded, tmp_path / "other")
    assert resumed.read_bytes() == whole.read_bytes()
    assert load_network(other).fingerprint(GAME) != load_network(whole).fingerprint(GAME)


def test_the_integers_compute_what_torch_does():
    """On the shipped Elite, whose weights, unlike a fresh run's, are the same on any processor."""
    layers = load_player("elite", GAME).layers
    model = ResNet(layers.planes, layers.channels, len(layers.tower) // 2, seed=0)
    model.copy_weights_from(layers)
    planes = network_input(GAME, random_positions(GAME, 50))
    for real, whole in zip(model(torch.from_numpy(planes)), layers.run(planes), strict=True):
        assert real.std() > 1
        assert np.abs(real.numpy(force=True) - whole / OUTPUT_ONE).max() < 0.2
    for again, layer in zip(model.quantized().all, layers.all, strict=True):
        # Rounding can carry a channel across a power of two, and so move its shift by one.
        assert np.abs(again.shifts - layer.shifts).max() <= 1
        rescale = 2.0 ** (again.shifts - layer.shifts)
        assert np.abs(again.weights.T - layer.weights.T * rescale).max() <= 0.5
        assert np.abs(again.biases - layer.biases * rescale).max() <= 1


def test_solved_values_are_exact_in_both_seats_however_badly_the_game_is_played():
    game, random = make_game("cell-division", 3), np.random.default_rng(0)
    players, seats = [load_player("random", game)], np.zeros((20, 2), int)
    examples = search_samples(game, random_network(), 2, players, seats, random)
    values = move_values(game, examples.positions)
    best = np.nanmax(values, axis=1)
    assert (examples.values + mover_lead(game.engine, examples.positions)).tolist() == best.tolist()
    assert (values[np.arange(len(best)), examples.policies.argmax(axis=1)] == best).all()


def test_a_symmetry_turns_the_planes_and_the_labels_together():
    position = random_positions(GAME, 1, plies=7)
    gains = GAME.engine.planes(position)[..., 3].reshape(1, -1)
    examples = Samples(position, gains.astype(np.float16), np.zeros(1, np.float32))
    planes, legal, policies, _ = _draw_minibatch(GAME, examples, np.random.default_rng(0))
    assert (planes[..., 3].reshape(policies.shape) == policies).all()
    assert (legal == (policies > 0)).all()
    assert len(np.unique(policies, axis=0)) == 8


def test_bad_input_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match="is a table, not a teacher"):
        train_elite(GAME, EliteSettings(teacher="hard"), tmp_path / "out")
    with pytest.raises(InputError, match="no compiled engine"):
        train_teacher(make_game("corporate-cards"), TeacherSettings(), tmp_path / "out")
    with pytest.raises(InputError, match="no weights to start from"):
        train_elite_linear(GAME, EliteLinearSettings(start="random"), tmp_path / "out")
    with pytest.raises(InputError, match="channels: should be a multiple of 32"):
        TeacherSettings.from_flags(channels=48, seed=None)
    assert not (tmp_path / "out").exists()
