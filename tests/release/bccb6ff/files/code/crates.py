"""A user's game with no luck or secrets. Pinned results hold a digest of this text."""


class Crates:
    """Players take turns to take a crate from a row, which breaks the crates beside it."""

    name = "crates"
    version = 3
    boards = (14, 20)
    default_boards = (20,)
    num_actions = 20
    pieces = ("purse", "pebble")
    pieces_at_once = 1
    features = {"worth": "what the crate holds", "breaks": "what its neighbours hold"}  # noqa: RUF012
    tunables = {  # noqa: RUF012
        "bonus": {"default": 2, "low": 0, "high": 12, "note": "points for the second player"},
        "purse": {"default": 4, "low": 0, "high": 9, "whole": False},
    }

    def __init__(self, board, bonus, purse):
        self.size, self.bonus, self.purse = board, bonus, purse

    def board_name(self, board):
        return f"{board} crates"

    def new_state(self, seed):
        row = [1 + (place * place + 3 * place) % 11 % 8 for place in range(self.size)]
        return Row(row, [0, self.bonus], 0, self.purse)


class Row:
    def __init__(self, row, points, seat, purse):
        self.row, self.points, self.seat, self.purse = row, points, seat, purse

    def to_move(self):
        return self.seat if any(self.row) else None

    def legal_actions(self):
        return [place for place, worth in enumerate(self.row) if worth]

    def around(self, place):
        return range(max(place - 1, 0), min(place + 2, len(self.row)))

    def play(self, action):
        if action not in self.legal_actions():
            raise ValueError(f"no such crate: {action}")
        self.points[self.seat] += self.row[action]
        for place in self.around(action):
            self.row[place] = 0
        self.seat = 1 - self.seat

    def scores(self):
        return tuple(self.points)

    def winner(self):
        first, second = self.points
        return None if any(self.row) or first == second else int(second > first)

    def action_features(self):
        return [
            [self.row[a] / 8, (sum(self.row[place] for place in self.around(a)) - self.row[a]) / 16]
            for a in self.legal_actions()
        ]

    def observation(self, seat):
        return {"row": list(self.row), "lead": self.points[seat] - self.points[1 - seat]}

    def search_copy(self, seed):
        return Row(list(self.row), list(self.points), self.seat, self.purse)

    def give(self, seat, piece):
        self.points[seat] += self.purse if piece == "purse" else 0

    def metrics(self):
        return {"haul": sum(self.points), "rout_rate": abs(self.points[0] - self.points[1]) > 8}

    def action_name(self, action):
        return "abcdefghijklmnopqrst"[action]

    def render(self):
        return f"{''.join(str(worth or '.') for worth in self.row)} {self.points}"

    def grid(self):
        return [[0 if worth else -1 for worth in self.row]]
