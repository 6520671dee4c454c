"""`check-game --twin`."""

import hosted_games as hosted
import pytest
import small_games
from own_projects import ROOT, need_node

LINE = "check-game picks.py:Picks --twin picks.mjs:Picks --games 5"


def test_the_examples_agree_with_their_twins(ladderproof):
    need_node()
    python, javascript = (f"{ROOT}/examples/reversi/reversi.{e}:Reversi" for e in ("py", "mjs"))
    said = ladderproof.output("check-game --games 2", python, "--twin", javascript)
    assert "has an observation" in said and "agree in all 1" in said


@pytest.mark.parametrize(
    ("old", "new", "what", "plies"),
    [
        ("+= action", "+= this.ply === 4 ? 9 : action", "the scores", 4),
        ("[0, 1, 2, 3, 4, 5]", "[0, 1, 2, 3, 4, 5].slice(this.ply > 2)", "the legal actions", 3),
        ("[0, 1, 2, 3, 4, 5]", "[1, 0, 2, 3, 4, 5]", "the order of the legal actions", 0),
        ("this.ply < PLIES", "this.ply < 9", "the seat to move", 9),
        ("[action / 5]", "[action / (5 + this.ply / 1e3)]", "the feature 'gain' of 1", 1),
        ("points[1] > this", "points[1] < this", "the winner", 10),
        ("{ ply: this.ply,", "{ ply: this.ply % 6,", "observation(0)['ply']", 6),
    ],
)
def test_the_first_position_where_twins_part_is_shown(ladderproof, old, new, what, plies):
    small_games.project(small_games.PLAIN + small_games.SEEN)
    hosted.javascript({old: new})
    ran = ladderproof(LINE)
    assert ran.status == 1 and f"The twins part: {what}" in ran.out, ran
    where = ran.out.split("where: ")[1].splitlines()[0]
    assert len(where.partition("after the moves")[2].split()) == plies
    assert "picks.py:Picks: " in ran.out and "picks.mjs:Picks: " in ran.out


def test_twins_need_a_board_in_common(ladderproof):
    small_games.project()
    assert "no board in common" in ladderproof.refusal(
        "check-game picks.py:Picks --twin cell-division"
    )
