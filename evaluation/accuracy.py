"""How far a player's moves fall short of perfect play, where a solver can tell."""

from contextlib import closing
from typing import Any

import numpy as np

from ..agents.core import Player
from ..agents.shipped import everyday_player, load_player
from ..envs.core import Game, derive, game_seeds
from .play import play_games

GAMES = 100
_MOST_PLIES_LEFT = 14
"""Each further ply takes the solver about two and a half times as long."""
_OPENING_PLIES = 2


def points_lost(game: Game, player: Player, seed: int = 42) -> dict[str, Any] | None:
    """Judge `player` on late positions with a choice of moves; None if the game has no solver.

    Every player meets the same positions: those of games between two copies of Medium. A move
    loses the points by which it lowers its maker's final margin under perfect play.
    """
    engine, length = game.engine, game.length
    if engine is None or not engine.solvable_plies or not length:
        return None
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
    return {
        "points_per_move": sum(losses) / len(losses),
        "perfect": losses.count(0) / len(losses),
        "positions": len(losses),
        "most_empty_squares": length - first,
    }
