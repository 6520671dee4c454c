"""A user's games. Pinned results hold a digest of this text, so it must not be edited."""


class Coins:
    """Players take a coin from either end of a row that the seed deals."""

    boards = (8,)
    features = ("value", "uncovers")

    def __init__(self, board):
        self.size = board

    def new_state(self, seed):
        return Row([1 + seed // 9**place % 9 for place in range(self.size)])


class FixedCoins(Coins):
    """Always the same row, so there is no luck."""

    def new_state(self, seed):
        return Row([3, 9, 1, 2, 7, 4, 8, 5])


class Row:
    def __init__(self, coins):
        self.coins, self.purses, self.seat = coins, [0, 0], 0

    def to_move(self):
        return self.seat if self.coins else None

    def legal_actions(self):
        return [0, 1]

    def play(self, action):
        if action not in (0, 1):
            raise ValueError(f"no such end: {action}")
        self.purses[self.seat] += self.coins.pop(-action)
        self.seat = 1 - self.seat

    def scores(self):
        return tuple(self.purses)

    def winner(self):
        first, second = self.purses
        return None if self.coins or first == second else int(second > first)

    def action_features(self):
        ends = [*self.coins, 0], [*self.coins[::-1], 0]
        return [[row[0] / 8, row[1] / 8] for row in ends]

    def render(self):
        return f"{self.coins} {self.purses}"
