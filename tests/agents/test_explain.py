from dataclasses import replace

import pytest
from card_positions import GAME, MEDIUM, position, side

from ladderproof.agents import load_player
from ladderproof.agents.tables.explain import explain, explanation_text
from ladderproof.agents.tables.table import Section
from ladderproof.envs import make_game


def test_a_score_reads_as_a_sum_of_named_rows():
    state = position(side(hand=["Price Fixing"], exposure=4), side(companies=["Design Studio"]))
    lines = [
        " ".join(line.split())
        for line in explanation_text(explain(MEDIUM, GAME, state)).split("\n")
    ]
    assert lines[0] == (
        "> attack technology with Price Fixing 15 = "
        "35 deactivate_enemy_company + 10 counter_wheel_advantage - 30 exposure_5"
    )
    assert "attack economy with Price Fixing -30 = -30 exposure_5" in lines
    assert lines[-1] == "Choice: attack technology with Price Fixing (the best score)."


def test_ties_are_named():
    game = make_game("cell-division", 4)
    explanation = explain(load_player("medium", game), game, game.new_state(0))
    assert {option.name: option.chance for option in explanation.ties} == dict.fromkeys(
        ["b2", "c2", "b3", "c3"], 0.25
    )
    assert "4 actions that tie" in explanation_text(explanation)


@pytest.mark.parametrize("name", ["cell-division", "corporate-cards"])
@pytest.mark.parametrize("temperature", [0, 0.5])
def test_the_sums_and_the_choice_are_the_agents_own(name, temperature):
    game = make_game(name)
    table = replace(load_player("medium", game), temperature=temperature)
    if game.length:
        table = replace(table, switch=0.5, endgame=Section({"edge": 2}))
    agent, state, moves = table.agent(game), game.new_state(4), []
    while state.to_move() is not None:
        explanation = explain(table, game, state, len(moves), seed=11)
        assert sorted(o.action for o in explanation.options) == sorted(state.legal_actions())
        for option in explanation.options:
            assert sum(term.points for term in option.terms) == pytest.approx(option.score)
        moves.append(agent.choose_action(state, 11, moves))
        assert explanation.choice.action == moves[-1]
        state.play(moves[-1])
