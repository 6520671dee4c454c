"""The yardstick: Medium against Medium in plain Python, as one would first write it."""

import random
import time

Cell = tuple[int, int]
DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def points(cell: Cell, colour: set[Cell]) -> int:
    row, column = cell
    axes = 0
    for down, right in DIRECTIONS[:4]:
        if (row + down, column + right) in colour or (row - down, column - right) in colour:
            axes += 1
    return max(1, 2 * axes)


class PlainGame:
    def __init__(self, size: int) -> None:
        self.free = {(row, column) for row in range(size) for column in range(size)}
        self.mover: set[Cell] = set()
        self.waiter: set[Cell] = set()

    def features(self, cell: Cell) -> tuple[float, float, float]:
        """Medium's three."""
        ring = [(cell[0] + down, cell[1] + right) for down, right in DIRECTIONS]
        gains = []
        for colour in (self.mover, self.waiter):
            touched, grown = [other for other in ring if other in colour], colour | {cell}
            before = sum(points(other, colour) for other in touched)
            gains.append(sum(points(other, grown) for other in [cell, *touched]) - before)
        return gains[0] / 24, gains[1] / 24, sum(other in self.free for other in ring) / 8

    def mediums_move(self, chooser: random.Random) -> Cell:
        by_score: dict[float, list[Cell]] = {}
        for cell in sorted(self.free):
            mine, theirs, openness = self.features(cell)
            by_score.setdefault(round(mine + theirs + 0.3 * openness, 9), []).append(cell)
        return chooser.choice(by_score[max(by_score)])

    def play(self, cell: Cell) -> None:
        self.free.remove(cell)
        self.mover, self.waiter = self.waiter, self.mover | {cell}


def games_per_second(size: int = 8, games: int = 100) -> float:
    started = time.perf_counter()
    for seed in range(games):
        game, chooser = PlainGame(size), random.Random(seed)
        for _ in range(2):
            game.play(chooser.choice(sorted(game.free)))
        while game.free:
            game.play(game.mediums_move(chooser))
    return games / (time.perf_counter() - started)
