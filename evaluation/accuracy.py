"""How far a player's moves fall short of perfect play, in late positions that can be solved."""

import pickle
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from ..agents.core import Player
from ..agents.shipped import default_player_name, load_player
from ..envs.core import Game, State, derive, game_seeds
from .play import OutOfReach, Solver, play_game, play_games, replay_moves, why_unsolvable

GAMES = 100
"""The number of games from which positions are taken."""
_MOST_PLIES_LEFT = 14
"""How far from a game's end a position may be. Each further ply takes 2.5 times as long."""
_OPENING_PLIES = 2
_SOLVER_BUDGET_PER_GAME = 5000
"""The positions that the general solver may look at for one game."""
_MOVE_CAP = 1000
_NO_MOVE = -1
"""The action with which an engine leaves a position as it is."""


class _SolvedPosition(NamedTuple):
    """A position in which the cost of every legal move is known."""

    seed: int
    """The seed of the player to move."""
    moves: list[int]
    """The moves that lead to the position."""
    plies_left: int
    """How many more plies the game that it came from lasted."""
    losses: dict[int, float]
    """The points that each legal action loses against the best one."""


def points_lost(game: Game, player: Player, seed: int = 42) -> dict[str, Any] | None:
    """Return how `player` compares with perfect play, or None if the game can't be solved.

    Every player meets the same late positions: those of games that the game's default player plays
    against itself. A move loses the points by which it lowers the mover's final lead under perfect
    play. The keys are `points_per_move` (the mean loss), `perfect` (the fraction of moves that lost
    nothing), `positions` (their number) and `most_empty_squares` (the most plies that were left in
    any position).
    """
    engine, length = game.engine, game.length
    if engine is None or not engine.solvable_plies or not length:
        return None if why_unsolvable(game) else _points_lost_without_engine(game, player, seed)

    # Play the games that supply the positions.
    seeds = game_seeds(derive(seed, "accuracy"), game.board, 0, GAMES)
    guide = load_player(default_player_name(game), game).agent(game)
    outcomes, _ = play_games(game, (guide, guide), seeds, _OPENING_PLIES)
    lines = np.asarray(outcomes.moves, np.int64)
    first_ply = max(length - min(engine.solvable_plies, _MOST_PLIES_LEFT), _OPENING_PLIES)

    # Solve each late position twice: as it stands, and after the player's own move.
    losses = []
    with closing(player.agent(game)) as agent:
        for line, seat_seeds in zip(lines.tolist(), seeds.tolist(), strict=True):
            state, pairs = game.new_state(0), []
            for ply, move in enumerate(line[:-1]):
                if ply >= first_ply:
                    pair = np.repeat(engine.position(state), 2, axis=0)
                    choice = agent.choose_action(state, seat_seeds[ply % 2], line[:ply])
                    engine.play(pair, np.array([_NO_MOVE, choice]))
                    pairs.append(pair)
                state.play(move)
            # One call solves a whole game, since its positions share most of their search.
            before, after = engine.solve(np.concatenate(pairs)).reshape(-1, 2).T
            losses += np.abs(before - after).tolist()
    return _summary(losses, length - first_ply)


def _points_lost_without_engine(game: Game, player: Player, seed: int) -> dict[str, Any] | None:
    """Return what `points_lost` does, for a game that has no compiled solver of its own.

    Return None if the general solver solves no position. In a game with no score, a point is the
    difference between a win and a draw, or between a draw and a loss.
    """
    if not (positions := _solved_positions(cloudpickle.dumps(game), seed)):
        return None
    losses = []
    with closing(player.agent(game)) as agent:
        for position in positions:
            state = _state_after(game, position.moves)
            action = agent.choose_action(state, position.seed, position.moves)
            losses.append(position.losses[action])
    return _summary(losses, max(position.plies_left for position in positions))


@lru_cache(maxsize=16)
def _solved_positions(pickled_game: bytes, seed: int) -> list[_SolvedPosition]:
    """Play `GAMES` games, and return the late positions in them that the solver can solve.

    Each game is solved from its end backwards, until the solver's budget for it is spent. Positions
    with one legal move are left out. The game is given pickled, so that it can be the cache's key.
    """
    game = pickle.loads(pickled_game)
    solver, seeds = Solver(game), game_seeds(derive(seed, "accuracy"), game.board, 0, GAMES)
    guide = load_player(default_player_name(game), game).agent(game)
    solved: dict[tuple[int, ...], _SolvedPosition] = {}
    for seat_seeds in seeds.tolist():
        _, line = play_game(game, (guide, guide), seat_seeds, _OPENING_PLIES, move_cap=_MOVE_CAP)
        solver.budget_left = _SOLVER_BUDGET_PER_GAME
        with suppress(OutOfReach):
            for ply in reversed(range(max(len(line) - _MOST_PLIES_LEFT, 0), len(line))):
                state = _state_after(game, line[:ply])
                seat = state.to_move() or 0
                sign = -1 if seat else 1
                values = {a: sign * value for a, value in solver.move_values(state).items()}
                if len(values) > 1:
                    losses = {a: max(values.values()) - value for a, value in values.items()}
                    solved[tuple(line[:ply])] = _SolvedPosition(
                        seat_seeds[seat], line[:ply], len(line) - ply, losses
                    )
    return list(solved.values())


def _state_after(game: Game, moves: Sequence[int]) -> State:
    """Return the state that these moves lead to, in a game without luck."""
    *_, (state, _, _) = replay_moves(game, 0, moves)
    return state


def _summary(losses: Sequence[float], most_plies_left: int) -> dict[str, Any]:
    """Return the result of `points_lost`, from the points that each move lost."""
    return {
        "points_per_move": sum(losses) / len(losses),
        "perfect": losses.count(0) / len(losses),
        "positions": len(losses),
        "most_empty_squares": most_plies_left,
    }
