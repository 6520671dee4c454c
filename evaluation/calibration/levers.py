"""The ways to make a player between two others. Each is a dial from 0 (weak) to 1 (strong)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ...agents.core.player import Player
from ...agents.tables.blending import blend, l1_norm, with_temperature
from ...agents.tables.table import Table
from ...envs.core.game import Game
from ..ladders.ladder import Entrant


@dataclass(frozen=True)
class Setting:
    """A player that a lever made."""

    player: Player
    text: str
    """What it is, in a designer's words."""
    like: Entrant | None = None
    """For a player that is not a table: the one that it is a weaker copy of."""
    keys: Mapping[str, Any] | None = None
    """And the ladder keys that weaken it."""


Lever = Callable[[float], Setting]


def _blended(start: Entrant, end: Entrant, tables: Sequence[Table], dial: float) -> Setting:
    return Setting(
        blend(tables[0], tables[1], dial), f"{dial:g} of the way from {start.name} to {end.name}"
    )


def _heated(entrant: Entrant, player: Any, scale: float, dial: float) -> Setting:
    temperature = float(f"{(player.temperature or 0) + scale * (1 / max(dial, 0.001) - 1):.4g}")
    temperature = round(min(temperature, 10_000), 6)
    text = f"{entrant.name} at temperature {temperature:g}"
    if isinstance(player, Table):
        return Setting(with_temperature(player, temperature), text)
    keys = {"temperature": temperature}
    return Setting(replace(player, **keys), text, entrant, keys)


def _budgeted(entrant: Entrant, player: Any, dial: float) -> Setting:
    keys = {"simulations": round(player.simulations**dial)}
    return Setting(
        replace(player, **keys),
        f"{entrant.name} with {keys['simulations']} simulations",
        entrant,
        keys,
    )


def levers(span: Sequence[Entrant], game: Game) -> list[Lever]:
    """For the players from a span's weak end to its strong end, most plausible first.

    A blend errs by a style of its own, and a smaller search by seeing less. Temperature errs
    by chance, though still towards the next-best moves, so it comes last. No lever mixes in
    random moves.
    """
    tables = [(e, e.player.on(game.board)) for e in span if isinstance(e.player, Table)]
    tables = [(entrant, table) for entrant, table in tables if l1_norm(table.weights)]
    top: Any = span[-1].player
    found: list[Lever] = []
    if len(tables) > 1:
        (start, weak), (end, strong) = tables[0], tables[-1]
        if len({weak.switch, strong.switch} - {None}) < 2:
            found.append(partial(_blended, start, end, (weak, strong)))
    if hasattr(top, "simulations"):
        found.append(partial(_budgeted, span[-1], top))
    if tables:
        entrant, table = tables[-1]
        found.append(partial(_heated, entrant, table, 0.02 * l1_norm(table.weights)))
    if hasattr(top, "temperature") and not isinstance(top, Table):
        found.append(partial(_heated, span[-1], top, 1.0))
    return found
