"""The manners with which the tiers of a calibrated ladder will be believable, on one board.

`calibrate` makes new tiers between two players that it is given, the ladder's *ends*.
"""

from collections.abc import Sequence
from dataclasses import replace

from ...agents.core import Manner, Player
from ...envs.core import Game, derive
from ..play import Deal
from ..running import Arena
from .limits import USUAL_ABSURD_LIMIT, miss_limit
from .manners import plan_manners
from .rare_moves import survey_habits, survey_part
from .watching import MOVES_PER_SAMPLED_GAME, Watch, watched_games


class LadderManners:
    """The manners of a new ladder's tiers on one board."""

    def __init__(
        self,
        game: Game,
        ends: tuple[Player, Player],
        names: Sequence[str],
        deal: Deal,
        arena: Arena,
    ) -> None:
        """Try out `ends`, the lowest and the top player. Tiers are watched in `deal`'s games.

        `names` are those of the new ladder's tiers, or only of its lowest if the rest are numbered.
        """
        self._game, self._names, self._deal = game, names, deal
        (lowest, top), part = ends, survey_part(deal.games)
        self._habits = survey_habits(game, top, deal, arena, part)
        # A sight that is enough for the weak end, which ranks moves worst, is enough for any blend.
        tried = lowest.on_board(game) if lowest.on_board(game).as_table() else top.on_board(game)
        self._plan = plan_manners(game, tried, self._habits, deal, arena, part)

    def of_new_tier(self, index: int) -> Manner:
        """Return the manner of a new tier with `index` tiers below it, and at least one above."""
        name = self._names[index] if index < len(self._names) else f"tier-{index + 1}"
        return self._plan.manner(name, miss_limit(name, index, max(len(self._names), index + 2)))

    def of_end(self, player: Player, name: str, limit: float, is_top: bool) -> Manner:
        """Return the manner of an end, which may miss `limit` percent of its chances.

        That is its own manner, with as much more as a few of its games show that it needs.
        """
        planned, manner = self._plan.manner(name, limit), player.manner
        absurd = self._habits.absurd
        if is_top and player.plays_on_copies:  # It may have reasons for any move.
            absurd, planned = ((), ()), replace(planned, never=manner.never)
        watch = Watch(self._game, player, name, absurd, self._habits.has_sudden_wins)
        if not (planned and player.takes_manner and watch.can_err):
            return manner
        deal = replace(self._deal, seed=derive(self._deal.seed, "ends"))
        rates = watched_games(watch, deal, MOVES_PER_SAMPLED_GAME * deal.games).rates()
        misses = rates["missed_wins"], rates["missed_blocks"]
        most_misses = max((rate.high for rate in misses if rate.samples), default=0)
        if most_misses > limit / 100 and manner.noticing < planned.noticing:
            manner = replace(manner, noticing=planned.noticing, sight=planned.sight)
        # Half of the limit leaves room for games against the novice to go differently.
        if rates["absurd"].value > USUAL_ABSURD_LIMIT / 100 / 2:
            manner = replace(manner, never=planned.never, marks=manner.marks or planned.marks)
        return manner
