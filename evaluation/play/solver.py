"""Exact values in any small game without luck or hidden information, by alpha-beta search."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from ...envs.core import Game, InputError, Position, State

USUAL_BUDGET = 2_000_000
"""The default limit on the positions that one solve may look at."""
_MAX_DEPTH = 400


class _Entry(NamedTuple):
    """What the transposition table knows of a position: bounds on its value, and its best move."""

    lower: float = -math.inf
    upper: float = math.inf
    best_action: int | None = None


_UNKNOWN = _Entry()


class OutOfReach(InputError):
    """Solving the position would take more than the solver's budget."""


def why_unsolvable(game: Game) -> str:
    """Return a sentence on why the game can't be solved, or "" if it can."""
    if not game.seating.is_duel:
        return f"{game.name} has no solver: that is for two opponents, and it has {game.seating}"
    if game.simultaneous:
        return f"{game.name} has no solver: its seats choose at once, so no one move is the best"
    if game.hidden_information:
        return f"{game.name} has no solver: it hides information, so no position has one value"
    if game.has_luck:
        return f"{game.name} has no solver: it has luck, so no position has one value"
    return game.copy_fault


class Solver:
    """An alpha-beta search to the end of the game, with a transposition table.

    A value is the first seat's final lead, or in a game with no score 1, 0 or -1. The table is
    kept, so later positions of the same game come cheaper. Set `budget_left` before asking for a
    value.
    """

    def __init__(self, game: Game) -> None:
        """Start with an empty table and no budget.

        Raise `InputError` if the game can't be solved.
        """
        if reason := why_unsolvable(game):
            raise InputError(reason)
        self._batch = game.batch()
        self._table: dict[Hashable, _Entry] = {}
        self._highest_value = math.inf if game.has_score else 1
        self.budget_left = 0
        """The number of positions that may still be looked at before `OutOfReach` is raised."""

    def value(self, state: State) -> float:
        """Return the value of `state` under perfect play, seen from the first seat."""
        return self._search(
            self._batch.position(state), -self._highest_value, self._highest_value, 0
        )

    def move_values(self, state: State) -> dict[int, float]:
        """Return the value after each legal action, seen from the first seat."""
        position = self._batch.position(state)
        return {
            action: self._search(
                self._after(position, action), -self._highest_value, self._highest_value, 1
            )
            for action in list(state.legal_actions())
        }

    def _after(self, position: Position, action: int) -> Position:
        """Return a copy of `position` in which `action` has been played."""
        copies = self._batch.copy([position], [0])
        self._batch.play(copies, [action])
        return copies[0]

    def _search(self, position: Position, alpha: float, beta: float, depth: int) -> float:
        """Return the position's value if it is between `alpha` and `beta`, or else a bound.

        `depth` counts the plies from the root. Each call spends one of `budget_left`, and
        `OutOfReach` is raised when that runs out or the search goes too deep.
        """
        batch, self.budget_left = self._batch, self.budget_left - 1
        if (seat := batch.movers([position])[0]) is None:
            winner, lead = batch.results([position])[0]
            return lead if batch.game.has_score else batch.seating.outcome(winner, 0)
        if self.budget_left < 0 or depth > _MAX_DEPTH:
            raise OutOfReach(
                "it is too large" if self.budget_left < 0 else "its games can go on for too long"
            )

        # Answer from the table, or narrow the window by it.
        key = batch.key(position)
        lower, upper, best_action = self._table.get(key, _UNKNOWN)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        alpha, beta = window_low, window_high = max(alpha, lower), min(beta, upper)

        # Search the moves, the best one so far first. `best` is seen from the player to move.
        best, sign = -math.inf, 1 - 2 * seat
        for action in sorted(batch.legal([position])[0], key=lambda action: action != best_action):
            value = sign * self._search(self._after(position, action), alpha, beta, depth + 1)
            if value > best:
                best, best_action = value, action
            alpha, beta = (alpha, min(beta, -best)) if seat else (max(alpha, best), beta)
            if alpha >= beta:
                break

        # A value outside the window is only a bound.
        value = sign * best
        if key is not None:
            lower = value if value > window_low else lower
            upper = value if value < window_high else upper
            self._table[key] = _Entry(lower, upper, best_action)
        return value
