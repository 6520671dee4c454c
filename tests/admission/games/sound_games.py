"""Three small games in which no player can see too much."""

import copy
import random


def higher_seat(points):
    return None if points[0] == points[1] else int(points[1] > points[0])


class Pig:
    """Pig, for five turns each of at most six rolls. A one wipes out the turn's total."""

    def new_state(self, seed):
        return PigState(seed)


class PigState:
    def __init__(self, seed):
        self.die = random.Random(seed)
        self.banked, self.turn, self.rolls = [0, 0], 0, []

    def to_move(self):
        return self.turn % 2 if self.turn < 10 else None

    def legal_actions(self):
        if not self.rolls:
            return ["roll"]
        return ["roll", "hold"] if len(self.rolls) < 6 else ["hold"]

    def play(self, action):
        if action not in self.legal_actions():
            raise ValueError(f"cannot {action} now")
        if action == "hold":
            self.banked[self.to_move()] += sum(self.rolls)
        else:
            self.rolls.append(self.die.randint(1, 6))
        if action == "hold" or self.rolls[-1] == 1:
            self.turn, self.rolls = self.turn + 1, []

    def winner(self):
        return higher_seat(self.banked)


class Briscola:
    """Briscola with 24 cards. Suit need not be followed, and the trump card is drawn last."""

    hidden_information = True
    features = ("points", "trump", "takes_trick")

    def new_state(self, seed):
        return BriscolaDeal(seed)


CARD_POINTS = [0, 2, 3, 4, 10, 11]


class BriscolaDeal:
    def __init__(self, seed):
        deck = [(suit, rank) for suit in ("clubs", "coins", "cups", "swords") for rank in range(6)]
        random.Random(seed).shuffle(deck)
        self.hands, self.stock, self.trump_card = [deck[:3], deck[3:6]], deck[6:], deck[6]
        self.led, self.played, self.points, self.seat = None, [], [0, 0], 0

    def to_move(self):
        return self.seat if any(self.hands) else None

    def legal_actions(self):
        return sorted(self.hands[self.seat])

    def takes_trick(self, card):
        if self.led is None:
            return False
        return card[1] > self.led[1] if card[0] == self.led[0] else card[0] == self.trump_card[0]

    def play(self, card):
        self.hands[self.seat].remove(card)
        self.played.append(card)
        if self.led is None:
            self.led, self.seat = card, 1 - self.seat
            return
        taker = self.seat if self.takes_trick(card) else 1 - self.seat
        self.points[taker] += CARD_POINTS[card[1]] + CARD_POINTS[self.led[1]]
        self.led, self.seat = None, taker
        if self.stock:
            for seat in (taker, 1 - taker):
                self.hands[seat].append(self.stock.pop())

    def winner(self):
        return higher_seat(self.points)

    def action_features(self):
        return [
            [
                CARD_POINTS[card[1]] / 11,
                float(card[0] == self.trump_card[0]),
                float(self.takes_trick(card)),
            ]
            for card in self.legal_actions()
        ]

    def observation(self, seat):
        piles = {
            "hand": sorted(self.hands[seat]),
            "played": self.played,
            "trump": [self.trump_card],
        }
        piles["led"] = [self.led] if self.led else []
        seen = {
            name: [f"{rank} of {suit}" for suit, rank in cards] for name, cards in piles.items()
        }
        return {**seen, "lead": self.points[seat] - self.points[1 - seat]}

    def search_copy(self, seed):
        deal, rival = copy.deepcopy(self), 1 - self.seat
        if self.stock:  # Once the stock is gone, the rival holds the only cards not yet seen.
            unseen, held = sorted(self.hands[rival] + self.stock[1:]), len(self.hands[rival])
            random.Random(seed).shuffle(unseen)
            deal.hands[rival], deal.stock = unseen[:held], [self.trump_card, *unseen[held:]]
        return deal


class Homestead:
    """Claim fields next to your own on a random map, all of it in view. The best harvest wins."""

    luck_in_plain_view = True
    boards = (4, 5)
    features = ("harvest",)

    def __init__(self, board=5):
        self.size = board

    def new_state(self, seed):
        return Valley(self.size, seed)


class Valley:
    def __init__(self, size, seed):
        rng = random.Random(seed)
        self.harvest = {(row, col): rng.randint(1, 6) for row in range(size) for col in range(size)}
        self.farms, self.seat = [{(0, 0)}, {(size - 1, size - 1)}], 0

    def frontier(self, seat):
        steps = ((0, 1), (1, 0), (0, -1), (-1, 0))
        beside = {
            (row + down, col + across) for row, col in self.farms[seat] for down, across in steps
        }
        return sorted((beside & self.harvest.keys()) - self.farms[0] - self.farms[1])

    def to_move(self):
        return self.seat

    def legal_actions(self):
        return self.frontier(self.seat)

    def play(self, field):
        if field not in self.legal_actions():
            raise ValueError(f"cannot claim {field}")
        self.farms[self.seat].add(field)
        self.seat = next((seat for seat in (1 - self.seat, self.seat) if self.frontier(seat)), None)

    def scores(self):
        return [sum(self.harvest[field] for field in farm) for farm in self.farms]

    def winner(self):
        return higher_seat(self.scores())

    def action_features(self):
        return [[self.harvest[field] / 6] for field in self.legal_actions()]

    def observation(self, seat):
        owners = [
            (field in self.farms[seat]) - (field in self.farms[1 - seat]) for field in self.harvest
        ]
        return {"harvest": list(self.harvest.values()), "owners": owners}

    def search_copy(self, seed):
        return copy.deepcopy(self)
