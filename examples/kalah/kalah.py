"""Kalah, as a Ladderproof game. It imports nothing and inherits from nothing.

`Kalah` is the rules alone, which is all that Elite needs. `FeaturedKalah` adds features, so that
there can be weights tables too.
"""

SEEDS = 4  # Each pit starts with this many.


class Kalah:
    """The rules of Kalah on one board."""

    name = "kalah"
    boards = (4, 6)  # A board is the number of pits on each side.
    default_boards = (6,)

    def __init__(self, board):
        self.pits = board

    def new_state(self, seed):
        """Return the starting position. Kalah has no chance, so the seed is not used."""
        return Position(self.pits, ([SEEDS] * self.pits + [0]) * 2, 0)


class FeaturedKalah(Kalah):
    """Kalah with names for the columns of `Position.action_features`, which tables weigh."""

    features = (
        "banked",
        "extra_turn",
        "captured",
        "given_away",
        "nearness",
        "own_seeds",
        "own_empty",
        "their_extra_turns",
        "their_best_capture",
        "own_extra_turns",
        "own_best_capture",
    )


class Position:
    """One game in progress, in which `seat` is to move.

    `holes` counts the seeds round the board: the first player's pits and store, then the second's.
    """

    def __init__(self, pits, holes, seat):
        self.pits, self.holes, self.seat = pits, holes, seat

    def to_move(self):
        """Return the seat to move, 0 or 1, or None once the game is over."""
        return self.seat

    def legal_actions(self):
        """Return the mover's pits that hold seeds. The highest number is next to the store."""
        first = self.seat * (self.pits + 1)
        return [pit for pit in range(self.pits) if self.holes[first + pit]]

    def play(self, action):
        """Sow the seeds of one pit. The mover goes again if the last seed lands in its store."""
        pits, holes, seat = self.pits, self.holes, self.seat
        first, skipped = seat * (pits + 1), (1 - seat) * (pits + 1) + pits
        if action not in range(pits) or not holes[first + action]:
            raise ValueError(f"pit {action} has no seeds to sow")
        hole, store = first + action, first + pits
        seeds, holes[hole] = holes[hole], 0
        while seeds:
            hole = (hole + 1) % len(holes)
            if hole != skipped:
                holes[hole] += 1
                seeds -= 1
        # The last seed captures, if it lands in an empty pit of one's own and faces any seeds.
        if first <= hole < store and holes[hole] == 1 and holes[2 * pits - hole]:
            holes[store] += 1 + holes[2 * pits - hole]
            holes[hole] = holes[2 * pits - hole] = 0
        self.seat = seat if hole == store else 1 - seat
        if not any(holes[:pits]) or not any(holes[pits + 1 : -1]):  # Each takes what is left.
            empty = [0] * pits
            self.holes = [*empty, sum(holes[: pits + 1]), *empty, sum(holes[pits + 1 :])]
            self.seat = None

    def scores(self):
        """Return the seeds in the first and in the second player's store."""
        return self.holes[self.pits], self.holes[-1]

    def winner(self):
        """Return the seat with more seeds at the end, or None for a draw or an unfinished game."""
        first, second = self.scores()
        return None if self.seat is not None or first == second else int(second > first)

    def observation(self, seat):
        """Return the seeds in every hole, starting from that seat's own first pit."""
        first = seat * (self.pits + 1)
        return self.holes[first:] + self.holes[:first]

    def render(self, seat=None):
        """Return the board as two rows of text, with the first player's pits below."""
        first, second = self.holes[: self.pits], self.holes[-2 : self.pits : -1]
        rows = ["".join(f"{seeds:3}" for seeds in row) for row in (second, first)]
        return f"{self.holes[-1]:3} |{rows[0]} |\n    |{rows[1]} |{self.holes[self.pits]:3}"

    def search_copy(self, seed):
        """Return a copy to search in. This is optional, but far quicker than a deep copy."""
        return Position(self.pits, self.holes.copy(), self.seat)

    def action_features(self):
        """Return a row for each legal action, in the order of `FeaturedKalah.features`."""
        return [self._features_of(pit) for pit in self.legal_actions()]

    def _features_of(self, pit):
        """Return the features of sowing `pit`, as the mover sees them, scaled to about 1."""
        after, pits = self.search_copy(0), self.pits
        after.play(pit)
        before, now = self.observation(self.seat), after.observation(self.seat)
        mine, theirs, banked = now[:pits], now[pits + 1 : -1], now[pits] - before[pits]
        return [
            banked / 4,
            after.seat == self.seat,
            banked > 1,
            (sum(now[pits + 1 :]) - sum(before[pits + 1 :])) / 4,
            pit / pits,
            sum(mine) / 16,
            mine.count(0) / pits,
            *_threats(theirs, mine),
            *_threats(mine, theirs),
        ]


def _threats(own, facing):
    """Return the extra turns that the pits `own` could take, and their best capture over 4."""
    ends = [pit + seeds for pit, seeds in enumerate(own) if seeds]
    captures = [facing[-1 - end] for end in ends if end < len(own) and not own[end]]
    return ends.count(len(own)), max(captures, default=0) / 4
