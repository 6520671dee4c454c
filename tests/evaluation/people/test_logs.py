"""Logs as tools and spreadsheets save them are read rightly, or refused with the cause."""

import csv
import io
import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
import small_games
from simulated_people import TIERS, write_log

from ladderproof.envs import make_game
from ladderproof.envs.core.errors import InputError
from ladderproof.envs.io import records
from ladderproof.evaluation.people.careers import read_careers
from ladderproof.evaluation.people.cells import moves_of
from ladderproof.evaluation.people.log import EvenSample

ROWS = [
    {"person": "Zoë", "opponent": "hard", "board": 8, "seat": 0, "result": "win"},
    {"person": "007", "opponent": "easy", "board": 8, "seat": 1, "result": "draw"},
    {"person": "7", "opponent": "elite", "board": 6, "seat": 1, "result": "loss"},
]
READ = [tuple(row.values()) for row in ROWS]
HEAD = "person,opponent,seat,result"
SPELT = """Playtest, December

Player ID;Difficulty;Notes;Board size;Seat;Outcome
Zoë;HARD;"close;
really";8×8;First;W
007;Easy;;8,0;2nd;0,5
 7 ;elite;;6x6;second;FALSE
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def careers(content, name="log.csv", game="cell-division", **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_careers(
        Path(name), make_game(game), TIERS, tiers=TIERS, **{"check_games": 50} | options
    )


def games(found):
    boards, words = make_game("cell-division").boards, ("loss", "draw", "win", "quit")
    return [
        (found.people[person], TIERS[tier], boards[board], seat, words[result])
        for _, person, tier, board, seat, result, _ in found.games.tolist()
    ]


def left_out(found):
    return {row: f"{cause} {detail}" for row, cause, detail in found.left_out.rows}


def lines(rows):
    return write_log("rows", rows).read_text()


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheets_spellings_in_any_encoding(encoding):
    found = careers(SPELT.replace("\n", "\r\n").encode(encoding))
    assert (games(found), left_out(found)) == (READ, {})


def test_the_first_accent_may_come_late():
    text = f"{HEAD}\n" + "ann,hard,0,win\n" * 6000 + "Zoë,hard,0,win\n"
    assert careers(text.encode("cp1252")).people == ["ann", "Zoë"]


@pytest.mark.parametrize(
    "dump",
    [
        lines,
        json.dumps,
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: json.dumps({"games": rows}),
        lambda rows: lines({"event": "over", "properties": row} for row in rows),
        lambda rows: workbook([["Title"], [*rows[0]], *([*row.values()] for row in rows)]),
    ],
    ids=["lines", "array", "indented", "wrapped", "events", "workbook"],
)
def test_other_shapes(dump):
    assert games(careers(dump(ROWS), "log.txt")) == READ


def test_every_bad_row_is_named_and_counted():
    changes = {
        "result that is not": {"result": "banana"},
        "1-0": {"result": "1-0"},
        "not in the ladder": {"opponent": "nightmare"},
        "not from 1 to 4": {"opponent": "level 4.2"},
        "no seat": {"seat": None},
        "'2'": {"seat": 2},
        "board that is none": {"board": 9},
        "no person": {"person": ""},
        "rounded": {"person": "7.65612E+16"},
        "another game": {"game": "chess"},
        "taken back": {"undos": 2},
        "hints were used": {"undos": 0, "hints": 1},
        "unfinished": {"result": "quit"},
        "move 2 is '0'": {"moves": [0, 0]},
    }
    found = careers(lines(ROWS[0] | each for each in [*changes.values(), {}]) + '{"per', "a.jsonl")
    causes = left_out(found)
    assert found.rows == len(causes) + 1 == len(changes) + 2
    assert [text for row, text in enumerate(changes, 1) if text not in causes[row]] == []
    assert "JSON" in causes[found.rows]


def test_a_sheets_slips_are_named():
    found = careers(f"bob,easy,0,win\n{HEAD}\nann,hard,0,1\nann,hard,0,0,5\n{HEAD}\nann,hard\n")
    assert [text[:14] for text in left_out(found).values()] == [
        "stands above t",
        "has more cells",
        "repeats the he",
        "has no result:",
    ]
    assert [*left_out(found)] == [1, 4, 5, 6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEAD}\na,hard,1,win\na,hard,2,win\n", "numbered 1 and 2"),
        (f"{HEAD}\na,hard,0,1\na,hard,0,0\na,hard,0,-1\n", "may be a draw"),
        (f"{HEAD}\na,hard,0,1-0\na,hard,1,½-½\n", "Rows 2 and 3: each has a result such as 1-0"),
        (f'{HEAD},note\na,hard,0,win,"x\nb,hard,0,win,\nc,hard,0,win,y"\n', "row 2: a quote"),
        ("user,name,opponent,seat,result\n1,a,hard,0,win\n", "could both be the person"),
        ("person,opponent,result\na,hard,win\n", "lacks only 'seat'"),
        ('{"format":2}\n', "upgrade"),
        ('{"first":"easy","second":"hard","result":1.0}\n', "--game-log"),
        ('[{"person":"a"},\n{"person":', "from game 2 on"),
        (f"{HEAD}\n", "holds no games"),
    ],
)
def test_what_is_ambiguous_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        careers(text, "log.txt")


def test_a_log_past_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(records, "MAX_LOG_ROWS", 2)
    with pytest.raises(InputError, match="limit of 2 rows"):
        careers(lines(ROWS), "log.jsonl")


def test_seats_that_are_all_1_are_doubted():
    assert "Every seat is 1" in careers(f"{HEAD}\na,hard,1,win\n").notes[0]


@pytest.mark.parametrize(
    ("later", "earlier", "is_known"),
    [
        ("2026-12-25T20:00:00Z", "2026-12-25T21:00:00+02:00", True),
        ("1790000001", "1790000000", True),
        ("1/2/2026 1:00 PM", "1/2/2026 11:00 AM", True),
        ("13/02/2026", "01/02/2026", True),
        ("1 Feb 2026", "January 2, 2026", True),
        (datetime(2026, 2, 1), datetime(2026, 1, 2), True),
        ("01/02/2026", "02/01/2026", False),
        ("today", "2026-01-01", False),
    ],
)
def test_times_give_the_order_of_play_or_a_note(later, earlier, is_known):
    rows = [[*HEAD.split(","), "time"], ["a", "hard", 0, 1, later], ["a", "easy", 0, 1, earlier]]
    csv.writer(text := io.StringIO()).writerows(rows)
    found = careers(text.getvalue() if isinstance(later, str) else workbook(rows))
    assert found.games["row"].tolist() == ([3, 2] if is_known else [2, 3])
    assert bool(found.notes) != is_known


@pytest.mark.parametrize("cell", ["19 18", "19,18", "[19, 18]", "19; 18", "[19 18]", [19.0, "18"]])
def test_moves_in_a_cell(cell):
    assert [*map(str, moves_of(cell))] == ["19", "18"]


def test_named_moves_are_checked_and_so_is_their_result():
    state = make_game("cell-division", 4).new_state(0)
    names = [state.action_name(move) for move in range(16)]
    for move in range(16):
        state.play(move)
    true = "draw" if state.winner() is None else ("win", "loss")[state.winner()]
    row = ROWS[0] | {"board": 4, "result": true, "moves": names}
    rows = [row, row | {"moves": "".join(names).upper()}, row | {"moves": [*names, "a1"]}]
    found = careers(lines([*rows, row | {"result": "loss" if true == "win" else "win"}]), "a.jsonl")
    assert "4 of 4 games" in found.checked and [*left_out(found)] == [3, 4]
    assert "after the end" in left_out(found)[3] and "another result" in left_out(found)[4]


def test_a_count_of_moves_is_no_move():
    found = careers(f"{HEAD},board,moves\na,hard,0,win,4,16\n")
    assert "counts" in found.checked and not left_out(found)


def test_names_that_are_other_numbers_are_never_guessed():
    small_games.project(small_games.PLAIN + "Table.action_name = lambda self, a: str(a + 1)\n")
    text = f"{HEAD},moves\na,hard,0,win,{'5 1 ' * 5}\na,hard,0,win,{'6 1 ' * 5}\n"
    with pytest.raises(InputError, match="--moves-are"):
        careers(text, game="picks.py:Picks")
    assert not left_out(careers(text, game="picks.py:Picks", moves_are="names"))
    assert [*left_out(careers(text, game="picks.py:Picks", moves_are="numbers"))] == [3]


def test_moves_that_are_text():
    small_games.project(small_games.WORDS)
    row = {"person": "a", "opponent": "hard", "seat": 0, "result": "win"}
    rows = [row | {"moves": ["(take, 3, {x, y, z})", last] * 5} for last in ("pass", "fold")]
    assert [*left_out(careers(lines(rows), "a.jsonl", "picks.py:Picks"))] == [2]


def test_a_sample_is_spread_over_the_whole_log():
    sample = EvenSample(10)
    for item in range(1000):
        sample.offer(item)
    assert len(set(sample.items())) == 10 and max(sample.items()) > 800
