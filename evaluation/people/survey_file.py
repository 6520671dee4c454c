"""The content of `people.json`, from which the page is drawn."""

import io
import json
from dataclasses import dataclass, fields, replace
from operator import attrgetter
from pathlib import Path
from typing import Literal

from ...envs.core import Board
from ...envs.io import as_json, damaged, lined_json, read_stored, sheet_bytes
from .log import Cause

FORMAT = 1
PEOPLE = "people.json"
Outlook = Literal["harder", "easier", "no clear gap", "too few games"]


@dataclass(frozen=True)
class Range:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, low: float, high: float, *_: float, places: int = 0) -> "Range":
        """Rounded, so that a library's last bits can't reach a file."""
        return cls(*(round(float(each), places) + 0.0 for each in (value, low, high)))


@dataclass(frozen=True, slots=True)
class PersonRating:
    """One person on one board. Only rated games are counted."""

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
    last_opponent: str


_COLUMNS = [each.name for each in fields(PersonRating)]
_CELLS = attrgetter(*_COLUMNS)


@dataclass(frozen=True)
class TierFigures:
    """People against one player of the ladder. A share is theirs, and None without games."""

    name: str
    probe: bool
    rating: Range
    games: int
    share: Range | None
    win_rate: float | None
    predicted: float | None
    finding: Outlook
    tried: int
    """This and the rest count people, and take in their unrated games too."""
    won: int
    stalled: int
    """They tried many times, and never won."""
    stopped: int
    """Their last game was against it, and they never beat it."""
    last_games: int
    """The people whose last game was against it."""


@dataclass(frozen=True)
class FeltStep:
    """From one tier to the next, in Elo: between the tiers, and as people's games show it."""

    lower: str
    upper: str
    ladder: float
    felt: Range | None
    """None with too few people."""
    wall: str | None
    """Why it is one."""


@dataclass(frozen=True)
class BoardSurvey:
    board: Board | None
    """None for games whose board is not given."""
    name: str
    games: int
    people: int
    too_few_games: int
    """The people who have."""
    median: int
    stands: str
    """Where the median does."""
    bands: dict[str, int]
    """How many people stand below, between and above the tiers."""
    first_move: float
    tiers: list[TierFigures]
    steps: list[FeltStep]


@dataclass(frozen=True, kw_only=True)
class PeopleSurvey:
    format: int = FORMAT
    game: str
    command: str
    rows: int
    rated: int
    moves_checked: str
    notes: list[str]
    left_out: list[Cause]
    boards: list[BoardSurvey]
    """The one with the most games first."""
    people: list[PersonRating]

    def json(self) -> bytes:
        """As `lined_json` would give it, without holding a million people several times over."""
        file, encode = io.BytesIO(), json.JSONEncoder(ensure_ascii=False).encode
        file.write(lined_json(as_json(replace(self, people=[]))).removesuffix("]\n}\n").encode())
        for number, row in enumerate(map(_CELLS, self.people)):
            person = encode(dict(zip(_COLUMNS, row, strict=True)))
            file.write(f"{',' * bool(number)}\n    {person}".encode())
        file.write(b"\n  ]\n}\n")
        return file.getvalue()

    def csv(self) -> bytes:
        return sheet_bytes([_COLUMNS, *map(_CELLS, self.people)], Path("people.csv"), "people")


def load_survey(path: Path) -> PeopleSurvey:
    what, fix = "survey of people", "run `people` again"
    survey = read_stored(path, PeopleSurvey, what, fix)
    if not (survey.boards and all(map(_adds_up, survey.boards))):
        raise damaged(path, what, "its figures don't add up", fix)
    return survey


def _adds_up(board: BoardSurvey) -> bool:
    names = {tier.name for tier in board.tiers}
    return (
        0 < board.people == sum(board.bands.values())
        and 0 < board.games == sum(tier.games for tier in board.tiers)
        and all((tier.share is None) == (tier.predicted is None) for tier in board.tiers)
        and all({step.lower, step.upper} <= names for step in board.steps)
    )
