"""A number that can be moved: one of the game's, or a weight of the players' table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...envs.core import InputError, Tunable, number_named, unknown_number
from ...envs.io import fold
from ..balance.setup import Setup
from ..balance.weight_sweep import swept_table, usual_weight, with_weights

Point = tuple[float, ...]
"""A value for each knob."""


@dataclass(frozen=True)
class Knob:
    name: str
    now: float
    low: float
    high: float
    whole: bool = False
    declared: Tunable | None = None
    """None for a weight."""

    def checked(self, value: float) -> float:
        return self.declared.checked(self.name, value) if self.declared else value

    def nearest(self, value: float) -> float:
        """Inside the range, and with no more digits than a designer would type."""
        places = max(0, 2 - math.floor(math.log10(self.high - self.low)))
        value = min(max(round(value, 0 if self.whole else places), self.low), self.high)
        return int(value) if self.whole else float(value) + 0.0


def find_knob(setup: Setup, typed: str) -> Knob:
    """With its declared range. A weight's is three times its size, either way."""
    game, typed = setup.game, typed.strip()
    if name := number_named(game.tunables, typed):
        each = game.tunables[name]
        return Knob(name, game.value_of(name), each.low, each.high, each.whole, each)
    rows = {fold(row): row for row in game.features}
    if not (row := rows.get(fold(typed.removeprefix("weight:")))):
        raise InputError(unknown_number(game.name, [*game.tunables, *game.features], typed))
    table = swept_table(setup)
    now = table.weights.get(row, 0)
    reach = 3 * (abs(now) or usual_weight(table))
    return Knob(row, now, -reach, reach)


def each_once(knobs: Sequence[Knob]) -> None:
    names = [knob.name for knob in knobs]
    for name in (name for name in names if names.count(name) > 1):
        raise InputError(f"{name} is named twice: keep one")


def turned(setup: Setup, knobs: Sequence[Knob], point: Point) -> Setup:
    """A weight moves in the first player's table, and in the second's if that is the same one."""
    moved = list(zip(knobs, point, strict=True))
    game = setup.game.with_numbers({knob.name: value for knob, value in moved if knob.declared})
    players = setup.players
    if weights := {knob.name: value for knob, value in moved if not knob.declared}:
        table = with_weights(swept_table(setup), weights)
        table.check(game)
        players = table, table if setup.names[0] == setup.names[1] else players[1]
    return replace(setup, game=game, players=players)
