"""A decimal comma in a file with commas is never read as two cells in silence."""

from pathlib import Path

import pytest
from small_games import TUNABLE, project

from ladderproof.agents import Table, load_table, save_table
from ladderproof.envs import InputError, make_game

GAME = make_game("cell-division")
NOTED, PHASED = "feature,weight,note\n", "feature,weight,endgame\nswitch,0.6,\n"


def read(tmp_path, text):
    (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
    return load_table(path, GAME)


@pytest.mark.parametrize(
    "text",
    [
        f"{NOTED}edge,0,5 nice",
        f"{NOTED}edge,−1,25 (was 1)",
        f"{NOTED}edge,0,5# tuned",
        f"{NOTED}edge,12,5% of the rest",
        f"{NOTED}edge,0,5 nice\nformat,1,",
        "feature,weight,why\nedge,0,5 nice\nopenness,1,keeps room",
        f"{PHASED}edge,0,5",
        f"{PHASED}edge,-0,25\nopenness,1,5",
        "feature,weight,board 6\nedge,1,05",
    ],
)
def test_a_split_number_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"column B: .*,\d+%? may be one number"):
        read(tmp_path, text)


def test_the_fixes_work_and_plain_sheets_are_read(tmp_path):
    assert read(tmp_path, f"{NOTED}edge,0.5, nice").weights == {"edge": 0.5}
    assert read(tmp_path, f"{NOTED}edge,0.0,5 nice").weights == {"edge": 0}
    assert read(tmp_path, f"{NOTED}edge,2,3rd try").weights == {"edge": 2}
    assert read(tmp_path, f'{PHASED}edge,"0,5"').weights == {"edge": 0.5}
    for rows in ("edge,0.0,5", "edge,0,5\nopenness,1,-0.5", "edge,0,5\nformat,1"):
        table = read(tmp_path, PHASED + rows)
        assert (table.weights["edge"], table.endgame.weights["edge"]) == (0, 5)


def test_our_own_notes_may_begin_with_a_number(tmp_path):
    game = make_game("cell-division")
    game.feature_notes = {"edge": "1 if the move is on an edge"}
    table = Table(game.name, {"edge": 2.0}, 0)
    save_table(table, path := tmp_path / "ours.csv", game)
    assert "edge,2,1 if" in path.read_text()
    assert load_table(path, game).weights == {"edge": 2}


def test_a_sheet_of_a_games_numbers_is_held_to_the_same(ladderproof):
    project(TUNABLE)
    Path("numbers.csv").write_text("name,value,note\nedge,0,5 for now\n")
    assert "0,5 may be one" in ladderproof.refusal("options --ladder ladder.toml --set numbers.csv")
