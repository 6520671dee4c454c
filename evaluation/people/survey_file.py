"""The content of `people.json`, which rates people from their games against a ladder's tiers."""

import io
import json
from dataclasses import dataclass, fields, replace
from operator import attrgetter
from pathlib import Path
from typing import Literal

from ...envs.core import DUEL, Board, InputError, Seating
from ...envs.io import as_json, damaged_error, lined_json, read_stored, sheet_bytes
from .log import Cause
from .opponents import STEP_NAME

FORMAT, SEATINGS_FORMAT = 1, 2
"""The file has the second format unless every board is a duel."""
PEOPLE = "people.json"
Outlook = Literal["harder", "easier", "no clear gap", "too few games"]
"""How people found a tier, beside what their ratings predicted."""


@dataclass(frozen=True)
class Range:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, low: float, high: float, *_: float, places: int = 0) -> "Range":
        """Make a range rounded to `places` decimals, so that files are the same on every machine.

        Further positional arguments are ignored, so that an `Estimate` can be unpacked into this.
        """
        return cls(*(round(float(each), places) + 0.0 for each in (value, low, high)))


@dataclass(frozen=True, slots=True)
class PersonRating:
    """One person's Elo rating on one board with its 95% interval, and their rated games."""

    person: str
    board: Board | None
    rating: int
    low: int
    high: int
    stands: str
    games: int
    wins: int
    draws: int
    losses: int
    too_few_games: bool
    best_beaten: str | None
    last_opponent: str | None
    """None in a game for one."""


_COLUMNS = [each.name for each in fields(PersonRating)]
_CELLS = attrgetter(*_COLUMNS)


@dataclass(frozen=True)
class TierFigures:
    """How people did against one player of the ladder, or against the levels within one step.

    `share` is the fraction of the points that people took, or None if they played no rated game.
    Above two sides it is as it would be between two, as is `predicted`. With one side, both are
    rates of success beside this partner.
    """

    name: str
    probe: bool
    rating: Range
    games: int
    share: Range | None
    win_rate: float | None
    predicted: float | None
    finding: Outlook
    tried: int
    """How many people played it. This count and those below take in unrated games too."""
    won: int
    stalled: int
    """How many people tried many times, and never won."""
    stopped: int
    """How many people played their last game against it, without ever having beaten it."""
    last_games: int
    """How many people played their last game against it."""


@dataclass(frozen=True)
class FeltStep:
    """The Elo gap from one tier to the next, in their own games (`ladder`) and in people's."""

    lower: str
    upper: str
    ladder: float
    felt: Range | None
    """The step as people's games show it, or None if too few people played both tiers."""
    wall: str | None
    """Why the step is a wall, or None if it is not."""


@dataclass(frozen=True)
class TableFigures:
    """What a board has if it is not a duel."""

    sides: tuple[tuple[int, ...], ...]
    """These are the seats of each side."""
    points: Range
    """People's part of the pot in all their games. With one side, it is their rate of success."""
    success: dict[str, Range]
    """With one side, how often each of the ladder's players succeeds when it has every seat."""


@dataclass(frozen=True)
class BoardSurvey:
    """What people's games show on one board. Ratings are in Elo."""

    board: Board | None
    """None for games whose board is not given."""
    name: str
    games: int
    people: int
    too_few_games: int
    """How many people played too few games for more than a rough rating."""
    median: int
    stands: str
    """Where the typical person stands among the tiers, in words."""
    bands: dict[str, int]
    """How many people stand below, between and above the tiers."""
    first_move: float
    """What moving first is worth between two sides."""
    tiers: list[TierFigures]
    steps: list[FeltStep]
    table: TableFigures | None = None

    @property
    def seating(self) -> Seating:
        """Return the board's seats and sides."""
        if self.table is None:
            return DUEL
        return Seating.of(sum(map(len, self.table.sides)), self.table.sides)


@dataclass(frozen=True, kw_only=True)
class PeopleSurvey:
    """The whole result of `people`: an account of the log, and figures by board and by person."""

    format: int = FORMAT
    game: str
    command: str
    rows: int
    rated: int
    moves_checked: str
    notes: list[str]
    left_out: list[Cause]
    boards: list[BoardSurvey]
    """The board with the most games comes first."""
    people: list[PersonRating]

    def json(self) -> bytes:
        """Return the content of `people.json`, laid out as `lined_json` would.

        People are encoded one at a time, since there may be a million.
        """
        file, encode = io.BytesIO(), json.JSONEncoder(ensure_ascii=False).encode
        data = as_json(replace(self, people=[]))
        for board in data["boards"]:
            if board["table"] is None:
                del board["table"]
        file.write(lined_json(data).removesuffix("]\n}\n").encode())
        for number, row in enumerate(map(_CELLS, self.people)):
            person = encode(dict(zip(_COLUMNS, row, strict=True)))
            file.write(f"{',' if number else ''}\n    {person}".encode())
        file.write(b"\n  ]\n}\n")
        return file.getvalue()

    def csv(self) -> bytes:
        """Return the content of `people.csv`, with a row for each person on each board."""
        return sheet_bytes([_COLUMNS, *map(_CELLS, self.people)], Path("people.csv"), "people")


def load_survey(path: Path) -> PeopleSurvey:
    """Read a `people.json`. Raise InputError if it is damaged."""
    what, fix = "survey of people", "run `people` again"
    survey = read_stored(path, PeopleSurvey, what, fix, SEATINGS_FORMAT)
    if not (survey.boards and all(map(_adds_up, survey.boards))):
        raise damaged_error(path, what, "its figures don't add up", fix)
    return survey


def _adds_up(board: BoardSurvey) -> bool:
    """Return whether a board's stored totals and names agree with each other."""
    names = {tier.name for tier in board.tiers}
    try:
        seating = board.seating
    except InputError:
        return False
    games_with_tiers = 0 if seating.seats == 1 else board.games
    successes = board.table.success if board.table else {}
    players = {name for name in names if name in successes or not STEP_NAME.fullmatch(name)}
    return (
        0 < board.people == sum(board.bands.values())
        and board.games > 0
        and games_with_tiers == sum(tier.games for tier in board.tiers)
        and (seating.side_count > 1 or players == {*successes})
        and all((tier.share is None) == (tier.predicted is None) for tier in board.tiers)
        and all({step.lower, step.upper} <= names for step in board.steps)
    )
