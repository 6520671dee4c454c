"""A small fight in which wins, threats and absurd moves are plain to see, in several variants."""

import random

SHOOT, BANDAGE, WAIT, STAB_SELF = range(4)
NAMES = ("shoot", "bandage", "wait", "stab self")


class Fight:
    """Each side has `life`, and makes `moves_a_turn` moves in a row. The fight is drawn at 60."""

    moves_a_turn = 1

    def __init__(self, life=(9, 9), ply=0):
        self.life, self.ply = list(life), ply

    def to_move(self):
        return None if min(self.life) <= 0 or self.ply >= 60 else self.ply // self.moves_a_turn % 2

    def legal_actions(self):
        return [SHOOT, BANDAGE, WAIT, STAB_SELF]

    def kind(self, action):
        return action

    def action_name(self, action):
        return NAMES[self.kind(action)]

    def action_features(self):
        return [[self.kind(a) == kind for kind in range(4)] for a in self.legal_actions()]

    def damage(self):
        return 2

    def play(self, action):
        if action not in self.legal_actions():
            raise ValueError(action)
        seat, kind = self.to_move(), self.kind(action)
        if kind == SHOOT:
            self.life[1 - seat] -= self.damage()
        self.life[seat] += (kind == BANDAGE) - (kind == STAB_SELF)
        self.ply += 1

    def scores(self):
        return tuple(self.life)

    def winner(self):
        return None if min(self.life) > 0 else int(self.life[0] <= 0)

    def search_copy(self, seed):
        return type(self)(self.life, self.ply)

    def observation(self, seat):
        return [self.life[seat], self.life[1 - seat], self.ply]


class Archers:
    features = ("shoot", "bandage", "wait", "stab")
    state = Fight

    def new_state(self, seed):
        return self.state()


class Volleys(Archers):
    """A turn is two moves."""

    class state(Fight):
        moves_a_turn = 2


class Shuffled(Archers):
    """An action is a place in a list that turns at every move, so only its name says what it is."""

    class state(Fight):
        def kind(self, action):
            return (action + self.ply // 2) % 4


class Marked(Archers):
    class state(Fight):
        def action_mark(self, action):
            if action == BANDAGE and self.life[self.to_move()] == 1:
                return {"hard": "always"}
            return {STAB_SELF: "never", WAIT: {"easy": "never"}}.get(action)


class DiceFight(Fight):
    def __init__(self, seed, life=(20, 20), ply=0):
        super().__init__(life, ply)
        self.dice = random.Random(seed)

    def search_copy(self, seed):
        return DiceFight(seed, self.life, self.ply)

    def damage(self):
        return self.dice.randint(1, 6)


class Dice(Archers):
    """A shot does 1 to 6."""

    def new_state(self, seed):
        return DiceFight(seed)
