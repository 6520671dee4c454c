"""Reversi, as a Ladderproof game. It imports nothing and inherits from nothing."""

DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


class Reversi:
    """The rules of Reversi on one size of board."""

    name = "reversi"
    boards = (6, 8)  # Each board gets a panel of the heatmap.
    features = ("flips", "corner", "edge", "beside_corner", "diagonal_to_corner", "exposure")

    def __init__(self, board):
        self.size = board
        # A square, and so an action, is the number row * size + column.
        self.rays = [self._rays_from(*divmod(square, board)) for square in range(board * board)]

    def _rays_from(self, row, column):
        """Return the squares in each direction from a square, nearest first."""
        n = self.size
        lines = [[(row + k * dr, column + k * dc) for k in range(1, n)] for dr, dc in DIRECTIONS]
        rays = [[r * n + c for r, c in line if 0 <= r < n and 0 <= c < n] for line in lines]
        return [ray for ray in rays if ray]

    def new_state(self, seed):
        """Return the starting position. A game with dice would take them all from `seed`."""
        return Position(self.size, self.rays)


class Position:
    """One game in progress. `discs` holds each square's owner: seat 0, seat 1 or None."""

    def __init__(self, size, rays):
        self.size, self.rays = size, rays
        self.discs = [None] * size**2
        middle = (size // 2) * (size + 1)
        self.discs[middle - 1] = self.discs[middle - size] = 0
        self.discs[middle] = self.discs[middle - size - 1] = 1
        self._give_turn(0)

    def _give_turn(self, seat):
        """Give `seat` the turn, or its opponent if `seat` has no move, or else end the game."""
        for self.seat in (seat, 1 - seat):
            empty = (square for square, disc in enumerate(self.discs) if disc is None)
            self.moves = {square: flips for square in empty if (flips := self._flips(square))}
            if self.moves:
                return
        self.seat = None

    def _flips(self, square):
        """Return the squares whose discs the mover would flip by playing on `square`."""
        flips, theirs = [], 1 - self.seat
        for ray in self.rays[square]:
            for k, other in enumerate(ray):
                if self.discs[other] != theirs:
                    if k and self.discs[other] == self.seat:
                        flips += ray[:k]
                    break
        return flips

    def to_move(self):
        """Return the seat to move, 0 or 1, or None once the game is over."""
        return self.seat

    def legal_actions(self):
        """Return the squares on which the mover would flip a disc."""
        return list(self.moves)

    def play(self, action):
        """Put the mover's disc on a square, and flip the discs that it encloses."""
        if action not in self.moves:
            raise ValueError(f"square {action} flips nothing")
        for square in [action, *self.moves[action]]:
            self.discs[square] = self.seat
        self._give_turn(1 - self.seat)

    def scores(self):
        """Return the number of discs of the first and of the second seat."""
        return self.discs.count(0), self.discs.count(1)

    def winner(self):
        """Return the seat with more discs at the end, or None for a draw or an unfinished game."""
        first, second = self.scores()
        return None if self.moves or first == second else int(second > first)

    def action_features(self):
        """Return a row for each legal action, in the order of `Reversi.features`."""
        return [self._features_of(square, flips) for square, flips in self.moves.items()]

    def _features_of(self, square, flips):
        """Return the features of playing on `square`, which flips the discs in `flips`."""
        last = self.size - 1
        row, column = divmod(square, self.size)
        near, far = sorted([min(row, last - row), min(column, last - column)])
        corner = (row > last / 2) * last * self.size + (column > last / 2) * last
        risky = far == 1 and self.discs[corner] is None
        exposed = {ray[0] for taken in [square, *flips] for ray in self.rays[taken]}
        exposure = sum(self.discs[other] is None for other in exposed - {square})
        edge = near == 0 < far
        return [len(flips) / 8, far == 0, edge, risky and edge, risky and near == 1, exposure / 8]

    def search_copy(self, seed):
        """Return a copy to search in. This is optional, but far quicker than a deep copy."""
        twin = object.__new__(Position)
        vars(twin).update(vars(self), discs=self.discs.copy())
        return twin
