"""Games of pure guessing, in which no honest player can beat another. Each has one slip.

A game is `Deal` or `Duel` with one method changed, so both of those are the mended twins.
"""

import copy
import random


def game_of(state, **declared):
    """A game whose states are of the class `state`."""
    return type(state.__name__, (), {"new_state": lambda _, seed: state(seed), **declared})


class Calls:
    """Both seats call the colour of eight cards from a pack, and a die adds to each call.

    A face-up market, which plays no part, keeps any two starts from looking alike.
    """

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.market = self.dice.sample(range(100, 200), 5)
        self.deck = self.dice.sample(range(20), 20)
        self.points, self.ply = [0, 0], 0

    def to_move(self):
        return self.ply % 2 if self.ply < 8 else None

    def legal_actions(self):
        return [0, 1]

    def play(self, action):
        is_right = action == self.turn_card() % 2
        self.points[self.ply % 2] += 10 * is_right + self.dice.randint(1, 6)
        self.ply += 1

    def turn_card(self):
        return self.deck.pop()

    def scores(self):
        return tuple(self.points)

    def winner(self):
        first, second = self.points
        return None if first == second else int(second > first)

    def observation(self, seat):
        return {"market": self.market, "left": len(self.deck)}


class Deal(Calls):
    def search_copy(self, seed):
        twin = copy.deepcopy(self, {id(self.dice): random.Random(seed)})
        twin.redraw(self)
        return twin

    def redraw(self, real):
        self.dice.shuffle(self.deck)


class KeepsDeck(Deal):
    def redraw(self, real):
        pass


class KeepsDice(Deal):
    def redraw(self, real):
        self.dice.shuffle(self.deck)
        self.dice = copy.deepcopy(real.dice)


class KeepsTopCard(Deal):
    def redraw(self, real):
        top = self.deck.pop()
        self.dice.shuffle(self.deck)
        self.deck.append(top)


class KeepsNextCard(Deal):
    """The deck stays whole, and a finger moves down it, from the sixth card."""

    def turn_card(self):
        return self.deck[5 + self.ply]

    def redraw(self, real):
        rest = self.deck[6 + self.ply :]
        self.dice.shuffle(rest)
        self.deck[6 + self.ply :] = rest


class SwapsTwoCards(Deal):
    def redraw(self, real):
        one, other = self.dice.sample(range(len(self.deck)), 2)
        self.deck[one], self.deck[other] = self.deck[other], self.deck[one]


class IgnoresItsSeed(Deal):
    def search_copy(self, seed):
        twin = copy.deepcopy(self)
        twin.dice.shuffle(twin.deck)
        return twin


class StopsShuffling(Deal):
    def redraw(self, real):
        if self.ply < 4:
            self.dice.shuffle(self.deck)


class ShufflesTossedCoins(Deal):
    """The cards are no pack but tosses of a coin, so a shuffle still tells how many are heads."""

    def __init__(self, seed):
        super().__init__(seed)
        self.deck = [self.dice.randrange(2) for _ in range(8)]


class DealsLate(Deal):
    """The first move shuffles the deck."""

    def __init__(self, seed):
        super().__init__(seed)
        self.deck = []

    def turn_card(self):
        self.deck = self.deck or self.dice.sample(range(20), 20)
        return self.deck.pop()

    def redraw(self, real):
        pass


class RollsAhead(Deal):
    """Each move rolls the card for the next, from the second on."""

    def __init__(self, seed):
        super().__init__(seed)
        self.deck, self.next = [], 0

    def turn_card(self):
        card, self.next = self.next, self.dice.randrange(2)
        return card


class KeepsItsSeed(Deal):
    def __init__(self, seed):
        super().__init__(seed)
        self.deck, self.seed = [], seed

    def turn_card(self):
        return random.Random(self.seed + self.ply).randrange(2)


class KeepsCoinsInAClosure(Deal):
    def __init__(self, seed):
        super().__init__(seed)
        coins = self.dice.choices((0, 1), k=8)
        self.deck, self.toss = [], lambda ply: coins[ply]

    def turn_card(self):
        return self.toss(self.ply)


class ShowsTopCard(Deal):
    def observation(self, seat):
        return super().observation(seat) | {"next": self.deck[-1]}


class ShowsTheDeckItKeeps(Deal):
    """It redraws a second pile, so its author seems to have thought of secrets."""

    def __init__(self, seed):
        super().__init__(seed)
        self.spare = self.dice.sample(range(300, 310), 10)

    def observation(self, seat):
        return super().observation(seat) | {"deck": self.deck}

    def redraw(self, real):
        self.dice.shuffle(self.spare)


class UncopiedShowsTopCard(Calls):
    def observation(self, seat):
        return super().observation(seat) | {"next": self.deck[-1] % 2}


class UncopiedFeatureReadsDeck(Calls):
    def action_features(self):
        return [[action == self.deck[-1] % 2] for action in (0, 1)]


class FeatureRollsAhead(Deal):
    def action_features(self):
        return [[copy.deepcopy(self.dice).randint(1, 6) * action] for action in (0, 1)]


class MirroredMap(Deal):
    """It is sound. Each seat sees the face-up market from its own side of the table."""

    def observation(self, seat):
        return {"market": [[price * (1 - 2 * seat)] for price in self.market]}


class Guesses:
    """Each seat holds three cards of a pack of twelve, and names cards that the other may hold."""

    def __init__(self, seed):
        pack = random.Random(seed).sample(range(12), 12)
        self.hands, self.stock = [pack[:3], pack[3:6]], pack[6:]
        self.points, self.ply = [0, 0], 0

    def to_move(self):
        return self.ply % 2 if self.ply < 4 else None

    def legal_actions(self):
        return [card for card in range(12) if card not in self.hands[self.ply % 2]]

    def play(self, action):
        self.points[self.ply % 2] += action in self.hands[1 - self.ply % 2]
        self.ply += 1

    def winner(self):
        first, second = self.points
        return None if first == second else int(second > first)

    def observation(self, seat):
        return {"hand": sorted(self.hands[seat]), "ply": self.ply}


class Duel(Guesses):
    def search_copy(self, seed):
        twin = copy.deepcopy(self)
        twin.redraw(1 - self.ply % 2, random.Random(seed))
        return twin

    def redraw(self, other, dice):
        unseen = dice.sample(self.hands[other] + self.stock, 9)
        self.hands[other], self.stock = unseen[:3], unseen[3:]


class KeepsOtherHand(Duel):
    def redraw(self, other, dice):
        dice.shuffle(self.stock)


class RedrawsForOneSeat(Duel):
    def redraw(self, other, dice):
        if other == 1:
            super().redraw(other, dice)


class KeepsSecondSecret(Duel):
    """Each seat also has a lucky card, which scores twice."""

    def __init__(self, seed):
        super().__init__(seed)
        self.lucky = random.Random(seed + 1).choices(range(12), k=2)

    def play(self, action):
        self.points[self.ply % 2] += 2 * (action == self.lucky[1 - self.ply % 2])
        super().play(action)

    def observation(self, seat):
        return super().observation(seat) | {"lucky": self.lucky[seat]}


class ReordersTheHandThatAFeatureReads(Duel):
    def redraw(self, other, dice):
        dice.shuffle(self.hands[other])

    def action_features(self):
        return [[card in self.hands[1 - self.ply % 2]] for card in self.legal_actions()]


class KeepsDrawnCardsThatScore(Duel):
    """Hands begin empty. Each move guesses and then draws, and each card held scores its number."""

    def __init__(self, seed):
        super().__init__(seed)
        self.hands, self.stock = [[], []], random.Random(seed).sample(range(12), 12)

    def play(self, action):
        self.hands[self.ply % 2].append(self.stock.pop())
        super().play(action)

    def scores(self):
        return [20 * self.points[seat] + sum(self.hands[seat]) for seat in (0, 1)]

    redraw = KeepsOtherHand.redraw


class UncopiedShowsBothHands(Guesses):
    def observation(self, seat):
        return {"mine": self.hands[seat], "theirs": self.hands[1 - seat]}


class ShowsBothHandsAndShufflesStock(KeepsOtherHand):
    observation = UncopiedShowsBothHands.observation


class UncopiedShowsWrongHand(Guesses):
    def legal_actions(self):
        return list(range(12))

    def observation(self, seat):
        return {"hand": sorted(self.hands[1 - seat])}


class UncopiedNamesHits(Guesses):
    def action_name(self, action):
        return f"{action}{'!' * (action in self.hands[1 - self.ply % 2])}"


class UncopiedMarksHits(Guesses):
    def action_mark(self, action):
        return "always" if action in self.hands[1 - self.ply % 2] else None


class SparesTheOtherHand(Duel):
    """Easy is told to miss, which it can do only by seeing the other hand."""

    def action_mark(self, action):
        return {"easy": "never"} if action in self.hands[1 - self.ply % 2] else None


class MarksByItsOwnHand(Duel):
    """It is sound. It is the mended twin of the two above."""

    def action_mark(self, action):
        return {"easy": "never"} if action > max(self.hands[self.ply % 2]) else None


class Throws:
    """Rock, paper, scissors. Each seat is shown only its own throw."""

    def __init__(self, seed):
        self.throws = [None, None]

    def to_move(self):
        return self.throws.index(None) if None in self.throws else None

    def legal_actions(self):
        return [0, 1, 2]

    def play(self, action):
        self.throws[self.to_move()] = action

    def winner(self):
        return (None, 0, 1)[(self.throws[0] - self.throws[1]) % 3]

    def observation(self, seat):
        return {"mine": self.throws[seat]}


class SealedThrows(Throws):
    def search_copy(self, seed):
        twin = copy.deepcopy(self)
        if self.to_move() == 1:
            twin.throws[0] = random.Random(seed).randrange(3)
        return twin


class ShowsTheThrow(Throws):
    def observation(self, seat):
        return {"throws": self.throws}


class ShowsTheThrowAndRollsForTies(ShowsTheThrow):
    def __init__(self, seed):
        super().__init__(seed)
        self.dice, self.luckier = random.Random(seed), None

    def play(self, action):
        super().play(action)
        if self.to_move() is None:
            self.luckier = self.dice.randrange(2)

    def winner(self):
        return self.luckier if super().winner() is None else super().winner()


def _games():
    """Each state's game, under the state's name with `Game` on the end."""
    for state in [each for each in globals().values() if hasattr(each, "to_move")]:
        declared = {"features": ["hint"]} if hasattr(state, "action_features") else {}
        if issubclass(state, Guesses | SealedThrows | ShowsTheThrow):
            declared["hidden_information"] = True
        if issubclass(state, Calls) and state not in (Deal, MirroredMap, ShowsTheDeckItKeeps):
            declared["in_plain_view"] = ["market"]
        yield f"{state.__name__}Game", game_of(state, **declared)


globals().update(_games())
