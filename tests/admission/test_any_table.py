"""At any table, each game with a slip is caught for the right reason, and no sound game is."""

import runpy
from pathlib import Path

import pytest
from any_table import game_name

from ladderproof.envs import InputError, make_game
from ladderproof.envs.user.game import UserGame

GAMES = runpy.run_path(str(Path(__file__).with_name("games") / "many_seats.py"))
EXAMPLES = Path(__file__).parents[2] / "examples"
SECRETS = {"hidden_information": True}
TAKE_THE_SEAT = "search_copy(self, seed, seat)"


def admission(name, board, **declared):
    state_class = GAMES[name]
    secrets = SECRETS if issubclass(state_class, (GAMES["Tricks"], GAMES["TeamCodes"])) else {}
    return UserGame(GAMES["game_of"](state_class, **secrets, **declared), board).admission


@pytest.mark.parametrize(
    ("name", "board", "words"),
    [
        ("KeepsTheThirdHand", 3, "keep hands[0], which only seat 0 can see"),
        ("KeepsThePartnersHand", "teams", "keep hands[0], which only seat 0 can see"),
        ("KeepsOneHandForTheLastSeat", 6, "keep hands[3], which only seat 3 can see"),
        ("ShufflesTheStockApart", 3, "keep the items of stock"),
        ("KeepsTheWholePack", 3, "change only the order of hands[0]"),
        ("ShowdownKeepsTheThirdHand", 3, "keep hands[0]"),
        ("TeamCodes", "teams", "keep codes[0], which seat 1 can't see"),
        ("Patience", 1, "keep deck, which seat 0 can't see"),
        ("RollAndPickKeepsTheCup", 3, "keep cup, and so roll the real dice"),
    ],
)
def test_a_copy_that_keeps_any_seats_secret_is_kept_from_players(name, board, words):
    found = admission(name, board)
    assert found.refusal is None
    assert words in found.unfair_copy.problem
    assert "both players" not in found.unfair_copy.remedy


@pytest.mark.parametrize(
    ("name", "board", "words"),
    [
        ("ReadsThePartnersHand", "teams", "action_features() changes in a copy"),
        ("ReadsThePartnersHandThatItKeeps", "teams", "action_features() reads hands["),
        ("NamesByTheThirdHand", 3, "action_name(action) reads hands["),
        ("MarksByTheThirdHand", 4, "There the mark of the move"),
        ("ShowsTheThirdHand", 4, "in observation(seat) is"),
        ("ShowdownCopiesForTheFirstSeat", 3, TAKE_THE_SEAT),
        ("PatienceShowsTheDeck", 1, "luck lays out deck in advance"),
        ("UnreadableKeepsTheCup", 3, "that we can't look into"),
        ("OddOneOut", 3, "return a list of them from to_move()"),
        ("OddOneOut", 8, "does not show which move another seat made"),
        ("HidesTheCallsFromTheLastSeat", 3, "seat 2 is shown the same whether seat 0 plays"),
        ("HidesTheLastRound", 2, "does not show which move the other seat made"),
        ("SkipsTheThirdSeat", 4, "seat 2 never moves"),
    ],
)
def test_a_game_that_shows_any_seats_secret_is_refused(name, board, words):
    assert words in str(admission(name, board).refusal)


def test_a_seats_own_hand_may_be_the_secret():
    found = admission("FireworksKeepsItsOwnHand", 3, partly_shown=["hands"])
    assert found.refusal is None
    assert "keep hands[0], which seat 0 can't see" in found.unfair_copy.problem


def test_a_copy_that_fails_on_a_list_of_movers_is_told_to_take_the_seat():
    with pytest.raises(InputError, match=r"(?s)TypeError.*search_copy\(self, seed, seat\)"):
        admission("ShowdownCopiesForTheMover", 3)


@pytest.mark.parametrize(
    ("name", "board", "declared"),
    [
        ("Tricks", 3, {}),
        ("Tricks", 6, {}),
        ("Tricks", "teams", {}),
        ("DealsTheWholePack", 3, {}),
        ("Showdown", 2, {}),
        ("Showdown", 3, {}),
        ("Patience", 1, {"face_down": ["deck"]}),
        ("RollAndPick", 1, {}),
        ("RollAndPick", 3, {}),
        ("PaysAllAtOnce", 4, {}),
        ("Fireworks", 3, {}),
        ("TeamCodesRedrawn", "teams", {}),
        ("Unreadable", 3, {"luck_in_plain_view": True}),
        ("ShowsTheCalls", 4, {}),
        ("CallsAtOnce", 3, {}),
    ],
)
def test_their_sound_twins_may_be_played_and_searched(name, board, declared):
    found = admission(name, board, **declared)
    assert (found.refusal, found.unfair_copy) == (None, None)


@pytest.mark.parametrize(
    ("name", "board"),
    [
        *((game_name("Darts"), board) for board in (1, 5, "coop")),
        *((game_name(name), None) for name in ("Knockout", "Tricks", "UnevenRps", "Raid", "Lock")),
        (f"{EXAMPLES}/buck/buck.py:Buck", 5),
        (f"{EXAMPLES}/auction/auction.py:Auction", 3),
    ],
    ids=lambda value: str(value).rpartition(":")[2],
)
def test_the_games_of_other_tests_and_the_examples_are_sound(name, board):
    found = make_game(name, board).admission
    assert (found.refusal, found.unfair_copy) == (None, None)


def test_the_record_speaks_of_the_games_own_table():
    two, four = (admission("ShowsTheCalls", board).checked for board in (2, 4))
    assert two[0] == "Both seats move." and four[0] == "All 4 seats move."
    assert two[-1] == "No move was found that the other seat is not shown."
    assert four[-1] == "No move was found that another seat is not shown."
