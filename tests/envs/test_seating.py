"""Seats, teams and simultaneous moves, as a user's Python game and OpenSpiel declare them."""

from pathlib import Path

import numpy as np
import pytest
from any_table import game_name

from ladderproof.envs import make_game
from ladderproof.envs.core import (
    DRAWN,
    LOST,
    PENDING,
    WON,
    InputError,
    Seating,
    game_seeds,
    random_games,
    random_walk,
    seat_seed,
    without_pending,
)

TEAMS = Seating.of(4, [[3, 1], (0, 2)])


@pytest.mark.parametrize("seats", range(2, 9))
def test_the_sides_share_out_the_whole_pot(seats):
    seating = Seating.of(seats)
    for count in range(seats + 1):
        winner = seating.winner_among(range(count))
        points = [seating.points(winner, seat) for seat in range(seats)]
        assert sum(points) == seating.pot
        assert len({*points[: count or seats]}) == 1


def test_a_team_wins_and_scores_together():
    assert TEAMS.sides == ((0, 2), (1, 3))
    assert [TEAMS.outcome(3, seat) for seat in range(4)] == [LOST, WON, LOST, WON]
    assert TEAMS.outcome(TEAMS.winner_among([0, 1]), 2) == DRAWN
    assert TEAMS.lead([10, 1, 4, 3], 1) == 2 - 7


def test_with_no_rival_a_game_is_won_or_failed():
    together = Seating.of(3, [[0, 1, 2]])
    assert together.outcome(together.winner_among([0, 1, 2]), 1) == WON
    assert (together.outcome(None, 1), together.points(None, 1)) == (LOST, 0)
    assert together.lead([1, 2, 6], 0) == 3


def test_no_seat_has_anothers_seed_or_the_deals():
    for row in game_seeds(1, "default", 0, 20).tolist():
        seeds = [seat_seed(row, seat) for seat in range(8)]
        assert seeds[:2] == row[:2]
        assert len({*seeds, *row}) == 10


RULES = """
class Game:
    {traits}
    def new_state(self, seed): return State()
class State:
    over = False
    def to_move(self): return None if self.over else {mover}
    def legal_actions(self{seat}): return [0, 1]
    def play(self, move): self.over = True
    def winner(self): return {winner}
    def scores(self): return {scores}
"""


def played_out(folder, traits="seats = 3", mover=0, seat="", winner=0, scores=(1, 2, 3)):
    """The last state of a one-move game with these parts."""
    file = Path(folder, "rules.py")
    file.write_text(RULES.format(**locals()))
    state = make_game(f"{file}:Game").new_state(0)
    list(random_walk(state, 0))
    return state.winner(), state.scores()


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"traits": "seats = 9"}, "Game.seats must be the number of players, from 1 to 8, not 9"),
        ({"traits": "seats = ('red', 'blue')"}, "seats must be the number of players"),
        ({"traits": "seats = 3; teams = [[0, 1]]"}, "name each of 0 to 2 once"),
        ({"traits": "seats = 2; teams = [0, 1]"}, "teams must be lists of seats"),
        ({"traits": "", "mover": 2}, "If more play, give the game their number as seats"),
        ({"winner": [0, 3]}, "return a seat from 0 to 2"),
        ({"traits": "seats = 1", "winner": False}, "0 for the one player, and None for a failure"),
        ({"scores": (1, 2)}, "return 3 numbers"),
        ({"mover": [0, 1]}, r"write legal_actions\(seat\)"),
        ({"mover": [1, 1], "seat": ", seat"}, "list one or more of 0 to 2, each once"),
        ({"mover": [], "seat": ", seat"}, "list one or more of 0 to 2"),
    ],
)
def test_a_mistake_about_the_table_is_named(tmp_path, parts, message):
    with pytest.raises(InputError, match=message):
        played_out(tmp_path, **parts)


@pytest.mark.parametrize(
    ("parts", "ending"),
    [
        ({"winner": {2, 0}, "scores": {2: 3, 0: 1, 1: 2}}, ((0, 2), (1, 2, 3))),
        ({"winner": [0, 1, 2]}, (None, (1, 2, 3))),
        ({"winner": []}, (None, (1, 2, 3))),
        ({"traits": "", "winner": [1], "scores": None}, (1, (0, 0))),
        ({"traits": "seats = 1", "scores": 7}, (0, (7,))),
        ({"mover": "range(3)", "seat": ", seat"}, (0, (1, 2, 3))),
    ],
)
def test_answers_are_taken_as_people_write_them(tmp_path, parts, ending):
    assert played_out(tmp_path, **parts) == ending


def test_an_optional_seat_does_not_make_a_game_simultaneous(tmp_path):
    played_out(tmp_path, seat=", player=None")
    assert not make_game(f"{tmp_path / 'rules.py'}:Game").simultaneous
    assert make_game(game_name("Raid")).simultaneous


def after(game, moves):
    state = game.new_state(3)
    for index in moves:
        state.play(state.legal_actions()[index])
    return state


@pytest.mark.parametrize(
    ("name", "before"),
    [
        (game_name("UnevenRps"), []),
        (game_name("Raid"), [0]),
        ("openspiel:goofspiel(players=3)", [4, 5, 6, 1]),
        ("openspiel:python_iterated_prisoners_dilemma", []),
    ],
)
def test_nothing_depends_on_a_pending_choice(name, before):
    game = make_game(name)

    def all_that_shows(state):
        seat, copies = state.to_move(), [state.search_copy(seed) for seed in range(12)]
        for copy in copies:
            assert copy.to_move() == seat
            copy.play(copy.legal_actions()[0])
            assert not copy.pending_choices()
        outcomes = [(c.render(), c.observation(seat), c.scores(), c.winner()) for c in copies]
        assert len(set(map(repr, outcomes))) > 1
        views = [state.observation(each) for each in range(game.seats)]
        return seat, state.legal_actions(), views, state.render(), state.scores(), outcomes

    one, other = after(game, [*before, 0]), after(game, [*before, 1])
    assert all_that_shows(one) == all_that_shows(other)
    assert without_pending([*before, 0], one)[-1] == PENDING


def test_an_illegal_choice_is_refused_at_once_and_changes_nothing():
    state = after(make_game(game_name("Raid")), [0])
    with pytest.raises(InputError, match="7 is not legal for seat 1"):
        state.play(7)
    assert (state.to_move(), state.pending_choices()) == (1, 0)


def test_a_copy_redraws_every_other_hand():
    state = make_game(game_name("Tricks")).new_state(0)
    hands = [state.search_copy(seed).hands for seed in range(5)]
    assert [len({tuple(each[seat]) for each in hands}) for seat in range(4)] == [1, 5, 5, 5]


@pytest.mark.parametrize(
    ("name", "seating"),
    [
        ("hearts", "4 seats"),
        ("euchre", "4 seats in 2 teams"),
        ("tiny_hanabi", "2 seats that co-operate"),
        ("catch", "one seat"),
        ("matching_pennies_3p", "3 seats"),
    ],
)
def test_openspiels_winners_have_the_highest_returns(name, seating):
    game = make_game(f"openspiel:{name}")
    assert str(game.seating) == seating
    outcomes = set()
    for seed in range(40):
        state = game.new_state(seed)
        list(random_walk(state, seed))
        returns = state.inner.returns()
        best = max(returns) if game.seating.side_count > 1 else game.inner.max_utility()
        for seat, own in enumerate(returns):
            outcomes.add(outcome := game.seating.outcome(state.winner(), seat))
            assert (outcome != LOST) == (own == best)
    assert {WON, LOST} <= outcomes


@pytest.mark.parametrize("name", ["hearts", "euchre", "oh_hell"])
def test_a_trick_games_summary_holds_the_hand_and_the_cards_played(name):
    game = make_game(f"openspiel:{name}")
    batch, layout = game.batch(), game.trick_layout
    for now in random_games(batch, range(6)):
        if not now.games:
            break
        views = batch.observations(now.positions, now.seats)
        for state, seat, legal, view in zip(
            now.positions, now.seats, now.legal, views, strict=True
        ):
            assert np.array_equal(view, state.network_view(seat))
            assert all(view[layout.hand + card] for card in legal if card < layout.cards)
            played = np.flatnonzero(view[layout.kept : layout.kept + layout.cards])
            history = state.inner.history()
            assert {*played} == {*history[len(history) - len(played) :]}
        rows = np.concatenate([state.action_features() for state in now.positions])
        assert np.array_equal(rows, batch.features(now.positions, now.legal))
    assert len(played) > layout.seats


def test_a_copy_of_hearts_knows_nothing_of_the_cards_on_their_way_to_the_seat():
    game = make_game("openspiel:hearts")
    for seed in range(6):
        state = game.new_state(seed)
        for _ in random_walk(state, seed):
            if (seat := state.to_move()) is None:
                break
            copy = state.search_copy(1)
            assert np.array_equal(copy.information_state(seat), state.information_state(seat))
            assert str(copy.search_copy(2).inner) == str(state.search_copy(2).inner)
