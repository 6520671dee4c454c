"""One small game of each awkward kind. In all of them, a larger `gain` is the better move."""

from pathlib import Path

from ladders import write_ladder

BASE = """
import random

class Picks:
    features = ("gain",)
    def new_state(self, seed):
        return Table(seed)

class Base:
    plies = 10
    def __init__(self, seed):
        self.ply, self.points = 0, [0, 0]
    def to_move(self):
        return self.ply % 2 if self.ply < self.plies else None
    def legal_actions(self):
        return [0, 1, 2, 3, 4, 5]
    def action_features(self):
        return [[action / 5] for action in self.legal_actions()]
    def gain(self, action):
        return action
    def play(self, action):
        if action not in self.legal_actions():
            raise ValueError(action)
        self.points[self.to_move()] += self.gain(action)
        self.ply += 1
    def winner(self):
        first, second = self.points
        return None if self.to_move() is not None or first == second else int(second > first)

class Scored(Base):
    def scores(self):
        return tuple(self.points)
"""
PLAIN = """
class Table(Scored):
    pass
"""
NO_SCORE = """
class Table(Base):
    pass
"""
LUCK = """
class Table(Scored):
    def __init__(self, seed):
        super().__init__(seed)
        self.dice = random.Random(seed)
    def legal_actions(self):
        return [1, 5]
    def gain(self, action):
        return self.dice.randint(0, 2 * action)
"""
HIDDEN_CARDS = """
Picks.hidden_information = True

class Table(Scored):
    def __init__(self, seed):
        super().__init__(seed)
        self.trump = random.Random(seed).randrange(6)
    def observation(self, seat):
        return {"ply": self.ply}
    def gain(self, action):
        return action + 2 * (action == self.trump)
"""
DOUBLE_MOVES = """
class Table(Scored):
    plies = 12
    def to_move(self):
        return (self.ply + 1) // 2 % 2 if self.ply < self.plies else None
"""
FORCED = """
class Table(Scored):
    def legal_actions(self):
        return [3]
"""
VERY_SHORT = """
class Table(Scored):
    plies = 2
"""
ENDLESS = """
class Table(Scored):
    def to_move(self):
        return None if max(self.points) >= 20 else self.ply % 2
"""
"""Two players who never take a point never finish."""
GUESSING = """
class Table(Scored):
    def __init__(self, seed):
        super().__init__(seed)
        self.pocket = {"coin": random.Random(seed)}
    def legal_actions(self):
        return [0, 1]
    def gain(self, action):
        return int(action == self.pocket["coin"].randrange(2))
"""
"""Pure luck: a coin is tossed after each call."""

TIERS = (
    {"name": "easy", "weights": {"gain": 1}, "temperature": 5},
    {"name": "hard", "weights": {"gain": 1}, "temperature": 0.1},
)


def project(rules=PLAIN, players=TIERS, folder=".", **keys):
    """Write picks.py and ladder.toml."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "picks.py").write_text(BASE + rules, encoding="utf-8")
    keys = {"game": "picks.py:Picks", "games": 40} | keys
    return write_ladder(Path(folder, "ladder.toml"), *players, **keys)


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


def line_of(text, path="picks.py"):
    """How a message names the last line of the file that holds `text`."""
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return f"{path}, line {max(n for n, line in enumerate(lines, 1) if text in line)}"


SEEN = """
Base.observation = lambda self, seat: {"ply": self.ply, "points": self.points}
"""
"""To add to any of the above, for a network to read."""
WORDS = """
class Table(Scored):
    def legal_actions(self):
        return {("take", amount, frozenset("xyz")) for amount in range(4)} | {"pass"}
    def action_features(self):
        return [[]] * 5
    def gain(self, action):
        return 0 if action == "pass" else action[1]

Picks.features = ()
"""
"""Its moves are no integers, and come in no order."""
HANDS = """
Picks.hidden_information = True
Picks.features = ()
CARDS = "ace two three four five six seven eight".split()

class Table(Scored):
    plies = 6
    def __init__(self, seed):
        super().__init__(seed)
        deck = random.Random(seed).sample(CARDS, 8)
        self.hands, self.table = [deck[:4], deck[4:]], []
    def legal_actions(self):
        return list(range(len(self.hands[self.ply % 2])))
    def action_name(self, action):
        return f"lay {self.hands[self.ply % 2][action]}"
    def gain(self, action):
        self.table.append(self.hands[self.ply % 2].pop(action))
        return CARDS.index(self.table[-1])
    def observation(self, seat):
        lead = self.points[seat] / 7 or None
        return {"hand": self.hands[seat], "table": self.table, "lead": lead, "sums": self.points}
    def search_copy(self, seed):
        twin = Table(0)
        twin.ply, twin.points, twin.table = self.ply, self.points[:], self.table[:]
        twin.hands = [hand[:] for hand in self.hands]
        theirs = twin.hands[1 - self.ply % 2]
        theirs.sort()
        theirs[:] = [theirs[(k + seed) % len(theirs)] for k in range(len(theirs))]
        return twin
"""
"""Each lays three of four cards for their points. The order of a hand is its holder's secret."""


TUNABLE = """
class Picks:
    features = ("gain",)
    tunables = {
        "handicap": {"default": 0, "low": -20, "high": 20, "note": "points for the second player"},
        "edge": {"default": 1.0, "low": 0, "high": 3},
    }
    pieces = ["crown", "feather", "anchor"]
    def __init__(self, handicap, edge):
        self.handicap, self.edge = handicap, edge
    def new_state(self, seed):
        return Table(self, seed)

class Table(Scored):
    plies = 4
    def __init__(self, game, seed):
        super().__init__(seed)
        self.edge, self.points[1] = game.edge, game.handicap + 0.5
        self.dice = random.Random(seed)
    def legal_actions(self):
        return [1, 5]
    def gain(self, action):
        return self.dice.randint(0, 2 * action) + 3 * self.edge * (self.ply % 2 == 0)
    def give(self, seat, piece):
        self.points[seat] += {"crown": 4, "feather": 0, "anchor": -4}[piece]
"""
"""The first player gets 6 points more for each `edge`, and the second half a point for nothing."""
