"""Nothing with a number in it is dropped in silence: it is read, refused by its place, or named."""

import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from ladderproof.agents import Table, load_table, save_table
from ladderproof.envs import InputError, make_game

GAME = make_game("cell-division")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(text, name="t.csv", game=GAME):
    Path(name).write_text(text, encoding="utf-8")
    return load_table(name, game)


def cards(heading, more=""):
    Path("cards.csv").write_text(
        f"name,type,pool,effect,copies,{heading}\n"
        f"Kiosk,company,economy,produce 3,10,2\n{more}Calm,public,economy,gain 1,1,\n",
        encoding="utf-8",
    )
    return {card.name: card for card in make_game("corporate-cards", cards="cards.csv").cards}


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book, *changes):
    """The workbook's path, after changes to its XML that make it another program's."""
    book.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as old, zipfile.ZipFile("t.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            for pattern, replacement in changes:
                text = re.sub(pattern, replacement, text)
            new.writestr(name, text)
    return "t.xlsx"


@pytest.mark.parametrize(
    "text",
    [
        "feature,weight,note\nopenness,0,5,",
        "feature,weight,note\nopenness,0,5",
        "feature,weight,note\nopenness,-1,250.5",
        "feature,weight,endgame\nopenness,0,5,\nswitch,0.5,",
        "feature,weight,endgame,note\nopenness,0,5,,\nswitch,0.5",
        "feature,weight,owner\nopenness,0,5\nedge,1,Ann",
        "feature,weight,Comments\nopenness,0,5",
        "feature,weight,owner,note\nopenness,0,5,,",
    ],
)
def test_a_decimal_that_a_comma_split_is_refused(text):
    with pytest.raises(InputError, match=r'row 2, column B: .*quotes, as in "(0,5|-1,250.5)"'):
        table(text)
    mended = re.sub(r"openness,(0,5|-1,250.5)", r'openness,"\1"', text)
    assert table(mended).weights["openness"] in (0.5, -1250.5)


def test_a_cost_that_a_comma_split_is_refused():
    with pytest.raises(InputError, match=r"row 3, column .: .*quotes"):
        cards("cost,minimum", "Raid,offense,economy,attack 2,,1 economy, 1 influence,\n")


@pytest.mark.parametrize(
    ("heading", "meant"),
    [
        ("borad 6", "board 6"),
        ("endgame weights", "endgame"),
        ("6x6", "board 6"),
        ("6", "board 6"),
        ("endgame board 6", "board 6 endgame"),
        ("6×6", "board 6"),
        ("late game", "endgame"),
        ("Board6 (endgame)", "board 6 endgame"),
        ("weight (6x6)", "board 6"),
        ("size 6", "board 6"),
        ("weight (endgame)", "endgame"),
        ("6 x 6 end-game", "board 6 endgame"),
        ("B6", "board 6"),
        ("board 6x6", "board 6"),
        ("Weight on board 6", "board 6"),
        ("endgmae", "endgame"),
    ],
)
def test_a_tables_heading_that_is_nearly_ours_is_refused(heading, meant):
    with pytest.raises(InputError, match=f"row 1, column C: .*head the column '{meant}'"):
        table(f"feature,weight,{heading}\nedge,1,2\n")


@pytest.mark.parametrize(
    ("heading", "meant"),
    [
        ("cost to play", "cost"),
        ("sustain cost", "sustain"),
        ("Upkeep Cost", "upkeep"),
        ("cost (sustain)", "sustain"),
        ("cost (influence)", "cost"),
        ("token price", "cost"),
        ("min tokens", "minimum"),
        ("own exposure risk", "exposure"),
        ("sustian per turn", "sustain"),
    ],
)
def test_a_card_lists_heading_that_is_nearly_ours_is_refused(heading, meant):
    with pytest.raises(InputError, match=f"row 1, column F: .*head the column '{meant}'"):
        cards(heading)


@pytest.mark.parametrize(
    "heading", ["endgame (board 6)", "endgame (6×6)", "endgame (6)", "Endgame (just for board 6)"]
)
def test_one_boards_endgame_is_not_applied_to_every_board(heading):
    with pytest.raises(InputError, match=r"row 1, column C: .*'board 6 endgame'"):
        table(f"feature,weight,{heading}\nedge,1,2\nswitch,0.5\ngame,cell-division", game=None)


def test_a_heading_in_two_rows_is_refused():
    with pytest.raises(InputError, match=r"row 1, column C: .*'board 6 endgame'"):
        table(",,board 6\nfeature,weight,endgame\nedge,1,2\nswitch,0.5\n")


@pytest.mark.parametrize("line", ["edge = -5", "temperature = 0.5", "board.6.edge = 1", "Edge = 1"])
def test_a_weight_appended_to_an_exported_table_is_refused(ladderproof, line):
    ladderproof.output("export hard --to toml --out t.toml")
    lines = [*Path("t.toml").read_text(encoding="utf-8").splitlines(), line]
    Path("t.toml").write_text("\n".join(lines), encoding="utf-8")
    message = ladderproof.refusal("convert t.toml t.csv")
    assert re.search(rf"line {len(lines)}: .* is under \[origin\]", message)


@pytest.mark.parametrize("row", ["origin.edge,-5,", "origin.edge,,-5"])
def test_a_weight_in_a_sheets_origin_is_refused(row):
    with pytest.raises(InputError, match=r"row 3, column A.*origin"):
        table(f"feature,weight,note\nopenness,1,\n{row}\n")


def test_any_other_number_added_to_the_origin_is_named(caplog):
    table("[weights]\nedge = 1\n[origin]\nseed = 1\ncorner = 5\nby = 'Ann'", "t.toml")
    assert caplog.messages == ["t.toml: ignored 'corner' under [origin]"]


@pytest.mark.parametrize("game", [GAME, None])
@pytest.mark.parametrize(
    "row",
    [
        "openness    0.3",
        "openness 0.3",
        "openness: −1",
        "openness  0,3  why",
        "openness;0.3",
        "opennes 1 2",
        "temperature 1",
        "openness\t\t0.3",
    ],
)
def test_a_row_typed_with_other_gaps_is_refused(row, game):
    with pytest.raises(InputError, match=r"row 3, column [AC]: .*tab"):
        table(f"feature\tweight\nedge\t1\n{row}\n", "t.tsv", game)


@pytest.mark.parametrize("gap", [";", "\t", "  "])
def test_a_card_typed_with_other_gaps_is_refused(gap):
    with pytest.raises(InputError, match=r"row 3, column A: .*commas"):
        cards("cost", gap.join(["Yard", "company", "economy", "produce 3\n"]))


def test_a_row_above_the_headings_is_refused():
    with pytest.raises(InputError, match=r"row 1, column A: .*above the headings"):
        table("temperature,0.5\nfeature,weight\nedge,1\n")


@pytest.mark.parametrize(("first", "last"), [('"big', '"small'), ('"', '"'), ('"big', 'to 6"')])
def test_rows_between_two_stray_quotes_do_not_vanish(first, last):
    with pytest.raises(InputError, match=r"row 2, column C: a quote opens"):
        table(f"feature,weight,note\nedge,1,{first}\nopenness,2,\ncentrality,3,{last}\n")
    more = f"Yard,company,economy,produce 3,1,,{first}\nMill,company,economy,produce 1,1,,{last}\n"
    with pytest.raises(InputError, match=r"row 3, column G: a quote opens"):
        cards("cost,note", more)


def test_a_257th_column_is_read():
    gap = "," * 255
    assert table(f"feature,weight{gap}board 6\nedge,1{gap}2\n").boards["6"].weights == {"edge": 2}


RESULT, FLAG = r"<v ?/>|<v></v>", r' fullCalcOnLoad="1"'


@pytest.mark.parametrize(
    "changes",
    [
        [(RESULT, "<v>0</v>")],
        [(RESULT, "<v>0</v>"), (FLAG, ' calcMode="manual" calcOnSave="0"')],
        [(RESULT, ""), (FLAG, ""), ('<c r="B3"', '<c r="B3" t="str"')],
    ],
)
def test_a_formula_that_nothing_has_calculated_is_refused(changes):
    book = workbook(["feature", "weight"], ["edge", 1], ["openness", "=B2*0.8"])
    with pytest.raises(InputError, match=r"row 3, column B.*no saved result"):
        load_table(saved(book, *changes))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_is_read_in_either_byte_order(encoding):
    Path("t.csv").write_bytes("\ufefffeature,weight,note\r\nedge,−1,café\r\n".encode(encoding))
    Path("t.toml").write_bytes("\ufeff[weights]\r\nedge = -1  # café\r\n".encode(encoding))
    assert load_table("t.csv").weights == load_table("t.toml").weights == {"edge": -1}


def test_a_games_file_is_decoded_as_its_coding_line_says():
    source = """# coding: cp1251
class Mine:
    features = ("край",)
    def new_state(self, seed): return self
    def to_move(self): return 0
    def legal_actions(self): return [0]
    def action_features(self): return [[1]]
    def play(self, action): pass
    def winner(self): return None
"""
    Path("mine.py").write_bytes(source.encode("cp1251"))
    assert make_game("mine.py:Mine").features == ("край",)


def test_what_is_ignored_is_named_once(ladderproof):
    Path("t.csv").write_text(
        "Tuned on 3 May\nfeature,weight,old weight\nedge,1,2\n# openness,0.3\nTotal,1\n"
    )
    ran = ladderproof("simulate --players t.csv,./t.csv --games 2 --no-plots --workers 1")
    assert ran.status == 0
    assert [line.partition("t.csv: ")[2] for line in ran.err.splitlines() if "ignored" in line] == [
        "ignored column C ('old weight'); "
        "rows 1 ('Tuned on 3 May'), 4 ('# openness 0.3'), 5 ('Total 1')"
    ]


def test_a_card_list_names_what_it_ignores(caplog):
    assert cards("art cost,cost", "Total,,,,11\n")["Kiosk"].cost == (0, 0, 0, 0)
    assert caplog.messages == ["cards.csv: ignored column F ('art cost'); row 3 ('Total 11')"]


def test_a_workbook_names_what_is_hidden_or_merged(caplog):
    book = workbook(["feature", "weight", "board 5", "board 6"], ["edge", 1, 2], ["openness", 3])
    book.active.merge_cells("C2:D2")
    book.active.row_dimensions[3].hidden = True
    book.active.column_dimensions.group("C", "D", hidden=True)
    old = book.copy_worksheet(book.active)
    old.title, old.sheet_state = "Old", "hidden"
    assert load_table(saved(book)).weights == {"edge": 1, "openness": 3}
    assert caplog.messages == [
        "t.xlsx: ignored sheet 'Old'; read the hidden columns C, D and row 3; "
        "read the merged cell C2 in the first column only"
    ]


# What must not change, while the above is refused.


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("feature,weight,rank\nedge,1,2", "column C ('rank')"),
        ("feature,weight,rank\nedge,1,2\ntemperature,0,n/a", "column C ('rank')"),
        ("feature,weight,weight 3\nedge,1,2", "column C ('weight 3')"),
        ("feature,weight,# 6x6\nedge,1,2", "column C ('# 6x6')"),
        ("feature,weight,wins on 6x6\nedge,1,55%", "column C ('wins on 6x6')"),
        ("feature,weight,late game\nedge,1,matters more", "column C ('late game')"),
        ("feature;weight\nedge;1;;7", "column D"),
        ("feature,weight,note\nedge,1.0,5", "the number in C2"),
        (
            "feature,weight\nedge,1\nopenness 0.3 was too high",
            "row 3 ('openness 0.3 was too high')",
        ),
        ("Version,3\nfeature,weight\nedge,1", "row 1 ('Version 3')"),
        ("feature,weight\nTier 2\nedge,1", "row 2 ('Tier 2')"),
        ("# edge 2\nfeature,weight\nedge,1\nformat,1", "row 1 ('# edge 2')"),
        ("feature,weight (tuned on 6x6)\nedge,1", None),
        ("feature,Weight (-100 to 100)\nedge,1", None),
        ("feature,weight (all boards),endgame (after 60%)\nedge,1,2,\nswitch,0.6,,", None),
        ('feature,weight,note\nedge,1,"Ann:\nedge 2\nwas 0.3, then 0.5, now 1"', None),
        ("feature,weight\n---,---\nedge,1\nLate openness", None),
    ],
)
def test_a_designers_own_additions_keep_the_table(caplog, text, named):
    assert table(text).weights == {"edge": 1}
    assert caplog.messages == ([f"t.csv: ignored {named}"] if named else [])


@pytest.mark.parametrize("heading", ["Cost (tokens)", "cost (without upkeep),upkeep"])
def test_a_remark_in_brackets_keeps_a_card_lists_column(heading):
    assert cards(heading)["Kiosk"].cost == (2, 0, 0, 0)


@pytest.mark.parametrize(("result", "changes"), [(0, [(FLAG, "")]), (0.8, [])])
def test_a_formulas_true_result_is_read(result, changes):
    book = workbook(["feature", "weight"], ["edge", "=A9*0.8"])
    path = saved(book, (RESULT, f"<v>{result}</v>"), *changes)
    assert load_table(path).weights == {"edge": result}


@pytest.mark.parametrize("suffix", [".toml", ".csv", ".tsv", ".xlsx"])
def test_our_own_files_load_with_no_notice(ladderproof, caplog, suffix):
    for name in ("cell-division", "corporate-cards"):
        game = make_game(name)
        for path in game.players_folder.glob("*.toml"):
            if path.stem != "ladder":
                save_table(load_table(path), f"t{suffix}", game, "Trained for 5 minutes\nseed 3")
                assert load_table(f"t{suffix}") == load_table(path)
    save_table(Table(GAME.name, {"edge": 1}), f"t{suffix}", GAME)
    assert load_table(f"t{suffix}", GAME).weights == {"edge": 1}
    if suffix != ".toml":
        ladderproof.output(f"convert cards cards{suffix}")
        make_game("corporate-cards", cards=f"cards{suffix}")
    assert caplog.messages == []
