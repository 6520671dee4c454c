"""A card duel in which a spell may be aimed at anything, so that absurd moves are legal.

On its turn a hero draws a card, spends its mana on cards, attacks with its creatures, and then ends
the turn. It loses when its life is gone. `Duel` is the rules alone. `MarkedDuel` adds marks, which
say what a tier must never or always play.
"""

import random
from functools import cache

LIFE, MAX_MANA, SLOTS = 20, 6, 3  # A side has room for SLOTS creatures.
FATIGUE = 4  # A hero who has no card left to draw loses this much life.
FIRST_HANDS = (4, 5)  # The second player's extra card makes up for moving later.

# A card is its place in this table. A creature's power is its attack, and only it has health.
CARDS = (
    # name, effect, cost, power, health, copies in a deck
    ("Imp", "summon", 1, 2, 1, 3),
    ("Wolf", "summon", 2, 3, 2, 3),
    ("Knight", "summon", 3, 3, 4, 3),
    ("Ogre", "summon", 4, 5, 4, 2),
    ("Spark", "damage", 1, 2, 0, 2),
    ("Fireball", "damage", 3, 4, 0, 2),
    ("Mend", "heal", 1, 3, 0, 1),
    ("Rage", "buff", 1, 2, 0, 2),
)
NAME, EFFECT, COST, POWER, HEALTH, COPIES = zip(*CARDS, strict=True)
DECK = [card for card, copies in enumerate(COPIES) for _ in range(copies)]

# A target is counted from the mover's side: its hero, its creatures, then the same of the enemy.
OWN_HERO, ENEMY_HERO, TARGETS = 0, SLOTS + 1, 2 * (SLOTS + 1)
# An action is source * TARGETS + target. A source is a card, or FIRST_ATTACKER plus a slot.
FIRST_ATTACKER = len(CARDS)
END_TURN = (FIRST_ATTACKER + SLOTS) * TARGETS


class Duel:
    """The rules of the duel."""

    name = "duel"
    hidden_information = True
    num_actions = END_TURN + 1
    features = {  # noqa: RUF012
        "enemy_life": "the change in the enemy hero's life",
        "own_life": "the change in its own hero's life",
        "enemy_army": "the change in the total attack and health of the enemy's creatures",
        "own_army": "the change in the total attack and health of its own creatures",
        "kills": "it kills an enemy creature",
        "spell": "it uses up a spell",
        "ends_turn": "it ends the turn",
        "wins": "1 if it wins the game, and -1 if it loses it",
    }

    def new_state(self, seed):
        """Return the starting position, with both decks shuffled from `seed`."""
        return Table(seed)


class Table:
    """One game in progress, in which `seat` is to move. Every list of two is by seat.

    A creature is a tuple (attack, health, ready), where `ready` is 1 if it may attack now.
    """

    def __init__(self, seed):
        shuffler = random.Random(seed)
        self.decks = [shuffler.sample(DECK, len(DECK)) for _ in range(2)]
        self.hands = [[self.decks[seat].pop() for _ in range(FIRST_HANDS[seat])] for seat in (0, 1)]
        self.played = [[0] * len(CARDS), [0] * len(CARDS)]  # These count each kind of card.
        self.life, self.armies = [LIFE, LIFE], [[], []]
        self.seat, self.turn, self.mana = 0, 0, 1

    def to_move(self):
        """Return the seat to move, 0 or 1, or None once a hero has no life."""
        return self.seat if self.life[0] and self.life[1] else None

    def winner(self):
        """Return the seat whose hero is left, or None while both live."""
        return None if self.life[0] and self.life[1] else int(self.life[1] > 0)

    def scores(self):
        """Return the life of the first and of the second hero."""
        return self.life[0], self.life[1]

    def legal_actions(self):
        """Return the cards that the mover can pay for, its attacks, and the end of its turn."""
        if self.to_move() is None:
            return []
        own, enemy = self.armies[self.seat], self.armies[1 - self.seat]
        by_source, actions = _actions_by_source(len(own), len(enemy)), []
        for card in sorted(set(self.hands[self.seat])):
            if COST[card] <= self.mana:
                actions += by_source[card]
        for slot, (_, _, ready) in enumerate(own):
            if ready:
                actions += by_source[FIRST_ATTACKER + slot]
        return [*actions, END_TURN]

    def play(self, action):
        """Play a card, attack with a creature, or end the turn."""
        if action not in self.legal_actions():
            raise ValueError(f"action {action} is not legal now")
        self._apply(action)

    def _apply(self, action):
        """Carry out an action that is known to be legal."""
        if action == END_TURN:
            self._begin_turn(1 - self.seat)
            return
        source, target = divmod(action, TARGETS)
        own, enemy = self.armies[self.seat], self.armies[1 - self.seat]
        if source >= FIRST_ATTACKER:
            slot = source - FIRST_ATTACKER
            attack, health, _ = own[slot]
            own[slot] = attack, health, 0
            if target != ENEMY_HERO:  # A creature strikes back.
                their_attack, _, _ = enemy[target - ENEMY_HERO - 1]
                self._change(slot + 1, health=-their_attack)
            self._change(target, health=-attack)
            return
        self.hands[self.seat].remove(source)
        self.played[self.seat][source] += 1
        self.mana -= COST[source]
        effect, power = EFFECT[source], POWER[source]
        if effect == "summon":
            own.append((power, HEALTH[source], 0))
        elif effect == "buff":
            self._change(target, attack=power, health=1)
        else:
            self._change(target, health=power if effect == "heal" else -power)

    def _change(self, target, attack=0, health=0):
        """Add to a target's attack and health. A creature that dies leaves no gap in its row."""
        side, place = self.seat ^ (target >= ENEMY_HERO), target % ENEMY_HERO
        if place == 0:
            self.life[side] = max(0, min(LIFE, self.life[side] + health))
            return
        army = self.armies[side]
        old_attack, old_health, ready = army[place - 1]
        if old_health + health > 0:
            army[place - 1] = old_attack + attack, old_health + health, ready
        else:
            del army[place - 1]

    def _begin_turn(self, seat):
        """Give `seat` its mana and a card. An empty deck costs life, so every game ends."""
        self.seat, self.turn = seat, self.turn + 1
        self.mana = min(MAX_MANA, self.turn // 2 + 1)
        self.armies[seat] = [(attack, health, 1) for attack, health, _ in self.armies[seat]]
        if self.decks[seat]:
            self.hands[seat].append(self.decks[seat].pop())
        else:
            self._change(OWN_HERO, health=-FATIGUE)

    def _copy(self):
        """Return an exact copy, which knows all the secrets."""
        twin = object.__new__(type(self))
        twin.seat, twin.turn, twin.mana, twin.life = self.seat, self.turn, self.mana, self.life[:]
        twin.decks = [self.decks[0][:], self.decks[1][:]]
        twin.hands = [self.hands[0][:], self.hands[1][:]]
        twin.played = [self.played[0][:], self.played[1][:]]
        twin.armies = [self.armies[0][:], self.armies[1][:]]
        return twin

    def search_copy(self, seed):
        """Return a copy to search in, with both decks and the enemy's hand dealt anew."""
        twin, shuffler, enemy = self._copy(), random.Random(seed), 1 - self.seat
        unseen, held = twin.hands[enemy] + twin.decks[enemy], len(twin.hands[enemy])
        for cards in (unseen, twin.decks[self.seat]):
            cards.sort()  # The same seed then gives the same deal, whatever the real order is.
            shuffler.shuffle(cards)
        twin.hands[enemy], twin.decks[enemy] = unseen[:held], unseen[held:]
        return twin

    def observation(self, seat):
        """Return what `seat` can see. Of the enemy's hand, that is only its size."""
        own, enemy = [
            {
                "life": self.life[side],
                "army": [*map(list, self.armies[side]), *[[0, 0, 0]] * SLOTS][:SLOTS],
                "cards_held": len(self.hands[side]),
                "played": self.played[side][:],
            }
            for side in (seat, 1 - seat)
        ]
        hand = [self.hands[seat].count(card) for card in range(len(CARDS))]
        return {"own": own, "enemy": enemy, "hand": hand, "mana": self.mana, "turn": self.turn}

    def action_name(self, action):
        """Return a name such as "Spark on enemy hero", which is the same in every position."""
        if action == END_TURN:
            return "end turn"
        source, target = divmod(action, TARGETS)
        side, place = "enemy" if target >= ENEMY_HERO else "own", target % ENEMY_HERO
        aim = f"{side} creature {place}" if place else f"{side} hero"
        if source >= FIRST_ATTACKER:
            return f"creature {source - FIRST_ATTACKER + 1} attacks {aim}"
        name = NAME[source]
        return f"summon {name}" if EFFECT[source] == "summon" else f"{name} on {aim}"

    def render(self, seat=None):
        """Return the table as `seat` sees it. A creature is attack/health, and * if it is ready."""
        lines = [f"Turn {self.turn + 1}: player {self.seat + 1} has {self.mana} mana"]
        for side in (0, 1):
            army = ["{}/{}{}".format(*stats, "*" * ready) for *stats, ready in self.armies[side]]
            hand = sorted(NAME[card] if seat in (None, side) else "?" for card in self.hands[side])
            lines.append(
                f"Player {side + 1}: {self.life[side]:2} life, "
                f"creatures [{' '.join(army)}], hand [{' '.join(hand)}]"
            )
        return "\n".join(lines)

    def action_features(self):
        """Return a row for each legal action, in the order of `Duel.features`, within about ±1."""
        seat, enemy, rows = self.seat, 1 - self.seat, []
        for action in self.legal_actions():
            after, source = self._copy(), action // TARGETS
            after._apply(action)
            rows.append(
                [
                    (after.life[enemy] - self.life[enemy]) / 4,
                    (after.life[seat] - self.life[seat]) / 4,
                    (_strength(after.armies[enemy]) - _strength(self.armies[enemy])) / 8,
                    (_strength(after.armies[seat]) - _strength(self.armies[seat])) / 8,
                    len(after.armies[enemy]) < len(self.armies[enemy]),
                    source < FIRST_ATTACKER and EFFECT[source] != "summon",
                    action == END_TURN,
                    (after.winner() == seat) - (after.winner() == enemy),
                ]
            )
        return rows


@cache
def _actions_by_source(own_creatures, enemy_creatures):
    """Return the actions of each card and attacker, when the sides have that many creatures."""
    friends = range(OWN_HERO, OWN_HERO + own_creatures + 1)
    foes = range(ENEMY_HERO, ENEMY_HERO + enemy_creatures + 1)
    targets = {
        "summon": [OWN_HERO] if own_creatures < SLOTS else [],
        "damage": [*friends, *foes],
        "heal": [*friends, *foes],
        "buff": [*friends[1:], *foes[1:]],  # Heroes don't attack.
        "attack": foes,
    }
    effects = [*EFFECT, *["attack"] * SLOTS]
    return [[source * TARGETS + t for t in targets[each]] for source, each in enumerate(effects)]


def _strength(army):
    """Return the total attack and health of a side's creatures."""
    return sum(attack + health for attack, health, _ in army)


class MarkedDuel(Duel):
    """The duel with a designer's marks on its moves."""

    def new_state(self, seed):
        """Return the starting position, whose moves have marks."""
        return MarkedTable(seed)


class MarkedTable(Table):
    """A game in progress that says which moves a tier must never or always play."""

    def action_mark(self, action):
        """Return a legal action's mark, which rests only on what the mover can see."""
        source, target = divmod(action, TARGETS)
        if source >= FIRST_ATTACKER and target == ENEMY_HERO:
            attack, _, _ = self.armies[self.seat][source - FIRST_ATTACKER]
            return "always" if attack >= self.life[1 - self.seat] else None
        if source >= FIRST_ATTACKER or EFFECT[source] == "summon":
            return None
        if (EFFECT[source] == "damage") != (target >= ENEMY_HERO):
            return "never"  # No tier burns its own side, or helps the enemy's.
        if NAME[source] == "Fireball" and target == ENEMY_HERO:
            return {"easy": "never"}  # Easy spares beginners a blow that they can't see coming.
        return None
