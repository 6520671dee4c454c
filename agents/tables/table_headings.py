"""Interpreting the column headings of a table's spreadsheet.

A heading is one that Ladderproof reads, or a designer's own, which is ignored. One that is nearly
Ladderproof's, such as "6x6 late game", is refused, so that no weights are silently lost.

Ladderproof's columns are "feature", "weight", "endgame", "note", "board N" and "board N endgame". A
board is a variant of the game, such as a size. A name is folded by `normalize_name`, so that its
case and its separators don't matter.
"""

import difflib
import re
from collections.abc import Sequence
from functools import lru_cache

from ...envs.core import Board, unknown
from ...envs.io import NearHeading, Sheet, normalize_name

BOARD = re.compile(r"board[\s._]*(?P<name>.+?)(?P<endgame>[\s._]+endgame)?", re.IGNORECASE)
"""This matches the heading of a column for one board, or for that board's endgame."""

_SPELLINGS = {
    **dict.fromkeys(["feature", "features", "feature_name", "name"], "feature"),
    **dict.fromkeys(["weight", "weights", "value"], "weight"),
    **dict.fromkeys(["endgame", "endgame_weight"], "endgame"),
    **dict.fromkeys(["note", "notes"], "note"),
}
"""Each accepted heading stands for one of our columns."""
_WORD_MEANINGS = {
    **dict.fromkeys(["endgame", "lategame", "late", "end", "ending"], "endgame"),
    **dict.fromkeys(["board", "grid", "size", "b"], "board"),
    **dict.fromkeys(["weight", "value", "override", "game", "phase", "opening", "only"], ""),
    **dict.fromkeys(["wt", "w", "on", "in", "for", "the", "of", "at"], ""),
}
"""People make a heading for a board or the endgame from these words. Filler means ""."""
_REMARK_WORDS = {
    *("all", "any", "every", "each", "other", "default", "except", "but", "not", "unless", "from"),
    *("tuned", "trained", "tested", "full", "filled", "fills", "%"),
}
"""Brackets with one of these words may mention a board without limiting the column to it."""
_OWN_COLUMN_ADVICE = "give each board or phase its own column, headed 'board 6' or 'endgame'"


def column_name(boards: Sequence[Board], heading: str) -> str | None:
    """Return the column that `heading` stands for, or None for a designer's own column.

    Raise `NearHeading` or `ValueError` for a heading that is nearly one of ours. `boards` is empty
    if the game is not known.
    """
    names = {normalize_name(str(board)): str(board) for board in boards}
    name = normalize_name(re.sub(r"\(.*\)|[*:]", "", heading))
    if name in ("board", "boards", "phase"):
        raise ValueError(_OWN_COLUMN_ADVICE)
    if name in ("temperature", "switch"):
        raise NearHeading(heading, name, f"give {name!r} a row, with its number under 'weight'")
    intended = _intended_column(heading, names)
    if board := BOARD.fullmatch(heading):
        column = f"board {board['name']}" + (" endgame" if board["endgame"] else "")
        # Without the game, a board may be called anything, 6x6 too.
        if (
            intended in (None, column)
            or normalize_name(board["name"]) in names
            or not (names or "(" in heading)
        ):
            return column
    elif name in _SPELLINGS:
        column = _SPELLINGS[name]
        if column in ("weight", "endgame") and intended is None:
            intended = _column_from_brackets(heading, column)
        if column in ("feature", "note") or intended in (None, column):
            return column
    if intended:
        raise NearHeading(heading, intended)
    if difflib.get_close_matches(name, ["endgame"], cutoff=0.75):
        raise ValueError(
            f"{unknown('column', heading, ['endgame'])} A column of your own may start with #"
        )
    return None


def check_one_header(sheet: Sheet) -> None:
    """Raise `InputError` if a cell above or below a heading would change the heading's meaning.

    An example is "board 6" over "weight".
    """
    for line in sorted(sheet.remarks.keys() & {sheet.header_line - 1, sheet.header_line + 1}):
        cells = sheet.grid.rows[line]
        if min(cells) <= sheet.columns["feature"]:
            continue  # a title, or a label and its value
        for name, at in sheet.columns.items():
            intended = _intended_column(f"{cells[at]} {name}", {}) if at in cells else None
            if intended not in (None, name):
                fix = f"clear this one, and if the column is {intended!r}, head it so"
                raise sheet.error(line, at, f"a heading takes one cell: {fix}")


def _normalised(heading: str) -> str:
    """Return `heading` folded, with a size such as 6×6 written as "board_6"."""
    return re.sub(r"(?<!\d)(\d+)_?(?:[x×*]|by)_?\1(?!\d)", r"_board_\1_", normalize_name(heading))


@lru_cache(maxsize=4096)  # Every cell above the header is tried as a heading.
def _word_meaning(word: str) -> str | None:
    """Return "endgame", "board", or "" for filler, for a heading's word, or None if it is unknown.

    Small typos are allowed.
    """
    near = difflib.get_close_matches(word, _WORD_MEANINGS, 1, 0.8 if len(word) > 3 else 1)
    return _WORD_MEANINGS[near[0]] if near else None


def _intended_column(heading: str, boards: dict[str, str]) -> str | None:
    """Return the board's or endgame's column that `heading` seems to mean, or None.

    A heading means one only if it speaks of nothing else. `boards` maps folded names to real ones.
    """
    text, found = _normalised(heading), []
    if re.fullmatch(r"weights?_?\d+", text):
        return None  # as likely a designer's third try as board 3
    for folded, board in boards.items() if len(boards) > 1 else ():
        text, count = re.subn(rf"(?<![^\W_]){re.escape(folded)}(?![^\W_])", "_", text)
        found += [board] * count
    meanings = set()
    for word in re.findall(r"\d+|[^\W\d_]+", text):
        if word.isdecimal():
            found.append(word)
        elif (meaning := _word_meaning(word)) is not None:
            meanings.add(meaning)
        else:
            return None
    phase = " endgame" if "endgame" in meanings else ""
    if len({*found}) == 1 and ("board" in meanings or found[0] in boards.values()):
        return f"board {found[0]}{phase}"
    return "endgame" if phase and not found else None


def _column_from_brackets(heading: str, column: str) -> str:
    """Return the column that a heading's brackets limit it to, or `column` if they only remark.

    For example, "endgame (just for board 6)" gives "board 6 endgame".
    """
    text = _normalised(heading)
    if _REMARK_WORDS & {*re.findall(r"[a-z]+|%", text)}:
        return column
    if re.search(r"\((endgame|end_game|late_game)", text):
        column = "endgame"
    if board := re.search(r"board[s_]*(\d+)", text):
        return f"board {board[1]} endgame" if column == "endgame" else f"board {board[1]}"
    if "board" in text:
        raise ValueError(_OWN_COLUMN_ADVICE)
    return column
