"""A person's game in the terminal, at every kind of table."""

import json
import re

import pytest
from any_table import game_name

from ladderproof.evaluation.balance.setup import load_setup
from ladderproof.evaluation.positions.play_log import play_log
from ladderproof.evaluation.positions.terminal_game import play_against_person


def play(game, board, seat, typed, seed=3):
    """Return the setup, the record and all that was shown, with "> " before each typed line."""
    setup, shown, typed = load_setup(game_name(game), board, ["random"], seed=seed), [], iter(typed)

    def ask(_):
        shown.append(f"> {(line := next(typed, 'quit'))}")
        return line

    return setup, play_against_person(setup, seat, ask, shown.append), shown


@pytest.mark.parametrize(
    ("board", "seat", "introduction"),
    [
        ("1", 0, "You play alone."),
        ("5", 3, "You are player 4 of 5, and random plays every other seat."),
        ("teams", 3, "You are player 4 of 4, in a team with player 2, and"),
        ("coop", 1, "You are player 2 of 3, in a team with players 1 and 3, and"),
    ],
)
def test_a_person_takes_any_seat_and_the_log_has_its_result(board, seat, introduction, tmp_path):
    setup, played, shown = play("Darts", board, seat, ["high"] * 3)
    assert shown[0].startswith(introduction)
    assert shown.count("You: high") == 3
    points = json.loads(re.findall(r"points (\[.*\])", shown[-1])[0])
    totals = [sum(points[each] for each in side) for side in setup.game.seating.sides]
    needed = max(totals) if totals[1:] else 12 * len(points)
    has_won = totals[setup.game.seating.side_of[seat]] >= needed
    assert played.result == ("win" if has_won else "loss")

    with play_log(tmp_path / "log.jsonl", setup, "me", seat) as append:
        append(played)
    row = json.loads((tmp_path / "log.jsonl").read_text())
    assert (row["seat"], row["result"], row["opponent"]) == (seat, played.result, "random")


def test_a_shared_win_is_logged_with_its_number_of_winners():
    games = [play("Darts", "3", 2, ["high", "low", "high"], seed) for seed in range(60)]
    for _, played, shown in games:
        points = json.loads(re.findall(r"points (\[.*\])", shown[-1])[0])
        is_shared = points[2] == max(points) and points.count(points[2]) == 2
        assert played.shared_by == (2 if is_shared else None)
    assert any(played.shared_by for _, played, _ in games)


def test_nothing_is_shown_of_a_choice_until_all_have_chosen():
    # The first seat picks a stake, and the second then guesses before the person is asked.
    _, played, shown = play("Raid", None, 2, [])
    assert [line.split(":")[0] for line in shown if "(player" in line] == ["random (player 1)"]
    assert len(played.moves) == 1

    _, _, shown = play("Raid", None, 2, ["3"])
    second = next(n for n, line in enumerate(shown) if line.startswith("random (player 2)"))
    assert shown[second - 1 : second + 2 : 2] == ["> 3", "You: 3"]


def test_a_choice_cannot_be_taken_back_once_the_others_are_known():
    _, played, shown = play("UnevenRps", None, 1, ["undo"])
    assert "You have no move to take back." in shown and not played.moves
    _, played, shown = play("Raid", None, 2, ["3", "undo"])
    assert "The others' choices have been shown, so yours stands." in shown and not played.undos


def test_a_move_can_be_taken_back_at_a_table_that_takes_turns():
    _, direct, _ = play("Darts", "4", 2, ["high"] * 3)
    _, undone, _ = play("Darts", "4", 2, ["high", "low", "undo", "high", "high"])
    assert undone == direct._replace(undos=1)


def test_a_seat_that_the_game_lacks_is_refused(ladderproof):
    darts = "play", "--game", game_name("Darts"), "--against", "random"
    assert "give 1 to 3" in ladderproof.refusal(*darts, "--board", "3", "--seat", "0")
    assert "for one" in ladderproof.refusal(*darts, "--board", "1", "--second")
