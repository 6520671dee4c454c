"""Laying even tiers under a trained Elite, in a number of games that is known beforehand.

`design` climbs between two given ends until its steps fit, however long that takes. A build has
a deadline and no bottom tier. So it rates what training left behind, and then goes down from
Elite, aiming each tier at the one above.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...agents.core import Player
from ...agents.tables import Table, l1_norm
from ...envs.core import Game, derive
from ..ladders import Entrant, Ladder
from ..play import Deal, Duels
from ..presentation.wording import percent
from ..running import Arena
from ..stats import ELO, Meeting, fit_ratings
from .aiming import aim_temperature
from .design import YARDSTICK, Design, logit, share_of
from .levers import Setting, earlier_selves, heated
from .tier_search import Found, Gauge

RATING_GAMES = 50
"""Per seat, for each of the two rungs above a rung."""
MOST_RUNGS = 10
LARGEST_STEP = 0.9
_SMALLEST_STEP = 0.6
_CLEARLY = 0.3
"""Logits, beyond the noise of a rating."""
_MEASURABLE = 3.5
"""Logits. One match can't measure a wider gap."""
_REACH = 0.85
"""The part of the way down to random play that tiers may use."""


@dataclass(frozen=True)
class _Rung:
    """A player at its best, which can be brought down to any level below."""

    setting: Setting
    height: float
    """Above random play, in logits."""


@dataclass(frozen=True)
class Room:
    """How much lies between random play and Elite on one board."""

    board: str
    logits: float
    unused: float = 0
    """Below the lowest tier."""

    @property
    def tiers(self) -> int:
        return 1 + max(int(_REACH * self.logits / logit(YARDSTICK)), 0)

    @property
    def subject(self) -> str:
        return "The game" if self.board == "default" else f"On {self.board}, the game"


def design_down(
    ladder: Ladder, tiers: int, games: int, arena: Arena, largest: float = LARGEST_STEP
) -> tuple[Design, list[Room]]:
    """The ladder has random play first and Elite last. Each tier is aimed in `games` a seat."""
    boards = [_rated(game, ladder.entrants, ladder.deal, arena) for game in ladder.games]
    rooms = [
        Room(game.board_name(game.board), rungs[-1].height)
        for game, rungs in zip(ladder.games, boards, strict=True)
    ]
    narrowest = min(rooms, key=lambda room: room.logits)
    steps = min(tiers - 1, max(int(_REACH * narrowest.logits / logit(_SMALLEST_STEP)), 1))
    design = Design([ladder.entrants[-1]])
    design.notes += [
        f"{room.subject}'s table rates above this Elite, which has had too little training: "
        "give more --minutes."
        for room, rungs in zip(rooms, boards, strict=True)
        if any(r.setting.player.as_table() and r.height > room.logits + _CLEARLY for r in rungs)
    ]
    if steps < tiers - 1:
        design.unmet.append(
            f"{narrowest.subject} has room for {steps + 1} tiers, not {tiers}, at steps of "
            f"{percent(_SMALLEST_STEP)} or more. Ask for that many, or train for longer."
        )
    sizes = [max(min(_REACH * room.logits / steps, logit(largest)), logit(0.55)) for room in rooms]
    gauges = [Gauge(game, replace(ladder.deal, games=games), arena, 0) for game in ladder.games]
    descents = [_descend(*each, steps) for each in zip(gauges, boards, sizes, strict=True)]
    columns, sizes = zip(*descents, strict=True)
    design.tiers[:0] = [list(found) for found in zip(*columns, strict=True)][::-1]
    design.targets = [[share_of(size) for size in sizes]] * steps
    spans = zip(rooms, sizes, strict=True)
    return design, [
        replace(room, unused=max(room.logits - steps * size, 0)) for room, size in spans
    ]


def _rated(game: Game, entrants: Sequence[Entrant], deal: Deal, arena: Arena) -> list[_Rung]:
    """Elite comes last."""
    top = entrants[-1]
    selves = earlier_selves(top, game)
    selves = selves[:: -math.ceil(len(selves) / (MOST_RUNGS - 3))][::-1]
    budget = top.player.describe()["simulations"]
    if (less := budget // 8) > 1:
        text = f"{top.name} with {less} simulations"
        selves.append(Setting(top.player.adjusted("simulations", less), text))
    # Without search, the last of its selves is Elite at its best.
    chain = [Setting(entrants[0].player, "random"), *selves[: None if budget else -1]]
    chain.append(Setting(top.player, top.name))
    pairs = [(a, b) for b in range(len(chain)) for a in (b - 1, b - 2) if a >= 0]
    tables = [Setting(each.player, each.name) for each in entrants[1:-1]]
    spread = range(0, len(chain) - 1, 2)
    pairs += [(a, len(chain) + number) for number in range(len(tables)) for a in spread]
    players = {str(number): each.player for number, each in enumerate([*chain, *tables])}
    deal = replace(deal, games=RATING_GAMES, seed=derive(deal.seed, "rating"))
    arena.run([duels := Duels(game, players, [(str(a), str(b)) for a, b in pairs], deal)])
    meetings = [
        Meeting(int(a), int(b), cell.games, cell.wins + cell.draws / 2)
        for (a, b), cell in duels.cells.items()
    ]
    elo = fit_ratings(meetings, seat_term=False).elo
    rungs = [_Rung(s, (e - elo[0]) / ELO) for s, e in zip([*chain, *tables], elo, strict=True)]
    return [*rungs[len(chain) :], *rungs[1 : len(chain)]]


def _descend(
    gauge: Gauge, rungs: Sequence[_Rung], size: float, steps: int, may_redo: bool = True
) -> tuple[list[Found], float]:
    """The tiers, strongest first, and the size of their steps."""
    upper, found = rungs[-1].setting.player, []
    for step in range(1, steps + 1):
        candidates = _candidates(rungs, rungs[-1].height - step * size)
        found.append(Found(setting := _brought_down(gauge, upper, candidates, size)))
        gauge.arena.note(f"Found a tier: {setting.text}")
        upper, needed = setting.player, (steps - step) * size
        # Ratings add up only roughly, so make sure that the last steps will fit.
        if may_redo and 0 < needed < _MEASURABLE:
            left = logit(gauge.share(upper, Table(), share_of(needed)).value)
            if left < needed and (smaller := 0.9 * (step * size + left) / steps) > logit(0.55):
                return _descend(gauge, rungs, smaller, steps, may_redo=False)
    return found, size


def _candidates(rungs: Sequence[_Rung], height: float) -> list[_Rung]:
    """A table if one will do, since designers can read it; else the least that has to be spoilt."""
    above = [rung for rung in rungs[:-1] if rung.height > height + _CLEARLY]
    above = [rung for rung in above if not rung.setting.player.plays_on_copies]
    tables = [r for r in above if r.setting.player.as_table() and r.height < height + 3]
    networks = sorted((r for r in above if not r.setting.player.as_table()), key=lambda r: r.height)
    return [*tables, *networks, rungs[-1]]


def _brought_down(gauge: Gauge, upper: Player, rungs: Sequence[_Rung], size: float) -> Setting:
    """The first of `rungs` that is strong enough, weakened until it fits."""
    for rung in rungs:
        weakened = partial(_weakened, rung.setting, gauge.game)
        if heat := aim_temperature(gauge, upper, lambda h, w=weakened: w(h).player, size):
            return weakened(heat)
    return rungs[-1].setting


def _weakened(setting: Setting, game: Game, heat: float) -> Setting:
    """Search gives way first. A searcher that blunders at random would fit no single scale."""
    player = setting.player
    if table := player.as_table():
        return heated(setting, 0.05 * l1_norm(table.on(game.board).weights) * heat)
    if not player.plays_on_copies:
        return heated(setting, heat)
    budget = player.describe()["simulations"]
    if (less := round(budget / (1 + 4 * heat))) > 1:
        return Setting(
            player.adjusted("simulations", less), f"{setting.text} with {less} simulations"
        )
    plain = Setting(player.adjusted("simulations", 0), f"{setting.text} with no search")
    return heated(plain, max(math.log(6 * heat / budget), 0) / 2)
