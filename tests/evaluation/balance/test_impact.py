"""What a piece is worth, and the gate that holds it to a range."""

import csv
import json
from pathlib import Path

from small_games import TUNABLE, project

from ladderproof.envs import make_game

OWN = "simulate --ladder ladder.toml --players hard --opening-plies 0 --set edge=0 --no-plots"
CALM = ("fair", "not shown")
MANY = """
Picks.pieces = [f"piece {n}" for n in range(12)]
Picks.pieces_at_once = 3
def give(self, seat, piece):
    self.points[seat] += WORTH.get(piece, 0)
    self.dice.random()
Table.give = give
"""


def impact(ladderproof, *words, out="run"):
    said = ladderproof.output(OWN, "--impact", "--workers", 1, *words, "--out", out)
    return json.loads(Path(out, "metrics.json").read_text())["impact"], said


def test_it_finds_the_true_worth_of_each_piece(ladderproof):
    project(TUNABLE)
    found, said = impact(ladderproof, "--games", 400)
    assert [(name, worth["verdict"]) for name, worth in found.items()] == [
        ("crown", "overpowered"),
        ("feather", "fair"),
        ("anchor", "dead"),
    ]
    # Four dice of 0 to 10 decide. The crown wins the games whose lead is from -3 to 4, over 2.
    leads = [
        a + b - c - d for a in range(11) for b in range(11) for c in range(11) for d in range(11)
    ]
    true = sum(-3 <= lead <= 4 for lead in leads) / len(leads) / 2
    assert found["crown"]["low"] < true < found["crown"]["high"] < true + 0.1
    assert "Overpowered: crown (+" in said and "anchor (-" in said
    rows = list(csv.DictReader(Path("run/impact.csv").read_text().splitlines()))
    assert [row["name"] for row in rows] == [*found]
    assert impact(ladderproof, "--games", 400, "--workers", 2)[0] == found
    assert "resumed" in impact(ladderproof, "--games", 400, "--resume")[1]


def test_pieces_that_are_dealt_together_are_told_apart(ladderproof):
    project(TUNABLE + MANY + "WORTH = {'piece 7': 5}")
    found, _ = impact(ladderproof, "--games", 150)
    assert [name for name, worth in found.items() if worth["verdict"] not in CALM] == ["piece 7"]


def test_equal_pieces_are_seldom_flagged(ladderproof):
    project(
        TUNABLE
        + MANY.replace("self.dice.random()", "self.dice.seed(f'{self.dice.random()}{seat}')")
        + "WORTH = {}"
    )
    trials = [impact(ladderproof, "--games", 40, "--seed", seed)[0] for seed in range(20)]
    assert any(worth["value"] for worth in trials[0].values())
    assert sum(any(w["verdict"] not in CALM for w in trial.values()) for trial in trials) <= 2


def test_the_card_game_hands_out_cards_and_loses_none():
    game = make_game("corporate-cards")
    assert len(game.offered_pieces()) == 84
    for seed in range(20):
        state = game.new_state(seed)
        first, second = (side.hand for side in state.position.sides)
        wanted = [second[4].name, first[3].name, state.position.deck[0].name], [first[0].name]
        for seat, names in enumerate(wanted):
            for name in names:
                state.give(seat, name)
        assert [c.name for c in first[:3]] == wanted[0] and [second[0].name] == wanted[1]
        assert len({*first, *second, *state.position.deck}) == 72
        state.give(0, "Privacy Law")
        state.play(state.legal_actions()[0])
        assert state.metrics()["played/Privacy Law"] == 1


def test_what_can_not_be_measured_is_refused(ladderproof):
    assert "offers no pieces" in ladderproof.refusal("simulate --impact")
    assert "--games 20" in ladderproof.refusal("simulate --game corporate-cards --impact --games 5")
    assert not Path("runs").exists()


def test_ranges_are_judged_by_intervals(ladderproof):
    project(TUNABLE)
    impact(ladderproof, "--games", 400)

    def gate(*ranges):
        ran = ladderproof("gate --metrics run", *(w for text in ranges for w in ("--range", text)))
        return ran.status, ran.out + ran.err

    for same in ("=35%:60%", "=35:60", "=0.35:0.6", " = 47.5% ± 12.5%", "=35 to 60"):
        assert gate(f"first_player_win_rate{same}")[0] == 0
    status, said = gate("first player win rate=46%:48%")
    assert status == 1 and "**undecided**" in said
    status, said = gate("turns=3:5", "impact=:8%")
    assert status == 1 and "| impact: crown | at most 8" in said and "**broken**" in said
    assert "feather" not in said
    assert gate("impact=:8%", "impact/crown=10%:40%")[0] == 0
    refusals = {
        "turn=1:2": "did you mean 'turns'",
        "turns=5:3": "lower number first",
        "turns=5%": "no rate",
        "impact=:1": "add a % sign",
        "draw_rate=120%:": "inside 0% to 100%",
        "turns": "METRIC=",
    }
    for text, words in refusals.items():
        status, said = gate(text)
        assert status == 2 and words in said


def test_a_baseline_keeps_its_ranges_and_names_the_edit(ladderproof):
    project(TUNABLE)
    plain, gate = f"{OWN} --games 300 --workers 1 --out run", "gate --metrics run"
    ladderproof.output(plain)
    assert "--impact" in ladderproof.refusal(gate, "--range", "impact=:8%")
    ladderproof.output(gate, "--init", "--range", "first_player_win_rate=30%:65%")
    ladderproof.output(plain, "--set", "handicap=-1", "--seed", 1)
    assert "handicap from 0 to -1" in ladderproof.output(gate)
    ladderproof.output(plain, "--set", "handicap=9")
    assert ladderproof(gate).status == 1
