"""JavaScript, C# and a host of one's own, at any table and with choices made at once."""

import pickle
import random
import shutil
import sys
from pathlib import Path

import hosted_games as hosted
import pytest
from any_table import game_name
from own_projects import need_node, tournament
from small_games import edit

from ladderproof.envs import make_game
from ladderproof.envs.core import random_walk
from ladderproof.envs.core.errors import InputError
from ladderproof.envs.hosted.batch import HostedBatch
from ladderproof.envs.hosted.host import stop_hosts

INPUTS = Path(__file__).with_name("tables")
TIERS = ("easy", 0), ("hard", 1)


@pytest.fixture
def in_javascript(ladderproof):
    need_node()
    shutil.copy(INPUTS / "tables.mjs", ".")
    return "tables.mjs:{}".format


@pytest.fixture(params=["javascript", "csharp"])
def port_of(request, ladderproof):
    """From a class's name to the name of its game in one language."""
    if request.param == "javascript":
        return request.getfixturevalue("in_javascript")
    shutil.copy(INPUTS / "Tables.cs", ".")
    return f"{hosted.compile_csharp('Tables.cs')} {{}}".format


def after(game, *moves):
    state = game.new_state(0)
    for move in moves:
        state.play(move)
    return state


def sight(state):
    seen = [state.observation(seat) for seat in range(3)], state.scores(), state.pending_choices()
    if state.to_move() is None:
        return seen, state.winner()
    return seen, state.to_move(), state.legal_actions(), state.action_features().tolist()


def test_a_port_plays_copies_and_rolls_out_as_python_does(port_of, ladderproof):
    games = make_game(game_name("Raid")), make_game(port_of("Raid"))
    assert [(game.seats, game.simultaneous) for game in games] == [(3, True)] * 2

    def story(game, seed):
        state, told = game.new_state(seed), []
        for ply in random_walk(state, seed):
            copy = state.search_copy(100 * seed + ply)
            told += [sight(state), sight(copy)]
            copy.play_at_random(random.Random(ply).random)
            told.append(sight(copy))
        return told

    for seed in range(4):
        assert story(games[1], seed) == story(games[0], seed)
    ladderproof.output("check-game", game_name("Raid"), "--twin", port_of("Raid"), "--games", 3)


def test_a_pending_choice_is_unseen_but_survives_a_graft_and_a_new_host(port_of):
    game = make_game(port_of("Raid"))
    low, high = after(game, 2, 0), after(game, 2, 3)
    assert (low.to_move(), low.pending_choices()) == (2, 1)
    assert low.stored_data() == high.stored_data() == after(game, 2).stored_data()
    grafted = high.with_part_of(after(game, 1), ("stake",))
    pickled = pickle.dumps([low, high, grafted])
    stop_hosts()
    states = pickle.loads(pickled)
    for state in states:
        state.play(1)
    assert [state.scores() for state in states] == [(0, 0, 2), (0, 2, 0), (0, 1, 0)]


def test_seats_follow_the_board_and_each_method_is_told_the_seat(port_of):
    game = make_game(port_of("Names"), "five")
    seatings = [str(game.on(board).seating) for board in game.boards]
    assert seatings == ["one seat", "5 seats", "4 seats in 2 teams", "2 seats that co-operate"]
    state = after(game, 0, 2)
    assert (state.legal_actions(), state.action_features().tolist()) == ([2, 3], [[2], [3]])
    assert (state.action_name(3), state.action_mark(3)) == ("2 names 3", "never")
    assert state.search_copy(1).observation(0) == [2]
    ended = after(game, 0, 2, 2, 4, 5)
    assert (ended.winner(), ended.scores()) == ((0, 2), (0, 2, 2, 4, 5))
    assert after(game.on("teams"), 0, 1, 3, 4).winner() is None
    assert [after(game.on("alone"), move).winner() for move in (0, 1)] == [0, None]


def test_whole_games_in_the_host_are_those_of_python(in_javascript, monkeypatch):
    def cells(game):
        players = [{"name": n, "weights": {"good": w}, "temperature": 1} for n, w in TIERS]
        return tournament(hosted.ladder(game, players)).data["cells"]

    expected = cells(game_name("UnevenRps"))
    played, play_out = [], HostedBatch.play_out

    def counted(*arguments, **keys):
        played.append(finished := play_out(*arguments, **keys))
        return finished

    monkeypatch.setattr(HostedBatch, "play_out", counted)
    assert cells(in_javascript("UnevenRps")) == expected
    assert played and all(len(finished.results) == 40 for finished in played)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[2, 1, 0]", "[3, 1, 0]", "let toMove() list one or more of 0 to 2, each once"),
        ("legalActions(seat = null)", "legalActions()", "and write legalActions(seat)"),
        ("actionFeatures(seat = null)", "actionFeatures()", "so write actionFeatures(seat)"),
        ("seats = 3", "seats = 9", "Raid.seats must be the number of players"),
        ("seats = 3", "seats = 3; static teams = [[0, 1]]", "Raid.teams must be lists of seats"),
    ],
)
def test_mistakes_are_named(in_javascript, old, new, words):
    edit("tables.mjs", old, new)
    edit("tables.mjs", "this.legalActions(seat).map", "this.legalActions(0).map")
    with pytest.raises(InputError) as error:
        after(make_game(in_javascript("Raid")), 1).action_features()
    assert words in str(error.value)


def test_a_round_that_the_sample_missed_is_told_with_a_remedy_that_works(in_javascript):
    rare = "const state = new RaidState(); state.round = seed === 99 ? 0 : 3; return state;"
    edit("tables.mjs", "return new RaidState();", rare)
    state = make_game(in_javascript("Raid")).new_state(99)
    state.play(1)
    with pytest.raises(InputError, match="give the game  simultaneous = true"):
        state.play(0)
    edit("tables.mjs", "static seats = 3;", "static seats = 3; static simultaneous = true;")
    state = make_game(in_javascript("Raid")).new_state(99)
    assert len(list(random_walk(state, 0))) == 10


def test_a_host_of_ones_own_declares_its_seats_and_its_pending_choices(ladderproof):
    def game_with(changes):
        hosted.plain_host({'"name": "Picks"': '"seats": 2.0, "teams": [[0.0, 1.0]]', **changes})
        return make_game(f"command:{sys.executable} host.py")

    pending = {'"scores": l': '"pendingChoices": lambda moves: len(moves) % 2.0, "scores": l'}
    game = game_with(pending)
    assert (game.teams, game.simultaneous) == (((0, 1),), True)
    assert after(game, 3).pending_choices() == 1
    assert not game_with({}).simultaneous
    with pytest.raises(InputError, match="must give one seat at a time"):
        game_with({"len(moves) % 2.0 if": "[0, 1] if"}).new_state(0)
    with pytest.raises(InputError, match='list "pendingChoices"'):
        game_with({'"protocol": 1': '"protocol": 1, "simultaneous": True'})
