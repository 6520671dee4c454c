"""A game with long turns, sudden ends, a die and no score. The other maze.* are its twins.

Its moves lead from room to room as if at random, so that a look meets every one of its limits.
"""

PRIME = 2**31 - 1


class Maze:
    """The rules, which have one board."""

    features = ("door",)
    length = 24  # Most games end sooner, but a table needs this to switch its weights.

    def new_state(self, seed):
        """Return the start, whose room and whose rolls come from `seed`."""
        return Walk(seed % 9973, 0, 0, 0, seed % PRIME)


class Walk:
    """One game in progress. `turned` rotates the doors' order, and `luck` holds the next rolls."""

    def __init__(self, room, turned, seat, plies, luck):
        """Keep the position, which nobody has won."""
        self.room, self.turned, self.seat, self.plies, self.luck = room, turned, seat, plies, luck
        self.won = None

    def to_move(self):
        """Return the seat to move, or None once the game is over."""
        return self.seat if self.won is None and self.plies < Maze.length else None

    def legal_actions(self):
        """Return three doors of the room's four."""
        return [(door + self.turned) % 4 for door in range(3)]

    def action_features(self):
        """Return each door's number as its one feature."""
        return [[door] for door in self.legal_actions()]

    def play(self, door):
        """Go through a door. A roll may spoil a win, and decides which door is then shut."""
        self.luck = (self.luck * 48271 + 1) % PRIME
        roll, drawn = self.luck % 12, (self.room * 48271 + door * 1234567 + 1) % PRIME
        self.plies += 1
        if drawn % 43 < 2 and roll != 0:
            self.won = (self.seat + drawn % 43) % 2
        elif drawn % 5 < 3:
            self.room, self.turned = drawn, int(roll == 1)
        else:
            # Every door that ends the turn leads to the same room, so a threat is met again.
            self.room, self.turned, self.seat = self.room + 1, door, 1 - self.seat

    def winner(self):
        """Return the winning seat, or None for a draw."""
        return self.won

    def observation(self, seat):
        """Return all but the rolls to come."""
        return [self.room, self.turned, self.seat, self.plies]

    def search_copy(self, seed):
        """Return a copy with other rolls to come."""
        return Walk(self.room, self.turned, self.seat, self.plies, seed % PRIME)
