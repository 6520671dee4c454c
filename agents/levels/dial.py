"""The players between two tiers, and the level that suits a person.

Between two tiers, each move is drawn to be the one's or the other's. So a level errs only in ways
in which its two tiers do, and needs no weights of its own. The exports must do the same.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...envs.core import Game, State, draw
from ...envs.io import digest
from ..core import Agent, Player, Turns
from ..simple.composite import CompositePlayer
from .levels_file import EVEN_ODDS, THOUSAND, BoardLevels

_LEVEL_STREAM = 2**21 + 1
"""This index in a move's stream of numbers decides which of two tiers makes it."""
_NEWCOMER_RATING, _NEWCOMER_SPREAD = 0.85, 1.5
"""A newcomer is first taken to be this far above the lowest tier, give or take at least this.

Both are log odds. The first is where `build` puts the novice. On a long dial the spread is the
dial's length, so that a strong person soon reaches the top.
"""
_FADING = 0.97
"""People get better, so each game counts this much of the next."""
_MARGIN, _HALVINGS = 8, 24
"""A rating is sought up to this far beyond the dial at both ends, in so many halvings."""


@dataclass(frozen=True)
class Between(CompositePlayer):
    """A player that has `climbed` so many thousandths of the step from `lower` to `upper`."""

    lower: Player
    upper: Player
    climbed: int
    odds: int = EVEN_ODDS
    """Halfway up, these are the odds in thousandths that a move is the upper tier's."""
    drawn_at: int | None = None
    """If set, every move takes the draw of this ply, so that one tier plays the whole game."""

    def is_upper(self, seed: int, ply: int) -> bool:
        """Return whether the upper tier makes the move at `ply`, for a seat with this `seed`."""
        upper = self.climbed * self.odds
        whole = upper + EVEN_ODDS * (THOUSAND - self.climbed)
        ply = ply if self.drawn_at is None else self.drawn_at
        return draw(draw(seed, ply), _LEVEL_STREAM) % whole < upper

    def parts(self) -> list[Player]:
        """Return the simple players of both tiers."""
        return [*self.lower.parts(), *self.upper.parts()]

    def varied(self, variety: int) -> Player:
        """Return a copy whose tiers both draw their first `variety` moves from the near-best."""
        return replace(self, lower=self.lower.varied(variety), upper=self.upper.varied(variety))

    def agent(self, game: Game) -> Agent:
        """Return an agent that passes each move to the agent of one of the two tiers."""
        return _AgentBetween(self, self.lower.agent(game), self.upper.agent(game))

    def fingerprint(self, game: Game) -> str:
        """Return a hash of both tiers' fingerprints, and of the place between them."""
        tiers = self.lower.fingerprint(game), self.upper.fingerprint(game)
        return digest(["between", *tiers, self.climbed, self.odds, self.drawn_at])

    def describe(self) -> dict[str, Any]:
        """Return a description of both tiers, and of the place between them."""
        tiers = {"lower": self.lower.describe(), "upper": self.upper.describe()}
        return {"kind": "level", "climbed": self.climbed / THOUSAND, **tiers}


class _AgentBetween(Agent):
    """The agent of a `Between`."""

    def __init__(self, player: Between, lower: Agent, upper: Agent) -> None:
        """Keep the tiers' agents. This one is `trusted`, or `in_step`, only if both are."""
        self._player, self._agents = player, (lower, upper)
        self.trusted = lower.trusted and upper.trusted
        self.in_step = lower.in_step and upper.in_step
        self.prefers_lockstep = self.in_step and (lower.prefers_lockstep or upper.prefers_lockstep)

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the action of the tier that is drawn for this move."""
        agent = self._agents[self._player.is_upper(seed, len(moves))]
        return agent.choose_action(state, seed, moves)

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the action in each game, asking each tier once for all that it was drawn for."""
        turns = turns.with_own_lists()
        drawn = [self._player.is_upper(seed, turns.ply) for seed in turns.seeds]
        chosen = []
        for is_upper, agent in enumerate(self._agents):
            rows = [row for row, each in enumerate(drawn) if each == is_upper]
            chosen.append(iter(agent.choose_actions(turns.subset(rows)) if rows else ()))
        return [next(chosen[is_upper]) for is_upper in drawn]

    def close(self) -> None:
        """Close both tiers' agents."""
        for agent in self._agents:
            agent.close()


def place_on_dial(level: float) -> tuple[int, int]:
    """Return a level's step, counted from 0, and how many thousandths of it have been climbed."""
    return divmod(math.floor((level - 1) * THOUSAND + 0.5), THOUSAND)


def player_at(level: float, tiers: Sequence[Player], levels: BoardLevels) -> Player:
    """Return the player at `level`, which is from 1 to the number of `tiers`."""
    step, climbed = place_on_dial(level)
    if not climbed:
        return tiers[step]
    return Between(tiers[step], tiers[step + 1], climbed, levels.odds[step])


def next_level(
    games: Sequence[tuple[float, float]], share: float, levels: BoardLevels, rivals: int = 1
) -> float:
    """Return the level for a person's next game, at which they should take this `share`.

    `games` has the level of each earlier game, oldest first, with their part of its win, from 0 to
    1. They play alone against so many `rivals`.
    """
    ratings = np.array(levels.ratings) / THOUSAND
    dial = np.arange(1, len(ratings) + 1)
    played, won = np.array(games, float).reshape(-1, 2).T
    to_beat = np.interp(played, dial, ratings) + math.log(rivals)
    weights = _FADING ** np.arange(len(games))[::-1]

    # Bisect for the likeliest rating, under a normal prior around a newcomer's. The surplus is the
    # person's wins, less those that a rating predicts.
    spread = max(_NEWCOMER_SPREAD, ratings[-1])
    low, high = -_MARGIN, ratings[-1] + _MARGIN
    for _ in range(_HALVINGS):
        rating = (low + high) / 2
        surplus = weights @ (won - 1 / (1 + np.exp(to_beat - rating)))
        if surplus > (rating - _NEWCOMER_RATING) / spread**2:
            low = rating
        else:
            high = rating

    # Find the level that stands far enough below that rating.
    return round(float(np.interp(low - math.log(share / (1 - share)), ratings, dial)), 2)
