"""Sealed Bids: an auction for two to four, in which everyone bids at once.

Eight lots, worth 1 to 8 points, come up in a random order. Each player has 24 coins for the whole
game, and may bid up to 12 on a lot. The highest bidder pays its bid and takes the lot. After a tie
nobody pays, and the lot is added to the next. The most points win, and coins are worth nothing.

`to_move` lists the bidders, `legal_actions` is asked for each, and `play` gets all the bids
together. Ladderproof holds the bids back until the last is in, so the rules have nothing to hide.

    ladderproof tournament examples/auction/ladder.toml
    ladderproof build examples/auction/auction.py:Auction
"""

import random

LOTS = range(1, 9)
COINS, HIGHEST_BID = 24, 12


class Auction:
    """The rules. A board is the number of players."""

    name = "auction"
    boards = (2, 3, 4)
    default_boards = (3,)
    num_actions = HIGHEST_BID + 1
    in_plain_view = ("to_come",)  # All know which lots are left, and the list has no secret order.
    features = {  # noqa: RUF012
        "over": "coins bid above the lot's fair part of the purse, in tens",
        "under": "coins bid below that, in tens",
        "wasted": "coins bid above what beats every purse, in tens",
    }

    def __init__(self, board=3):
        self.seats = board

    def board_name(self, board):
        return f"{board} players"

    def new_state(self, seed):
        return Saleroom(self.seats, seed)


class Saleroom:
    """One game. Each lot is drawn only when it comes up."""

    def __init__(self, seats, seed):
        self.dice = random.Random(seed)
        self.to_come = list(LOTS)
        self.coins, self.points = [COINS] * seats, [0] * seats
        self.last_bids = []
        self.on_offer = 0
        self.bring_up_lot()

    def bring_up_lot(self):
        self.on_offer += self.to_come.pop(self.dice.randrange(len(self.to_come)))

    def to_move(self):
        return list(range(len(self.coins))) if self.on_offer else None

    def legal_actions(self, seat):
        return list(range(min(self.coins[seat], HIGHEST_BID) + 1))

    def play(self, bids):
        if not self.on_offer or any(bids[s] not in self.legal_actions(s) for s in self.to_move()):
            raise ValueError(f"{bids} are not legal here")
        self.last_bids = [bids[seat] for seat in self.to_move()]
        highest = max(self.last_bids)
        if self.last_bids.count(highest) == 1:
            buyer = self.last_bids.index(highest)
            self.coins[buyer] -= highest
            self.points[buyer] += self.on_offer
            self.on_offer = 0
        if self.to_come:
            self.bring_up_lot()
        else:
            self.on_offer = 0

    def scores(self):
        return tuple(self.points)

    def winner(self):
        return [seat for seat, points in enumerate(self.points) if points == max(self.points)]

    def action_name(self, bid):
        return f"bid {bid}"

    def action_features(self, seat):
        # The purse has to buy this seat's part of all that is left, and no more.
        part = min(len(self.coins) * self.on_offer / (self.on_offer + sum(self.to_come)), 1)
        fair = part * self.coins[seat]
        enough = 1 + max(coins for other, coins in enumerate(self.coins) if other != seat)
        return [
            [max(bid - fair, 0) / 10, max(fair - bid, 0) / 10, max(bid - enough, 0) / 10]
            for bid in self.legal_actions(seat)
        ]

    def observation(self, seat):
        """The purses and the points go round the table from `seat`."""
        return [
            self.on_offer,
            sum(self.to_come),
            *[lot in self.to_come for lot in LOTS],
            *self.coins[seat:],
            *self.coins[:seat],
            *[points - self.points[seat] for points in self.points[seat:] + self.points[:seat]],
        ]

    def render(self):
        lines = [f"On offer: {self.on_offer} points. Still to come: {self.to_come}."]
        for seat, (points, coins) in enumerate(zip(self.points, self.coins, strict=True)):
            last_bid = f", last bid {self.last_bids[seat]}" if self.last_bids else ""
            lines.append(f"Player {seat + 1}: {points:2} points, {coins:2} coins{last_bid}")
        return "\n".join(lines if self.on_offer else ["The auction is over.", *lines[1:]])
