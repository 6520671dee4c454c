"""What one cell of a log means, however an analytics tool or a spreadsheet has spelt it."""

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from ...envs.core import MAX_PLIES, MAX_SEED, Board, Game
from ...envs.io import Unreadable, fold, is_number, parse_number, plain_text

LOSS, DRAW, WIN, QUIT = range(4)
_RESULTS = {
    LOSS: "loss l lose lost loses defeat false no",
    DRAW: "draw d drew drawn tie tied = 1⁄2 1/2",
    WIN: "win w won wins victory true yes",
    QUIT: "quit q left abandoned unfinished incomplete",
}
_SEATS = {0: "first 1st", 1: "second 2nd"}
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_LONGEST_NAME = 200
_DATE = re.compile(
    r"(\d+)([-/.]) ?(\d+)\2 ?(\d+)(?:,? +(\d+):(\d+)(?::(\d+))?(?:\.\d+)? ?([ap]m)?)?",
    re.IGNORECASE,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"\b({'|'.join(_MONTHS)})[a-z]*\.?", re.IGNORECASE | re.ASCII)
_NAMED = re.compile(r" *(\d\d?)[-,. ]+(\d{4})(.*)")
"""A day and a year, once the month's name is gone."""
_UNKNOWN = math.nan, math.nan


class BadRow(ValueError):
    """`cause` is the same for all rows of a kind. Only `detail` may quote the log."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.cause, self.detail = cause, detail


class Numeral(str):
    """A move in a sheet's cell, where a number looks the same as a name that is made of digits."""


def text_of(cell: Any) -> str:
    if type(cell) is str:
        return cell
    if type(cell) is float:
        return f"{cell:.15g}"
    if isinstance(cell, Unreadable):
        raise BadRow("has a cell that can't be read", cell.problem)
    return "" if cell is None else str(cell)


def quoted(text: object) -> str:
    return repr(str(text)[:40])


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return parse_number(text, None)
    return None


def number_in(text: str) -> float | None:
    return _number(plain_text(text))


def person_of(text: str) -> str:
    name = plain_text(text)
    if len(name) > 1 and (wrapped := re.fullmatch(r'="(.*)"', name)):
        name = wrapped[1]  # How exports keep an id from becoming a number.
    if not name:
        raise BadRow("has no person")
    if _ROUNDED.fullmatch(name):
        raise BadRow(
            "has a person's id that a spreadsheet has rounded: export that column as text", name
        )
    if len(name) > _LONGEST_NAME:
        raise BadRow(f"has a name over the limit of {_LONGEST_NAME} characters")
    if "\ufffd" in name:
        raise BadRow("has a name with bytes that can't be read: save the log as UTF-8")
    if name.isprintable():
        return name
    # A name must not be able to steer a terminal, or fail to be written.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else _escaped(c) for c in name)


def _escaped(letter: str) -> str:
    return " " if letter.isspace() else ascii(letter)[1:-1]


def seat_of(text: str) -> int | None:
    word = fold(plain_text(text))
    for seat, words in _SEATS.items():
        if word in words.split() or number_in(text) == seat:
            return seat
    if word:
        raise BadRow("has a seat that is not 0, 1, first or second", quoted(text))
    return None


def result_of(text: str) -> int:
    word = fold(plain_text(text))
    for result, words in _RESULTS.items():
        if word in words.split() or (result != QUIT and number_in(text) == result / 2):
            return result
    if not word:
        raise BadRow("has no result: write quit for a game that was left unfinished")
    if re.fullmatch(r"[\d./,⁄]+[_:][\d./,⁄]+", word):
        raise BadRow(
            "has a result such as 1-0, which may be the person's or the first mover's: write the "
            "person's, as win, draw or loss"
        )
    raise BadRow("has a result that is not win, draw, loss or quit", quoted(text))


def undos_of(text: str) -> bool:
    word = fold(plain_text(text))
    if word in ("", "false", "no", "true", "yes", "null", "none"):
        return word in ("true", "yes")
    if (count := number_in(text)) is None or count < 0:
        raise BadRow("has undos that are not a count", quoted(text))
    return count > 0


def named(text: str, names: Sequence[str]) -> str | None:
    """The name as it is written, or else the only one that differs just in case and dashes."""
    text = plain_text(text)
    near = [name for name in names if fold(name) == fold(text)]
    return text if text in names else near[0] if len(near) == 1 else None


def board_of(text: str, game: Game) -> Board | None:
    if not (text := plain_text(text)):
        return None
    names = {game.board_name(board): board for board in game.boards}
    names |= {str(board): board for board in game.boards}
    square = re.fullmatch(r"(\d+) ?[x×*] ?\1", text, re.IGNORECASE)
    number = _number(square[1] if square else text)
    for spelling in (text, text.replace("×", "x"), "" if number is None else f"{number:g}"):
        if (name := named(spelling, [*names])) is not None:
            return names[name]
    boards = ", ".join(map(str, game.boards))
    raise BadRow(f"has a board that is none of {game.name}'s ({boards})", quoted(text))


def seed_of(cell: Any) -> int:
    if type(cell) is float and cell.is_integer():
        cell = int(cell)
    text = plain_text(text_of(cell))
    if not text:
        raise BadRow("has no seed, which the moves of a game with luck need")
    if _ROUNDED.fullmatch(text):
        raise rounded_seed(text)
    number = int(text) if text.isdecimal() and len(text) < 20 else _number(text)
    if number is None or number % 1 or not 0 <= number <= MAX_SEED:
        raise BadRow("has a seed that is no whole number from 0 to 2⁵³ − 1", quoted(text))
    return int(number)


def rounded_seed(text: str) -> BadRow:
    return BadRow("has a seed that a spreadsheet has rounded: export that column as text", text)


def moves_of(cell: Any) -> list[int | str]:
    """Numbers where the log says that they are, and otherwise text."""
    if type(cell) is not list:
        text = plain_text(text_of(cell))
        try:
            cell = json.loads(text) if text.startswith("[") else None
        except (ValueError, RecursionError):
            cell = None
        if cell is None:
            cell = [
                Numeral(word) if word.lstrip("-").isdecimal() else word for word in _words(text)
            ]
    if len(cell) > MAX_PLIES:
        raise BadRow(f"has more than the limit of {MAX_PLIES:,} moves")
    return [move if type(move) is int else _move(move) for move in cell]


def _move(move: Any) -> int | str:
    if type(move) is float and move.is_integer():
        return int(move)
    if type(move) is list:  # JSON has no tuples.
        return f"({', '.join(map(str, move))})"
    return move if isinstance(move, str) else str(move)


def _words(text: str) -> list[str]:
    if text[:1] + text[-1:] in ("[]", "{}"):
        text = text[1:-1]
    if re.fullmatch(r"(\([^()]*\)[\s,;|]*){2,}", text):
        return re.findall(r"\([^()]*\)", text)
    if re.fullmatch(r"([a-zA-Z]\d+){3,}", text):  # As Othello's players write a game.
        return re.findall(r"[a-zA-Z]\d+", text)
    mark = next((mark for mark in "\n;|," if mark in text), None)
    return [word for part in text.split(mark) if (word := part.strip().strip("'\""))]


def times_of(date: Any, time: Any) -> tuple[float, float]:
    """In seconds, if dates have the day first and if they have the month first. NaN if unknown."""
    parts = (cell.date if type(cell) is Unreadable else text_of(cell) for cell in (date, time))
    day, hour = map(str.strip, parts)
    if day and hour and ":" in hour[:3]:
        return _times(f"{day.removesuffix(' 00:00:00')} {hour}")
    return _times(hour or day)


@lru_cache(4096)
def _times(text: str) -> tuple[float, float]:
    if not text.isdecimal():
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text.removesuffix(" UTC"))
            seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
            return seconds, seconds
    if found := _DATE.fullmatch(" ".join(text.split())):
        first, second, third = (int(found[at][:9]) for at in (1, 3, 4))
        clock = [int((found[at] or "0")[:9]) for at in (5, 6, 7)]
        if found[8]:
            clock[0] = clock[0] % 12 + 12 * (found[8].lower() == "pm")
        year = third + 2000 * (third < 100)
        orders = [(year, second, first), (year, first, second)]
        if first > 31 or found[2] == ".":
            orders = [(first, second, third) if first > 31 else orders[0]] * 2
        return _seconds(*orders[0], *clock), _seconds(*orders[1], *clock)
    if (month := _MONTH.search(text)) and (found := _NAMED.fullmatch(text.replace(month[0], " "))):
        number = _MONTHS.index(month[1].lower()) + 1
        return _times(f"{found[2]}-{number}-{found[1]}{found[3]}")
    if text.isdecimal() and len(text) < 20:
        return float(text), float(text)
    number = _number(text) if is_number(text) and not _ROUNDED.fullmatch(text) else None
    return _UNKNOWN if number is None else (number, number)


def _seconds(*parts: Any) -> float:
    with suppress(ValueError, OverflowError):
        return datetime(*parts).replace(tzinfo=UTC).timestamp()
    return math.nan
