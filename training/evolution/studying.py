"""Finding a game that beats a player, as someone does who may replay it as often as they like."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...agents.core import Agent, Turns
from ...envs.core import Game, Linear, State, derive, draw, draws
from ...evaluation.play import play_games

_TRIES, _MOST_ROUNDS, _PATIENCE = 48, 40, 6
"""It gives up after `_PATIENCE` rounds with no better game."""
_LONGEST_DETOUR = 10


def study(
    game: Game, target: Agent, wanderer: Agent, seat: int, seeds: Sequence[int],
    line: Sequence[int], known: int, move_cap: int,
) -> list[int] | None:  # fmt: skip
    """A win for `seat` from these seeds, which keeps the first `known` moves of `line`.

    Each try follows the best game so far up to some ply, and leaves it with a random move or with
    some of the `wanderer`'s near-best ones. It then plays as the target itself would.
    """
    best, worth, rows = list(line), (-2, 0), np.tile(np.array(seeds, np.int64), (_TRIES, 1))
    stale, sign = 0, 1 - 2 * seat
    for number in range(_MOST_ROUNDS):
        rows[:, seat] = draws(derive(seeds[seat], number), np.arange(_TRIES))
        student = _Student(game, [each.in_seat(seat) for each in (target, wanderer)], best, known)
        agents = [target, student] if seat else [student, target]
        games, failure = play_games(game, agents, rows, 0, False, move_cap)
        if failure:
            raise failure
        worths = [*zip(sign * (games.results - 1), sign * games.diffs, strict=True)]
        stale = 0 if max(worths) > worth else stale + 1
        if max(worths) >= worth:
            best, worth = games.line(worths.index(max(worths))), max(worths)
        if worth[0] > 0 or stale == _PATIENCE:
            break
    return best if worth[0] > 0 else None


class _Student(Agent):
    """Its seed says at which ply it leaves the line, and how."""

    def __init__(
        self, game: Game, skills: Sequence[Agent], line: Sequence[int], known: int
    ) -> None:
        self._skills, self._line, self._known, self._engine = skills, line, known, game.engine
        self.trusted, self.in_step = skills[0].trusted, skills[0].in_step
        self.needs_company = skills[0].needs_company
        if self._engine and all(skill.compiled is not None for skill in skills):
            self.compiled = self._choose_in_engine

    def _plan(self, legal: Sequence[int], seed: int, ply: int) -> tuple[int | None, int]:
        """Its move, or else which of its skills is to choose."""
        leaves = self._known + draw(seed, 2**32) % max(len(self._line) - self._known, 1)
        detour = draw(seed, 2**32 + 1) % _LONGEST_DETOUR
        if ply < leaves and self._line[ply] in legal:
            return self._line[ply], 0
        if detour < 3 and 0 <= ply - leaves < 2:  # Whichever of these two plies is its own.
            return legal[draw(seed, ply) % len(legal)], 0
        return None, int(ply - leaves < detour)

    def _choose(self, legal: Sequence[Any], seeds: Sequence[int], ply: int, ask: Any) -> list[Any]:
        """`ask(skill, rows)` gives a skill's moves in those games."""
        plans = [self._plan(own, seed, ply) for own, seed in zip(legal, seeds, strict=True)]
        moves = [move for move, _ in plans]
        for number, skill in enumerate(self._skills):
            if rows := [row for row, plan in enumerate(plans) if plan == (None, number)]:
                for row, move in zip(rows, ask(skill, rows), strict=True):
                    moves[row] = move
        return moves

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        move, number = self._plan(state.legal_actions(), seed, len(moves))
        return self._skills[number].choose_action(state, seed, moves) if move is None else move

    def choose_actions(self, turns: Turns) -> list[int]:
        def ask(skill: Agent, rows: list[int]) -> list[int]:
            return skill.choose_actions(turns.only(rows))

        return self._choose(turns.legal, turns.seeds, turns.ply, ask)

    def _choose_in_engine(self, positions: np.ndarray, seeds: np.ndarray, ply: int) -> np.ndarray:
        engine = self._engine
        assert engine

        def ask(skill: Any, rows: list[int]) -> np.ndarray:
            if isinstance(skill.compiled, Linear):
                return engine.choose(positions[rows], skill.compiled, seeds[rows])
            return skill.compiled(positions[rows], seeds[rows], ply)

        legal = [np.flatnonzero(mask).tolist() for mask in engine.legal(positions)]
        return np.array(self._choose(legal, seeds.tolist(), ply, ask))
