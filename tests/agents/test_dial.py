"""Levels, analysis, leanings and narrow weights, in Python and in every export."""

import json
from dataclasses import replace
from itertools import islice

import clients
import numpy as np
import pytest
from clients import CLIENTS, ROOT, ClientError
from networks import shared_dense
from scipy.special import expit, logit

from ladderproof.agents import Table
from ladderproof.agents.core import Manner, Turns, spread_positions
from ladderproof.agents.export import TARGETS, Extras, export
from ladderproof.agents.levels import (
    Analyst,
    Between,
    BoardLevels,
    MeasuredLevels,
    analyse,
    analyst_among,
    chance_on,
    next_level,
    player_at,
    tier_marks,
)
from ladderproof.agents.networks import Leaning, narrowest
from ladderproof.agents.networks.narrowing import narrowed
from ladderproof.envs.core import InputError

FOUR_TIERS = BoardLevels(tiers=[*"abcd"], ratings=[0, 1000, 2500, 5000], odds=[1000, 500, 3000])


def kalah():
    game, network = shared_dense(f"{ROOT}/examples/kalah/kalah.py:Kalah")
    return game.on(6), network


def hands():
    return shared_dense(f"{CLIENTS}/hands.py:Hands")


def turns_of(game, count):
    for state, seed, moves, _ in islice(spread_positions(game, count), count):
        yield Turns.single(game.batch(), state, seed, len(moves))


def test_a_whole_level_is_its_tier_and_any_other_draws_by_its_steps_odds():
    tiers = [Table(temperature=number) for number in range(4)]
    assert [player_at(level, tiers, FOUR_TIERS) for level in (1, 2, 3.0004, 4)] == tiers
    for level, chance in ((1.25, 0.25), (2.5, 1 / 3), (3.5, 0.75)):
        player = player_at(level, tiers, FOUR_TIERS)
        drawn = [player.is_upper(seed, ply) for seed in range(100) for ply in range(40)]
        assert np.mean(drawn) == pytest.approx(chance, abs=0.02)


def test_a_level_plays_the_same_moves_alone_and_in_a_batch():
    game, network = kalah()
    between = Between(replace(network, temperature=9), replace(network, simulations=4), 500)
    agent, batch = between.agent(game), game.batch()
    starts = batch.start(range(30))
    together = agent.choose_actions(Turns(batch, starts, 0, batch.legal(starts), range(30), 0))
    tiers = between.lower.agent(game), between.upper.agent(game)
    wanted = [
        tiers[between.is_upper(k, 0)].choose_action(game.new_state(0), k, []) for k in range(30)
    ]
    assert together == wanted == [agent.choose_action(game.new_state(0), k, []) for k in range(30)]


@pytest.mark.parametrize(("share", "rivals"), [(0.5, 1), (0.7, 1), (0.5, 3)])
@pytest.mark.parametrize("rating", [1.2, 2.2, 4.4])
def test_people_come_to_the_chosen_share(rating, share, rivals):
    random, reached = np.random.default_rng(0), []
    for _ in range(40):
        games = []
        for _ in range(16):
            level = next_level(games, share, FOUR_TIERS, rivals)
            lead = rating - np.interp(level, [1, 2, 3, 4], FOUR_TIERS.ratings) / 1000
            games.append((level, float(random.random() < expit(lead - np.log(rivals)))))
        reached.append(lead)
    assert np.mean(reached) == pytest.approx(logit(share), abs=0.35)


def test_the_next_level_begins_at_the_novice_and_stays_on_the_dial():
    assert next_level([], 0.5, FOUR_TIERS) == 1.85
    assert next_level([(1, 0)] * 500, 0.5, FOUR_TIERS) == 1
    assert next_level([(4, 1)] * 500, 0.5, FOUR_TIERS) == 4


def test_a_curve_is_straight_between_its_points_and_flat_beyond():
    curve = [(-100, 50), (0, 450), (10, 1000)]
    values = -500, -100, -75, 0, 5, 10, 11
    assert [chance_on(curve, value) for value in values] == [50, 50, 150, 450, 725, 1000, 1000]


@pytest.mark.parametrize("setting", ["simulations", "noticing"])
def test_analysis_puts_a_winning_move_first(setting):
    game, network = kalah()
    tier = network.adjusted(setting, 1)
    for state, *_ in spread_positions(game, 400):
        seat, results = state.to_move(), {}
        for action in state.legal_actions():
            (after := state.search_copy(0)).play(action)
            if after.to_move() is None:
                results[action] = after.winner() == seat
        if any(results.values()):
            break
    analyst = analyst_among({"elite": tier}, game)
    assert analyst.simulations > analyst_among({"elite": network}, game).simulations == 0
    (analysis,) = analyse(Turns.single(game.batch(), state, 3, 0), tier, analyst)
    assert results[analysis.moves[0]] and analysis.chances[0] > 850
    assert sorted(analysis.moves) == sorted(state.legal_actions())
    assert analysis.chances == sorted(analysis.chances, reverse=True)


def test_analysis_is_the_same_whatever_the_seat_cannot_see():
    game, network = hands()
    tier = replace(network, simulations=1)
    analyst = analyst_among({"elite": tier}, game).model_copy(update={"simulations": 40})
    batch = game.batch()
    for state, *_ in islice(spread_positions(game, 6), 6):
        real, redrawn = (Turns.single(batch, each, 5, 0) for each in (state, state.search_copy(9)))
        assert analyse(real, tier, analyst) == analyse(redrawn, tier, analyst)


def test_a_leaning_adds_to_its_moves_logits_until_it_ends():
    game, network = kalah()
    leaning = network.adjusted("leaning", {"moves": {"2": 1.5}, "until": 3})
    gains = [
        leaning.agent(game).logits(turn) - network.agent(game).logits(turn)
        for turn in (Turns.single(game.batch(), game.new_state(0), 0, ply) for ply in (2, 3))
    ]
    assert [each.tolist() for each in gains] == [[0, 0, 6144, 0, 0, 0], [0] * 6]
    assert leaning.fingerprint(game) != network.fingerprint(game)
    with pytest.raises(InputError, match="leaning: unknown feature 'speed'"):
        network.adjusted("leaning", {"features": {"speed": 1}}).agent(game)


def test_weights_are_only_as_narrow_as_keeps_the_networks_judgement():
    game, network = kalah()
    dense = network.on(game)
    samples = [dense.encoding.encode_turns(turn) for turn in turns_of(game, 40)]

    def error(other):
        gaps = [other.run(each).values - dense.run(each).values for each in samples]
        return np.abs(np.concatenate(gaps)).mean()

    errors = [error(narrowed(dense, bits)) for bits in (4, 6, 8)]
    assert errors == sorted(errors, reverse=True)
    assert max(np.abs(layer.weights).max() for layer in narrowed(dense, 6).layers.all) <= 31
    assert error(narrowest(dense, samples)) < 0.05 * 4096 < errors[0]


def measured(tiers, game):
    curve = [(-3000, 10), (-200, 400), (300, 650), (3500, 990)]
    analyst = Analyst(tier="elite", simulations=24, curve=curve, measured=True)
    levels = BoardLevels(
        tiers=tier_marks(tiers, game), ratings=[0, 2100], odds=[1700], analyst=analyst
    )
    return levels, Extras(MeasuredLevels(boards={str(game.board): levels}))


@pytest.mark.parametrize("language", clients.PROGRAMS)
def test_an_export_plays_levels_in_slices_and_analyses_as_python_does(language, tmp_path):
    clients.need(language)
    game, network = kalah()
    narrow = replace(network, boards={"6": narrowed(network.on(game), 7)})
    tiers = {"easy": replace(narrow, temperature=2)}
    tiers["elite"] = replace(narrow, simulations=20, manner=Manner(noticing=1))
    levels, extras = measured(tiers, game)
    export(tiers, game, language, tmp_path / f"tiers{TARGETS[language].suffix}", 4, extras=extras)
    run = clients.compiled(language, tmp_path)

    state, moves, turns = game.new_state(0), [], []
    agents = [player_at(level, [*tiers.values()], levels).agent(game) for level in (1.4, 2)]
    while (seat := state.to_move()) is not None:
        action = agents[seat].choose_action(state, 7, moves)
        if seat == 0:
            turn = Turns.single(game.batch(), state, len(moves), 0)
            turns.append((*analyse(turn, tiers["elite"], levels.analyst), action))
        state.play(action)
        moves.append(action)
    losses = [own.chances[0] - own.chances[own.moves.index(action)] for own, action in turns]
    worst = [k for k in sorted(range(len(turns)), key=lambda k: -losses[k])[:3] if losses[k] >= 100]
    found = run("dial")
    assert found.pop("mostSlices") > 20 and worst
    assert found == {
        "moves": moves,
        "sliced": moves,
        "chances": [own.chances[0] for own, _ in turns],
        "resigns": [own.chances[0] <= 20 for own, _ in turns],
        "review": [[k, turns[k][1], turns[k][0].moves[0]] for k in sorted(worst)],
        "nextLevel": pytest.approx(next_level([(1.5, 1), (2, 0), (1.7, 0.5)], 0.6, levels)),
    }

    # The self-check notices a port whose dial or analysis differs.
    file = tmp_path / "tiers.vectors.json"
    text = file.read_text()
    for words, change in {
        "the analysis": lambda data: data["positions"][0]["analysis"]["moves"].reverse(),
        "the tier at level": lambda data: data["positions"][0]["levels"][0].update(tier="other"),
        "(?i)next_?level": lambda data: data["nextLevels"][1].update(level=1.99),
    }.items():
        change(data := json.loads(text))
        file.write_text(json.dumps(data))
        with pytest.raises(ClientError, match=words):
            run("check", "kalah")


@pytest.mark.parametrize("language", clients.PROGRAMS)
def test_personalities_export_beside_the_dial_with_no_weights_of_their_own(language, tmp_path):
    clients.need(language)
    game, network = hands()
    keys = network.on(game).encoding.action_keys
    leaning = Leaning(moves={str(keys[0]): 2.5, str(keys[-1]): -1}, features={"points": -0.7})
    network = replace(network, boards={str(game.board): network.on(game)})
    players = {
        "plain": network,
        "early": replace(network, leaning=leaning.model_copy(update={"until": 3}), temperature=1),
        "deep": replace(network, leaning=leaning, simulations=6, manner=Manner(noticing=1)),
    }
    out = tmp_path / f"tiers{TARGETS[language].suffix}"
    export({"plain": network}, game, language, out)
    size = out.stat().st_size
    export(players, game, language, out, 30, extras=Extras(personalities=["early", "deep"]))
    assert out.stat().st_size < size + 2000
    assert clients.compiled(language, tmp_path)("check", "hands") == {"checked": 90, "skipped": 0}
