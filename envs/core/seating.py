"""Who sits at a game's table, who wins together, and what a finished game is worth to each.

A *seat* is one player's place, numbered from 0. A *side* is the seats that win together: a team, or
one seat by itself. A game with one side is played alone or in co-operation, and is won or failed.

Every game has a *pot* of points, which the winning sides share, and all sides share in a draw. The
pot is a whole number that any count of winners divides. With two sides it is 2, so that a game is
counted in half points.

docs/reference/ports.md specifies these sums for the exports, so no result here may change.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, TypeVar

from .errors import InputError
from .limits import MAX_SEATS

Winner = int | tuple[int, ...] | None
"""The seat that won, or several in rising order. None is a draw, or with one side a failure."""
LOST, DRAWN, WON = -1, 0, 1
"""These are a game's outcomes for one seat. A win that is shared with other sides is a win."""

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_Player = TypeVar("_Player")


@dataclass(frozen=True)
class Seating:
    """A game's seats on one board, grouped into sides."""

    sides: tuple[tuple[int, ...], ...]
    """Each side lists its seats in rising order, and the sides go by their lowest seats."""

    @classmethod
    def of(cls, seats: Any, teams: Any = None) -> "Seating":
        """Return the seating that a game's `seats` and `teams` declare, or raise `InputError`.

        The error begins with the name of the attribute that is wrong.
        """
        if not _is_whole(seats) or not 1 <= seats <= MAX_SEATS:
            raise InputError(
                f"seats must be the number of players, from 1 to {MAX_SEATS}, not {seats!r:.80}"
            )
        if teams is None or (_is_listing(teams) and not teams):
            return cls(tuple((seat,) for seat in range(seats)))
        are_lists = _is_listing(teams) and all(_is_listing(team) and team for team in teams)
        listed = [seat for team in teams for seat in team] if are_lists else []
        if not all(map(_is_whole, listed)) or sorted(listed) != [*range(seats)]:
            raise InputError(
                f"teams must be lists of seats that name each of 0 to {seats - 1} once, as "
                f"[[0, 2], [1, 3]] does for four seats, not {teams!r:.80}"
            )
        return cls(tuple(sorted(tuple(sorted(map(int, team))) for team in teams)))

    @cached_property
    def side_of(self) -> tuple[int, ...]:
        """Return the index of each seat's side."""
        by_seat = {seat: index for index, side in enumerate(self.sides) for seat in side}
        return tuple(by_seat[seat] for seat in range(len(by_seat)))

    @cached_property
    def seats(self) -> int:
        """Return the number of seats."""
        return len(self.side_of)

    @cached_property
    def side_count(self) -> int:
        """Return the number of sides."""
        return len(self.sides)

    @cached_property
    def is_duel(self) -> bool:
        """Return whether two seats play against each other, and nobody else plays."""
        return self.seats == self.side_count == 2

    @property
    def has_partners(self) -> bool:
        """Return whether some side has more than one seat."""
        return self.seats > self.side_count

    @cached_property
    def pot(self) -> int:
        """Return the points that one game is worth."""
        return math.lcm(2, *range(1, self.side_count + 1))

    # What a finished game is worth

    def winner_among(self, seats: Iterable[int]) -> Winner:
        """Return the `Winner` of a game that these seats won. If all rivals did, it is a draw."""
        seats = sorted({*seats})
        if not seats or 1 < self.side_count == len({self.side_of[seat] for seat in seats}):
            return None
        return seats[0] if len(seats) == 1 else tuple(seats)

    def winning_sides(self, winner: Winner) -> set[int]:
        """Return the indices of the sides that won. A team wins if any of its seats is named."""
        if winner is None:
            return set()
        return {self.side_of[seat] for seat in (winner if isinstance(winner, tuple) else [winner])}

    def outcome(self, winner: Winner, seat: int) -> int:
        """Return `WON`, `DRAWN` or `LOST`: how a game with this `winner` ended for `seat`."""
        if winner is None:
            return LOST if self.side_count == 1 else DRAWN
        if isinstance(winner, tuple):
            return WON if self.side_of[seat] in self.winning_sides(winner) else LOST
        return WON if self.side_of[winner] == self.side_of[seat] else LOST

    def points(self, winner: Winner, seat: int) -> int:
        """Return the part of the `pot` that the side of `seat` takes from a finished game."""
        outcome = self.outcome(winner, seat)
        if outcome == WON:
            is_shared = isinstance(winner, tuple)
            return self.pot // len(self.winning_sides(winner)) if is_shared else self.pot
        return self.pot // self.side_count if outcome == DRAWN else 0

    def lead(self, scores: Sequence[float], seat: int) -> float:
        """Return the score of the side of `seat`, less the mean of the other sides' scores.

        `scores` is by seat, and a team's score is the mean of its seats'. With one side, the lead
        is that side's score.
        """
        if self.is_duel:
            return scores[seat] - scores[1 - seat]
        by_side = [_mean([scores[each] for each in side]) for side in self.sides]
        own = by_side.pop(self.side_of[seat])
        return own - _mean(by_side) if by_side else own

    # Two players at one table

    @cached_property
    def places(self) -> tuple[tuple[int, ...], ...]:
        """Return the groups of seats that one player takes in turn, while another fills the rest.

        They are the sides if there are more than two, and the single seats if there is one. Of two
        sides there is only the first, since the second's games are those of the other player.
        """
        if self.side_count == 1:
            return tuple((seat,) for seat in range(self.seats))
        return self.sides[:1] if self.side_count == 2 else self.sides

    @property
    def rotation(self) -> tuple[tuple[int, ...], ...]:
        """Return `places`, with the second of two sides too, so that they cover every seat."""
        return self.sides if self.side_count == 2 else self.places

    def line_up(self, player: _Player, others: _Player, place: int = 0) -> list[_Player]:
        """Return who sits in each seat, with `player` in one of `places` and `others` elsewhere."""
        return [player if seat in self.places[place] else others for seat in range(self.seats)]

    # Words

    def seat_name(self, seat: int) -> str:
        """Return "first", "second" and so on, which is how people are told of a seat."""
        return _ORDINALS[seat]

    def group_name(self, seats: Sequence[int]) -> str:
        """Return a phrase such as "the third seat", or "the first and third seats"."""
        *others, last = map(self.seat_name, seats)
        return f"the {', '.join(others)} and {last} seats" if others else f"the {last} seat"

    def __str__(self) -> str:
        """Return a phrase such as "4 seats in 2 teams"."""
        if self.side_count == 1:
            return "one seat" if self.seats == 1 else f"{self.seats} seats that co-operate"
        return f"{self.seats} seats" + (f" in {self.side_count} teams" if self.has_partners else "")


DUEL = Seating(((0,), (1,)))
"""Two seats play against each other. A game has this seating unless it declares another."""


def _mean(values: Sequence[float]) -> float:
    """Return the mean, added up from left to right as every port does, and as `sum` does not."""
    total = 0.0
    for value in values:
        total += value
    return total / len(values)


def _is_whole(value: Any) -> bool:
    """Return whether `value` is an integer, and not a boolean."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def _is_listing(value: Any) -> bool:
    """Return whether `value` is one of the containers in which people list seats."""
    return isinstance(value, list | tuple | set | frozenset | range)
