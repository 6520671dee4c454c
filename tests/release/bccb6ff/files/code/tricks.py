"""A user's game with secrets and named moves. Pinned results hold a digest of this text."""

import random

CARDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "ace"]


class Tricks:
    """Each holds four of ten cards. The higher card takes a trick, and scores the lower one."""

    features = ("rank", "takes")
    hidden_information = True
    plays_for_score = True
    has_news = True
    length = 8

    def new_state(self, seed):
        deck = random.Random(seed).sample(range(len(CARDS)), len(CARDS))
        return Deal([sorted(deck[:4]), sorted(deck[4:8])], [], [0, 0], 0)


class Deal:
    def __init__(self, hands, table, points, seat):
        self.hands, self.table, self.points, self.seat = hands, table, points, seat

    def to_move(self):
        return self.seat if len(self.table) < 8 else None

    def legal_actions(self):
        return [("lay", CARDS[card]) for card in self.hands[self.seat]]

    def led(self):
        return self.table[-1] if len(self.table) % 2 else None

    def play(self, action):
        led, card = self.led(), self.hands[self.seat].pop(self.legal_actions().index(action))
        self.table.append(card)
        if led is None or led > card:
            self.seat = 1 - self.seat
        if led is not None:
            self.points[self.seat] += 2 + min(led, card)

    def scores(self):
        return dict(enumerate(self.points))

    def winner(self):
        first, second = self.points
        return None if len(self.table) < 8 or first == second else int(second > first)

    def action_features(self):
        led = self.led()
        return [[card / 8, led is not None and card > led] for card in self.hands[self.seat]]

    def observation(self, seat):
        hand = [CARDS[card] for card in self.hands[seat]]
        return {"hand": hand, "table": list(self.table), "points": list(self.points)}

    def search_copy(self, seed):
        mine, other = self.hands[self.seat], 1 - self.seat
        unseen = [card for card in range(len(CARDS)) if card not in mine + self.table]
        hands = [list(mine), list(mine)]
        hands[other] = sorted(random.Random(seed).sample(unseen, len(self.hands[other])))
        return Deal(hands, list(self.table), list(self.points), self.seat)

    def news(self):
        return [f"The {CARDS[card]} is on the table." for card in self.table[-1:]]
