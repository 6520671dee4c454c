"""Reading a log of people's games, one in each row, and keeping account of the unused rows."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from ...envs.core import Board, Game, InputError, Seating, counted
from ...envs.io import Headings, check_format, normalize_name, plain_text, read_records, sheet_bytes
from ..presentation.wording import listed
from . import cells
from .cells import BadRow, number_in, quoted, text_of
from .repeats import GAME_IDS, Repeats

FORMAT = 1
_SYNONYMS = {
    "person": "player user human name personid playerid userid playername username distinctid",
    "opponent": "tier difficulty ai bot against opponenttier opponentname aitier ailevel botlevel "
    "aidifficulty difficultylevel partner",
    "seat": "personseat playerseat humanseat userseat side",
    "result": "outcome won win gameresult playerresult personresult",
    "board": "boardsize size map",
    "seed": "gameseed randomseed rngseed",
    "moves": "movelist actions history movehistory transcript",
    "undos": "undo undocount undosused takebacks",
    "hints": "hintcount hintsused",
    "time": "timestamp datetime playedat eventtime eventtimestamp",
    "date": "day",
    "build": "",
    **dict.fromkeys(("id", *GAME_IDS), ""),
    "game": "",
    "format": "",
    "first": "",
    "second": "",
    "seats": "",
    "sharedby": "",
}
"""Each column that is read, with the other headings that mean it."""
_REPEATED = "lists a game again"
_MOST_BAD_SPELLINGS = 10_000
_SHOWN_CAUSES, _SHOWN_ROWS = 8, 5
T = TypeVar("T")


@dataclass(frozen=True)
class Cause:
    """One reason why rows were left out, with how many there were."""

    cause: str
    count: int
    rows: list[int]
    """The numbers of the first few of them."""
    example: str
    """What was wrong in the first."""

    def text(self) -> str:
        """Return a line such as "Rows 3, 9 and 12: each has no seat"."""
        more = f" and {self.count - len(self.rows):,} more" if self.count > len(self.rows) else ""
        rows = (", ".join(map(str, self.rows)) if more else listed(self.rows)) + more
        example = f" ({self.example})" if self.example else ""
        subject = f"Row {rows}:" if self.count == 1 else f"Rows {rows}: each"
        return f"{subject} {self.cause}{example}"


class LeftOutRow(NamedTuple):
    """One row that was not used, and why."""

    row: int
    cause: str
    detail: str


@dataclass
class LeftOut:
    """The rows of a log that were not used."""

    anonymous: bool = False
    """If set, no cell is quoted, since one that is out of place may hold a name."""
    rows: list[LeftOutRow] = field(default_factory=list)

    def add(self, row: int, why: BadRow) -> None:
        """Record that the row with this number was left out."""
        self.rows.append(LeftOutRow(row, why.cause, "" if self.anonymous else why.detail))

    def causes(self) -> list[Cause]:
        """Return the rows grouped by their cause, the commonest first."""
        by_cause: dict[str, list[LeftOutRow]] = {}
        for each in sorted(self.rows):
            by_cause.setdefault(each.cause, []).append(each)
        causes = (
            Cause(cause, len(rows), [each.row for each in rows[:_SHOWN_ROWS]], rows[0].detail)
            for cause, rows in by_cause.items()
        )
        return sorted(causes, key=lambda each: -each.count)

    def csv(self) -> bytes:
        """Return the content of `left-out.csv`, which lists every one of the rows."""
        return sheet_bytes([LeftOutRow._fields, *sorted(self.rows)], Path("left-out.csv"), "")

    def nothing_left(self, path: Path, fix: str = "") -> InputError:
        """Return the error for a log with no usable game. `fix` is added to its first line."""
        if not self.rows:
            return InputError(f"{path}: holds no games{fix or ': is it the right file?'}")
        lines = "\n  ".join(cause_lines(self.causes()))
        return InputError(f"{path}: none of its games can be used{fix}\n  {lines}")


def cause_lines(causes: Sequence[Cause]) -> list[str]:
    """Return a line for each of the first few causes, and one that counts the rows of the rest."""
    lines = [cause.text() for cause in causes[:_SHOWN_CAUSES]]
    if rest := sum(cause.count for cause in causes[_SHOWN_CAUSES:]):
        lines.append(f"{counted(rest, 'more row')}, for other causes")
    return lines


class Spellings(dict[str, T], Generic[T]):
    """A cache of what each distinct text in one column means, so that each is parsed only once."""

    def __init__(self, read: Callable[[str], T]) -> None:
        """Begin empty. `read` gives a spelling's meaning, or raises BadRow."""
        self._read, self._bad = read, {}

    def __missing__(self, text: str) -> T:
        """Read a spelling that is not yet known, and remember its meaning or its fault."""
        if text in self._bad:
            raise BadRow(*self._bad[text])
        try:
            self[text] = self._read(text)
        except BadRow as bad:
            if len(self._bad) < _MOST_BAD_SPELLINGS:
                self._bad[text] = bad.cause, bad.detail
            raise
        return self[text]

    def of(self, cell: Any) -> T:
        """Return what a cell means. Raise BadRow if it means nothing."""
        return self[cell if type(cell) is str else text_of(cell)]

    def numbers(self) -> set[float]:
        """Return every number that the column has held, whether or not it meant anything."""
        return {n for text in (*self, *self._bad) if (n := number_in(text)) is not None}


class PeopleLog:
    """One pass through a log file: its rows, and a `Spellings` to read each usual column."""

    def __init__(self, path: Path, game: Game, anonymous: bool, repeated: Set[int]) -> None:
        """Prepare to read the file, without the `repeated` rows, which list an earlier game again.

        With `anonymous`, the account of unused rows quotes no cell.
        """
        self.path, self.game, self.left_out = path, game, LeftOut(anonymous)
        self._repeated = repeated
        self.count, self.repeats = 0, Repeats()
        self.people, self.sharers = Spellings(cells.person_of), Spellings(cells.sharers_of)
        self._seats: dict[int, Spellings[int | None]] = {}
        """The column of seats is read apart for each size of table."""
        self.game_on: Callable[[Board], Game] = cache(game.on)
        self.results, self.helps = Spellings(cells.result_of), Spellings(cells.help_of)
        self.boards = Spellings(lambda text: cells.board_of(text, game))
        self.formats, self._games = Spellings(self._is_our_format), Spellings(self._check_game_name)

    def rows(self, *required: str) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield the number of each usable row of this game, and its cells by column name.

        The other rows are added to `left_out`. Raise InputError if a `required` column is missing,
        or at the end, if the log numbers its seats or results in a way that would be misread.
        """
        for row, record in read_records(self.path, Headings(_SYNONYMS, required)):
            self.count += 1
            try:
                if isinstance(record, str):
                    raise BadRow(record)
                if row in self._repeated:
                    raise BadRow(_REPEATED)
                self.formats.of(record.get("format"))
                if record.get("person") or record.get("moves"):  # Or it is a total, or a remark.
                    self._games.of(record.get("game"))
            except BadRow as bad:
                self.left_out.add(row, bad)
            else:
                self.repeats.offer(row, record)
                yield row, record
        self._refuse_other_numberings()

    def seating_of(self, record: dict[str, Any], usual: Seating | None) -> Seating:
        """Return the seating of a row's board, or the `usual` one if it names no board.

        Raise BadRow if there is neither. A board that can't be read gives the game's own, and is
        left for `boards` to refuse.
        """
        try:
            board = self.boards.of(record.get("board"))
        except BadRow:
            return self.game.seating
        if board is not None:
            return self.game_on(board).seating
        if usual is None:
            raise BadRow("has no board, and the boards differ in their seats: give one in --boards")
        return usual

    def seat_of(self, cell: Any, seating: Seating) -> int | None:
        """Return the seat that a cell names at this table, or None. A game for one needs none."""
        if (seats := seating.seats) == 1:
            return 0
        if seats not in self._seats:
            self._seats[seats] = Spellings(partial(cells.seat_of, seats=seats))
        return self._seats[seats].of(cell)

    def _seat_numbers(self) -> set[float]:
        """Return every number that the column of seats has held."""
        return {number for column in self._seats.values() for number in column.numbers()}

    def _is_our_format(self, text: str) -> bool:
        """Return whether a `format` cell holds the number `FORMAT`.

        Raise InputError for a higher one. Words in that column are the user's own, and are ignored.
        """
        if (number := number_in(text)) is not None and number > FORMAT:
            check_format({"format": int(number)}, self.path, FORMAT)
        return number == FORMAT

    def _check_game_name(self, text: str) -> None:
        """Raise BadRow if a `game` cell names another game.

        A number or an id passes, since a column headed "Game" may just as well count games.
        """
        name, own = normalize_name(plain_text(text)), normalize_name(self.game.name)
        is_id = any(map(str.isdecimal, name)) and not any(map(str.isdecimal, own))
        is_ours = name in ("", own, own.rpartition(":")[2]) or name.replace("_", "") == own
        if not (is_ours or is_id or name.isdecimal()):
            cause = f"is of another game than {self.game.name}: check --game, or rename that column"
            raise BadRow(cause, quoted(text))

    def _refuse_other_numberings(self) -> None:
        """Raise InputError if the log numbers seats from 1, or scores results outside 0 to 1."""
        seats, results = self._seat_numbers(), self.results.numbers()
        for count, column in self._seats.items():
            if count in column.numbers() and 0 not in seats and (1 in seats or not any(column)):
                span, fix = f"1 to {count}", f"first, second and so on, or 0 to {count - 1}"
                if count == 2:
                    span, fix = "1 and 2", "first and second, or 0 and 1"
                raise InputError(
                    f"{self.path}: its seats are numbered {span}, and here 1 is the second seat: "
                    f"write {fix}"
                )
        if (other := results & {-1, 2, 3}) and results & {0, 1} and 0.5 not in results:
            raise InputError(
                f"{self.path}: its results include {min(other):g}, so 0 or 1 may be a draw: write "
                "win, draw and loss, or 1, 0.5 and 0"
            )

    def notes(self) -> list[str]:
        """Return notes on repeated rows, and on seats that may have been misread."""
        notes = []
        if self._repeated:
            notes.append(
                f"{counted(len(self._repeated), 'row')} repeated an earlier one, with the same "
                "time or id. Each game was counted once."
            )
        has_first_seat = any(0 in column.values() for column in self._seats.values())
        only_ones = self._seat_numbers() == {1} and not has_first_seat
        if only_ones and not any(self.formats.values()):
            notes.append(
                "Every seat is 1, which was read as moving second. If people moved first, "
                "write 0 or first."
            )
        return notes


def read_log(
    path: Path, game: Game, read: Callable[[PeopleLog], T], anonymous: bool = False
) -> tuple[PeopleLog, T]:
    """Open the log at `path` and call `read` on it. Return the log and the result of `read`.

    Repeated games are known only once every row is read. So if there are any, `read` is called a
    second time, on a log without them. `anonymous` is as for `PeopleLog`.
    """
    log = PeopleLog(path, game, anonymous, frozenset())
    found = read(log)
    if repeated := set(log.repeats.rows().tolist()):
        log = PeopleLog(path, game, anonymous, repeated)
        found = read(log)
    return log, found


class EvenSample(Generic[T]):
    """A repeatable sample of at most `size` items, spread evenly over a stream of any length."""

    def __init__(self, size: int) -> None:
        self.offered, self._size, self._stride = 0, size, 1
        self._kept: list[T] = []

    def offer(self, item: T) -> None:
        """Take the stream's next item. When too many are held, every second one is dropped."""
        if self._size and self.offered % self._stride == 0:
            self._kept.append(item)
            if len(self._kept) > 2 * self._size:
                self._kept, self._stride = self._kept[::2], 2 * self._stride
        self.offered += 1

    def items(self) -> list[T]:
        """Return the sample so far, in the stream's order."""
        count = min(self._size, len(self._kept))
        return [self._kept[index * len(self._kept) // count] for index in range(count)]
