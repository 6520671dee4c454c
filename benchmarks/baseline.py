"""The yardstick: Cell Division in plain Python, as one would first write it.

Other benchmarks are given as ratios to its speed, so making it quicker would shift them all.
"""

import random
import time

Cell = tuple[int, int]
DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
"""The first four directions lie on the four axes through a cell."""


def cell_points(cell: Cell, colour: set[Cell]) -> int:
    """Return the points of `cell`: 2 for each axis with a neighbour of its `colour`, or else 1."""
    row, column = cell
    axes = 0
    for down, right in DIRECTIONS[:4]:
        if (row + down, column + right) in colour or (row - down, column - right) in colour:
            axes += 1
    return max(1, 2 * axes)


class PlainGame:
    """A game of Cell Division, held as the free squares and the cells of each side."""

    def __init__(self, size: int) -> None:
        self.free = {(row, column) for row in range(size) for column in range(size)}
        self.mover: set[Cell] = set()
        self.waiter: set[Cell] = set()

    def features(self, cell: Cell) -> tuple[float, float, float]:
        """Return Medium's features of a move at `cell`: points gained, points denied and
        openness.
        """
        neighbours = [(cell[0] + down, cell[1] + right) for down, right in DIRECTIONS]
        gains = []
        for colour in (self.mover, self.waiter):
            touched, grown = [other for other in neighbours if other in colour], colour | {cell}
            before = sum(cell_points(other, colour) for other in touched)
            gains.append(sum(cell_points(other, grown) for other in [cell, *touched]) - before)
        return gains[0] / 24, gains[1] / 24, sum(other in self.free for other in neighbours) / 8

    def medium_move(self, rng: random.Random) -> Cell:
        """Return the move that Medium scores highest, with ties broken by `rng`."""
        by_score: dict[float, list[Cell]] = {}
        for cell in sorted(self.free):
            mine, theirs, openness = self.features(cell)
            by_score.setdefault(round(mine + theirs + 0.3 * openness, 9), []).append(cell)
        return rng.choice(by_score[max(by_score)])

    def play(self, cell: Cell) -> None:
        """Put the mover's cell on the square `cell`, and pass the turn."""
        self.free.remove(cell)
        self.mover, self.waiter = self.waiter, self.mover | {cell}


def games_per_second(size: int = 8, games: int = 100) -> float:
    """Time Medium against itself, after two random moves, on a board of side `size`."""
    started = time.perf_counter()
    for seed in range(games):
        game, rng = PlainGame(size), random.Random(seed)
        for _ in range(2):
            game.play(rng.choice(sorted(game.free)))
        while game.free:
            game.play(game.medium_move(rng))
    return games / (time.perf_counter() - started)
