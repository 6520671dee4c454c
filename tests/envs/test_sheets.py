import datetime
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladderproof.envs import InputError
from ladderproof.envs.io import Headings, read_records
from ladderproof.envs.io.sheet_slips import refuse_typing_mistakes
from ladderproof.envs.io.sheet_writer import sheet_bytes
from ladderproof.envs.io.sheets import normalize_name, read_sheet
from ladderproof.envs.io.text import decode


def read(path):
    sheet = read_sheet(
        path,
        lambda text: normalize_name(text) if normalize_name(text) in "ab" else None,
        ("a", "b"),
    )
    refuse_typing_mistakes(sheet, lambda text: False, "ab", "b")
    return {row.text("a"): row.number("b") for row in sheet.rows}


def text_file(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    return path


def workbook(tmp_path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    return path


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("+40", 40),
        ("−15", -15),
        ("– 15", -15),
        ("0,5", 0.5),
        ("0,125", 0.125),
        ("(30)", -30),
        ("30-", -30),
        ("1\u00a0250,5", 1250.5),
        ("1,250.5", 1250.5),
        ("1.250,5", 1250.5),
        ("1E-06", 1e-6),
        ("25%", 0.25),
        ("'+40", 40),
        ("４０", 40),
        (",5", 0.5),
    ],
)
def test_numbers_as_spreadsheets_write_them(tmp_path, cell, value):
    assert read(text_file(tmp_path, f"a;b\nx;{cell}\n")) == {"x": value}


def test_1_234_is_settled_by_the_other_numbers_or_refused(tmp_path):
    assert read(text_file(tmp_path, "a;b\nx;1,234\ny;0,5\n"))["x"] == 1.234
    assert read(text_file(tmp_path, "a;b\nx;1.234\ny;0.5\n"))["x"] == 1.234
    assert read(text_file(tmp_path, "a,b\nx,1.234\n"))["x"] == 1.234
    for text in ("a;b\nx;1.234\n", 'a,b\nx,"1,234"\n'):
        with pytest.raises(InputError, match=r"row 2, column B.*could be 1.234 or 1234"):
            read(text_file(tmp_path, text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("gap", [",", ";", "\t"])
def test_titles_blank_rows_remarks_and_letter_case(tmp_path, gap, encoding):
    lines = ["sep=|", "Tuning|draft", "", " A |B|mine", "||", "Attack", "é|1|x", "# y|2", "z|"]
    text = "\r\n".join(lines).replace("|", gap)
    assert read(text_file(tmp_path, text, encoding)) == {"é": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\nx,0,5\n", "row 2, column C: has no heading"),
        ('a,b\nx,1\n"y,2\nz,3\n', "row 3.*never closes"),
        ("a,b,B\nx,1,2\n", "row 1, column C.*also column B"),
        ("a,b\n\nx,nan\n", r"row 3, column B \(b\): 'nan' is not a number"),
        ("", "no row has the headings 'a', 'b'"),
        ("PK\x03\x04 and no more", "is damaged"),
    ],
)
def test_text_that_would_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(text_file(tmp_path, text))


def test_the_right_worksheet_is_found(tmp_path):
    data = [["Title"], [], [None, "A", "B"], [None, "x", 0.5], [None, "y", "−2"]]
    assert read(workbook(tmp_path, [["Read me"]], data)) == {"x": 0.5, "y": -2}
    with pytest.raises(InputError, match="could both be meant"):
        read(workbook(tmp_path, data, data))


def test_a_sheet_that_is_hidden_is_not_read(tmp_path):
    book = openpyxl.load_workbook(path := workbook(tmp_path, [["a", "b"], ["x", 1]]))
    book.worksheets[1].sheet_state = "hidden"
    book.save(path)
    with pytest.raises(InputError, match="'Sheet1', is hidden"):
        read(path)


def test_a_merged_cell_counts_in_each_row_of_a_sheet_formatted_to_its_last_cell(tmp_path):
    book = openpyxl.load_workbook(path := workbook(tmp_path, [["a", "b"], ["x", 1], ["y"]]))
    book.worksheets[1].merge_cells("B2:B3")
    book.worksheets[1]["XFD1048576"].number_format = "0.00"
    book.save(path)
    assert read(path) == {"x": 1, "y": 1}


@pytest.mark.parametrize(
    ("cell", "message"),
    [("=1+1", "no saved result"), (datetime.date(2026, 5, 1), "a date"), ("#REF!", "fails")],
)
def test_cells_with_no_number_are_never_read_as_blank(tmp_path, cell, message):
    with pytest.raises(InputError, match=f"row 2, column B.*{message}"):
        read(workbook(tmp_path, [["a", "b"], ["x", cell]]))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_text_that_looks_like_a_formula_stays_text(tmp_path, suffix):
    rows = {"=SUM(A1)": -1.125, "+x": 2, "-y": 3, "@z": 4, "'=q": 5, "'tis": 6}
    path = tmp_path / f"sheet{suffix}"
    path.write_bytes(sheet_bytes([("a", "b"), *rows.items()], path, "sheet"))
    assert read(path) == rows
    if suffix == ".csv":
        assert not any(line[0] in "=+-@" for line in path.read_text().splitlines())
    else:
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}


def test_any_bytes_give_rows_or_a_message(tmp_path):
    path, outcomes = tmp_path / "fuzz.csv", Counter()
    number_like = st.text("019,.;\t\"'\n e-+%()x", max_size=20).map(str.encode)

    @settings(max_examples=300)
    @given(st.one_of(st.binary(max_size=30), number_like))
    def check(tail):
        path.write_bytes(b"a;b\nfirst;7\nx;" + tail)
        try:
            rows = read(path)
        except InputError:
            outcomes["refused"] += 1
            return
        outcomes["read"] += 1
        assert rows["first"] == 7
        assert all(value is None or abs(value) < float("inf") for value in rows.values())

    check()
    assert outcomes["read"] and outcomes["refused"]


@pytest.mark.parametrize(
    ("name", "encoding"), [("−15 ×", "utf-8"), ("São™ 難", "utf-8"), ("“so” – €5", "cp1252")]
)
def test_short_files_are_not_taken_for_another_encoding(tmp_path, name, encoding):
    for end in ("", "\n"):  # With an even number of bytes, anything could be UTF-16.
        assert read(text_file(tmp_path, f"a;b\n{name};1{end}", encoding)) == {name: 1}


@given(
    st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"])),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_unicode_text_is_read_as_it_was_saved(content, encoding):
    assert decode(content.encode(encoding), Path("any.txt")) == content


def test_only_windows_1252_brings_a_warning_since_other_code_pages_look_the_same(tmp_path, caplog):
    assert read(text_file(tmp_path, "a;b\nкрай;1", "utf-8")) == {"край": 1}
    assert caplog.messages == []
    read(text_file(tmp_path, "a;b\nкрай;1", "cp1251"))
    assert ["read as Windows-1252" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "mac_roman"])
def test_another_encoding_is_refused_with_the_fix(tmp_path, encoding):
    with pytest.raises(InputError, match=r"sheet.csv: is not text in .* save it as UTF-8"):
        read(text_file(tmp_path, "a;b\nCrème brûlée;1", encoding))


def test_a_log_too_large_to_hold_is_read_if_it_is_utf_8(tmp_path, monkeypatch):
    def records(encoding):
        path = text_file(tmp_path, "a;b\nZoë;1\n", encoding)
        return list(read_records(path, Headings({"a": "", "b": ""}, required=["a", "b"])))

    monkeypatch.setattr("ladderproof.envs.io.text.MAX_DECODED_BYTES", 0)
    assert records("utf-8") == records("utf-8-sig") == [(2, {"a": "Zoë", "b": "1"})]
    for encoding in ("cp1252", "utf-16"):
        with pytest.raises(InputError, match="is not UTF-8, which a file over"):
            records(encoding)
