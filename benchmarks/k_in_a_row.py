"""K in a row with no gravity, written as a user would write it.

A board such as "4x9k4" has 4 rows and 9 columns, and is won by a line of 4. An action is
row × columns + column.
"""

import re
from functools import cache

_EMPTY = -1
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class KInARow:
    """The rules on one board."""

    name = "k-in-a-row"
    boards = ("3x3k3", "4x6k4", "5x5k4", "4x9k4", "5x10k4", "7x7k4", "5x10k5", "10x10k4", "10x10k5")
    default_boards = ("4x9k4",)

    def __init__(self, board: str) -> None:
        self.rows, self.columns, self.k = map(int, re.split("[xk]", board))

    def new_state(self, seed: int) -> "Position":
        """Return the empty board. The game has no chance, so the seed is not used."""
        return Position((self.rows, self.columns, self.k), [_EMPTY] * (self.rows * self.columns))


class FeaturedKInARow(KInARow):
    """The same rules, with names for the columns of `Position.action_features`."""

    features = (
        "wins",
        "blocks",
        "own_threats",
        "own_starts",
        "their_threats",
        "their_starts",
        "beside_own",
        "beside_theirs",
        "centre",
    )


@cache
def _lines_through(rows: int, columns: int, k: int) -> list[list[tuple[int, ...]]]:
    """Return, for each square, the other squares of each line of `k` that passes through it."""
    through: list[list[tuple[int, ...]]] = [[] for _ in range(rows * columns)]
    for start in range(rows * columns):
        row, column = divmod(start, columns)
        for down, across in _DIRECTIONS:
            if row + (k - 1) * down < rows and 0 <= column + (k - 1) * across < columns:
                line = [start + step * (down * columns + across) for step in range(k)]
                for square in line:
                    through[square].append(tuple(other for other in line if other != square))
    return through


class Position:
    """One game in progress. `owners` holds each square's seat, row after row."""

    def __init__(self, shape: tuple[int, int, int], owners: list[int]) -> None:
        self.shape, self.owners = shape, owners
        self.seat: int | None = 0
        self.won_by: int | None = None

    def to_move(self) -> int | None:
        """Return the seat to move, or None once the game is over."""
        return self.seat

    def legal_actions(self) -> list[int]:
        """Return the empty squares."""
        return [square for square, owner in enumerate(self.owners) if owner == _EMPTY]

    def play(self, action: int) -> None:
        """Take a square, and end the game if that makes a line or fills the board."""
        owners, seat = self.owners, self.seat
        if seat is None or action not in range(len(owners)) or owners[action] != _EMPTY:
            raise ValueError(f"square {action} is not empty")
        owners[action] = seat
        for line in _lines_through(*self.shape)[action]:
            for square in line:
                if owners[square] != seat:
                    break
            else:
                self.won_by, self.seat = seat, None
                return
        self.seat = 1 - seat if _EMPTY in owners else None

    def winner(self) -> int | None:
        """Return the seat that made a line, if one has."""
        return self.won_by

    def observation(self, seat: int) -> list[bool]:
        """Return which squares are the seat's own, and then which are its opponent's."""
        return [owner == whose for whose in (seat, 1 - seat) for owner in self.owners]

    def action_name(self, action: int) -> str:
        """Return a square's name, such as "c2"."""
        row, column = divmod(action, self.shape[1])
        return f"{chr(ord('a') + column)}{row + 1}"

    def render(self, seat: int | None = None) -> str:
        """Return the board as rows of X, O and dots."""
        marks, columns = ["XO."[owner] for owner in self.owners], self.shape[1]
        return "\n".join(" ".join(marks[at : at + columns]) for at in range(0, len(marks), columns))

    def search_copy(self, seed: int) -> "Position":
        """Return a copy to search in."""
        copy = Position(self.shape, self.owners.copy())
        copy.seat, copy.won_by = self.seat, self.won_by
        return copy

    def action_features(self) -> list[list[float]]:
        """Return a row for each empty square, in the order of `FeaturedKInARow.features`."""
        return [self._features_of(square) for square in self.legal_actions()]

    def _features_of(self, square: int) -> list[float]:
        """Return the features of taking `square`, as the mover sees them."""
        (rows, columns, k), seat = self.shape, self.seat or 0
        # Count the lines that each side could still complete, by the squares that it would lack.
        own_lines, their_lines = [0] * k, [0] * k
        for line in _lines_through(*self.shape)[square]:
            taken = [self.owners[other] for other in line]
            own, theirs = taken.count(seat), taken.count(1 - seat)
            own_lines[k - 1 - own] += not theirs
            their_lines[k - 1 - theirs] += not own
        row, column = divmod(square, columns)
        beside = [
            self.owners[near_row * columns + near_column]
            for near_row in range(max(row - 1, 0), min(row + 2, rows))
            for near_column in range(max(column - 1, 0), min(column + 2, columns))
        ]
        off_centre = abs(2 * row + 1 - rows) / rows + abs(2 * column + 1 - columns) / columns
        return [
            own_lines[0] > 0,
            their_lines[0] > 0,
            own_lines[1] / 2,
            own_lines[2] / 4,
            their_lines[1] / 2,
            their_lines[2] / 4,
            seat in beside,
            1 - seat in beside,
            1 - off_centre / 2,
        ]
