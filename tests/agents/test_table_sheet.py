import re
from collections import Counter
from types import SimpleNamespace

import pytest
from card_positions import GAME, MEDIUM
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ladderproof.agents import Table, load_player, load_table, save_table
from ladderproof.agents.tables.table import Section
from ladderproof.envs import InputError, make_game

FULL = Table(
    "cell-division",
    {"immediate_ai": 1.125, "openness": -0.000001, "edge": 0.0, "centrality": 99999.999999},
    temperature=0.25,
    switch=0.6,
    endgame=Section({"openness": 2.0}, 0.0),
    boards={"6": Table(None, {"edge": -3.0}, 1.0, 0.5, Section({"edge": 4.0}))},
    origin={"command": "=train --seed 1", "seed": 1, "text": "1", "more": {"boards": [4, "x"]}},
)


def sheet(tmp_path, text):
    (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("suffix", [".toml", ".csv", ".tsv", ".XLSX"])
def test_saving_loses_nothing(tmp_path, suffix):
    path = tmp_path / f"table{suffix}"
    save_table(FULL, path, make_game("cell-division"), 'Hard, "trained"\nfeature, weight')
    again = load_table(path)
    assert (again, again.origin) == (FULL, FULL.origin)


def test_a_games_odd_feature_names_come_back_as_they_were(tmp_path, caplog):
    names = ("temperature", "myFeature", "=cmd", "two words", "total", "origin.x", "# y")
    game = SimpleNamespace(name="mine.py:Mine", feature_notes={})
    game.features = (*names, "unweighted", "take 2")
    table = Table(game.name, {name: float(i) for i, name in enumerate(names)}, 0.5)
    save_table(table, tmp_path / "table.csv", game)
    assert (load_table(tmp_path / "table.csv"), caplog.messages) == (table, [])


@pytest.mark.parametrize("suffix", [".toml", ".csv"])
def test_a_games_odd_boards_and_a_feature_called_steps_come_back(tmp_path, caplog, suffix):
    game = SimpleNamespace(name="mine.py:Mine", features=("steps",), feature_notes={})
    game.boards = ("6x6", "small (late)", "end", "6")
    boards = {board: Table(None, {"steps": 2.0}) for board in game.boards}
    table = Table(game.name, {"steps": 1.0}, 0, boards=boards, origin={"steps": 5})
    save_table(table, path := tmp_path / f"table{suffix}", game)
    assert (load_table(path), load_table(path, game), caplog.messages) == (table, table, [])


def test_the_designers_table_as_a_designer_types_it(tmp_path):
    lines = [
        f"{name.replace('_', ' ').title()};{weight:+.1f}".replace(".", ",").replace("-", "−")
        for name, weight in MEDIUM.weights.items()
    ]
    text = "\ufeffAI weights;\n;\nFeature;WEIGHT\n" + "\n;\n".join(lines) + "\nTotal;170\n"
    assert load_player(sheet(tmp_path, text), GAME).fingerprint(GAME) == MEDIUM.fingerprint(GAME)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nprevent_los,1", r"row 3, column A \(feature\).*did you mean 'prevent_loss'"),
        ("trigger_win,lots", r"row 2, column B \(weight\): 'lots' is not a number"),
        ("trigger_win,1\nTrigger Win,2", "row 3, column A.*also in row 2"),
        ("trigger_win,1e9", "row 2, column B.*must be from"),
        ("temperature,-1", "row 2, column B.*must be from 0"),
        ("trigger_win;1", "row 2, column A"),
        (",5", "row 2, column A.*is empty"),
        ("format,2", "upgrade Ladderproof"),
        ("", "has no rows"),
    ],
)
def test_a_mistake_names_its_row_and_column(tmp_path, text, message):
    with pytest.raises(InputError, match=f"table.csv: .*{message}"):
        load_table(sheet(tmp_path, f"feature,weight\n{text}\n"), GAME)


@pytest.mark.parametrize("heading", ["endgmae", "board", "board 99"])
def test_a_column_that_would_be_skipped_in_silence_is_refused(tmp_path, heading):
    with pytest.raises(InputError, match="column C"):
        load_table(sheet(tmp_path, f"feature,weight,{heading}\ntrigger_win,1,2\n"), GAME)


@pytest.mark.parametrize("gap", [",", ";", "\t"])
def test_a_number_anywhere_is_read_refused_or_named(tmp_path_factory, caplog, gap):
    game, outcomes = make_game("cell-division"), Counter()
    other_cells = st.lists(
        st.sampled_from(["", "", "7", "edge", "# x", "Total", "(a)"]), max_size=4
    )

    @settings(max_examples=100)
    @given(other_cells, st.integers(0, 4), st.integers(0, 2))
    @example(cells=["edge"], column=1, line=2)
    def check(cells, column, line):
        rows = [["feature", "weight", "note", "mine"], ["openness", "1"]]
        rows.insert(line, [*cells[:column], "4242", *cells[column:]])
        # A file is warned of only once, so each needs its own folder.
        path = sheet(tmp_path_factory.mktemp("any"), "\n".join(map(gap.join, rows)))
        caplog.clear()
        try:
            table = load_table(path, game)
        except InputError as error:
            assert re.search(r"row \d, column [A-E]", str(error))
            outcomes["refused"] += 1
        else:
            assert table.weights["openness"] == 1
            assert 4242 in table.weights.values() or caplog.messages
            outcomes["read" if 4242 in table.weights.values() else "named"] += 1

    check()
    assert outcomes.keys() == {"read", "refused", "named"}


CELLS = ["", "1", "-0,5", "x", "game", "format", "switch", "temperature", "origin.a", "trigger_win"]


def test_any_rows_give_a_table_or_a_message(tmp_path):
    outcomes = Counter()
    features = st.sampled_from([name for name in GAME.features if name not in CELLS])
    quarters = st.integers(-400, 400).filter(bool).map(lambda count: count / 4)

    @settings(max_examples=200)
    @given(
        st.dictionaries(features, quarters, min_size=1, max_size=3),
        st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=4),
    )
    def check(weights, any_rows):
        lines = ["feature;weight;endgame;board default;note"]
        lines += [f"{name};{weight}".replace(".", ",") for name, weight in weights.items()]
        assert load_player(sheet(tmp_path, "\n".join(lines)), GAME).weights == weights
        try:
            table = load_player(
                sheet(tmp_path, "\n".join([*lines, *map(";".join, any_rows)])), GAME
            )
        except InputError:
            outcomes["refused"] += 1
        else:
            assert table.weights.items() >= weights.items()
            outcomes["loaded"] += any(map(any, any_rows))

    check()
    assert outcomes["loaded"] and outcomes["refused"]
