"""Exact values in any small game without luck or secrets, by alpha-beta on the batch interface."""

import math

from ...envs.core import Game, InputError, Position, State

USUAL_BUDGET = 2_000_000
_DEEPEST = 400


class OutOfReach(InputError):
    """The position needs more than the budget."""


def why_unsolvable(game: Game) -> str:
    if game.hidden_information:
        return f"{game.name} has no solver: it hides information, so no position has one value"
    if game.has_luck:
        return f"{game.name} has no solver: it has luck, so no position has one value"
    return game.copy_fault


class Solver:
    """A value is the first seat's final lead, or in a game with no score 1, 0 or -1.

    It remembers what it has found, so later positions of the same game come cheaper.
    """

    def __init__(self, game: Game) -> None:
        if reason := why_unsolvable(game):
            raise InputError(reason)
        self._batch, self._bounds = game.batch(), {}
        self._best = math.inf if game.has_score else 1
        self.left = 0
        """Positions that may still be looked at."""

    def value(self, state: State) -> float:
        return self._search(self._batch.position(state), -self._best, self._best, 0)

    def move_values(self, state: State) -> dict[int, float]:
        position = self._batch.position(state)
        return {
            action: self._search(self._after(position, action), -self._best, self._best, 1)
            for action in list(state.legal_actions())
        }

    def _after(self, position: Position, action: int) -> Position:
        twins = self._batch.copy([position], [0])
        self._batch.play(twins, [action])
        return twins[0]

    def _search(self, position: Position, low: float, high: float, depth: int) -> float:
        batch, self.left = self._batch, self.left - 1
        if (seat := batch.movers([position])[0]) is None:
            winner, lead = batch.results([position])[0]
            return lead if batch.game.has_score else 0 if winner is None else 1 - 2 * winner
        if self.left < 0 or depth > _DEEPEST:
            raise OutOfReach(
                "it is too large" if self.left < 0 else "its games can go on for too long"
            )
        key = batch.key(position)
        least, most, first = self._bounds.get(key, (-math.inf, math.inf, None))
        if least >= high or least == most:
            return least
        if most <= low:
            return most
        low, high = window = max(low, least), min(high, most)
        best, sign = -math.inf, 1 - 2 * seat
        for action in sorted(batch.legal([position])[0], key=lambda action: action != first):
            value = sign * self._search(self._after(position, action), low, high, depth + 1)
            if value > best:
                best, first = value, action
            low, high = (low, min(high, -best)) if seat else (max(low, best), high)
            if low >= high:
                break
        best *= sign
        if key is not None:
            known = best if best > window[0] else least, best if best < window[1] else most
            self._bounds[key] = *known, first
        return best
