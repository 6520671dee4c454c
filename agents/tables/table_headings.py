"""The headings of a table's sheet: ours, the designer's own, and those that are nearly ours."""

import difflib
import re
from collections.abc import Sequence
from functools import lru_cache

from ...envs.core import Board, unknown
from ...envs.io import NearHeading, Sheet, fold

BOARD = re.compile(r"board[\s._]*(.+?)([\s._]+endgame)?", re.IGNORECASE)

_SPELLINGS = {
    "feature": "feature", "features": "feature", "feature_name": "feature", "name": "feature",
    "weight": "weight", "weights": "weight", "value": "weight", "endgame": "endgame",
    "endgame_weight": "endgame", "note": "note", "notes": "note",
}  # fmt: skip
_SENSES = {
    "endgame": "endgame", "lategame": "endgame", "late": "endgame", "end": "endgame",
    "ending": "endgame", "board": "board", "grid": "board", "size": "board", "b": "board",
    "weight": "", "value": "", "override": "", "game": "", "phase": "", "opening": "", "only": "",
    "wt": "", "w": "", "on": "", "in": "", "for": "", "the": "", "of": "", "at": "",
}  # fmt: skip
"""The words of which people make a heading for a board or the endgame."""
_REMARKS = {
    "all", "any", "every", "each", "other", "default", "except", "but", "not", "unless", "from",
    "tuned", "trained", "tested", "full", "filled", "fills", "%",
}  # fmt: skip
"""With one of these, brackets speak of a board but don't keep the column to it."""
_OWN_COLUMN = "give each board or phase its own column, headed 'board 6' or 'endgame'"


def column_name(boards: Sequence[Board], heading: str) -> str | None:
    """As `read_sheet` takes it. `boards` is empty if the game is not known."""
    names = {fold(str(board)): str(board) for board in boards}
    name = fold(re.sub(r"\(.*\)|[*:]", "", heading))
    if name in ("board", "boards", "phase"):
        raise ValueError(_OWN_COLUMN)
    if name in ("temperature", "switch"):
        raise NearHeading(heading, name, f"give {name!r} a row, with its number under 'weight'")
    meant = _meant(heading, names)
    if board := BOARD.fullmatch(heading):
        read = f"board {board[1]} endgame" if board[2] else f"board {board[1]}"
        # Without the game, a board may be called anything, 6x6 too.
        if meant in (None, read) or fold(board[1]) in names or not (names or "(" in heading):
            return read
    elif name in _SPELLINGS:
        read = _SPELLINGS[name]
        if read in ("weight", "endgame") and meant is None:
            meant = _narrowed(heading, read)
        if read in ("feature", "note") or meant in (None, read):
            return read
    if meant:
        raise NearHeading(heading, meant)
    if difflib.get_close_matches(name, ["endgame"], cutoff=0.75):
        raise ValueError(
            f"{unknown('column', heading, ['endgame'])} A column of your own may start with #"
        )
    return None


def check_one_header(sheet: Sheet) -> None:
    """Refuse a heading that the cell above or below it would narrow, as "board 6" would."""
    for line in sorted(sheet.asides.keys() & {sheet.top - 1, sheet.top + 1}):
        cells = sheet.grid.rows[line]
        if min(cells) <= sheet.columns["feature"]:
            continue  # a title, or a label and its value
        for name, at in sheet.columns.items():
            meant = _meant(f"{cells[at]} {name}", {}) if at in cells else None
            if meant not in (None, name):
                fix = f"clear this one, and if the column is {meant!r}, head it so"
                raise sheet.error(line, at, f"a heading takes one cell: {fix}")


def _plain(heading: str) -> str:
    """Folded, with 6×6 as "board 6"."""
    return re.sub(r"(?<!\d)(\d+)_?(?:[x×*]|by)_?\1(?!\d)", r"_board_\1_", fold(heading))


@lru_cache(maxsize=4096)  # Every cell above the header is tried as a heading.
def _sense(word: str) -> str | None:
    near = difflib.get_close_matches(word, _SENSES, 1, 0.8 if len(word) > 3 else 1)
    return _SENSES[near[0]] if near else None


def _meant(heading: str, boards: dict[str, str]) -> str | None:
    """The column that a heading is for, if it speaks of nothing but a board or the endgame."""
    text, found = _plain(heading), []
    if re.fullmatch(r"weights?_?\d+", text):
        return None  # as likely a designer's third try as board 3
    for folded, board in boards.items() if len(boards) > 1 else ():
        text, count = re.subn(rf"(?<![^\W_]){re.escape(folded)}(?![^\W_])", "_", text)
        found += [board] * count
    senses = set()
    for word in re.findall(r"\d+|[^\W\d_]+", text):
        if word.isdecimal():
            found.append(word)
        elif (sense := _sense(word)) is not None:
            senses.add(sense)
        else:
            return None
    phase = " endgame" if "endgame" in senses else ""
    if len({*found}) == 1 and ("board" in senses or found[0] in boards.values()):
        return f"board {found[0]}{phase}"
    return "endgame" if phase and not found else None


def _narrowed(heading: str, column: str) -> str:
    """The column for "endgame (just for board 6)", where the brackets are more than a remark."""
    text = _plain(heading)
    if _REMARKS & {*re.findall(r"[a-z]+|%", text)}:
        return column
    if re.search(r"\((endgame|end_game|late_game)", text):
        column = "endgame"
    if board := re.search(r"board[s_]*(\d+)", text):
        return f"board {board[1]} endgame" if column == "endgame" else f"board {board[1]}"
    if "board" in text:
        raise ValueError(_OWN_COLUMN)
    return column
