"""The positions on which a player with no readable insides is fingerprinted."""

from collections.abc import Iterator

from ...envs.core import CHANCE, OPENING, Game, State, draw, game_seeds
from .player import Player, PlayerFailure

# Changing any of these changes the fingerprints in users' baselines.
_SEED, _GAMES, _PER_GAME, _LONGEST = 1, 6, 8, 1000


def fixed_positions(game: Game) -> Iterator[tuple[State, int, list[int]]]:
    """(state, the seat's seed, moves), spread over a few random games. Use each before the next."""
    return (position[:3] for position in spread_positions(game))


def spread_positions(
    game: Game, games: int = _GAMES
) -> Iterator[tuple[State, int, list[int], int]]:
    """As `fixed_positions`, over any number of games, and each with its seed of chance."""
    for number in range(games):
        seeds = game_seeds(_SEED, game.board, number, 1)[0].tolist()
        state, line = game.new_state(seeds[CHANCE]), []
        while state.to_move() is not None and len(line) < _LONGEST:
            legal = state.legal_actions()
            line.append(legal[draw(seeds[OPENING], len(line)) % len(legal)])
            state.play(line[-1])
        spots = range(number % _GAMES, _GAMES * _PER_GAME, _GAMES)
        plies = {spot * len(line) // (_GAMES * _PER_GAME) for spot in spots}
        state = game.new_state(seeds[CHANCE])
        for ply, action in enumerate(line):
            if (seat := state.to_move()) is None or action not in state.legal_actions():
                break  # The game does not repeat itself, which other checks report.
            if ply in plies:
                yield state, seeds[seat], line[:ply], seeds[CHANCE]
            state.play(action)


def moves_on_fixed_positions(player: Player, game: Game) -> tuple[list[int], Exception | None]:
    """The player's moves up to its first failure, and that failure.

    A failure is not raised here: the games will tell it, with a position, or count a forfeit.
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
