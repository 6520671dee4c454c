"""Small games for every kind of table. In each, a table that weighs "good" highly plays well."""

import random
from pathlib import Path

FILE = Path(__file__)


def game_name(name):
    """What a ladder or --game calls one of these classes."""
    return f"{FILE}:{name}"


class Darts:
    """Each seat throws three darts, aiming low or high. The most points win, and ties share.

    A board is the number of seats, "teams" or "coop". In co-operation, and alone, the seats win by
    reaching a total. `head_start` gives the last seat some points before it begins.
    """

    boards = (1, 2, 3, 4, 5, 8, "teams", "coop")
    default_boards = (4,)
    features = ("good",)
    tunables = {"head_start": {"default": 0, "low": 0, "high": 30}}  # noqa: RUF012

    def __init__(self, board=4, head_start=0):
        self.seats = {"teams": 4, "coop": 3}.get(board, board)
        self.teams = {"teams": [[0, 2], [1, 3]], "coop": [[0, 1, 2]]}.get(board)
        self.head_start = head_start

    def new_state(self, seed):
        return DartsState(self, seed)


class DartsState:
    def __init__(self, game, seed):
        self.sides = game.teams or [[seat] for seat in range(game.seats)]
        self.dice, self.thrown = random.Random(seed), 0
        self.points = [0] * (game.seats - 1) + [game.head_start]

    def to_move(self):
        return self.thrown % len(self.points) if self.thrown < 3 * len(self.points) else None

    def legal_actions(self):
        return [0, 1]

    def play(self, action):
        if action not in (0, 1):
            raise ValueError(action)
        self.points[self.to_move()] += self.dice.randrange(6) + 2 * action
        self.thrown += 1

    def scores(self):
        return self.points

    def winner(self):
        totals = [sum(self.points[seat] for seat in side) for side in self.sides]
        if len(totals) == 1:
            return 0 if totals[0] >= 12 * len(self.points) else None
        return [side[0] for side, n in zip(self.sides, totals, strict=True) if n == max(totals)]

    def action_features(self):
        return [[0], [1]]

    def action_name(self, action):
        return ("low", "high")[action]

    def observation(self, seat):
        return {"points": list(self.points), "thrown": self.thrown}

    def render(self):
        return f"points {self.points}"


class Knockout:
    """Four seats hit each other, with no luck. Whoever is hit moves next, and the last one wins."""

    seats = 4
    features = ("good",)

    def new_state(self, seed):
        return KnockoutState()


class KnockoutState:
    def __init__(self):
        self.lives, self.seat = [3, 3, 3, 3], 0

    def alive(self):
        return [seat for seat, lives in enumerate(self.lives) if lives]

    def to_move(self):
        return self.seat if len(self.alive()) > 1 else None

    def legal_actions(self):
        return self.alive()

    def play(self, target):
        if target not in self.alive():
            raise ValueError(target)
        self.lives[target] -= 1
        if self.lives[target]:
            self.seat = target
        elif target == self.seat:
            self.seat = self.alive()[0]

    def winner(self):
        return self.alive()[0] if len(self.alive()) == 1 else None

    def action_features(self):
        return [[target != self.seat] for target in self.alive()]

    def action_name(self, target):
        return f"hit {target}"

    def observation(self, seat):
        return {"lives": list(self.lives)}

    def render(self):
        return f"lives {self.lives}"


class Tricks:
    """Four seats with secret hands play three tricks. The highest card wins, and leads next."""

    boards = ("alone", "teams")
    default_boards = ("alone",)
    seats = 4
    features = ("good",)
    hidden_information = True
    face_down = ("stock", "hands[other]")

    def __init__(self, board="alone"):
        self.teams = [[0, 2], [1, 3]] if board == "teams" else None

    def new_state(self, seed):
        return TricksState(self.teams or [[0], [1], [2], [3]], seed)


class TricksState:
    def __init__(self, sides, seed):
        cards = random.Random(seed).sample(range(16), 16)
        self.hands, self.stock = [cards[3 * seat : 3 * seat + 3] for seat in range(4)], cards[12:]
        self.sides, self.leader, self.trick, self.taken = sides, 0, [], [0] * 4

    def to_move(self):
        return (self.leader + len(self.trick)) % 4 if any(self.hands) else None

    def legal_actions(self):
        return sorted(self.hands[self.to_move()])

    def play(self, card):
        self.hands[self.to_move()].remove(card)
        self.trick.append(card)
        if len(self.trick) == 4:
            self.leader = (self.leader + self.trick.index(max(self.trick))) % 4
            self.taken[self.leader] += 1
            self.trick = []

    def scores(self):
        return self.taken

    def winner(self):
        totals = [sum(self.taken[seat] for seat in side) for side in self.sides]
        return [side[0] for side, n in zip(self.sides, totals, strict=True) if n == max(totals)]

    def action_features(self):
        best = max(self.trick, default=12)
        return [[(card > best) - card / 16] for card in self.legal_actions()]

    def observation(self, seat):
        return {"hand": sorted(self.hands[seat]), "trick": [*self.trick], "taken": [*self.taken]}


class UnevenRps:
    """One throw. Rock wins 2 from scissors, and any other win is worth 1.

    The equilibrium is rock 25%, paper 50% and scissors 25%.
    """

    features = ("good",)
    plays_for_score = True

    def new_state(self, seed):
        return UnevenRpsState()


class UnevenRpsState:
    BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}  # noqa: RUF012

    def __init__(self):
        self.throws = None

    def to_move(self):
        return None if self.throws else [0, 1]

    def legal_actions(self, seat):
        return list(self.BEATS)

    def play(self, throws):
        self.throws = throws[0], throws[1]

    def winner(self):
        first, second = self.throws or ("rock", "rock")
        return None if first == second else int(self.BEATS[second] == first)

    def scores(self):
        points = [0, 0]
        if (seat := self.winner()) is not None:
            points[seat] = 2 if self.throws[seat] == "rock" else 1
        return points

    def action_features(self, seat):
        return [[0], [1], [0]]

    def observation(self, seat):
        return [0]


class Raid:
    """Three seats mix both kinds of move: one picks a stake, and the other two then guess at once.

    A guesser who alone names the higher number takes the stake, and after a tie the picker does.
    """

    seats = 3
    features = ("good",)

    def new_state(self, seed):
        return RaidState()


class RaidState:
    def __init__(self):
        self.round, self.stake, self.points = 0, None, [0, 0, 0]

    def to_move(self):
        if self.round == 3:
            return None
        return self.round if self.stake is None else [s for s in range(3) if s != self.round]

    def legal_actions(self, seat=None):
        return [1, 2] if self.stake is None else [0, 1, 2, 3]

    def play(self, move):
        if self.stake is None:
            self.stake = move
            return
        taker = max(move, key=move.get) if len({*move.values()}) > 1 else self.round
        self.points[taker] += self.stake
        self.round, self.stake = self.round + 1, None

    def scores(self):
        return self.points

    def winner(self):
        return [seat for seat in range(3) if self.points[seat] == max(self.points)]

    def action_features(self, seat=None):
        return [[action / 3 if self.stake else -action] for action in self.legal_actions(seat)]

    def observation(self, seat):
        return {"points": [*self.points], "round": self.round, "stake": self.stake or 0}


class Lock:
    """A puzzle for one, with no score: turn a dial to a random number in a few moves.

    A board is the number of moves allowed, so a smaller one is harder.
    """

    seats = 1
    boards = (4, 7)
    features = ("good",)
    luck_in_plain_view = True

    def __init__(self, board=7):
        self.moves = board

    def new_state(self, seed):
        return LockState(random.Random(seed).randrange(1, 16), self.moves)


class LockState:
    def __init__(self, gap, moves):
        self.gap, self.moves_left = gap, moves

    def to_move(self):
        return 0 if self.gap and self.moves_left else None

    def legal_actions(self):
        return [-3, -1, 2, 5]

    def play(self, turn):
        if turn not in self.legal_actions():
            raise ValueError(turn)
        self.gap, self.moves_left = self.gap - turn, self.moves_left - 1

    def winner(self):
        return None if self.gap else 0

    def action_features(self):
        return [[-abs(self.gap - turn) / 5] for turn in self.legal_actions()]

    def observation(self, seat):
        return [self.gap, self.moves_left]

    def render(self):
        return f"{self.gap} to go, with {self.moves_left} moves"
