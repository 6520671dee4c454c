"""Games for a page to step through, with the scores behind each table's moves."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

import numpy as np

from ...agents.tables import Table
from ...envs.core import WEIGHT_SCALE, Game, InputError, State
from .transcript import ending, walk

MOST_PLIES = 5000
"""A longer game is left to `replay`."""
_MOST_NUMBERS = 1_700_000
"""The features that one page may hold. Moves past that are left to `explain`."""


class Viewer:
    """What a page's games share. The page adds up the scores, so it holds each row just once."""

    def __init__(self, game: Game | None, opening_plies: int) -> None:
        self._game, self._opening, self._room = game, opening_plies, _MOST_NUMBERS
        self._rows: dict[bytes, int] = {}
        self._moves: dict[tuple[int, str], int] = {}
        self._tables: dict[tuple[Any, ...], int] = {}

    def data(self) -> dict[str, Any]:
        return {
            "features": list(self._game.features) if self._game else [],
            "scored": bool(self._game and self._game.has_score),
            "opening": self._opening,
            "moves": list(self._moves),
            "tables": [{"switch": switch, "weights": weights} for switch, *weights in self._tables],
        }

    def rows(self) -> bytes:
        """Every row of features, one after another, as little-endian float32."""
        return b"".join(self._rows)

    def add(
        self, game: Game, chance: int, moves: Sequence[int], names: Sequence[str],
        tables: Sequence[Table | None], start_plies: int = 0,
    ) -> dict[str, Any]:  # fmt: skip
        """One game. Each frame holds only the squares, or the lines of text, that changed."""
        frames, why, before, grid, on_board = [], {}, [], None, True
        state, scored = game.new_state(chance), self._room > 0
        for ply, (state, seat, name) in enumerate(walk(game, chance, moves)):
            grid = state.grid()
            cells = (
                [owner for row in grid for owner in row] if grid else state.render().splitlines()
            )
            cells += [""] * (len(before) - len(cells))
            changed = [i for i, cell in enumerate(cells) if i >= len(before) or cell != before[i]]
            scores = (_short(round(float(score), 3)) for score in state.scores())
            frames.append([seat, name, *scores, [x for i in changed for x in (i, cells[i])]])
            before, mover = cells, state.to_move()
            on_board = on_board and bool(grid) and (not ply or moves[ply - 1] in changed)
            is_choice = start_plies + self._opening <= ply < len(moves)
            if is_choice and scored and mover is not None and tables[mover]:
                why[ply + 1] = self._options(state, moves[ply], len(game.features))
                on_board = on_board and all(0 <= a < len(cells) for a in state.legal_actions())
        return {
            "names": list(names),
            "ending": ending(state, names),
            "start": start_plies,
            "frames": frames,
            "why": why,
            "tables": [table and self._table(table, game) for table in tables],
            "columns": grid and len(grid[0]),
            "on_board": on_board,
            "coordinates": grid
            and _coordinates(grid, game.new_state(chance) if on_board else None),
        }

    def _options(self, state: State, played: int, width: int) -> list[Any]:
        legal = list(map(int, state.legal_actions()))
        rows = np.zeros((len(legal), 0))
        if width:
            rows = np.asarray(state.action_features(), "<f4").reshape(len(legal), width)
        self._room -= len(legal) * max(width, 14)
        moves = [_place(self._moves, (action, state.action_name(action))) for action in legal]
        return [moves, [_place(self._rows, row.tobytes()) for row in rows], legal.index(played)]

    def _table(self, table: Table, game: Game) -> int:
        linear = table.linear(game)
        weights = (tuple(phase) for phase in (linear.weights / WEIGHT_SCALE).tolist())
        return _place(self._tables, (int(linear.switch), *weights))


def _place(known: dict[Any, int], item: Hashable) -> int:
    return known.setdefault(item, len(known))


def _short(number: float) -> float:
    return int(number) if number.is_integer() else number


def _coordinates(grid: Sequence[Sequence[int]], state: State | None) -> list[list[str]]:
    """Columns and rows as the game names its squares, if those are its moves; else from a1."""
    rows, columns = len(grid), len(grid[0])
    with suppress(InputError):
        if state:
            parts = [
                re.fullmatch(r"(\D+)(\d+)", state.action_name(a)) for a in range(rows * columns)
            ]
            if all(parts):
                return [[p[1] for p in parts[:columns] if p], [p[2] for p in parts[::columns] if p]]
    return [[ascii_lowercase[i % 26] for i in range(columns)], [str(i + 1) for i in range(rows)]]
