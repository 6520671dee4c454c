"""The ways to make a player between two others. Each is a dial from 0 (weak) to 1 (strong)."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...agents.core import Player
from ...agents.shipped import load_player
from ...agents.tables import Table, blend, l1_norm
from ...envs.core import Game, counted
from ..ladders import Entrant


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
    seats: tuple["Setting", ...] = ()
    """For a tier with a setting of its own in each seat."""


Lever = Callable[[float], Setting]


def _blended(start: Entrant, end: Entrant, tables: Sequence[Table], dial: float) -> Setting:
    return Setting(
        blend(tables[0], tables[1], dial), f"{dial:g} of the way from {start.name} to {end.name}"
    )


def _heated(entrant: Entrant, player: Any, scale: float, dial: float) -> Setting:
    temperature = float(f"{(player.temperature or 0) + scale * (1 / max(dial, 0.001) - 1):.4g}")
    temperature = round(min(temperature, 10_000), 6)
    text = f"{entrant.name} at temperature {temperature:g}"
    return _adjusted(entrant, player, "temperature", temperature, text)


def _budgeted(entrant: Entrant, player: Any, dial: float) -> Setting:
    budget = round(player.simulations**dial)
    text = f"{entrant.name} with {budget} simulations"
    return _adjusted(entrant, player, "simulations", budget, text)


def _levered(entrant: Entrant, player: Any, dial: float) -> Setting:
    name, most = player.lever
    value = round(1 + (most - 1) * dial, 2)
    return _adjusted(entrant, player, "lever", {name: value}, f"{entrant.name} at {name} {value:g}")


def heated(setting: Setting, temperature: float) -> Setting:
    """Of a table, or of a network that has a file of its own."""
    temperature = round(float(f"{temperature:.4g}"), 6)
    text = f"{setting.text} at temperature {temperature:g}" if temperature else setting.text
    return Setting(setting.player.adjusted("temperature", temperature), text)


def earlier_selves(entrant: Entrant, game: Game) -> list[Setting]:
    """A network as it was along its training and at the end, with no search, weakest first."""
    if not entrant.player.own_file():
        return []
    found = [
        (load_player(path, game), f"{entrant.name} after {counted(int(path.stem), 'generation')}")
        for path in entrant.player.earlier_files()
    ]
    found.append((entrant.player.adjusted("simulations", 0), f"{entrant.name} with no search"))
    variety = entrant.player.variety
    return [
        Setting(
            p.allowing(entrant.player.allow_stale).adjusted("temperature", 0).varied(variety), text
        )
        for p, text in found
    ]


def _aged(selves: Sequence[Setting], dial: float) -> Setting:
    """Each self has a stretch of the dial, along which it cools. So no rise is a jump."""
    index = min(max(math.ceil(dial * len(selves)) - 1, 0), len(selves) - 1)
    return heated(selves[index], 2 * (index + 1 - dial * len(selves)))


def _adjusted(entrant: Entrant, player: Player, key: str, value: Any, text: str) -> Setting:
    like = None if player.as_table() else entrant
    return Setting(player.adjusted(key, value), text, like, {key: value})


def levers(span: Sequence[Entrant], game: Game) -> list[Lever]:
    """For the players from a span's weak end to its strong end, most plausible first.

    A blend errs by a style of its own, a smaller search by seeing less, and an earlier
    generation by knowing less. Temperature errs by chance, though still towards the next-best
    moves, so it comes last. No lever mixes in random moves.
    """
    tables = [(e, table.on(game.board)) for e in span if (table := e.player.as_table())]
    tables = [(entrant, table) for entrant, table in tables if l1_norm(table.weights)]
    top = span[-1].player
    found: list[Lever] = []
    if len(tables) > 1:
        (start, weak), (end, strong) = tables[0], tables[-1]
        if len({weak.switch, strong.switch} - {None}) < 2:
            found.append(partial(_blended, start, end, (weak, strong)))
    if "simulations" in top.adjustable and top.describe()["simulations"]:
        found.append(partial(_budgeted, span[-1], top))
    if "lever" in top.describe():
        found.append(partial(_levered, span[-1], top))
    if selves := earlier_selves(span[-1], game):
        found.append(partial(_aged, selves))
    if tables:
        entrant, table = tables[-1]
        found.append(partial(_heated, entrant, table, 0.02 * l1_norm(table.weights)))
    if "temperature" in top.adjustable and not top.as_table():
        found.append(partial(_heated, span[-1], top, 1.0))
    return found
