"""Tournaments and their verdicts with one seat, many seats, teams and simultaneous moves."""

import copy
import json
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from any_table import game_name

from ladderproof.agents.core import Agent, Player, PlayerFailure
from ladderproof.agents.simple.reference import REFERENCE_BOTS
from ladderproof.agents.tables import Table
from ladderproof.envs import make_game
from ladderproof.envs.core import PENDING, InputError
from ladderproof.evaluation import load_results
from ladderproof.evaluation.calibration.review.partners import partner_notes
from ladderproof.evaluation.ladders import Claims, Entrant, Ladder
from ladderproof.evaluation.play import Deal, Solver, duel, usual_opening_plies
from ladderproof.evaluation.running import Arena
from ladderproof.evaluation.verdicts import (
    findings,
    judge,
    partner_gain,
    play_tournament,
    ratings,
    seat_advantages,
    success_rates,
)


def skilled(game, temperature=0):
    return Table(game.name, {"good": 1.0}, temperature=temperature)


def ladder_of(name, boards, games=60, players=None, **numbers):
    game = make_game(game_name(name)).with_numbers(numbers)
    players = players or {"easy": Table(), "hard": skilled(game)}
    entrants = tuple(Entrant(*each) for each in players.items())
    deal = Deal(games, opening_plies=0)
    return Ladder(game, tuple(boards), entrants, deal, Claims(claims=["order", "both seats"]))


def play(ladder, workers=1):
    with Arena(workers=workers) as arena:
        return play_tournament(ladder, arena)


@pytest.fixture(scope="module")
def every_table():
    return play(ladder_of("Darts", [1, 2, 3, 5, "teams", "coop"]))


def test_one_ladder_is_proved_at_every_kind_of_table(every_table):
    assert judge(every_table).graduated
    easy, hard = ratings(every_table, every_table.boards).elo
    assert hard - easy > 150


def test_a_lone_tier_takes_each_side_and_its_share_is_that_between_two(every_table):
    cell = every_table.cell(5, "hard", "easy")
    assert (cell["games"], len(cell["places"])) == (5 * 60, 5)
    win_rate = sum(place["points"] for place in cell["places"]) / 60 / cell["games"]
    assert every_table.cell_estimates(5, "hard", "easy")["points"].value == pytest.approx(win_rate)
    share = every_table.share(5, "hard", "easy").value
    assert share == pytest.approx(4 * win_rate / (4 * win_rate + 1 - win_rate))
    assert every_table.share(5, "easy", "hard").high < 0.5


def test_with_one_side_the_tiers_succeed_in_order_and_help_as_partners(every_table):
    for board in (1, "coop"):
        rates = success_rates(every_table, board)
        assert rates["easy"].value < rates["hard"].value
    # In each of its two partners' six darts, hard scores a point more than easy on average.
    gain = partner_gain(every_table, "coop")
    assert gain.value == pytest.approx(6 / 3, abs=0.4) and gain.low > 0


def test_results_open_again_and_damage_to_them_is_found(every_table, tmp_path):
    file = tmp_path / "results.json"
    file.write_text(every_table.json())
    assert load_results(file).data == json.loads(every_table.json())
    assert every_table.data["format"] == 5

    def row(data, kind, board):
        return next(each for each in data[kind] if each["board"] == board)

    for damage in (
        lambda data: data.pop("sides"),
        lambda data: data["sides"][2].pop(),
        lambda data: data["sides"][3][0].append(9),
        lambda data: row(data, "cells", 3)["places"].pop(),
        lambda data: row(data, "cells", 3)["places"][0].update(points=0),
        lambda data: row(data, "pairs", 5)["totals"].reverse(),
        lambda data: row(data, "pairs", 5)["totals"].pop(),
        lambda data: row(data, "pairs", 1)["points"].append(1),
    ):
        damage(data := copy.deepcopy(every_table.data))
        file.write_text(json.dumps(data))
        with pytest.raises(InputError, match="damaged"):
            load_results(file)


def test_a_planted_seat_advantage_is_found_and_is_no_step():
    equals = {"easy": Table(), "hard": Table(temperature=1)}
    results = play(ladder_of("Darts", [4], 200, equals, head_start=4))
    *others, last = seat_advantages(results, 4)
    assert last.win_rate.low > 0.4 and all(side.win_rate.high < 0.25 for side in others)
    verdict = judge(results)
    assert verdict.steps[0].share.low < 0.5 < verdict.steps[0].share.high
    assert not verdict.graduated
    assert any("for the fourth seat" in finding.text for finding in findings(verdict))
    fair = play(ladder_of("Darts", [4], 200, equals))
    assert not any(side.is_clear for side in seat_advantages(fair, 4))


def test_playing_on_gives_the_games_of_one_longer_run():
    game = make_game(game_name("Darts"))
    close = {"easy": skilled(game, 0.7), "hard": skilled(game, 0.6)}
    ladder = ladder_of("Darts", [3, 1], 10, close)
    played_on, at_once = (
        play(replace(ladder, max_games=40)),
        play(replace(ladder, deal=Deal(40, opening_plies=0))),
    )
    for board in (3, 1):
        assert played_on.pair(board, "hard", "easy") == at_once.pair(board, "hard", "easy")


def test_results_are_the_same_bytes_on_one_worker_and_two():
    players = {"easy": Table(), "hard": REFERENCE_BOTS["greedy"]}
    for name, boards in (("Darts", [3, "coop"]), ("Raid", ["default"])):
        ladder = ladder_of(name, boards, 12, players)
        assert play(ladder).json() == play(ladder, workers=2).json()


@dataclass(frozen=True)
class Scripted(Player):
    """A player that is not trusted, and moves by a function of the state and the moves so far."""

    choose: object

    def agent(self, game):
        choose = self.choose

        class Own(Agent):
            def choose_action(self, state, seed, moves):
                return choose(state, moves)

        return Own()

    def fingerprint(self, game):
        return self.choose.__name__

    def describe(self):
        return {"kind": "python"}


def match(game, player, opponent, games, **deal):
    work = duel(game, player, opponent, Deal(games, opening_plies=0, **deal))
    with Arena(workers=1) as arena:
        arena.run([work])
    return work


def test_a_player_that_looks_everywhere_for_the_other_throw_gains_nothing():
    told = set()

    def peek(state, moves):
        told.update(moves)
        (their_throw,) = state.inner.chosen.values()
        beats = next(own for own, beaten in state.BEATS.items() if beaten == their_throw)
        return state.action_number(beats) if state.legal_actions() else 0

    share = match(make_game(game_name("UnevenRps")), Scripted(peek), Table(), 300).share("a", "b")
    assert told == {PENDING}
    assert share.low < 0.5 < share.high


def test_a_failure_at_a_later_seat_is_its_players():
    def fails_third(state, moves):
        if state.to_move() == 2:
            raise PlayerFailure("tired")
        return 1

    game = make_game(game_name("Darts"))
    with pytest.raises(PlayerFailure, match=r"player 'a' failed: tired\nPosition: .* seat 2"):
        match(game, Scripted(fails_third), Table(), 5)
    cell = match(game, Scripted(fails_third), Table(), 5, forfeits=True).cells["a", "b"]
    assert (cell.forfeits, cell.places[2].points) == ([5, 0], 0)


@pytest.mark.parametrize("bot", ["greedy", "novice", "search"])
@pytest.mark.parametrize(("name", "board"), [("Darts", 3), ("Darts", "teams"), ("Lock", 4)])
def test_the_reference_bots_beat_random_play(bot, name, board):
    player = REFERENCE_BOTS[bot]
    if bot == "search":
        player = player.adjusted("simulations", 30)
    game = make_game(game_name(name)).on(board)
    assert match(game, player, Table(), 25 if name == "Darts" else 80).share("a", "b").value > 0.55


def test_the_top_tier_is_measured_beside_a_weak_partner():
    with Arena(workers=1) as arena:
        (note,) = partner_notes(ladder_of("Darts", [3, "teams"], 200), arena)
    assert "also plays well beside a weak partner" in note


def test_no_seat_is_handicapped_by_the_usual_opening():
    def opening(name):
        return usual_opening_plies([make_game(name)])

    assert [
        *map(opening, ["cell-division", *map(game_name, ["Knockout", "Darts", "UnevenRps"])])
    ] == [2, 4, 0, 0]


def test_what_stays_at_two_seats_says_so(ladderproof):
    with pytest.raises(InputError, match="that is for two opponents, and it has 4 seats"):
        Solver(make_game(game_name("Knockout")))
    game = "--game", game_name("Darts")
    for line in ("exploit random", "calibrate --from random --to greedy --per-seat"):
        assert "only for two opponents who take turns" in ladderproof.refusal(line, *game)


@pytest.mark.parametrize("example", ["buck", "auction"])
def test_the_examples_ladders_graduate(ladderproof, example):
    ladder = Path(__file__).parents[2] / "examples" / example / "ladder.toml"
    line = "tournament --check --games 40 --until-decided --no-plots --workers 1 --boards 3"
    assert "Graduated" in ladderproof.output(line, ladder)
