"""A small card game with all that an export must cope with. The other hands.* are its twins.

Each lays three of four cards for their points, and a king is followed by another turn. On the
board "places" a move is a place in the hand, on "words" it is text, and on "blind" there is no
observation. Some cards are marked, for every tier or for some.
"""

CARDS = ["ace", "two", "three", "four", "五", "six", 'se"ven', "king"]
MARKS = {0: "never", 1: {"EASY": "always", "hard": "never"}, 3: {"hard": "never"}, 5: "always"}


def shuffled(cards, seed):
    cards = list(cards)
    for last in range(len(cards) - 1, 0, -1):
        seed, place = divmod(seed, last + 1)
        cards[last], cards[place] = cards[place], cards[last]
    return cards


class Hands:
    boards = ("places", "words", "blind")
    features = ("points", "half", "king")

    def __init__(self, board):
        self.board = board
        # A game with secrets needs an observation, so on "blind" both hands lie open.
        self.hidden_information = board != "blind"
        self.luck_in_plain_view = board == "blind"

    def new_state(self, seed):
        deck = shuffled(range(8), seed)
        return Deal(self.board, [deck[:4], deck[4:]], [], [0, 0], 0)


class Deal:
    def __init__(self, board, hands, table, points, seat):
        self.board, self.hands, self.table = board, hands, table
        self.points, self.seat = points, seat

    def to_move(self):
        return self.seat if len(self.table) < 6 else None

    def legal_actions(self):
        hand = self.hands[self.seat]
        return [f"lay {CARDS[c]}" for c in hand] if self.board == "words" else [*range(len(hand))]

    def action_name(self, action):
        return action if self.board == "words" else CARDS[self.hands[self.seat][action]]

    def action_mark(self, action):
        return MARKS.get(self.hands[self.seat][self.legal_actions().index(action)])

    def action_features(self):
        # The second is a half of the unit that features count in, so it tests the rounding.
        return [[c / 7, (c - 3.5) / 5644800, c == 7] for c in self.hands[self.seat]]

    def play(self, action):
        card = self.hands[self.seat].pop(self.legal_actions().index(action))
        self.points[self.seat] += card * (1 + len(self.table) % 3) / 4 - 1
        self.table.append(card)
        self.seat = self.seat if card == 7 else 1 - self.seat

    def scores(self):
        return tuple(self.points)

    def winner(self):
        first, second = self.points
        return None if first == second else int(second > first)

    def observation(self, seat):
        if self.board == "blind":
            return None
        return {
            "hand": [CARDS[card] for card in self.hands[seat]],
            "table": [{"card": card, "high": card > 3} for card in self.table],
            "marks": "".join("-+"[card > 3] for card in self.table).ljust(6, "."),
            "part": self.points[seat] / 7 or None,
            "sides": {"points": list(self.points)},
        }

    def search_copy(self, seed):
        hands = [hand.copy() for hand in self.hands]
        hands[1 - self.seat] = shuffled(sorted(hands[1 - self.seat]), seed)
        return Deal(self.board, hands, self.table.copy(), self.points.copy(), self.seat)
