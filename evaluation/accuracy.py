"""How far a player's moves fall short of perfect play, where a solver can tell."""

import pickle
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from ..agents.core import Player
from ..agents.shipped import everyday_player, load_player
from ..envs.core import Game, derive, game_seeds
from .play import OutOfReach, Solver, play_game, play_games, walk, why_unsolvable

GAMES = 100
_MOST_PLIES_LEFT = 14
"""Each further ply takes the solver about two and a half times as long."""
_OPENING_PLIES = 2
_PER_GAME, _LONGEST = 5000, 1000
"""Without an engine: the positions that the solver may look at, and a game's most plies."""


def points_lost(game: Game, player: Player, seed: int = 42) -> dict[str, Any] | None:
    """Judge `player` on late positions with a choice of moves; None if the game can't be solved.

    Every player meets the same positions: those of games between two copies of Medium. A move
    loses the points by which it lowers its maker's final margin under perfect play.
    """
    engine, length = game.engine, game.length
    if engine is None or not engine.solvable_plies or not length:
        return None if why_unsolvable(game) else _on_any_game(game, player, seed)
    seeds = game_seeds(derive(seed, "accuracy"), game.board, 0, GAMES)
    guide = load_player(everyday_player(game), game).agent(game)
    lines = np.asarray(play_games(game, (guide, guide), seeds, _OPENING_PLIES)[0].moves, np.int64)
    first = max(length - min(engine.solvable_plies, _MOST_PLIES_LEFT), _OPENING_PLIES)

    losses = []
    with closing(player.agent(game)) as agent:
        for line, own in zip(lines.tolist(), seeds.tolist(), strict=True):
            state, pairs = game.new_state(0), []
            for ply, move in enumerate(line[:-1]):
                if ply >= first:
                    pair = np.repeat(engine.position(state), 2, axis=0)
                    choice = agent.choose_action(state, own[ply % 2], line[:ply])
                    engine.play(pair, np.array([-1, choice]))
                    pairs.append(pair)
                state.play(move)
            # One call for a whole game, since its positions share most of their search.
            before, after = engine.solve(np.concatenate(pairs)).reshape(-1, 2).T
            losses += np.abs(before - after).tolist()
    return _summary(losses, length - first)


class _Solved(NamedTuple):
    seed: int
    moves: list[int]
    left: int
    """Plies, in the game that it came from."""
    losses: dict[int, float]
    """By legal action."""


def _on_any_game(game: Game, player: Player, seed: int) -> dict[str, Any] | None:
    """In a game with no score, a point is the step from a win to a draw, or a draw to a loss."""
    if not (positions := _solved_positions(cloudpickle.dumps(game), seed)):
        return None
    losses = []
    with closing(player.agent(game)) as agent:
        for own, moves, _, costs in positions:
            *_, (state, _, _) = walk(game, 0, moves)
            losses.append(costs[agent.choose_action(state, own, moves)])
    return _summary(losses, max(position.left for position in positions))


@lru_cache(maxsize=16)
def _solved_positions(pickled: bytes, seed: int) -> list[_Solved]:
    """From the end of each game backwards, as far as a fixed number of positions reaches."""
    game, found = pickle.loads(pickled), {}
    solver, seeds = Solver(game), game_seeds(derive(seed, "accuracy"), game.board, 0, GAMES)
    guide = load_player(everyday_player(game), game).agent(game)
    for own in seeds.tolist():
        line, solver.left = (
            play_game(game, (guide, guide), own, _OPENING_PLIES, None, _LONGEST)[1],
            _PER_GAME,
        )
        with suppress(OutOfReach):
            for ply in reversed(range(max(len(line) - _MOST_PLIES_LEFT, 0), len(line))):
                *_, (state, _, _) = walk(game, 0, line[:ply])
                seat = state.to_move() or 0
                values = {a: v * (1 - 2 * seat) for a, v in solver.move_values(state).items()}
                if len(values) > 1:
                    losses = {action: max(values.values()) - v for action, v in values.items()}
                    found[tuple(line[:ply])] = _Solved(
                        own[seat], line[:ply], len(line) - ply, losses
                    )
    return list(found.values())


def _summary(losses: Sequence[float], reach: int) -> dict[str, Any]:
    return {
        "points_per_move": sum(losses) / len(losses),
        "perfect": losses.count(0) / len(losses),
        "positions": len(losses),
        "most_empty_squares": reach,
    }
