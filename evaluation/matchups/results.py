"""The results of a batch on several boards, as matchups.json stores them, and the shares in them.

A *pairing* is a board that is named for two *sides*, such as decks, as in "aggro vs control". The
first side has the first seat. A *mirror* pairs a side with itself. A *share* is the fraction of
games won, with draws split evenly. Only a board with two sides can be a pairing. Any other is a
*table*, which has a win rate for each side, or with one side a rate of success.
"""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from statistics import harmonic_mean
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ...envs.core import MAX_GAMES, MAX_SEATS, InputError, Seating
from ...envs.io import read_stored
from ..balance.sides import even_rate, joint_win_rates, spread_of
from ..balance.tally import UNIT
from ..stats import ERROR, Estimate, Moments, estimate_data, mean_share, share_interval

FORMAT, SEATINGS_FORMAT = 1, 2
"""The file has the second format unless every board is a duel."""
MATCHUPS = "matchups.json"
EVEN = 0.5
"""This is the share of a side that is as strong as its opponents."""
_MOST_GAMES = MAX_SEATS * MAX_GAMES
"""A board is played once for each seat if the players differ."""


class BoardResult(BaseModel):
    """The games on a board with two sides, from the point of view of the first seat."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str
    sides: tuple[str, str] | None
    """These are by seat. They are None if the board is not in the table of matchups."""
    wins: int = Field(ge=0, le=_MOST_GAMES)
    draws: int = Field(ge=0, le=_MOST_GAMES)
    losses: int = Field(ge=0, le=_MOST_GAMES)
    independent_games: int = Field(ge=1)
    """Repeats of a game count once here, as does a deal that was played from several seats."""
    average_turns: float

    @model_validator(mode="after")
    def _check_totals(self) -> Self:
        """Raise `ValueError` if the counts contradict one another, as in a damaged file."""
        if self.independent_games > self.games:
            raise ValueError("its totals contradict one another")
        return self

    @property
    def games(self) -> int:
        """Return the number of games that were played on the board."""
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> Estimate:
        """Return the share of the first seat."""
        return _pooled_share([self])

    def from_second_seat(self) -> Self:
        """Return a copy whose wins and losses are those of the second seat."""
        return self.model_copy(update={"wins": self.losses, "losses": self.wins})


class TableResult(BaseModel):
    """The games on a board that has one side, or more than two."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str
    sides: tuple[tuple[int, ...], ...]
    """These are the seats of each side."""
    points: list[Moments]
    """These are each side's totals over the games, in which a whole win is worth `UNIT`."""
    independent_games: int = Field(ge=1)
    """Repeats of a game count once here, as does a deal that was played from several seats."""
    average_turns: float

    @model_validator(mode="after")
    def _check_totals(self) -> Self:
        """Raise `ValueError` if the fields contradict one another, as in a damaged file."""
        try:
            sides = self.seating.side_count
        except InputError:
            raise ValueError("its sides are no seating") from None
        if len(self.points) != sides or not all(
            own.are_possible()
            and self.independent_games <= own.samples <= _MOST_GAMES
            and own.total >= 0
            and own.squares <= own.total * UNIT
            for own in self.points
        ):
            raise ValueError("its totals contradict one another")
        return self

    @property
    def seating(self) -> Seating:
        """Return the board's seats and sides."""
        return Seating.of(sum(map(len, self.sides)), self.sides)

    @property
    def win_rates(self) -> list[Estimate]:
        """Return each side's win rate with its own 95% interval, or else the rate of success."""
        even = even_rate(self.seating)
        return [mean_share(own, UNIT, self.independent_games, par=even) for own in self.points]

    @property
    def joint_rates(self) -> list[Estimate]:
        """Return the rival sides' win rates, with intervals that hold together."""
        return joint_win_rates(self.points, UNIT, self.independent_games)


class Standing(NamedTuple):
    """How one side did against all the other sides that it met from both seats."""

    share: Estimate
    opponents: int
    verdict: Literal["strong", "weak", "not shown"]
    """A side is strong or weak if it is surely not even, allowing for testing every side."""


class Matchups(BaseModel):
    """What was played on each board. The shares in matchups.json are worked out from this."""

    format: int = FORMAT
    settings: dict[str, Any]
    players: tuple[str, ...] = Field(min_length=2, max_length=MAX_SEATS)
    """These are in the order of `--players`. One that has every seat is listed twice."""
    exchanged_seats: bool
    """The players differ, so each deal was played again until each had sat everywhere."""
    boards: list[BoardResult]
    tables: list[TableResult] = Field(default_factory=list)
    command: str
    stale: list[str]
    """There is a warning for each player that was trained on another version of the game."""

    @model_validator(mode="after")
    def _check_boards(self) -> Self:
        """Raise `ValueError` unless there are several boards, as in a damaged file."""
        if len(self.boards) + len(self.tables) < 2:
            raise ValueError("it has fewer than two boards")
        return self

    @cached_property
    def pairings(self) -> dict[tuple[str, str], BoardResult]:
        """Return the boards in the table of matchups, by their first side and their second."""
        return {board.sides: board for board in self.boards if board.sides}

    @cached_property
    def sides(self) -> list[str]:
        """Return the sides, in the order in which the boards first name them."""
        return [*dict.fromkeys(side for sides in self.pairings for side in sides)]

    def share_moving_first(self, side: str, opponent: str) -> Estimate | None:
        """Return the share of `side` in the first seat, or None if that pairing was not played."""
        board = self.pairings.get((side, opponent))
        return board.share if board else None

    def share_in_both_seats(self, side: str, opponent: str) -> Estimate | None:
        """Return the share of `side` over both seats, or None for a mirror or a missing pairing."""
        boards = self._in_both_seats(side, opponent)
        return _pooled_share(boards) if boards else None

    def _in_both_seats(self, side: str, opponent: str) -> list[BoardResult]:
        """Return the two boards on which these sides meet, from the point of view of `side`.

        There are none for a mirror, which says nothing of a side's strength. There are none either
        if one is missing, since the worth of the first move would then pass for strength.
        """
        first, second = self.pairings.get((side, opponent)), self.pairings.get((opponent, side))
        return [first, second.from_second_seat()] if first and second and side != opponent else []

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """Return the standing of each side that met another from both seats, strongest first."""
        standings = {}
        for side in self.sides:
            boards = [each for other in self.sides for each in self._in_both_seats(side, other)]
            if boards:
                sure = _pooled_share(boards, ERROR / len(self.sides))
                verdict = (
                    "strong" if sure.low > EVEN else "weak" if sure.high < EVEN else "not shown"
                )
                standings[side] = Standing(_pooled_share(boards), len(boards) // 2, verdict)
        return dict(sorted(standings.items(), key=lambda item: -item[1].share.value))

    def json_text(self) -> str:
        """Return the text of matchups.json, which adds each board's share and each side's."""
        data = self.model_dump(mode="json", exclude=None if self.tables else {"tables"})
        for stored, table in zip(data.get("tables", ()), self.tables, strict=True):
            stored["win_rates"] = [*map(estimate_data, table.win_rates)]
            if len(table.sides) > 1:
                stored["spread"] = estimate_data(spread_of(table.joint_rates))
        for stored, board in zip(data["boards"], self.boards, strict=True):
            stored["share"] = estimate_data(board.share)
        data["overall"] = {
            side: standing._asdict() | {"share": estimate_data(standing.share)}
            for side, standing in self.standings.items()
        }
        return json.dumps(data, indent=1) + "\n"


def _pooled_share(boards: Sequence[BoardResult], error: float = ERROR) -> Estimate:
    """Return the share over boards of equally many games, whose interval misses by chance `error`.

    Every board weighs the same, so one with few independent games limits the evidence. The harmonic
    mean allows for that.
    """
    outcomes = ((board.losses, board.draws, board.wins) for board in boards)
    counts = [sum(each) for each in zip(*outcomes, strict=True)]
    independent = len(boards) * harmonic_mean([board.independent_games for board in boards])
    return share_interval(counts, round(independent), error)


def load_matchups(path: Path) -> Matchups:
    """Read a matchups.json, or raise `InputError` if it is damaged."""
    return read_stored(path, Matchups, "table of matchups", "run `simulate` again", SEATINGS_FORMAT)
