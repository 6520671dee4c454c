"""Reversi, as a Ladderproof game. It imports nothing and inherits from nothing."""

DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


class Reversi:
    name = "reversi"
    boards = (6, 8)  # each is a panel of the heatmap
    features = ("flips", "corner", "edge", "beside_corner", "diagonal_to_corner", "exposure")

    def __init__(self, board):
        self.size = board
        # Action row * size + column. For each square, the squares in each direction from it.
        self.rays = [self._rays(*divmod(square, board)) for square in range(board * board)]

    def _rays(self, row, column):
        n = self.size
        lines = [[(row + k * dr, column + k * dc) for k in range(1, n)] for dr, dc in DIRECTIONS]
        rays = [[r * n + c for r, c in line if 0 <= r < n and 0 <= c < n] for line in lines]
        return [ray for ray in rays if ray]

    def new_state(self, seed):  # a game with dice would take them all from this seed
        return Position(self.size, self.rays)


class Position:
    def __init__(self, size, rays):
        self.size, self.rays = size, rays
        self.discs = [None] * size**2
        middle = (size // 2) * (size + 1)
        self.discs[middle - 1] = self.discs[middle - size] = 0
        self.discs[middle] = self.discs[middle - size - 1] = 1
        self._give_turn(0)

    def _give_turn(self, seat):
        """A player with no move is skipped. When neither has one, the game is over."""
        for self.seat in (seat, 1 - seat):
            empty = (square for square, disc in enumerate(self.discs) if disc is None)
            self.moves = {square: flips for square in empty if (flips := self._flips(square))}
            if self.moves:
                return
        self.seat = None

    def _flips(self, square):
        flips, theirs = [], 1 - self.seat
        for ray in self.rays[square]:
            for k, other in enumerate(ray):
                if self.discs[other] != theirs:
                    if k and self.discs[other] == self.seat:
                        flips += ray[:k]
                    break
        return flips

    def to_move(self):
        return self.seat

    def legal_actions(self):
        return list(self.moves)

    def play(self, action):
        if action not in self.moves:
            raise ValueError(f"square {action} flips nothing")
        for square in [action, *self.moves[action]]:
            self.discs[square] = self.seat
        self._give_turn(1 - self.seat)

    def scores(self):
        return self.discs.count(0), self.discs.count(1)

    def winner(self):
        first, second = self.scores()
        return None if self.moves or first == second else int(second > first)

    def action_features(self):
        return [self._features(square, flips) for square, flips in self.moves.items()]

    def _features(self, square, flips):
        last = self.size - 1
        row, column = divmod(square, self.size)
        near, far = sorted([min(row, last - row), min(column, last - column)])
        corner = (row > last / 2) * last * self.size + (column > last / 2) * last
        risky = far == 1 and self.discs[corner] is None
        exposed = {ray[0] for taken in [square, *flips] for ray in self.rays[taken]}
        exposure = sum(self.discs[other] is None for other in exposed - {square})
        edge = near == 0 < far
        return [len(flips) / 8, far == 0, edge, risky and edge, risky and near == 1, exposure / 8]

    def search_copy(self, seed):  # optional: far quicker than the default, a deep copy
        twin = object.__new__(Position)
        vars(twin).update(vars(self), discs=self.discs.copy())
        return twin
