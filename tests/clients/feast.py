"""A small card game for every kind of table. The other feast.* are its twins.

Seats lay cards for points, and a multiple of five earns another turn. The game ends when a seat
reaches the goal or the cards run out, and the most points win. One side must reach the goal.

"four", "teams" and "coop" have secret hands. So has "sealed", on which all seats lay at once in
every other turn. "alone" is for one, as is "puzzle", which has no score. "blind" has no
observation, and "open" has neither luck nor secrets.
"""

SIDES = {
    "four": [[0], [1], [2], [3]],
    "teams": [[0, 2], [1, 3]],
    "sealed": [[0], [1], [2]],
    "coop": [[0, 1, 2]],
    "alone": [[0]],
    "puzzle": [[0]],
    "blind": [[0, 3], [1], [2, 4]],
    "open": [[0, 1], [2]],
}
SECRET = ("four", "teams", "sealed", "coop")
CARDS, GOAL = 16, 8


def shuffled(cards, seed):
    cards = list(cards)
    for last in range(len(cards) - 1, 0, -1):
        seed, place = divmod(seed, last + 1)
        cards[last], cards[place] = cards[place], cards[last]
    return cards


class Feast:
    name = "Feast"
    boards = tuple(SIDES)
    features = ("gain", "again")

    def __init__(self, board):
        self.board, self.teams = board, SIDES[board]
        self.seats = sum(map(len, self.teams))
        self.has_score = board != "puzzle"
        self.hidden_information = board in SECRET
        self.luck_in_plain_view = board not in (*SECRET, "open")

    def new_state(self, seed):
        deck = shuffled(range(CARDS), 123456789012 if self.board == "open" else seed)
        size = 3 if self.seats > 1 else 4
        hands = [deck[size * seat : size * seat + size] for seat in range(self.seats)]
        return Spread(self.board, hands, [], [0] * self.seats, 0, 0)


class FourSeats(Feast):
    boards = ("four", "teams")


class Spread:
    def __init__(self, board, hands, table, points, seat, turn):
        self.board, self.hands, self.table = board, hands, table
        self.points, self.seat, self.turn = points, seat, turn

    def to_move(self):
        holders = [seat for seat, hand in enumerate(self.hands) if hand]
        if not holders or max(self.points) >= GOAL:
            return None
        if self.board == "sealed" and self.turn % 2 == 0:
            return holders[::-1]
        return next((seat for seat in holders if seat >= self.seat), holders[0])

    def legal_actions(self, seat):
        return sorted(self.hands[seat])

    def gain(self, card):
        return (card + 3 * len(self.table)) % 7 - 1

    def action_features(self, seat):
        return [[self.gain(card) / 3, card % 5 == 0] for card in self.legal_actions(seat)]

    def action_name(self, card, seat):
        return f"place {self.legal_actions(seat).index(card)}"

    def action_mark(self, card, seat):
        return "never" if (card + seat) % 6 == 0 else None

    def play(self, move):
        for seat, card in sorted(move.items()) if type(move) is dict else [(self.to_move(), move)]:
            self.hands[seat].remove(card)
            self.points[seat] += self.gain(card)
            self.table.append(card)
            self.seat = seat if card % 5 == 0 else seat + 1
        self.turn += 1

    def scores(self):
        return None if self.board == "puzzle" else list(self.points)

    def winner(self):
        best = max(self.points)
        if len(SIDES[self.board]) == 1 and best < GOAL:
            return None
        return [seat for seat, points in enumerate(self.points) if points == best]

    def observation(self, seat):
        if self.board == "blind":
            return None
        return {"hand": sorted(self.hands[seat]), "table": [*self.table], "points": [*self.points]}

    def search_copy(self, seed, seat):
        hands = [hand.copy() for hand in self.hands]
        if self.board in SECRET:
            seen = hands[seat] + self.table
            unseen = shuffled((card for card in range(CARDS) if card not in seen), seed)
            for other, hand in enumerate(hands):
                if other != seat:
                    hand[:] = [unseen.pop() for _ in hand]
        return Spread(self.board, hands, [*self.table], [*self.points], self.seat, self.turn)
