"""The numbers that `sweep number` and `tune` can vary: a game's own, and a table's weights.

A *table* is a player that scores each move by a weighted sum of its features.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...envs.core import InputError, Tunable, find_tunable, unknown_number
from ...envs.io import normalize_name
from .setup import Setup
from .weights import average_weight, table_to_vary, with_weights

Point = tuple[float, ...]
"""A point has one value for each parameter that is varied."""

_WEIGHT_REACH = 3
"""By default, a weight may range up to this many times its present size, with either sign."""


@dataclass(frozen=True)
class Parameter:
    """One number that can be varied, with its current value and its range."""

    name: str
    current: float
    low: float
    high: float
    is_integer: bool = False
    tunable: Tunable | None = None
    """This is the game's declaration of the number. It is None for a table's weight."""

    @property
    def is_weight(self) -> bool:
        """Return whether this is a weight of the table, rather than a number of the game."""
        return self.tunable is None

    @property
    def span(self) -> float:
        """Return the width of the range."""
        return self.high - self.low

    def checked(self, value: float) -> float:
        """Return `value`, or raise `InputError` if the game does not allow it."""
        return self.tunable.checked(self.name, value) if self.tunable else value

    def nearest(self, value: float) -> float:
        """Return `value` clamped to the range, and rounded as a designer would type it.

        That is to about a hundredth of the range's width or finer, or for an integer to a whole
        number.
        """
        places = max(0, 2 - math.floor(math.log10(self.span)))
        value = min(max(round(value, 0 if self.is_integer else places), self.low), self.high)
        return int(value) if self.is_integer else float(value) + 0.0


def find_parameter(setup: Setup, typed: str) -> Parameter:
    """Return the game's number or the table's weight that a user named, with its default range."""
    game, typed = setup.game, typed.strip()
    if name := find_tunable(game.tunables, typed):
        tunable = game.tunables[name]
        current = game.value_of(name)
        return Parameter(name, current, tunable.low, tunable.high, tunable.whole, tunable)
    rows = {normalize_name(row): row for row in game.features}
    if not (row := rows.get(normalize_name(typed.removeprefix("weight:")))):
        raise InputError(unknown_number(game.name, [*game.tunables, *game.features], typed))
    table = table_to_vary(setup)
    current = table.weights.get(row, 0)
    reach = _WEIGHT_REACH * (abs(current) or average_weight(table))
    return Parameter(row, current, -reach, reach)


def check_distinct(parameters: Sequence[Parameter]) -> None:
    """Raise `InputError` if a parameter is named twice."""
    names = [parameter.name for parameter in parameters]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{name} is named twice: keep one")


def with_parameters(setup: Setup, parameters: Sequence[Parameter], point: Point) -> Setup:
    """Return `setup` with each parameter set to its value in `point`.

    A weight changes in the first player's table, in every seat that this player has.
    """
    numbers, weights = {}, {}
    for parameter, value in zip(parameters, point, strict=True):
        (weights if parameter.is_weight else numbers)[parameter.name] = value
    game, players = setup.game.with_numbers(numbers), setup.players
    if game.seating != setup.game.seating:
        raise InputError(
            f"these numbers seat {game.seating} in place of {setup.game.seating}: make each "
            "seating a board, and compare them with `simulate --boards`"
        )
    if weights:
        table = with_weights(table_to_vary(setup), weights)
        table.check(game)
        seats = zip(setup.names, players, strict=True)
        players = tuple(table if name == setup.names[0] else other for name, other in seats)
    return replace(setup, game=game, players=players)
