"""`exploit` learns games by heart."""

import json
from pathlib import Path

import small_games
from ladders import write_ladder
from own_projects import NIM, write

LINE = "exploit hard --ladder l.toml --generations 1 --games 30 --workers 1 --out out"


def memorised():
    (row,) = json.loads(Path("out/exploit.json").read_text())["memorised"]
    return row


def test_a_book_beats_a_deterministic_table_and_not_a_varied_one(ladderproof):
    write_ladder("l.toml", "medium", "hard", boards=[7])
    assert "Give it more `variety`" in ladderproof.output(LINE)
    book = memorised()
    assert book["share"]["value"] >= 0.5 > 0.1 > book["without"]
    lines = Path("out/book.txt").read_text(encoding="utf-8")
    assert lines.count("7×7, moving") == book["games"] and lines.count("[") > book["moves"] > 20
    write_ladder("l.toml", "medium", {"name": "hard", "variety": 8}, boards=[7])
    ladderproof.output(LINE, "--book", 4)
    assert memorised()["share"]["value"] < 0.2 and memorised()["games"] <= 8


def test_a_game_without_features_gets_a_book_where_a_win_is_to_be_had(ladderproof, monkeypatch):
    # The second seat has no win to find, so there is no use in looking three times.
    monkeypatch.setattr("ladderproof.training.evolution.memorising._MOST_DEAD_ENDS", 1)
    perfect = "def choose(state, seed): return state.left % 4 or 1"
    write(Path(), {"nim.py": NIM, "bot.py": perfect})
    write_ladder("l.toml", {"name": "hard", "python": "bot.py:choose"}, game="nim.py:Nim")
    ladderproof.output(LINE)
    assert (memorised()["by_seat"], memorised()["games"]) == ([1, 0], 1)
    assert "[1] 1 [3] 1 [3] 1 [3]" in Path("out/book.txt").read_text()


def test_luck_is_not_learned_by_heart(ladderproof):
    small_games.project(small_games.LUCK)
    said = ladderproof.output(LINE, "--ladder", "ladder.toml", "--book", 2)
    assert "No book that was found" in said
