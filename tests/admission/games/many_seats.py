"""Games for one to eight seats that give a secret away, and their sound twins.

`game_of(State, ...)` makes a game of a state's class. A board is the number of seats, or "teams".
"""

import copy
import random


def game_of(state_class, **declared):
    class Table:
        boards = (1, 2, 3, 4, 6, 8, "teams")
        features = ("hint",) if hasattr(state_class, "action_features") else ()

        def __init__(self, board=3):
            self.seats = 4 if board == "teams" else board
            self.teams = [[0, 2], [1, 3]] if board == "teams" else None
            vars(self).update(declared)

        def new_state(self, seed):
            return state_class(self.seats, seed)

    return Table


class Scored:
    def scores(self):
        return self.points

    def winner(self):
        return self.points.index(max(self.points))


# Hands, played in turn


class Tricks(Scored):
    """Three tricks from secret hands, with a stock that is never drawn. The winner leads."""

    def __init__(self, seats, seed):
        cards = random.Random(seed).sample(range(3 * seats + 7), 3 * seats + 7)
        self.hands = [cards[3 * seat : 3 * seat + 3] for seat in range(seats)]
        self.stock = cards[3 * seats :]
        self.leader, self.trick, self.points = 0, [], [0] * seats

    def seat_after(self, seat, steps):
        return (seat + steps) % len(self.points)

    def to_move(self):
        return self.seat_after(self.leader, len(self.trick)) if any(self.hands) else None

    def legal_actions(self):
        return sorted(self.hands[self.to_move()])

    def play(self, card):
        self.hands[self.to_move()].remove(card)
        self.trick.append(card)
        if len(self.trick) == len(self.points):
            self.leader = self.seat_after(self.leader, self.trick.index(max(self.trick)))
            self.points[self.leader] += 1
            self.trick = []

    def observation(self, seat):
        return {"hand": sorted(self.hands[seat]), "trick": [*self.trick], "won": [*self.points]}

    def pools(self, seat):
        """The groups of lists among which a copy for `seat` deals cards anew."""
        return [[self.stock, *(hand for each, hand in enumerate(self.hands) if each != seat)]]

    def dealt_anew(self, seed, seat):
        twin, dice = copy.deepcopy(self), random.Random(seed)
        for piles in twin.pools(seat):
            cards = [card for pile in piles for card in pile]
            dice.shuffle(cards)
            for pile in piles:
                pile[:] = [cards.pop() for _ in pile]
        return twin

    def search_copy(self, seed):
        return self.dealt_anew(seed, self.to_move())


class KeepsTheThirdHand(Tricks):
    def pools(self, seat):
        return [[self.stock, self.hands[self.seat_after(seat, 1)]]]


class KeepsThePartnersHand(Tricks):
    def pools(self, seat):
        return [[self.stock, *(self.hands[self.seat_after(seat, steps)] for steps in (1, 3))]]


class KeepsOneHandForTheLastSeat(Tricks):
    def pools(self, seat):
        [piles] = super().pools(seat)
        return [piles[:-2] + piles[-1:] if seat == len(self.hands) - 1 else piles]


class ShufflesTheStockApart(Tricks):
    def pools(self, seat):
        [[stock, *hands]] = super().pools(seat)
        return [[stock], hands]


class ReadsThePartnersHand(Tricks):
    def action_features(self):
        best = max(self.hands[self.seat_after(self.to_move(), 2)], default=0)
        return [[card - best] for card in self.legal_actions()]


class ReadsThePartnersHandThatItKeeps(ReadsThePartnersHand, KeepsThePartnersHand):
    pass


class NamesByTheThirdHand(KeepsTheThirdHand):
    def action_name(self, card):
        return f"{card} of {max(self.hands[self.seat_after(self.to_move(), 2)], default=0)}"


class MarksByTheThirdHand(Tricks):
    def action_mark(self, card):
        third = self.hands[self.seat_after(self.to_move(), 2)]
        return "never" if card < max(third, default=0) else None


class ShowsTheThirdHand(Tricks):
    def observation(self, seat):
        return super().observation(seat) | {"third": sorted(self.hands[self.seat_after(seat, 2)])}


class DealsTheWholePack(Tricks):
    def __init__(self, seats, seed):
        super().__init__(seats, seed)
        cards = random.Random(seed).sample(range(3 * seats), 3 * seats)
        self.hands, self.stock = [cards[seat::seats] for seat in range(seats)], []


class KeepsTheWholePack(DealsTheWholePack):
    def pools(self, seat):
        return [[hand] for each, hand in enumerate(self.hands) if each != seat]


class Fireworks(Tricks):
    """Each seat sees every hand but its own, and plays a card by its place."""

    def legal_actions(self):
        return list(range(len(self.hands[self.to_move()])))

    def play(self, place):
        super().play(self.hands[self.to_move()][place])

    def observation(self, seat):
        hands = [[*hand] if each != seat else [] for each, hand in enumerate(self.hands)]
        return super().observation(seat) | {"hand": None, "hands": hands}

    def pools(self, seat):
        return [[self.stock, self.hands[seat]]]


class FireworksKeepsItsOwnHand(Fireworks):
    def pools(self, seat):
        return [[self.stock]]


# A secret for each team


class TeamCodes(Scored):
    """Partners share a code, and each seat guesses the other team's."""

    def __init__(self, seats, seed):
        dice = random.Random(seed)
        self.codes, self.turn, self.points = [dice.randrange(5) for _ in range(2)], 0, [0] * seats

    def to_move(self):
        return self.turn if self.turn < len(self.points) else None

    def legal_actions(self):
        return list(range(5))

    def play(self, guess):
        self.points[self.turn] += guess == self.codes[1 - self.turn % 2]
        self.turn += 1

    def observation(self, seat):
        return [self.codes[seat % 2], self.turn]


class TeamCodesRedrawn(TeamCodes):
    def search_copy(self, seed):
        twin = copy.deepcopy(self)
        twin.codes[1 - self.turn % 2] = random.Random(seed).randrange(5)
        return twin


# Hands, played at once


class Showdown(Tricks):
    """All lay a card at once, and the highest takes the trick."""

    def to_move(self):
        return list(range(len(self.hands))) if any(self.hands) else None

    def legal_actions(self, seat):
        return sorted(self.hands[seat])

    def play(self, cards):
        for seat, card in cards.items():
            self.hands[seat].remove(card)
        self.points[max(cards, key=cards.get)] += 1

    def search_copy(self, seed, seat):
        return self.dealt_anew(seed, seat)


class ShowdownKeepsTheThirdHand(Showdown, KeepsTheThirdHand):
    pass


class ShowdownCopiesForTheFirstSeat(Showdown):
    def search_copy(self, seed):
        return self.dealt_anew(seed, 0)


class ShowdownCopiesForTheMover(Showdown):
    def search_copy(self, seed):
        return self.dealt_anew(seed, self.to_move() + 0)


# Luck without secrets


class Patience(Scored):
    """One player calls each card of a deck high or low."""

    def __init__(self, seats, seed):
        self.deck, self.points = random.Random(seed).sample(range(8), 8), [0]

    def to_move(self):
        return 0 if self.deck else None

    def legal_actions(self):
        return [0, 1]

    def play(self, is_high):
        self.points[0] += is_high == (self.deck.pop() > 3)

    def winner(self):
        return 0 if self.points[0] > 4 else None

    def observation(self, seat):
        return [len(self.deck), *self.points]


class PatienceShowsTheDeck(Patience):
    def observation(self, seat):
        return [*self.deck]


class RollAndPick(Scored):
    """Five dice are rolled for all to see, and every seat picks one at once."""

    def __init__(self, seats, seed):
        self.cup, self.round, self.points = random.Random(seed), 0, [0] * seats
        self.roll()

    def roll(self):
        self.dice = [self.cup.randrange(6) for _ in range(5)]

    def to_move(self):
        return list(range(len(self.points))) if self.round < 5 else None

    def legal_actions(self, seat):
        return [0, 1, 2, 3, 4]

    def play(self, picks):
        for seat, pick in picks.items():
            self.points[seat] += self.dice[pick]
        self.round += 1
        self.roll()

    def observation(self, seat):
        return {"dice": [*self.dice], "points": [*self.points], "round": self.round}


class PaysAllAtOnce(Scored):
    """Each seat names a stake in turn, and a die then pays them all. Nothing is laid out."""

    def __init__(self, seats, seed):
        self.cup, self.stakes, self.points = random.Random(seed), [], [0] * seats
        self.rounds_left = 4

    def to_move(self):
        return len(self.stakes) if self.rounds_left else None

    def legal_actions(self):
        return [1, 2]

    def play(self, stake):
        self.stakes.append(stake)
        if len(self.stakes) == len(self.points):
            gains = [stake * self.cup.randint(1, 6) for stake in self.stakes]
            self.points = [sum(pair) for pair in zip(self.points, gains, strict=True)]
            self.stakes, self.rounds_left = [], self.rounds_left - 1

    def observation(self, seat):
        return [*self.points[seat:], *self.points[:seat], *self.stakes, self.rounds_left]


class RollAndPickKeepsTheCup(RollAndPick):
    def search_copy(self, seed):
        return copy.deepcopy(self)


class Unreadable(RollAndPick):
    """Its data is out of admission's reach, as a state's in a closure or a C extension is."""

    def __getattribute__(self, name):
        return {} if name == "__dict__" else super().__getattribute__(name)

    def __deepcopy__(self, memo):
        raise TypeError("this state can't be copied exactly")

    def search_copy(self, seed):
        twin = type(self)(0, 0)
        twin.round, twin.points, twin.dice = self.round, [*self.points], [*self.dice]
        twin.cup = self.cup_of_copy(seed)
        return twin

    def cup_of_copy(self, seed):
        return random.Random(seed)


class UnreadableKeepsTheCup(Unreadable):
    def cup_of_copy(self, seed):
        return copy.copy(self.cup)


# Sealed moves


class OddOneOut(Scored):
    """Each seat shows heads or tails, in turn. Whoever differs from the first seat beats it."""

    def __init__(self, seats, seed):
        self.calls, self.points = [], [0] * seats

    def to_move(self):
        return len(self.calls) if len(self.calls) < len(self.points) else None

    def legal_actions(self):
        return [0, 1]

    def play(self, call):
        self.calls.append(call)

    def winner(self):
        return [seat for seat, call in enumerate(self.calls) if call != self.calls[0]] or 0

    def observation(self, seat):
        return [len(self.calls)]


class HidesTheCallsFromTheLastSeat(OddOneOut):
    def observation(self, seat):
        return [*self.calls[-1:]] if seat == len(self.points) - 1 else [*self.calls]


class ShowsTheCalls(OddOneOut):
    def observation(self, seat):
        return [*self.calls]


class CallsAtOnce(OddOneOut):
    def to_move(self):
        return None if self.calls else list(range(len(self.points)))

    def legal_actions(self, seat):
        return [0, 1]

    def play(self, calls):
        self.calls = list(calls.values())


class HidesTheLastRound(CallsAtOnce):
    """All hide a coin at once, and then all guess the next seat's."""

    def to_move(self):
        return list(range(len(self.points))) if len(self.calls) < 2 else None

    def play(self, calls):
        self.calls.append(list(calls.values()))

    def winner(self):
        coins, guesses = self.calls
        return [seat for seat, guess in enumerate(guesses) if guess == coins[seat - 1]]


class SkipsTheThirdSeat(ShowsTheCalls):
    def to_move(self):
        return [0, 1, 3, None][len(self.calls)]
