"""Whom people may have played: the ladder's players, and the levels between its tiers.

Level 1 is the lowest tier, 2 the next, and 1.5 plays between them. The levels within a step rise
evenly, so their ratings follow from those of its two tiers.
"""

import re
from collections.abc import Sequence

import numpy as np

from ...agents.levels import THOUSAND, place_on_dial
from ...envs.io import plain_text
from ..presentation.wording import listed
from ..stats import Handicaps, OpponentRatings
from .cells import BadRow, matching_name, quoted

_LEVEL = re.compile(r"level ?([0-9]{1,3}[.,][0-9]+)", re.IGNORECASE)
"""A level needs its decimal point, since "level 2" may be a game's own name, counted from 0."""
_DECIMALS = 2
"""Levels are rounded to so many, which keeps the opponents few."""
STEP_NAME = re.compile(r"Level \d+ to \d+")
"""This matches the names that `levels_by_step` gives."""


class Opponents:
    """Numbers the opponents of a log: first the ladder's players, then each level that it names."""

    def __init__(self, players: Sequence[str], tiers: Sequence[str] = ()) -> None:
        """Begin with the `players` alone. Levels lie between the `tiers` among them."""
        self.players, self.tiers = players, tiers
        self._levels: list[tuple[int, int]] = []
        """Each level has its step, counted from 0, and the thousandths of it that it climbed."""

    def index_of(self, text: str) -> int:
        """Return the index of the opponent that a cell names. Raise BadRow if it names none."""
        if (name := matching_name(text, self.players)) is not None:
            return self.players.index(name)
        if not plain_text(text):
            raise BadRow("has no opponent")
        if not (self.tiers and (found := _LEVEL.fullmatch(plain_text(text)))):
            cause = f"has an opponent that is not in the ladder of {listed(self.players)}"
            raise BadRow(cause, quoted(text))
        level = float(found[1].replace(",", "."))
        if not 1 <= level <= len(self.tiers):
            raise BadRow(f"has a level that is not from 1 to {len(self.tiers)}", quoted(text))
        step, climbed = place = place_on_dial(round(level, _DECIMALS))
        if not climbed:
            return self.players.index(self.tiers[step])
        if place not in self._levels:
            self._levels.append(place)
        return len(self.players) + self._levels.index(place)

    def name(self, index: int) -> str:
        """Return the name of an opponent, such as "hard" or "level 1.57"."""
        if index < len(self.players):
            return self.players[index]
        step, climbed = self._levels[index - len(self.players)]
        return f"level {1 + step + climbed / THOUSAND:g}"

    def players_behind(self, index: int) -> Sequence[str]:
        """Return the players that must not have changed for games against an opponent to count.

        A level rests on its two tiers, and on those below, which give it its number.
        """
        if index < len(self.players):
            return [self.players[index]]
        step, _ = self._levels[index - len(self.players)]
        return self.tiers[: step + 2]

    def levels_by_step(self) -> dict[str, list[int]]:
        """Return the indices of the levels within each step, under a name like "Level 1 to 2"."""
        steps: dict[int, list[int]] = {}
        for index, (step, _) in enumerate(self._levels, len(self.players)):
            steps.setdefault(step, []).append(index)
        return {f"Level {step + 1} to {step + 2}": steps[step] for step in sorted(steps)}

    def rated(self, scale: OpponentRatings) -> OpponentRatings:
        """Return the ratings of all the opponents, given the `scale` of the ladder's players."""
        count = len(self.players)
        mixtures = np.eye(count + len(self._levels), count)
        for row, (step, climbed) in enumerate(self._levels, count):
            ends = [self.players.index(name) for name in self.tiers[step : step + 2]]
            mixtures[row, ends] = 1 - climbed / THOUSAND, climbed / THOUSAND
        seats = scale.handicaps and Handicaps(mixtures @ scale.handicaps.elo, scale.handicaps.error)
        return scale._replace(
            elo=mixtures @ scale.elo, error=mixtures @ scale.error, handicaps=seats
        )
