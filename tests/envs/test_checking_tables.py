"""`check-game` and its `--twin` at any table."""

import pytest
from any_table import Darts, DartsState, Raid, RaidState, game_name

from ladderproof.envs.checking.inspection import Inspection
from ladderproof.envs.checking.twins import check_twins
from ladderproof.envs.user.game import UserGame


def darts(board, **methods):
    state_class = type("Changed", (DartsState,), methods)

    class Changed(Darts):
        def new_state(self, seed):
            return state_class(self, seed)

    return UserGame(Changed, board)


def raid(**methods):
    state_class = type("Changed", (RaidState,), methods)
    return UserGame(type("Changed", (Raid,), {"new_state": lambda self, seed: state_class()}))


def inspected(game):
    inspection = Inspection(600, digest_only=True)
    try:
        return inspection.run([game], 4)
    finally:
        inspection._timer.cancel()


@pytest.mark.parametrize(
    ("board", "methods", "words"),
    [
        (3, {"winner": lambda self: 3}, "return a seat from 0 to 2"),
        (3, {"winner": lambda self: [0, "first"]}, "winner() gave 'first'"),
        (1, {"winner": lambda self: True}, "None for a failure"),
        (4, {"scores": lambda self: self.points[:2]}, "return 4 numbers"),
        ("teams", {"winner": lambda self: [0, 1, 2]}, "splits the team [1, 3]"),
        ("teams", {"winner": lambda self: [2, 3]}, "splits the team [0, 2]"),
    ],
)
def test_a_wrong_ending_is_a_mistake(board, methods, words):
    [mistake] = inspected(darts(board, **methods)).mistakes
    assert words in mistake.problem


@pytest.mark.parametrize(("winner", "wins"), [(3, [0, 4]), ([0, 2], [4, 0]), (range(4), [0, 0])])
def test_a_team_may_be_named_whole_or_by_one_seat(winner, wins):
    found = inspected(darts("teams", winner=lambda self: winner))
    assert (found.mistakes, found.samples[0].wins) == ([], wins)


def test_a_seat_that_is_listed_twice_is_a_mistake():
    [mistake] = inspected(raid(to_move=lambda self: [1, 1])).mistakes
    assert "list one or more of 0 to 2, each once" in mistake.problem


def test_the_summary_says_the_seating(ladderproof):
    said = ladderproof.output(f"check-game {game_name('Darts')} --boards 1,2,teams --games 2")
    for words in ("one seat", "2 seats", "4 seats in 2 teams", "wins by side", "No mistakes"):
        assert words in said


def test_the_seating_says_if_seats_choose_at_once():
    assert inspected(raid()).samples[0].seating == "3 seats, choosing at once"


def divergence(one, other):
    found = check_twins((one, other), ("one", "other"), [one.board], 3).divergence
    return found and (found.what, *found.answers)


def test_twins_must_have_the_same_table():
    class Neighbours(Darts):
        def __init__(self, board=4, head_start=0):
            super().__init__("teams")
            self.teams = [[0, 1], [2, 3]]

    partners = UserGame(Darts, "teams"), UserGame(Neighbours)
    assert divergence(*partners) == ("the teams", [[0, 2], [1, 3]], [[0, 1], [2, 3]])
    assert divergence(UserGame(Darts, 3), partners[1]) == ("the number of seats", 3, 4)


def test_twins_may_name_one_team_in_different_ways():
    whole, by_one, rivals = (darts("teams", winner=lambda _, w=w: w) for w in ([0, 2], 2, 1))
    assert divergence(whole, by_one) is None
    assert divergence(whole, rivals) == ("the winner", "seats 0 and 2", "seats 1 and 3")


def test_twins_are_compared_in_every_seats_view():
    plain, marked = (darts(4, observation=lambda _, seat, s=s: [int(seat == s)]) for s in (9, 3))
    assert divergence(plain, marked) == ("observation(3)[0]", "0", "1")


def test_twins_must_agree_on_who_chooses_at_once():
    def play(state, move):
        state.stake, state.has_guessed = state.stake or move, bool(state.stake)

    def to_move(state):
        return 1 + state.has_guessed if state.stake else 0

    in_turn = raid(to_move=to_move, play=play)
    assert divergence(raid(), in_turn)[0] == "which seats choose at once"
    assert divergence(raid(), raid()) is None
