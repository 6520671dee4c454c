"""The data behind a page's viewer: the reasons for moves, and the names of moves and squares."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from ladders import write_ladder
from networks import random_dense, random_network
from page_data import games_of, unpacked
from small_games import project

from ladderproof.agents import load_player
from ladderproof.agents.core import agents_of
from ladderproof.agents.networks import OUTPUT_ONE, Dense, Payoff, Teacher, network_bytes
from ladderproof.agents.networks.layers import Outputs
from ladderproof.agents.networks.opinions import opinion_reader
from ladderproof.envs import make_game
from ladderproof.envs.core import game_seeds
from ladderproof.evaluation.play import play_game
from ladderproof.evaluation.presentation.pages import _code_spans
from ladderproof.evaluation.viewer import ShownGame, Viewer
from ladderproof.evaluation.viewer.places import Landing, find_places

DROPPING = """
class Table(Scored):
    def __init__(self, seed):
        super().__init__(seed)
        self.rows = [[-1] * 6 for _ in range(10)]
    def grid(self):
        return self.rows
    def gain(self, action):
        lowest = max(row for row in range(10) if self.rows[row][action] < 0)
        self.rows[lowest][action] = self.to_move()
        return action
"""


@pytest.fixture(scope="module")
def dropping(tmp_path_factory):
    """Return a game in which pieces fall down numbered columns, and a dense network for it."""
    folder = tmp_path_factory.mktemp("dropping")
    project(DROPPING, folder=folder)
    game = make_game("picks.py:Picks", folder=folder)
    return game, random_dense(game)


def viewed(game, player, count=3, played_by=None):
    """Return a viewer and its data for games that `played_by`, or else `player`, played alone."""
    viewer, shown = Viewer(game, 2), []
    with agents_of([played_by or player] * 2, game) as agents:
        for number, seeds in enumerate(game_seeds(1, game.board, 0, count).tolist()):
            _, moves = play_game(game, agents, seeds, 2)
            shown.append(ShownGame(game, number, seeds, moves, "ab", [player] * 2))
    return viewer, viewer.add(shown)


@pytest.mark.parametrize("simulations", [0, 8])
def test_a_dense_network_likes_the_move_that_it_played_best(dropping, simulations):
    """The viewer repeats the very search that chose the move."""
    game, network = dropping
    _, games = viewed(game, replace(network, simulations=simulations))
    for each in games:
        assert [*each["why"]] == [*range(3, 11)]
        assert each["players"][0]["searches"] == bool(simulations)
        for why in each["why"].values():
            assert why["played"] == 0 and why["details"] == sorted(why["details"], reverse=True)


def test_search_past_the_pages_share_is_left_out_and_marked(dropping, monkeypatch):
    """The first game takes all of the simulations, and the second still has its reasons."""
    monkeypatch.setattr("ladderproof.evaluation.viewer.networks._MOST_SIMULATIONS", 80)
    _, games = viewed(dropping[0], replace(dropping[1], simulations=8), count=2)
    assert [(each["players"][1]["searches"], len(each["why"])) for each in games] == [
        (True, 8),
        (False, 8),
    ]


@pytest.mark.parametrize(
    ("win", "margin", "kind", "estimate"),
    [(4, 0, "win", 0.75), (3, 1, "win and lead", 0.75), (0, 4, "lead", 3)],
)
def test_a_value_is_told_as_what_it_was_trained_on(
    dropping, monkeypatch, win, margin, kind, estimate
):
    """A value of a half is three wins in four, or half of a usual lead of 6 points."""
    game, network = dropping
    halves = Outputs(np.zeros(6, np.int64), np.full(6, OUTPUT_ONE // 2))
    monkeypatch.setattr(Dense, "run", lambda *_: halves)
    payoff = Payoff(win=win * OUTPUT_ONE // 4, margin=margin * OUTPUT_ONE // 4, usual=6000)
    reader = opinion_reader(replace(network, payoff=payoff), game)
    (opinion,) = reader.opinions([game.new_state(0)], [0], 0, False)
    assert (reader.value_kind, opinion.estimate) == (kind, pytest.approx(estimate))
    assert opinion.preferences == pytest.approx([1 / 6] * 6)


@pytest.mark.parametrize("simulations", [0, 4])
def test_the_shipped_elite_foresees_its_final_lead(simulations):
    """With two moves left, its estimate is near the result, from the mover's point of view."""
    game = make_game("cell-division", 5)
    elite = load_player("elite", game)
    _, games = viewed(game, Teacher(elite, simulations) if simulations else elite)
    for each in games:
        _, _, first, second, _ = each["frames"][-1]
        assert each["why"][24]["estimate"] == pytest.approx(second - first, abs=2)
        assert each["why"][25]["estimate"] == pytest.approx(first - second, abs=2)


@pytest.mark.parametrize(("room", "most"), [(10**6, 6), (0, 2)])
def test_the_move_played_is_listed_however_bad_and_however_full_the_page(monkeypatch, room, most):
    """Random moves are shown with Hard's scores."""
    monkeypatch.setattr("ladderproof.evaluation.viewer.games._ROOM", room)
    game = make_game("cell-division", 5)
    _, games = viewed(game, load_player("hard", game), played_by=load_player("random", game))
    for each in games:
        assert len(each["why"]) == 23
        assert max(len(why["names"]) for why in each["why"].values()) == most
        for ply, why in each["why"].items():
            assert why["names"][why["played"]] == each["frames"][ply][1]


def test_numbered_columns_are_labelled_with_their_numbers(dropping):
    """The page must not say "plays 2" of a board whose columns are lettered."""
    viewer, (first, *_) = viewed(*dropping)
    assert (first["across"], first["down"]) == ([*"012345"], [])
    assert {*viewer.data()["moves"]} == {f"column {label}" for label in first["across"]}


@pytest.mark.parametrize(
    ("action_at", "name_at", "labels", "name"),
    [
        (lambda row, column: column, lambda row, column: f"{column + 1}", "123", "column 3"),
        (lambda row, column: column, lambda row, column: "ABC"[column], "ABC", "column C"),
        (lambda row, column: column, lambda row, column: f"drop({column})", "012", "drop(2)"),
        (lambda row, column: 7**column, lambda row, column: "LMR"[column], "abc", "column c (R)"),
        (lambda row, column: 3 * row + column, lambda *_: "5", "abc12", "c2 (move 5)"),
        (lambda row, column: row + 2 * column, lambda *at: f"{at}", "abc12", "c2 (1, 2)"),
        (
            lambda row, column: 3 * row + column,
            lambda row, column: f"{'abc'[column]}{2 - row}",
            "abc21",
            "c1",
        ),
        (
            lambda row, column: 0,
            lambda row, column: f"z9-{'abc'[column]}{2 - row}",
            "abc21",
            "z9-c1",
        ),
        (lambda row, column: 0, lambda row, column: "2", "", "2"),
    ],
)
def test_labels_and_names_agree_however_moves_are_named(action_at, name_at, labels, name):
    """Every square of two rows of three is played on, and the last move's name is checked."""
    landings = [
        Landing(action_at(*divmod(square, 3)), name_at(*divmod(square, 3)), square)
        for square in range(6)
    ]
    places = find_places(2, 3, landings)
    assert "".join([*places.across, *places.down]) == labels
    assert places.move_name(*landings[-1][:2]) == name
    assert places.move_name(99, "pass") == "pass"


def test_a_redrawn_page_explains_tiers_by_board_and_unchanged_networks(ladderproof):
    """A network that has been replaced must not explain the old one's moves."""
    Path("net.npz").write_bytes(network_bytes(random_network()))
    by_board = {"name": "low", "like": "easy", "board": {"4": {"like": "medium"}}}
    write_ladder("l.toml", by_board, {"name": "top", "network": "net.npz"}, boards=[4], games=2)
    ladderproof.output("tournament l.toml --workers 1 --out run")
    opening = unpacked("run/report.html", "viewer-data")["opening"]
    before = games_of("run/report.html")
    assert {len(each["why"]) for each in before} == {16 - opening}
    ladderproof.output("report run")
    assert games_of("run/report.html") == before

    Path("net.npz").write_bytes(network_bytes(random_network(seed=1)))
    assert "no reasons for the moves of top" in ladderproof("report run").err
    for each in games_of("run/report.html"):
        assert [bool(player) for player in each["players"]] == [n == "low" for n in each["names"]]


def test_backticks_become_code_and_the_rest_stays_text():
    """A lone backtick is left as it is."""
    assert _code_spans("<b> `a < b` `") == "&lt;b&gt; <code>a &lt; b</code> `"
