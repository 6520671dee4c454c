"""The levers: the ways to make players of any strength out of the players that exist.

A lever is a function from a dial, which runs from 0 (weakest) to 1 (strongest), to a player. To add
one, write a function that makes it, and list that in `_LEVER_KINDS`. `calibrate` then tries it.

A *table* is a player made of feature weights. A network's *generations* are the checkpoints of its
training. *Temperature* is how far a player strays from its best move, and *simulations* are the
size of its search.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from ...agents.core import Manner, Player
from ...agents.shipped import load_player
from ...agents.tables import Table, blend, l1_norm
from ...envs.core import Game, counted
from ..ladders import Entrant

_TABLE_TEMPERATURE = 0.05
"""A table's temperature at the middle of its dial, as a part of the sum of its weights' sizes."""
_HIGHEST_TEMPERATURE = 10_000
_GENERATION_TEMPERATURE = 2
"""The temperature at which each generation starts its stretch of the dial."""


@dataclass(frozen=True)
class Setting:
    """A player that a lever made, with what is needed to describe it and to write it down."""

    player: Player
    text: str
    """What it is, in a designer's words."""
    like: Entrant | None = None
    """For a player that is not a table, the one that it is a weaker copy of."""
    keys: Mapping[str, Any] | None = None
    """The ladder keys that turn `like` into this player."""
    seats: tuple["Setting", ...] = ()
    """For a tier that differs by seat, the setting in each."""


LeverKind = Literal["table", "network", "search"]
"""A build makes a tier by a table's temperature, by its network's, or by a smaller search."""


class Dial(NamedTuple):
    """Where a build found a tier."""

    lever: LeverKind
    value: Annotated[float, Field(ge=0, le=1)]


Lever = Callable[[float], Setting]
"""Makes the player for a dial from 0 (weakest) to 1 (strongest)."""

Span = Sequence[Entrant]
"""The players that levers are made from, weakest first. Most levers weaken only the last."""


def levers(span: Span, game: Game, manner: Manner | None = None) -> list[Lever]:
    """Return the levers that a span offers on the game's board, the most human-looking first.

    With a `manner`, every player that they make has it, if it is of a kind that can.
    """
    made = filter(None, (make(span, game) for make in _LEVER_KINDS))
    return [lever if manner is None else partial(_in_manner, lever, manner) for lever in made]


def own_lever(entrant: Entrant, game: Game, manner: Manner) -> Lever:
    """Return the lever that weakens a table or a network itself: its search, or its temperature.

    `build` uses this, so that all of its tiers share one network, whose sight has been measured.
    """
    kinds = _search_lever, _table_temperature_lever, _network_temperature_lever
    return partial(
        _in_manner, next(filter(None, (make([entrant], game) for make in kinds))), manner
    )


def _in_manner(lever: Lever, manner: Manner, dial: float) -> Setting:
    """Return the lever's setting at `dial`, with its player in this manner."""
    setting = lever(dial)
    return replace(setting, player=setting.player.in_manner(manner))


def _blend_lever(span: Span, game: Game) -> Lever | None:
    """Return a lever that blends the span's first table into its last, if they can be blended."""
    tables = _tables_in(span, game)
    if len(tables) < 2:
        return None
    (weak_entrant, weak), (strong_entrant, strong) = tables[0], tables[-1]
    if len({weak.switch, strong.switch} - {None}) > 1:  # Their endgames start at different times.
        return None

    def blend_at(dial: float) -> Setting:
        """Return the blend that is `dial` of the way to the stronger table."""
        text = f"{dial:g} of the way from {weak_entrant.name} to {strong_entrant.name}"
        return Setting(blend(weak, strong, dial), text)

    return blend_at


def _search_lever(span: Span, game: Game) -> Lever | None:
    """Return a lever that cuts the simulations of the span's last player, if it searches."""
    top = span[-1]
    most = _simulations_of(top.player)

    def search_at(dial: float) -> Setting:
        """Return the player with from 1 to all of its simulations, on a logarithmic scale."""
        return _with_simulations(top, round(most**dial))

    return search_at if most else None


def _bot_lever(span: Span, game: Game) -> Lever | None:
    """Return a lever that lowers the number which a user's bot declares as its `lever`.

    It is None unless the span's last player is such a bot.
    """
    top = span[-1]
    if "lever" not in top.player.describe():
        return None
    bot: Any = top.player
    name, most = bot.lever

    def bot_at(dial: float) -> Setting:
        """Return the bot with its number between 1 and the value that the ladder gives it."""
        value = round(1 + (most - 1) * dial, 2)
        return _with_key(top, bot, "lever", {name: value}, f"{top.name} at {name} {value:g}")

    return bot_at


def _generation_lever(span: Span, game: Game) -> Lever | None:
    """Return a lever that runs through the generations of the span's last player, if a network.

    Each generation has an equal stretch of the dial, along which its temperature falls to 0. So
    strength drops where the next takes over, and never jumps upwards past a target.
    """
    generations = network_generations(span[-1], game)

    def generation_at(dial: float) -> Setting:
        """Return the generation whose stretch holds the dial, at its temperature there."""
        place = dial * len(generations)
        index = min(max(math.ceil(place) - 1, 0), len(generations) - 1)
        return _at_temperature(generations[index], _GENERATION_TEMPERATURE * (index + 1 - place))

    return generation_at if generations else None


def _table_temperature_lever(span: Span, game: Game) -> Lever | None:
    """Return a lever that raises the temperature of the span's last table, if it has one."""
    tables = _tables_in(span, game)
    if not tables:
        return None
    entrant, table = tables[-1]
    return _temperature_lever(entrant, table, _TABLE_TEMPERATURE * l1_norm(table.weights))


def _network_temperature_lever(span: Span, game: Game) -> Lever | None:
    """Return a lever that raises the temperature of the span's last player.

    It is None if that player is a table, or has no temperature to set.
    """
    top = span[-1]
    if "temperature" not in top.player.adjustable or top.player.as_table():
        return None
    return _temperature_lever(top, top.player, 1.0)


_LEVER_KINDS = (
    _blend_lever,
    _search_lever,
    _bot_lever,
    _generation_lever,
    _table_temperature_lever,
    _network_temperature_lever,
)
"""Every lever, in the order in which they are tried.

A blend errs by a style of its own, a smaller search by seeing less, and an earlier generation by
knowing less. Temperature errs by chance, though still towards the next-best moves, so it comes
last. No lever mixes in random moves, and a tier's manner keeps it from the mistakes that no person
would make.
"""


def network_generations(entrant: Entrant, game: Game) -> list[Setting]:
    """Return a network's saved generations and then its final self, with no search or temperature.

    The list is empty for a player that has no file of its own.
    """
    final = entrant.player
    if not final.own_file():
        return []
    versions = [
        (load_player(path, game), f"{entrant.name} after {counted(int(path.stem), 'generation')}")
        for path in final.earlier_files()
    ]
    versions.append((final.adjusted("simulations", 0), f"{entrant.name} with no search"))
    settings = []
    for player, text in versions:
        greedy = player.allowing_stale(final.allow_stale).adjusted("temperature", 0)
        settings.append(Setting(greedy.varied(final.variety), text))
    return settings


def _tables_in(span: Span, game: Game) -> list[tuple[Entrant, Table]]:
    """Return each entrant that is a table, with its table for this board.

    A table whose weights are all 0, which is random play, is left out.
    """
    tables = []
    for entrant in span:
        table = entrant.player.as_table()
        if table and l1_norm(table.on(game.board).weights):
            tables.append((entrant, table.on(game.board)))
    return tables


def _simulations_of(player: Player) -> int:
    """Return the player's simulations a move, or 0 if it has none that a ladder can set."""
    return player.describe()["simulations"] if "simulations" in player.adjustable else 0


def weakening(dial: float) -> float:
    """Map a dial to a factor that is 0 at the strong end, 1 halfway and 999 at the weak end."""
    return 1 / max(dial, 0.001) - 1


def _temperature_lever(entrant: Entrant, player: Any, scale: float) -> Lever:
    """Return a lever that adds `scale` times `weakening(dial)` to the player's temperature.

    `player` is the entrant's player, or its table for one board.
    """

    def temperature_at(dial: float) -> Setting:
        """Return the player at the temperature for this dial."""
        temperature = (player.temperature or 0) + scale * weakening(dial)
        temperature = round_temperature(min(temperature, _HIGHEST_TEMPERATURE))
        text = f"{entrant.name} at temperature {temperature:g}"
        return _with_key(entrant, player, "temperature", temperature, text)

    return temperature_at


def _at_temperature(network: Setting, temperature: float) -> Setting:
    """Return the setting `network` with its player at this temperature, and its text saying so."""
    temperature = round_temperature(temperature)
    text = f"{network.text} at temperature {temperature:g}" if temperature else network.text
    return Setting(network.player.adjusted("temperature", temperature), text)


def round_temperature(temperature: float) -> float:
    """Round to four figures, and to the six decimal places that a player keeps."""
    return round(float(f"{temperature:.4g}"), 6)


def _with_simulations(entrant: Entrant, simulations: int) -> Setting:
    """Return the entrant's player with this many simulations a move."""
    text = f"{entrant.name} with {simulations} simulations"
    return _with_key(entrant, entrant.player, "simulations", simulations, text)


def _with_key(entrant: Entrant, player: Player, key: str, value: Any, text: str) -> Setting:
    """Return a setting of `player` in which the ladder file's `key` is changed to `value`.

    `player` is the entrant's player, or its table for one board. `text` describes the result.
    """
    like = None if player.as_table() else entrant
    return Setting(player.adjusted(key, value), text, like, {key: value})
