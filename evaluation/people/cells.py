"""Reading one cell of a log of people's games, however a tool or a spreadsheet has spelt it.

Each reader raises `BadRow` for a cell that it can't make sense of.
"""

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from ...envs.core import MAX_PLIES, MAX_SEATS, MAX_SEED, Board, Game
from ...envs.io import Unreadable, is_number, normalize_name, parse_number, plain_text

LOSS, DRAW, WIN, QUIT = range(4)
"""A game's result for the person. Between two, half of each of the first three is its points."""
_RESULTS = {
    LOSS: "loss l lose lost loses defeat false no fail failed failure",
    DRAW: "draw d drew drawn tie tied = 1⁄2 1/2",
    WIN: "win w won wins victory true yes success solved",
    QUIT: "quit q left abandoned unfinished incomplete",
}
_SEATS = (
    *("first 1st", "second 2nd", "third 3rd", "fourth 4th"),
    *("fifth 5th", "sixth 6th", "seventh 7th", "eighth 8th"),
)
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
"""A long number that a spreadsheet has shortened, such as 1.23E+17."""
_LONGEST_NAME = 200
_LONGEST_QUOTE = 40
_MOST_DIGITS = 19
"""A longer run of digits is not read as a whole number."""
_DATE = re.compile(
    r"(?P<first>\d+)(?P<separator>[-/.]) ?(?P<second>\d+)(?P=separator) ?(?P<third>\d+)"
    r"(?:,? +(?P<hours>\d+):(?P<minutes>\d+)(?::(?P<seconds>\d+))?(?:\.\d+)? ?(?P<half>[ap]m)?)?",
    re.IGNORECASE,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"\b({'|'.join(_MONTHS)})[a-z]*\.?", re.IGNORECASE | re.ASCII)
_DAY_AND_YEAR = re.compile(r" *(?P<day>\d\d?)[-,. ]+(?P<year>\d{4})(?P<rest>.*)")
"""A day and a year, once the month's name is gone."""
_UNKNOWN = math.nan, math.nan


class BadRow(ValueError):
    """The reason why one row of a log can't be used.

    `cause` is the same for all rows of a kind. Only `detail` may quote the log.
    """

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.cause, self.detail = cause, detail


class Numeral(str):
    """A move written as digits in plain text, which may be an action's number or its name."""


def text_of(cell: Any) -> str:
    """Return a cell of any type as text. A float has the 15 digits that a spreadsheet shows."""
    if type(cell) is str:
        return cell
    if type(cell) is float:
        return f"{cell:.15g}"
    if isinstance(cell, Unreadable):
        raise BadRow("has a cell that can't be read", cell.problem)
    return "" if cell is None else str(cell)


def quoted(text: object) -> str:
    """Return the start of a cell in quotes, for a message."""
    return repr(str(text)[:_LONGEST_QUOTE])


def _number_or_none(text: str) -> float | None:
    """Return the number that the text spells, or None if it spells none."""
    with suppress(ValueError):
        return parse_number(text, None)
    return None


def number_in(text: str) -> float | None:
    """Return the number in a cell's text, ignoring padding and invisible marks, or None."""
    return _number_or_none(plain_text(text))


def person_of(text: str) -> str:
    """Return a person's name or id from its cell, with anything unprintable escaped."""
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
    return "".join(map(_printable, name))


def _printable(letter: str) -> str:
    """Return a character as it is if it is safe to print, or else a space or its escape code."""
    if letter.isprintable() or letter in "\u200c\u200d":  # Some scripts need these two joiners.
        return letter
    return " " if letter.isspace() else ascii(letter)[1:-1]


def seat_of(text: str, seats: int) -> int | None:
    """Return which of so many `seats` a cell names, from 0, or None if the cell is empty."""
    word = normalize_name(plain_text(text))
    for seat, words in enumerate(_SEATS[:seats]):
        if word in words.split() or number_in(text) == seat:
            return seat
    if not word:
        return None
    last_name, _ = _SEATS[seats - 1].split()
    allowed = (
        "0, 1, first or second" if seats == 2 else f"0 to {seats - 1}, or first to {last_name}"
    )
    raise BadRow(f"has a seat that is not {allowed}", quoted(text))


def sharers_of(text: str) -> int | None:
    """Return how many sides a cell says shared the win, or None if the cell is empty."""
    if not plain_text(text):
        return None
    if (count := number_in(text)) is None or count not in range(MAX_SEATS + 1):
        raise BadRow("has a `shared by` that is not a count of sides", quoted(text))
    return int(count)


def result_of(text: str) -> int:
    """Return `LOSS`, `DRAW`, `WIN` or `QUIT` for a cell that holds a word, or 0, 0.5 or 1."""
    word = normalize_name(plain_text(text))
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


def help_of(text: str) -> bool:
    """Return whether a cell of undos or hints shows any. It holds a count, or a yes or a no."""
    word = normalize_name(plain_text(text))
    if word in ("", "false", "no", "true", "yes", "null", "none"):
        return word in ("true", "yes")
    if (count := number_in(text)) is None or count < 0:
        raise BadRow("has undos or hints that are not a count", quoted(text))
    return count > 0


def matching_name(text: str, names: Sequence[str]) -> str | None:
    """Return the one of `names` that the text spells, or None.

    An exact match wins. Otherwise it is the only name that differs just in case and dashes.
    """
    text = plain_text(text)
    near = [name for name in names if normalize_name(name) == normalize_name(text)]
    return text if text in names else near[0] if len(near) == 1 else None


def board_of(text: str, game: Game) -> Board | None:
    """Return the game's board that a cell names, such as 8, 8x8 or 8×8, or None if it is empty."""
    if not (text := plain_text(text)):
        return None
    names = {game.board_name(board): board for board in game.boards}
    names |= {str(board): board for board in game.boards}
    square = re.fullmatch(r"(\d+) ?[x×*] ?\1", text, re.IGNORECASE)
    number = _number_or_none(square[1] if square else text)
    for spelling in (text, text.replace("×", "x"), "" if number is None else f"{number:g}"):
        if (name := matching_name(spelling, [*names])) is not None:
            return names[name]
    boards = ", ".join(map(str, game.boards))
    raise BadRow(f"has a board that is none of {game.name}'s ({boards})", quoted(text))


def seed_of(cell: Any) -> int:
    """Return the seed in a cell, which must be a whole number that no spreadsheet has shortened."""
    if type(cell) is float and cell.is_integer():
        cell = int(cell)
    text = plain_text(text_of(cell))
    if not text:
        raise BadRow("has no seed, which the moves of a game with luck need")
    if _ROUNDED.fullmatch(text):
        raise rounded_seed(text)
    number = int(text) if text.isdecimal() and len(text) <= _MOST_DIGITS else _number_or_none(text)
    if number is None or number % 1 or not 0 <= number <= MAX_SEED:
        raise BadRow("has a seed that is no whole number from 0 to 2⁵³ − 1", quoted(text))
    return int(number)


def rounded_seed(text: str) -> BadRow:
    """Return the fault of a row whose seed has lost digits in a spreadsheet."""
    return BadRow("has a seed that a spreadsheet has rounded: export that column as text", text)


def moves_of(cell: Any) -> list[int | str]:
    """Return the moves that a cell lists, as JSON or as text with any usual separator.

    A move is an int only where JSON says that it is one. Digits in plain text become a `Numeral`.
    """
    return [move if type(move) is int else _plain_move(move) for move in _entries_of(cell)]


def moves_and_choosers(cell: Any, seats: int) -> tuple[list[int | str], dict[int, int]]:
    """Return `moves_of` a cell, for a game in which several of so many `seats` may choose at once.

    An object whose keys are seats is a round, and gives its moves in rising order of seats. The
    second result has the seat of each such move, by its index.
    """
    moves, choosers = [], {}
    for entry in _entries_of([cell] if type(cell) is dict else cell):
        if (by_seat := _round_of(entry, seats)) is None:
            moves.append(entry)
            continue
        for seat in sorted(by_seat):
            choosers[len(moves)] = seat
            moves.append(by_seat[seat])
    return moves_of(moves), choosers


def _round_of(entry: Any, seats: int) -> dict[int, Any] | None:
    """Return the moves by seat, without any null, if a list's `entry` is a round. Else None."""
    if type(entry) is not dict:
        return None
    try:
        by_seat = {seat_of(str(key), seats): move for key, move in entry.items()}
    except BadRow:
        return None
    return {seat: move for seat, move in by_seat.items() if seat is not None and move is not None}


def _entries_of(cell: Any) -> list[Any]:
    """Return the entries of a cell that lists moves, as JSON gives them or as words."""
    if type(cell) is not list:
        text = plain_text(text_of(cell))
        try:
            cell = json.loads(text) if text.startswith("[") else None
        except (ValueError, RecursionError):
            cell = None
        if cell is None:
            cell = [
                Numeral(word) if word.lstrip("-").isdecimal() else word
                for word in _split_moves(text)
            ]
    if len(cell) > MAX_PLIES:
        raise BadRow(f"has more than the limit of {MAX_PLIES:,} moves")
    return cell


def _plain_move(move: Any) -> int | str:
    """Return a move from JSON as an int if it is a whole float, and otherwise as text."""
    if type(move) is float and move.is_integer():
        return int(move)
    if type(move) is list:  # JSON has no tuples.
        return f"({', '.join(map(str, move))})"
    return move if isinstance(move, str) else str(move)


def _split_moves(text: str) -> list[str]:
    """Split a list of moves that is written as text, at whichever separator it uses."""
    if text[:1] + text[-1:] in ("[]", "{}"):
        text = text[1:-1]
    if re.fullmatch(r"(\([^()]*\)[\s,;|]*){2,}", text):
        return re.findall(r"\([^()]*\)", text)
    if re.fullmatch(r"([a-zA-Z]\d+){3,}", text):  # As Othello's players write a game.
        return re.findall(r"[a-zA-Z]\d+", text)
    mark = next((mark for mark in "\n;|," if mark in text), None)
    return [word for part in text.split(mark) if (word := part.strip().strip("'\""))]


def times_of(date: Any, time: Any) -> tuple[float, float]:
    """Return when a game was played, in seconds since 1970, from its date and time cells.

    There are two readings: if dates have the day first, and if they have the month first. A reading
    that fails is NaN. A plain number is returned as it is.
    """
    parts = (cell.date if type(cell) is Unreadable else text_of(cell) for cell in (date, time))
    day, hour = map(str.strip, parts)
    if day and hour and ":" in hour[:3]:
        return _parse_time(f"{day.removesuffix(' 00:00:00')} {hour}")
    return _parse_time(hour or day)


@lru_cache(4096)
def _parse_time(text: str) -> tuple[float, float]:
    """Return a date, a timestamp or a plain number as the two readings of `times_of`."""
    if not text.isdecimal():
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text.removesuffix(" UTC"))
            seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
            return seconds, seconds
    if date := _DATE.fullmatch(" ".join(text.split())):
        return _read_numeric_date(date)
    month = _MONTH.search(text)
    if month and (date := _DAY_AND_YEAR.fullmatch(text.replace(month[0], " "))):
        month_number = _MONTHS.index(month[1].lower()) + 1
        return _parse_time(f"{date['year']}-{month_number}-{date['day']}{date['rest']}")
    if text.isdecimal() and len(text) <= _MOST_DIGITS:
        return float(text), float(text)
    number = _number_or_none(text) if is_number(text) and not _ROUNDED.fullmatch(text) else None
    return _UNKNOWN if number is None else (number, number)


def _read_numeric_date(date: re.Match[str]) -> tuple[float, float]:
    """Return a `_DATE` match, such as 3/4/26 8:15 pm, as the two readings of `times_of`."""
    first, second, third, hours, minutes, seconds = (
        int((date[part] or "0")[:9])
        for part in ("first", "second", "third", "hours", "minutes", "seconds")
    )
    if date["half"]:
        hours = hours % 12 + (12 if date["half"].lower() == "pm" else 0)
    year = third + 2000 if third < 100 else third
    day_first, month_first = (year, second, first), (year, first, second)
    if first > 31:  # It can only be the year.
        day_first = month_first = (first, second, third)
    elif date["separator"] == ".":  # Those who write dots put the day first.
        month_first = day_first
    clock = hours, minutes, seconds
    return _timestamp(*day_first, *clock), _timestamp(*month_first, *clock)


def _timestamp(*parts: Any) -> float:
    """Return the seconds since 1970 for (year, month, day, hour, minute, second) in UTC.

    Return NaN if there is no such moment.
    """
    with suppress(ValueError, OverflowError):
        return datetime(*parts).replace(tzinfo=UTC).timestamp()
    return math.nan
