"""`simulate` on several boards, and the table of matchups."""

import csv
import json
from pathlib import Path

import pytest
from small_games import project

from ladderproof.envs import make_game
from ladderproof.evaluation.matchups.results import BoardResult, Matchups

DECKS = """
Picks.boards = BOARDS
Picks.__init__ = lambda self, board: setattr(self, "board", board)
Picks.new_state = lambda self, seed: Table(self.board, seed)

class Table(Scored):
    plies = 4
    def __init__(self, board, seed):
        super().__init__(seed)
        self.dice = random.Random(seed)
        self.points = [99 * side.startswith("giant") for side in [*board.split(" vs "), ""][:2]]
    def gain(self, action):
        return action + self.dice.random()
"""
"""A giant always beats another deck. Between the others, the better player nearly always wins."""
SIMULATE = "simulate --ladder ladder.toml --games 20 --opening-plies 0 --workers 1"
QUICK = f"{SIMULATE} --no-plots --out run"


def decks(*boards):
    project(DECKS.replace("BOARDS", repr(boards)))


def all_pairings(*sides):
    return [f"{first} vs {second}" for first in sides for second in sides]


def saved():
    return json.loads(Path("run/matchups.json").read_text())


def test_pairings_are_played_by_default_and_the_overpowered_deck_stands_out(ladderproof):
    decks(*all_pairings("elf", "giant", "orc"))
    said = ladderproof.output(QUICK)
    cells = {line.split()[0]: line.split()[1::4] for line in said.splitlines()[4:7]}
    assert (cells["giant"][0], cells["giant"][2], cells["elf"][1]) == ("100%", "100%", "0%")
    assert "Strong: giant at 100%." in said
    overall = saved()["overall"]
    assert next(iter(overall)) == "giant" and overall["giant"]["opponents"] == 2
    assert overall["elf"]["share"]["value"] + overall["orc"]["share"]["value"] == 0.5


def test_the_better_player_lends_its_skill_to_neither_side(ladderproof):
    decks("elf vs orc", "orc vs elf")
    ladderproof.output(QUICK, "--players", "hard,easy")
    for board in saved()["boards"]:
        assert board["wins"] + board["losses"] == 40 and board["independent_games"] == 20
        assert 0.35 < board["share"]["value"] < 0.65
    ladderproof.output(QUICK, "--players", "hard,easy", "--board", "elf vs orc")
    assert json.loads(Path("run/metrics.json").read_text())["first_player_win_rate"] > 0.8


def test_mirrors_and_pairings_from_one_seat_count_for_no_side(ladderproof):
    decks("elf vs orc", "orc vs elf", "giant vs elf", "orc vs orc", "elf vs. orc", "tutorial")
    said = ladderproof.output(QUICK)
    assert {side: each["opponents"] for side, each in saved()["overall"].items()} == {
        "elf": 1,
        "orc": 1,
    }
    assert "Not played: elf vs giant, orc vs giant and giant vs orc." in said
    assert "Not in the table: elf vs. orc and tutorial." in said
    assert "No two sides met" in ladderproof.output(QUICK, "--boards", "giant vs elf,orc vs orc")


def test_a_board_of_repeats_limits_the_evidence_and_a_draw_counts_half():
    def board(sides, **counts):
        return BoardResult(name="", sides=sides, average_turns=1, **counts)

    boards = [
        board(("a", "b"), wins=100, draws=0, losses=0, independent_games=1),
        board(("b", "a"), wins=0, draws=100, losses=0, independent_games=100),
    ]
    about = {"settings": {}, "players": ("x", "x"), "command": "", "stale": []}
    standing = Matchups(boards=boards, exchanged_seats=False, **about).standings["a"]
    assert (standing.share.value, standing.share.samples) == (0.75, 4)
    assert standing.verdict == "not shown"


def test_other_boards_are_compared_only_if_asked_and_one_board_is_a_batch(ladderproof):
    decks("plains", "giant hills")
    assert "to 100% on giant hills" in ladderproof.output(QUICK, "--boards", "plains,giant hills")
    assert saved()["overall"] == {}
    runs = []
    for flags in ((), ("--board", "giant hills"), ("--boards", "giant hills")):
        said = ladderproof.output(QUICK, *flags)
        runs.append((said, {file.name: file.read_bytes() for file in Path("run").glob("[!.]*")}))
    assert runs[0] == runs[1] == runs[2] and runs[0][1].keys() == {"metrics.json", "setup.json"}


@pytest.mark.parametrize(
    ("board", "sides"),
    [
        ("Red Aggro VS. Blue", ("Red Aggro", "Blue")),
        ("mono_red_vs_blue", ("mono_red", "blue")),
        ("a-vs-a", ("a", "a")),
        ("a vs b vs c", None),
        ("canvs map", None),
        ("_vs_b", None),
    ],
)
def test_a_boards_name_says_its_sides(ladderproof, board, sides):
    decks(board)
    assert make_game("picks.py:Picks").sides_of(board) == sides


def test_a_decks_name_stays_text(ladderproof):
    decks(*all_pairings("=1+1", "<b>$\\bad{$"))
    ladderproof.output(SIMULATE, "--out", "run")
    page = Path("run/report.html").read_text()
    assert "&lt;b&gt;$\\bad{$" in page and "<b>$" not in page
    assert Path("run/matchups.png").read_bytes().startswith(b"\x89PNG")
    rows = list(csv.DictReader(Path("run/matchups.csv").read_text().splitlines()))
    assert {row["side"] for row in rows} == {"'=1+1", "<b>$\\bad{$"} and len(rows) == 6


def test_what_needs_one_board_says_so(ladderproof):
    decks(*all_pairings("elf", "orc"))
    ladderproof.output(QUICK)
    for line in (
        "replay run --number 0",
        "explain --run run",
        "diff run run",
        "gate --metrics run --baseline balance.json --init",
    ):
        assert "`simulate` with --board" in ladderproof.refusal(line)
    both = "--boards", "elf vs orc,orc vs elf"
    assert "name it with --board" in ladderproof.refusal(QUICK, *both, "--impact")
    assert "name the boards once" in ladderproof.refusal(QUICK, *both, "--board", "elf vs orc")
