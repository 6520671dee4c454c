"""Games for a page to step through, with the scores behind each table's moves.

A *table* is a player that scores each legal move by a weighted sum of its features. A *row* is one
move's feature values.
"""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

import numpy as np

from ...agents.tables import Table
from ...envs.core import WEIGHT_SCALE, Game, InputError, State
from .transcript import ending, replay_moves

MOST_PLIES = 5000
"""A longer game is left to `replay`."""
_MOST_NUMBERS = 1_700_000
"""The most feature values that one page may hold. Moves past that are left to `explain`."""
_LEAST_COST_OF_A_MOVE = 14
"""A legal move takes up as much of a page as this many feature values, even if it has fewer."""


class Viewer:
    """The builder of the data that `viewer.js` reads, for all the games on one page.

    Moves, rows of features and tables are each stored once, and games refer to them by index. The
    page itself multiplies features by weights.
    """

    def __init__(self, game: Game | None, opening_plies: int) -> None:
        """Start with no games. `game` is None if the page will have none.

        `opening_plies` is how many random moves each game begins with.
        """
        self._game, self._opening, self._numbers_left = game, opening_plies, _MOST_NUMBERS
        self._rows: dict[bytes, int] = {}
        self._moves: dict[tuple[int, str], int] = {}
        self._tables: dict[tuple[Any, ...], int] = {}

    def data(self) -> dict[str, Any]:
        """Return the JSON data that the page's games share. Call this after the last `add`."""
        return {
            "features": list(self._game.features) if self._game else [],
            "scored": bool(self._game and self._game.has_score),
            "opening": self._opening,
            "moves": list(self._moves),
            "tables": [{"switch": switch, "weights": weights} for switch, *weights in self._tables],
        }

    def rows(self) -> bytes:
        """Return every row of features, one after another, as little-endian float32."""
        return b"".join(self._rows)

    def add(
        self,
        game: Game,
        chance: int,
        moves: Sequence[int],
        names: Sequence[str],
        tables: Sequence[Table | None],
        start_plies: int = 0,
    ) -> dict[str, Any]:
        """Replay one game, and return its JSON data for the page.

        `chance` is the state's seed. `names` and `tables` are by seat, with None for a player that
        is no table. The first `start_plies` moves lead to the start position.
        """
        frames, choices, previous_cells, grid = [], {}, [], None
        moves_are_squares, has_room = True, self._numbers_left > 0
        state = game.new_state(chance)
        for ply, (state, seat, name) in enumerate(replay_moves(game, chance, moves)):
            # A frame holds only the squares, or the lines of text, that the move changed.
            grid = state.grid()
            cells = (
                [owner for row in grid for owner in row] if grid else state.render().splitlines()
            )
            cells += [""] * (len(previous_cells) - len(cells))
            changed = [
                index
                for index, cell in enumerate(cells)
                if index >= len(previous_cells) or cell != previous_cells[index]
            ]
            scores = (_without_decimals(round(float(score), 3)) for score in state.scores())
            frames.append([seat, name, *scores, [x for i in changed for x in (i, cells[i])]])
            previous_cells, mover = cells, state.to_move()
            moves_are_squares &= bool(grid) and (not ply or moves[ply - 1] in changed)

            # Where a table chose the next move, record the moves that it chose among.
            is_choice = start_plies + self._opening <= ply < len(moves)
            if is_choice and has_room and mover is not None and tables[mover]:
                choices[ply + 1] = self._legal_moves(state, moves[ply], len(game.features))
                moves_are_squares &= all(
                    0 <= action < len(cells) for action in state.legal_actions()
                )
        return {
            "names": list(names),
            "ending": ending(state, names),
            "start": start_plies,
            "frames": frames,
            "why": choices,
            "tables": [table and self._table_index(table, game) for table in tables],
            "columns": grid and len(grid[0]),
            "on_board": moves_are_squares,
            "coordinates": grid
            and _coordinates(grid, game.new_state(chance) if moves_are_squares else None),
        }

    def _legal_moves(self, state: State, played: int, width: int) -> list[Any]:
        """Store the legal moves and their rows of `width` features, and charge them to the page.

        Return three items: the moves' stored indices, the rows' stored indices, and the index of
        the action `played` among the legal ones.
        """
        legal = list(map(int, state.legal_actions()))
        rows = np.zeros((len(legal), 0))
        if width:
            rows = np.asarray(state.action_features(), "<f4").reshape(len(legal), width)
        self._numbers_left -= len(legal) * max(width, _LEAST_COST_OF_A_MOVE)
        moves = [_index_of(self._moves, (action, state.action_name(action))) for action in legal]
        return [moves, [_index_of(self._rows, row.tobytes()) for row in rows], legal.index(played)]

    def _table_index(self, table: Table, game: Game) -> int:
        """Store a table's opening and endgame weights, and return its index."""
        linear = table.linear(game)
        weights = (tuple(phase) for phase in (linear.weights / WEIGHT_SCALE).tolist())
        return _index_of(self._tables, (int(linear.switch), *weights))


def _index_of(known: dict[Any, int], item: Hashable) -> int:
    """Return the index of `item` in `known`, adding it if it is new."""
    return known.setdefault(item, len(known))


def _without_decimals(number: float) -> float:
    """Return a whole number as an int, so that JSON writes it without ".0"."""
    return int(number) if number.is_integer() else number


def _coordinates(grid: Sequence[Sequence[int]], state: State | None) -> list[list[str]]:
    """Return two lists: the labels of the columns of `grid`, and those of its rows.

    If `state` is given and names its moves like "c4", those names are used. Otherwise the columns
    are lettered from a, and the rows numbered from 1.
    """
    rows, columns = len(grid), len(grid[0])
    with suppress(InputError):
        if state:
            parts = [
                re.fullmatch(r"(\D+)(\d+)", state.action_name(a)) for a in range(rows * columns)
            ]
            if all(parts):
                return [[p[1] for p in parts[:columns] if p], [p[2] for p in parts[::columns] if p]]
    return [[ascii_lowercase[i % 26] for i in range(columns)], [str(i + 1) for i in range(rows)]]
