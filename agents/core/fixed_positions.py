"""A sample of a game's positions that is the same on every run.

A player whose insides can't be read is fingerprinted by its moves in these positions. An export's
conformance vectors use them too.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...envs.core import CHANCE, OPENING, Game, State, game_seeds, seat_seed
from ...envs.core.random_play import random_moves
from .player import Player, PlayerFailure

# Changing any of these changes the fingerprints in users' baselines.
_SEED = 1
_GAMES = 6
_POSITIONS_PER_GAME = 8
_MAX_PLIES = 1000


class SampledPosition(NamedTuple):
    """An unfinished position of a random game."""

    state: State
    seat_seed: int
    """The seat to move draws its moves from this seed."""
    moves: list[int]
    """These moves led to the position."""
    chance_seed: int
    """The game was started from this seed."""


def fixed_positions(game: Game) -> Iterator[tuple[State, int, list[int]]]:
    """Yield (state, the mover's seed, moves so far) for each default `spread_positions` entry."""
    return ((each.state, each.seat_seed, each.moves) for each in spread_positions(game))


def spread_positions(game: Game, games: int = _GAMES) -> Iterator[SampledPosition]:
    """Yield a few positions from each of `games` random games, spread evenly over its length.

    A game's positions share one state, which is played on in place. So use each position before
    asking for the next.
    """
    fractions = _GAMES * _POSITIONS_PER_GAME
    for number in range(games):
        # Play the game once, to learn its length.
        seeds = game_seeds(_SEED, game.board, number, 1)[0].tolist()
        moves = random_moves(game.new_state(seeds[CHANCE]), seeds[OPENING], _MAX_PLIES)

        # Stagger the games, so that between them they stop at every fraction of a game.
        stops = range(number % _GAMES, fractions, _GAMES)
        plies = {stop * len(moves) // fractions for stop in stops}

        # Play the game again, and stop at those plies.
        state = game.new_state(seeds[CHANCE])
        for ply, action in enumerate(moves):
            if (seat := state.to_move()) is None or action not in state.legal_actions():
                break  # The game does not repeat itself, which other checks report.
            if ply in plies:
                yield SampledPosition(state, seat_seed(seeds, seat), moves[:ply], seeds[CHANCE])
            state.play(action)


def moves_on_fixed_positions(player: Player, game: Game) -> tuple[list[int], Exception | None]:
    """Return the player's moves in the fixed positions up to its first failure, and that failure.

    The failure is returned and not raised, since the real games will report it with its position,
    or count a forfeit.
    """
    agent, moves = player.agent(game), []
    try:
        for position in fixed_positions(game):
            moves.append(int(agent.choose_action(*position)))
    except PlayerFailure as failure:
        return moves, failure
    finally:
        agent.close()
    return moves, None
