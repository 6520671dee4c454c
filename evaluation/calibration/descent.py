"""The planner of `build`, which lays even tiers under a trained Elite, from the top down.

*Elite* is the strongest player, a network. A *table* is a player made of feature weights, and a
*lever* is a way to weaken a player by degrees. A step's size is the upper tier's *share* of its
games against the lower, or that share's log odds, in *logits*.

`climb` works between two given ends until its steps fit, however long that takes. A build has a
deadline and no bottom tier. So it rates the players that training left behind (the *rungs*), which
tells it the size of its steps. Then it tunes each tier against the one above, in a number of games
that is known beforehand.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...agents.core import Player
from ...agents.tables import Table
from ...envs.core import Game, derive
from ..ladders import Entrant, Ladder
from ..play import Duels
from ..presentation.wording import percent
from ..running import Arena
from ..stats import ELO, Meeting, fit_ratings
from .aiming import Outcome, aim_lever
from .design import YARDSTICK, Design, FoundTier, by_tier
from .levers import Setting, levers, network_generations
from .measuring import Referee, logit, share_of
from .request import SMALLEST_STEP

RATING_GAMES = 50
"""The games a seat in each of the matches that rate the rungs."""
MOST_RUNGS = 10
"""The most players in the chain that is rated, from random play up to Elite."""
LARGEST_STEP = 0.9
"""The largest share that a tier takes from the one below, unless the user gives another."""
_SMALLEST_PLANNED_STEP = 0.6
"""A build makes fewer tiers than it was asked for, rather than plan steps smaller than this."""
_RATING_NOISE = 0.3
"""In logits. A rung is clearly above a height only if it is rated this much higher."""
_WIDEST_MEASURABLE = 3.5
"""In logits. One match can't measure a wider gap."""
_MOST_TABLE_WEAKENING = 3
"""In logits. A table is not used for a tier that is further below it than this."""
_USABLE_ROOM = 0.85
"""The part of the way down to random play that tiers may use."""
_FIRST_GUESS = 0.4
"""The part of the way down a lever at which a search starts."""


@dataclass(frozen=True)
class _Rung:
    """A trained player at its best, which a lever can bring down to any level below."""

    entrant: Entrant
    height: float
    """Its rating above random play, in logits."""

    @property
    def is_table(self) -> bool:
        """Whether the player is a table of weights."""
        return bool(self.entrant.player.as_table())


@dataclass(frozen=True)
class Room:
    """The gap in strength between random play and Elite on one board, in `logits`."""

    board: str
    logits: float
    unused: float = 0
    """The logits between random play and the lowest tier."""

    @property
    def tiers(self) -> int:
        """How many tiers would fit, Elite included, if each step had the share `YARDSTICK`."""
        return 1 + max(int(_USABLE_ROOM * self.logits / logit(YARDSTICK)), 0)

    @property
    def subject(self) -> str:
        """The words that open a sentence about the game on this board."""
        return "The game" if self.board == "default" else f"On {self.board}, the game"


class _Descent(NamedTuple):
    """The new tiers on one board."""

    found: list[FoundTier]
    """Weakest first."""
    step_size: float
    """In logits."""


def design_down(
    ladder: Ladder, tiers: int, games: int, arena: Arena, largest_step: float = LARGEST_STEP
) -> tuple[Design, list[Room]]:
    """Return a design of evenly spaced tiers that ends in Elite, and the room on each board.

    The ladder has random play first, then any trained table, and Elite last. `tiers` counts Elite.
    Each of the others is tuned with a budget of `games` in each seat. No step is aimed at a share
    above `largest_step`.
    """
    design = Design([ladder.entrants[-1]])

    # Rate what training left behind. Elite's height is the room.
    rungs_by_board = [_rate_rungs(game, ladder, arena) for game in ladder.games]
    rooms = []
    for game, rungs in zip(ladder.games, rungs_by_board, strict=True):
        room = Room(game.board_name(game.board), rungs[-1].height)
        rooms.append(room)
        if any(rung.is_table and rung.height > room.logits + _RATING_NOISE for rung in rungs):
            design.notes.append(
                f"{room.subject}'s table rates above this Elite, which has had too little "
                "training: give more --minutes."
            )

    # The narrowest board decides how many steps there are.
    narrowest = min(rooms, key=lambda room: room.logits)
    most_steps = max(int(_USABLE_ROOM * narrowest.logits / logit(_SMALLEST_PLANNED_STEP)), 1)
    steps = min(tiers - 1, most_steps)
    if steps < tiers - 1:
        design.unmet.append(
            f"{narrowest.subject} has room for {steps + 1} tiers, not {tiers}, at steps of "
            f"{percent(_SMALLEST_PLANNED_STEP)} or more. Ask for that many, or train for longer."
        )

    # Go down each board in steps as large as its own room allows.
    descents = []
    for game, rungs, room in zip(ladder.games, rungs_by_board, rooms, strict=True):
        size = min(_USABLE_ROOM * room.logits / steps, logit(largest_step))
        referee = Referee(game, replace(ladder.deal, games=games), arena)
        descents.append(_descend(referee, rungs, max(size, logit(SMALLEST_STEP)), steps))
    design.tiers[:0] = by_tier([descent.found for descent in descents])
    design.targets = [[share_of(descent.step_size) for descent in descents]] * steps
    return design, [
        replace(room, unused=max(room.logits - steps * descent.step_size, 0))
        for room, descent in zip(rooms, descents, strict=True)
    ]


def _rate_rungs(game: Game, ladder: Ladder, arena: Arena) -> list[_Rung]:
    """Play the trained players on one board, and return them as rungs with their ratings.

    Tables come first, then Elite's weaker versions, and Elite last.
    """
    random_play, *tables, elite = ladder.entrants
    chain = [random_play, *_weaker_versions(elite, game), elite]
    entrants = [*chain, *tables]

    # Each player of the chain meets the two below it, and each table meets every second one.
    pairs = [(low, high) for high in range(len(chain)) for low in (high - 1, high - 2) if low >= 0]
    for table in range(len(chain), len(entrants)):
        pairs += [(link, table) for link in range(0, len(chain) - 1, 2)]
    players = {str(number): entrant.player for number, entrant in enumerate(entrants)}
    deal = replace(ladder.deal, games=RATING_GAMES, seed=derive(ladder.deal.seed, "rating"))
    duels = Duels(game, players, [(str(first), str(second)) for first, second in pairs], deal)
    arena.run([duels])

    meetings = [
        Meeting(int(first), int(second), cell.games, cell.wins + cell.draws / 2)
        for (first, second), cell in duels.cells.items()
    ]
    ratings = fit_ratings(meetings, seat_term=False).elo
    heights = (ratings - ratings[0]) / ELO
    rungs = [_Rung(entrant, height) for entrant, height in zip(entrants, heights, strict=True)]
    return [*rungs[len(chain) :], *rungs[1 : len(chain)]]


def _weaker_versions(elite: Entrant, game: Game) -> list[Entrant]:
    """Return evenly spaced checkpoints of Elite's training, and then Elite with less search."""
    generations = network_generations(elite, game)
    # Three places in the chain go to random play, the smaller search and Elite itself.
    stride = math.ceil(len(generations) / (MOST_RUNGS - 3))
    versions = [Entrant(setting.text, setting.player) for setting in generations[::-stride]][::-1]
    simulations = elite.player.describe()["simulations"]
    if not simulations:
        return versions[:-1]  # The last of them is Elite itself.
    fewer = simulations // 8
    if fewer > 1:
        name = f"{elite.name} with {fewer} simulations"
        versions.append(Entrant(name, elite.player.adjusted("simulations", fewer)))
    return versions


def _descend(
    referee: Referee, rungs: Sequence[_Rung], size: float, steps: int, may_restart: bool = True
) -> _Descent:
    """Find `steps` tiers under Elite on one board, each `size` logits below the last.

    Elite is the last of `rungs`. If the last steps turn out not to fit above random play, then with
    `may_restart` it starts again, once, with smaller steps.
    """
    elite = rungs[-1]
    upper = elite.entrant.player
    found: list[FoundTier] = []
    for step in range(1, steps + 1):
        candidates = _candidate_rungs(rungs, elite.height - step * size)
        setting = _weaken_to_fit(referee, candidates, upper, size)
        referee.arena.note(f"Found a tier: {setting.text}")
        found.insert(0, FoundTier(setting))
        upper = setting.player

        # Ratings add up only roughly, so measure the room that is left, once one match can.
        needed = (steps - step) * size
        if may_restart and 0 < needed < _WIDEST_MEASURABLE:
            left = logit(referee.measure(upper, Table(), mark=share_of(needed)).value)
            smaller = 0.9 * (step * size + left) / steps
            if left < needed and smaller > logit(SMALLEST_STEP):
                referee.arena.note("The lower tiers would not fit: trying smaller steps.")
                return _descend(referee, rungs, smaller, steps, may_restart=False)
    return _Descent(found, size)


def _candidate_rungs(rungs: Sequence[_Rung], height: float) -> list[_Rung]:
    """Return the rungs from which to make a tier `height` logits above random play, best first.

    Tables come first, since designers can read them. Then come the networks that are clearly above
    the height without search, weakest first. Elite is the last resort.
    """
    *others, elite = rungs
    above = [
        rung
        for rung in others
        if rung.height > height + _RATING_NOISE and not rung.entrant.player.plays_on_copies
    ]
    highest_table = height + _MOST_TABLE_WEAKENING
    tables = [rung for rung in above if rung.is_table and rung.height < highest_table]
    networks = sorted((rung for rung in above if not rung.is_table), key=lambda rung: rung.height)
    return [*tables, *networks, elite]


def _weaken_to_fit(referee: Referee, rungs: Sequence[_Rung], upper: Player, size: float) -> Setting:
    """Return the first of `rungs` that is strong enough, weakened to `size` logits below `upper`.

    If no lever weakens it by just that much, return the nearest that its first lever came. If no
    rung is strong enough, return the last rung as it is.
    """
    for rung in rungs:
        too_strong: list[Setting] = []
        for lever in levers([rung.entrant], referee.game, descending=True):
            aim = aim_lever(
                referee, lever, upper, share_of(-size), start=1, end=0, first_guess=_FIRST_GUESS
            )
            if aim.outcome is Outcome.HIT:
                return aim.setting
            if aim.outcome is Outcome.STARTS_PAST:
                break  # Every lever starts at the rung itself, which is too weak.
            too_strong.append(aim.setting)
        if too_strong:
            return too_strong[0]
    return Setting(rungs[-1].entrant.player, rungs[-1].entrant.name)
