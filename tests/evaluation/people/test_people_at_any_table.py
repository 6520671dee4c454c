"""`people` and `fit`, at tables that are no duel and with moves that are made at once."""

import json
import math
import random
import tomllib
from pathlib import Path

import any_table
import numpy as np
import pytest
from simulated_people import write_log
from table_pieces import write_ladder

from ladderproof.evaluation.stats import ELO, Handicaps, OpponentRatings, PeopleGames, rate_people

PEOPLE = "people log.jsonl --ladder ladder.toml --workers 1 --out run"
AIMS_HIGH = {"easy": 0.5, "medium": 1 / (1 + math.exp(-1)), "hard": 1}
"""How often each tier of the ladder aims high at darts."""


def darts_rows(person, plays_like, opponent, board, games, head_start=0):
    """Games of a person who aims as one tier does, at a table of another, in every seat."""
    game, dice, rows = any_table.Darts(board, head_start), random.Random(person), []
    for number in range(games):
        seed, seat, moves = dice.randrange(10**9), number % game.seats, []
        state = game.new_state(seed)
        while (mover := state.to_move()) is not None:
            moves.append(int(dice.random() < AIMS_HIGH[plays_like if mover == seat else opponent]))
            state.play(moves[-1])
        winner, own = state.winner(), next(side for side in state.sides if seat in side)
        if len(state.sides) == 1:
            result = "loss" if winner is None else "win"
        else:
            is_draw = len(winner) == len(state.sides)
            result = "draw" if is_draw else "win" if own[0] in winner else "loss"
        rows.append(
            {"person": person, "opponent": opponent, "board": board, "seat": seat, "seed": seed}
            | {"result": result, "moves": moves}
        )
    return rows


def survey():
    return json.loads(Path("run/people.json").read_text())


@pytest.mark.parametrize("board", [4, "teams", "coop", 1])
def test_someone_who_plays_like_a_tier_is_rated_like_it(ladderproof, board):
    write_ladder("Darts")
    rows = darts_rows("easy", "easy", "medium", board, 400)
    rows += darts_rows("hard", "hard", "medium", board, 400)
    write_log("log.jsonl", rows)
    text = ladderproof.output(f"{PEOPLE} --games 200 --check-games 800")
    found = survey()
    tiers = {tier["name"]: tier["rating"]["value"] for tier in found["boards"][0]["tiers"]}
    assert (found["format"], found["rated"]) == (2, 800) and "0 did not fit" in text
    for person in found["people"]:
        assert person["low"] < tiers[person["person"]] < person["high"]
    hard, easy = found["people"]
    assert easy["high"] < hard["rating"]
    page = Path("run/report.html").read_text()
    ladderproof.output("report run")
    assert Path("run/report.html").read_text() == page


@pytest.mark.parametrize("board", [4, "teams", "coop"])
def test_games_with_a_level_count_as_games_with_what_it_plays_like(ladderproof, board):
    write_ladder("Darts")
    rows = darts_rows("ann", "hard", "medium", board, 100)
    levels = [
        row | {"person": "bob", "opponent": ("level 1.99", "level 2.01")[number % 2]}
        for number, row in enumerate(rows)
    ]
    write_log("log.jsonl", rows + levels)
    assert "Level 1 to 2" in ladderproof.output(f"{PEOPLE} --games 40")
    first, second = survey()["people"]
    assert first["rating"] == pytest.approx(second["rating"], abs=3)
    ladderproof.output("report run")


def test_a_good_seat_is_not_taken_for_skill(ladderproof):
    write_ladder("Darts")
    rows = darts_rows("ann", "medium", "medium", 3, 900, head_start=4)
    write_log("log.jsonl", [row for row in rows if row["seat"] == 2])
    ladderproof.output(f"{PEOPLE} --no-plots --games 150 --set head_start=4")
    (board,), (ann,) = survey()["boards"], survey()["people"]
    assert board["table"]["points"]["low"] > 0.5
    assert ann["low"] < board["tiers"][1]["rating"]["value"] < ann["high"] < ann["rating"] + 100


def test_intervals_cover_the_truth_at_eight_seats():
    dice, count, games = np.random.default_rng(8), 400, 40
    handicaps = Handicaps(np.full((2, 8), ELO * math.log(7)), np.zeros(8))
    scale = OpponentRatings(np.array([-150.0, 150]), np.zeros(2), 0, 0, handicaps)
    truth, person = dice.normal(0, 200, count), np.arange(count).repeat(games)
    opponent, seat = dice.integers(2, size=len(person)), dice.integers(8, size=len(person))
    strength = np.exp((truth[person] - scale.elo[opponent]) / ELO)
    points = (dice.random(len(person)) < strength / (strength + 7)).astype(float)
    _, low, high = rate_people(PeopleGames(person, opponent, seat, points), count, scale).T
    assert np.mean((low <= truth) & (truth <= high)) >= 0.93


def test_a_shared_win_counts_as_its_part(ladderproof):
    write_ladder("Darts")
    row = {"person": "ann", "opponent": "easy", "board": 4, "seat": "fourth", "result": "win"}
    write_log("log.jsonl", [row | {"shared by": 2}, row | {"result": "draw"}, row, row])
    text = ladderproof.output(f"{PEOPLE} --no-plots --games 30")
    assert survey()["boards"][0]["table"]["points"]["value"] == (1 / 2 + 1 / 4 + 2) / 4
    assert "too high" not in text
    write_log("log.jsonl", [row, row])
    text = ladderproof.output(f"{PEOPLE} --no-plots --games 30")
    assert "nothing says so of people's 2 wins" in text


def test_rows_are_read_by_their_own_board(ladderproof):
    write_ladder("Darts")
    row = {"person": "ann", "opponent": "easy", "seat": 3, "result": "win"}
    alone = {"person": "ann", "board": 1, "result": "solved"}
    rows = [row | {"board": 4}, row | {"board": 3}, row, alone, alone | {"result": "draw"}]
    write_log("log.jsonl", [*rows, row | {"board": 4, "seat": 0}])
    text = ladderproof.output(f"{PEOPLE} --games 10 --boards 1,3,4")
    assert [board["board"] for board in survey()["boards"]] == [4, 1]
    assert "Row 2: has a seat that is not 0 to 2" in text and "Row 3: has no board" in text
    assert "Row 5: has a draw" in text
    write_log("log.jsonl", [row | {"seat": seat} for seat in (1, 2, 3, 4)])
    assert "numbered 1 to 4" in ladderproof.refusal(PEOPLE)


def raid_rows(games, by_seat):
    """Games in which the person, in the last seat, guesses high, and the others play at random."""
    dice, rows = random.Random(1), []
    for _ in range(games):
        state, moves = any_table.RaidState(), []
        while (movers := state.to_move()) is not None:
            if isinstance(movers, int):
                moves.append(move := dice.choice([1, 2]))
            else:
                move = {s: dice.choice([2, 3, 3] if s == 2 else [0, 1, 2, 3]) for s in movers}
                moves += [dict(reversed(move.items()))] if by_seat else move.values()
            state.play(move)
        result = "draw" if len(state.winner()) == 3 else "win" if 2 in state.winner() else "loss"
        rows.append(
            {"person": "ann", "opponent": "easy", "seat": 2, "result": result, "moves": moves}
        )
    return rows


def test_a_round_may_be_written_in_order_or_by_seat(ladderproof):
    write_ladder("Raid")
    fitted = []
    for by_seat in (False, True):
        write_log("log.jsonl", raid_rows(60, by_seat))
        assert "60 games were played again: 0 did" in ladderproof.output(
            f"{PEOPLE} --no-plots --games 5"
        )
        text = ladderproof.output(f"fit log.jsonl --ladder ladder.toml --out {by_seat}.toml")
        assert "Used 60 of 60 rows" in text
        fitted.append(tomllib.loads(Path(f"{by_seat}.toml").read_text()))
    assert fitted[0]["weights"] == fitted[1]["weights"] == {"good": 1}
    assert fitted[0]["temperature"] == fitted[1]["temperature"]

    sound, wrong = raid_rows(2, by_seat=True)
    wrong["moves"][1] = {0: 1, 2: 3}
    write_log("log.jsonl", [sound, wrong])
    text = ladderproof.output(f"{PEOPLE} --no-plots --games 5")
    assert "Row 2: has a round whose seats are not those that choose there" in text


def test_fit_finds_a_tier_in_a_tournament_log(ladderproof):
    write_ladder("Raid")
    ladderproof.output(
        "tournament ladder.toml --games 20 --workers 1 --game-log --no-plots --out run"
    )
    text = ladderproof.output("fit run/games.jsonl --ladder ladder.toml --person hard")
    assert "the one that people made in 100.0%" in text
