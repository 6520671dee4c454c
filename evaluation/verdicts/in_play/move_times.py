"""How long each player takes over a move, asked one position at a time as a client would ask."""

import logging
from collections.abc import Sequence
from itertools import product
from statistics import fmean
from time import perf_counter

from threadpoolctl import threadpool_limits

from ....agents.core import Agent, Player, agents_of
from ....envs.core import Game, State
from ...ladders import Ladder, MoveTime
from ...play import Deal, play_game

_ENOUGH_MOVES, _MOST_GAMES = 100, 20
_MOVE_CAP = 400
"""A timed game stops after this many plies, since some games never end."""


class _TimedAgent(Agent):
    """An agent that times each move of another."""

    def __init__(self, agent: Agent, seconds: list[float]) -> None:
        """Wrap `agent`. The time of each of its moves will be appended to `seconds`."""
        self._agent, self._move_seconds, self.trusted = agent, seconds, agent.trusted

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the wrapped agent's move, and record how long it took."""
        began = perf_counter()
        action = self._agent.choose_action(state, seed, moves)
        self._move_seconds.append(perf_counter() - began)
        return action


def move_times(ladder: Ladder) -> list[MoveTime]:
    """Time each player's moves on each board. A player that fails is left out, with a warning.

    They play in this process, one after another, so that none competes with another for a core.
    """
    found = []
    with threadpool_limits(1):
        for (name, player), game in product(ladder.players.items(), ladder.games):
            try:
                seconds = _move_seconds(game, player, ladder.judging_deal)
            except Exception as error:  # Finished games are never lost for the sake of this.
                logging.getLogger(__name__).warning(f"{name} could not be timed: {error}")
                continue
            if seconds:
                found.append(MoveTime(name, game.board, len(seconds), fmean(seconds), max(seconds)))
    return found


def _move_seconds(game: Game, player: Player, deal: Deal) -> list[float]:
    """Return the seconds that `player` took over each move of some games against itself.

    `deal` gives the games' seeds and openings. The games are whole ones, since the slowest move may
    come at any stage, and a first one warms up without being counted.
    """
    seconds: list[float] = []
    cap = max(game.length or 0, _MOVE_CAP)
    with agents_of([player], game) as (agent,):
        agents = [_TimedAgent(agent.in_seat(seat), seconds) for seat in range(game.seats)]
        for number in range(_MOST_GAMES + 1):
            seeds, start = deal.seeds_and_start(game.board, number)
            most = min(deal.move_cap, len(start.moves) + cap)
            play_game(game, agents, seeds, deal.opening_plies, None, most, start)
            if not number:
                seconds.clear()  # The first game starts programs, and loads compiled code.
            elif len(seconds) >= _ENOUGH_MOVES:
                break
    return seconds
