"""Finding one game that beats a player, as a person does who can replay it as often as they like.

This is hill climbing on a line of moves: each try follows the best game so far, and then deviates.
An adviser is an agent that the trying side asks for its move, once it has left the line.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...agents.core import Agent, Turns
from ...envs.core import CompiledTable, Game, State, derive, draw, draws, random_action
from ...evaluation.play import play_games

_TRIES_PER_ROUND, _MOST_ROUNDS = 48, 40
_PATIENCE = 6
"""The search gives up after this many rounds with no better game."""
_LONGEST_DETOUR = 10
"""A try plays near-best moves for fewer plies than this, once it has left the line."""
_RANDOM_DETOURS = 3
"""A detour that is shorter than this begins with a uniformly random move."""
_DEPARTURE_DRAW, _DETOUR_DRAW = 2**32, 2**32 + 1
"""A try's plan comes from these draws of its seed, which no ply's own draw can reach."""


class _Result(NamedTuple):
    """How a game went for the studying seat. Of two results, the greater is the better."""

    outcome: int
    """This is 1 for a win, 0 for a draw and -1 for a loss."""
    margin: int


_WORSE_THAN_ANY = _Result(outcome=-2, margin=0)


def find_winning_line(
    game: Game,
    target: Agent,
    varied_target: Agent,
    seat: int,
    seeds: Sequence[int],
    line: Sequence[int],
    fixed_plies: int,
    move_cap: int,
) -> list[int] | None:
    """Return the moves of a game in which `seat` beats `target`, or None if none was found.

    The search starts from the moves `line`, played from `seeds` (one row of `game_seeds`), and
    keeps the first `fixed_plies` of them. Each try follows the best game so far up to some ply. It
    leaves that game with a random move, or with a few moves by `varied_target`, a copy of the
    target that picks among its near-best ones. It then plays as the target itself would. A game is
    a draw after `move_cap` plies.
    """
    best_line, best_result = list(line), _WORSE_THAN_ANY
    tries_seeds = np.tile(np.array(seeds, np.int64), (_TRIES_PER_ROUND, 1))
    rounds_without_gain, sign = 0, 1 - 2 * seat
    for number in range(_MOST_ROUNDS):
        # Only the student's seed differs between tries, so luck and the target stay the same.
        tries_seeds[:, seat] = draws(derive(seeds[seat], number), np.arange(_TRIES_PER_ROUND))
        student = _Student(
            game, target.in_seat(seat), varied_target.in_seat(seat), best_line, fixed_plies
        )
        agents = [target, student] if seat else [student, target]
        tries, failure = play_games(game, agents, tries_seeds, 0, False, move_cap)
        if failure:
            raise failure

        # Keep the best try, even if it only equals the best game so far.
        results = list(map(_Result, sign * (tries.results - 1), sign * tries.diffs))
        result = max(results)
        rounds_without_gain = 0 if result > best_result else rounds_without_gain + 1
        if result >= best_result:
            best_line, best_result = tries.line(results.index(result)), result
        if best_result.outcome > 0 or rounds_without_gain == _PATIENCE:
            break
    return best_line if best_result.outcome > 0 else None


class _Student(Agent):
    """An agent that follows a line of moves. Its seed says at which ply it leaves, and how."""

    def __init__(
        self, game: Game, steady: Agent, varied: Agent, line: Sequence[int], fixed_plies: int
    ) -> None:
        """Follow `line` for `fixed_plies` or more, play briefly as `varied`, then as `steady`."""
        self._steady, self._varied, self._engine = steady, varied, game.engine
        self._line, self._fixed_plies = line, fixed_plies
        self.trusted, self.in_step = steady.trusted, steady.in_step
        self.prefers_lockstep = steady.prefers_lockstep
        if self._engine and steady.compiled is not None and varied.compiled is not None:
            self.compiled = self._choose_in_engine

    def _move_or_adviser(self, legal: Sequence[int], seed: int, ply: int) -> int | Agent:
        """Return the move to make at this ply, or else the agent that is to choose it.

        `seed` fixes the ply at which this try leaves the line, and for how long it varies its play.
        """
        free_plies = max(len(self._line) - self._fixed_plies, 1)
        departure = self._fixed_plies + draw(seed, _DEPARTURE_DRAW) % free_plies
        detour = draw(seed, _DETOUR_DRAW) % _LONGEST_DETOUR
        if ply < departure and self._line[ply] in legal:
            return self._line[ply]
        # The departure may fall on the other seat's turn, so the ply after it counts too.
        if detour < _RANDOM_DETOURS and ply in (departure, departure + 1):
            return random_action(legal, seed, ply)
        return self._varied if ply - departure < detour else self._steady

    def _choose_in_many(
        self,
        legal: Sequence[Any],
        seeds: Sequence[int],
        ply: int,
        ask: Callable[[Any, list[int]], Any],
    ) -> list[Any]:
        """Return a move for each of several games, given their `legal` moves and their `seeds`.

        `ask(adviser, rows)` must return an adviser's moves in the games with the indices `rows`.
        """
        plans = [
            self._move_or_adviser(own, seed, ply) for own, seed in zip(legal, seeds, strict=True)
        ]
        moves = list(plans)
        for adviser in dict.fromkeys((self._steady, self._varied)):
            if rows := [row for row, plan in enumerate(plans) if plan is adviser]:
                for row, move in zip(rows, ask(adviser, rows), strict=True):
                    moves[row] = move
        return moves

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the next move of the line, or once it is left, a random move or an adviser's."""
        plan = self._move_or_adviser(state.legal_actions(), seed, len(moves))
        return plan.choose_action(state, seed, moves) if isinstance(plan, Agent) else plan

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the move in each of several games that are played in lockstep."""

        def ask(adviser: Agent, rows: list[int]) -> list[int]:
            """Return the adviser's moves in these games."""
            return adviser.choose_actions(turns.subset(rows))

        return self._choose_in_many(turns.legal, turns.seeds, turns.ply, ask)

    def _choose_in_engine(self, positions: np.ndarray, seeds: np.ndarray, ply: int) -> np.ndarray:
        """Return a move for each row of `positions`, which are in the compiled rules' own form."""
        engine = self._engine
        assert engine

        def ask(adviser: Any, rows: list[int]) -> np.ndarray:
            """Return the adviser's moves in these positions."""
            if isinstance(adviser.compiled, CompiledTable):
                return engine.choose(positions[rows], adviser.compiled, seeds[rows])
            return adviser.compiled(positions[rows], seeds[rows], ply)

        legal = [np.flatnonzero(mask).tolist() for mask in engine.legal(positions)]
        return np.array(self._choose_in_many(legal, seeds.tolist(), ply, ask))
