"""Pass the Buck: a game of nerve for three to five, or for two teams of two.

Cards are numbered from 3 to 26, and a card that you hold costs you its number. One is turned up.
On your turn you either take it, with any coins on it, or put a coin on it and pass it on. With no
coins you must take it. Of cards with consecutive numbers only the lowest counts, and each coin is
worth a point. Whoever takes a card is offered the next. After 18 cards, the best score wins.

The idea is that of Thorsten Gimmler's No Thanks!.

    ladderproof tournament examples/buck/ladder.toml
    ladderproof build examples/buck/buck.py:Buck --boards 3,5
"""

import copy
import random

LOWEST, HIGHEST = 3, 26
CARDS_PLAYED = 18
COINS = 7
TAKE, PASS = 0, 1


class Buck:
    """The rules. A board is the number of players, or "teams" for two pairs."""

    name = "buck"
    boards = (3, 4, 5, "teams")
    default_boards = (3, 4, 5)
    num_actions = 2
    in_plain_view = ("hands", "unseen")  # All can see these, though the observation sums them up.
    features = {  # noqa: RUF012
        "take": "taking the card, whatever it is",
        "gain": "the points that taking it wins or loses, with its coins, in tens",
        "short": "passing with three coins or fewer, and more so with fewer",
        "wanted": "passing a card that another player would gain by taking",
    }
    tunables = {"coins": {"default": COINS, "low": 1, "high": 20}}  # noqa: RUF012

    def __init__(self, board=4, coins=COINS):
        self.seats = 4 if board == "teams" else board
        self.teams = [[0, 2], [1, 3]] if board == "teams" else None
        self.coins = coins

    def board_name(self, board):
        return "two teams" if board == "teams" else f"{board} players"

    def new_state(self, seed):
        return Table(self, seed)


class Table:
    """One game. Nothing is secret, and each card is drawn only when it is turned up."""

    def __init__(self, game, seed):
        self.sides = game.teams or [[seat] for seat in range(game.seats)]
        self.dice = random.Random(seed)
        self.unseen = list(range(LOWEST, HIGHEST + 1))
        self.hands = [set() for _ in range(game.seats)]
        self.coins = [game.coins] * game.seats
        self.debts = [0] * game.seats
        self.seat, self.cards_left = 0, CARDS_PLAYED
        self.turn_up_card()

    def turn_up_card(self):
        self.card = self.unseen.pop(self.dice.randrange(len(self.unseen)))
        self.pot = 0

    def cost(self, seat):
        """What the card on offer would add to a seat's debt. It is negative if it extends a run."""
        hand, card = self.hands[seat], self.card
        return (0 if card - 1 in hand else card) - (card + 1 if card + 1 in hand else 0)

    def to_move(self):
        return self.seat if self.cards_left else None

    def legal_actions(self):
        return [TAKE, PASS] if self.coins[self.seat] else [TAKE]

    def play(self, action):
        seat = self.seat
        if not self.cards_left or action not in self.legal_actions():
            raise ValueError(f"{action} is not legal here")
        if action == PASS:
            self.coins[seat] -= 1
            self.pot += 1
            self.seat = (seat + 1) % len(self.hands)
            return
        self.debts[seat] += self.cost(seat)
        self.hands[seat].add(self.card)
        self.coins[seat] += self.pot
        self.cards_left -= 1
        self.turn_up_card()

    def scores(self):
        return tuple(coins - debt for coins, debt in zip(self.coins, self.debts, strict=True))

    def winner(self):
        """The seats of the best side, or of all that tie for it."""
        scores = self.scores()
        totals = [sum(scores[seat] for seat in side) for side in self.sides]
        best = [
            side for side, total in zip(self.sides, totals, strict=True) if total == max(totals)
        ]
        return [seat for side in best for seat in side]

    def action_name(self, action):
        return "take" if action == TAKE else "pass"

    def action_features(self):
        take = [1, (self.pot - self.cost(self.seat)) / 10, 0, 0]
        if not self.coins[self.seat]:
            return [take]
        others = (seat for seat in range(len(self.hands)) if seat != self.seat)
        is_wanted = any(self.cost(seat) <= self.pot + 1 for seat in others)
        return [take, [0, 0, max(4 - self.coins[self.seat], 0) / 3, is_wanted]]

    def observation(self, seat):
        """Every list goes round the table from `seat`, so that all seats learn from each game."""
        around = [*range(seat, len(self.hands)), *range(seat)]
        scores, card = self.scores(), self.card
        return [
            card,
            self.pot,
            self.cards_left,
            card - 1 in self.unseen,
            card + 1 in self.unseen,
            card - 2 in self.hands[seat] and card - 1 in self.unseen,
            card + 2 in self.hands[seat] and card + 1 in self.unseen,
            *[self.coins[each] for each in around],
            *[self.pot - self.cost(each) for each in around],
            *[scores[each] - scores[seat] for each in around],
            *[len(self.hands[each]) for each in around],
        ]

    def search_copy(self, seed):
        """A copy with new dice. The default copy would do the same, more slowly."""
        twin = copy.copy(self)
        twin.dice, twin.unseen = random.Random(seed), self.unseen.copy()
        twin.hands = [hand.copy() for hand in self.hands]
        twin.coins, twin.debts = self.coins.copy(), self.debts.copy()
        return twin

    def render(self):
        offer = f"On offer: {self.card}, with {self.pot} coins. {self.cards_left} cards are left."
        lines = [
            f"Player {seat + 1}: score {score:4}, coins {coins:2}, cards {sorted(hand)}"
            for seat, (score, coins, hand) in enumerate(
                zip(self.scores(), self.coins, self.hands, strict=True)
            )
        ]
        return "\n".join([offer if self.cards_left else "All the cards are taken.", *lines])
