"""Games in which someone looks over the players' shoulders, at many positions in one call."""

from collections.abc import Callable, Sequence

from ...agents.core import Agent, Player, Turns, agents_of
from ...envs.core import Batch, Game, State, game_seeds, seat_seed
from .deal import Deal
from .in_step import PlayedGame, play_in_step

Observer = Callable[[Turns, list[int], list[int]], None]
"""This is shown some games before a move, with their indices, and the action chosen in each."""

_GAMES_IN_STEP = 256


def observed_games(
    game: Game, players: Sequence[Player], deal: Deal, observe: Observer
) -> tuple[Batch, list[PlayedGame]]:
    """Play the games of `deal` with `players` by seat, and return them with their batch.

    `observe` is shown every move but those of the random opening.
    """
    batch, played = game.batch(), []
    seeds = game_seeds(deal.seed, game.board, deal.start, deal.games).tolist()
    at_once = _GAMES_IN_STEP if game.plays_in_step else 1
    with agents_of(players, game) as agents:
        observed = [
            _Observed(agent, batch, [seat_seed(row, seat) for row in seeds], observe)
            for seat, agent in enumerate(agents)
        ]
        for first in range(0, len(seeds), at_once):
            own = seeds[first : first + at_once]
            played += play_in_step(batch, observed, own, deal.opening_plies, deal.move_cap)
    return batch, played


class _Observed(Agent):
    """An agent that shows an `Observer` each of another's moves."""

    def __init__(self, agent: Agent, batch: Batch, seeds: list[int], observe: Observer) -> None:
        """Wrap `agent`, whose seat has one of `seeds` in each game."""
        self._agent, self._batch, self._observe = agent, batch, observe
        self._game_with_seed = {seed: index for index, seed in enumerate(seeds)}
        self.trusted, self.in_step = agent.trusted, agent.in_step

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the other agent's action in one game, once it has been shown."""
        action = self._agent.choose_action(state, seed, moves)
        self._show(Turns.single(self._batch, state, seed, len(moves)), [action])
        return action

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the other agent's actions, once they have been shown."""
        turns = turns.with_own_lists()
        actions = self._agent.choose_actions(turns)
        self._show(turns, actions)
        return actions

    def _show(self, turns: Turns, actions: list[int]) -> None:
        """Call the observer with the games of `turns`."""
        self._observe(turns, [self._game_with_seed[seed] for seed in turns.seeds], actions)
