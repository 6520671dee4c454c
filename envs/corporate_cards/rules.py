"""The numbers of the game and what a card does to the pools, as pure functions.

Play and the features' look-ahead both call these, so the AI can't misjudge a rule.
"""

from typing import NamedTuple

from .cards import Card, Tokens

START: Tokens = (5, 5, 5, 5)
HAND = 5
SLOTS = 4
"""Companies that one player can run."""
ACTIONS = 3
FIRST_ACTIONS = 1
"""The first turn is short, to offset moving first."""
TURN_LIMIT = 40
"""A turn is one player's."""
SAFE_TURNS = 4
"""Nobody wins in these, while first investments have emptied pools and not yet paid."""
IDLE_LIMIT = 2
"""A company closes when it misses this many productions running."""

LEAD_POOLS, LEAD_TOTAL = 3, 20
"""Strategic dominance: ahead in LEAD_POOLS pools, and by LEAD_TOTAL tokens in all."""
LANDSLIDE = 30
"""A lead that is strategic dominance however it is spread, or two specialists would never end."""
BROKEN_POOLS, BROKEN_TOTAL = 2, 12
"""Total dominance: the opponent has BROKEN_POOLS pools empty and is BROKEN_TOTAL tokens behind."""
STRATEGIC, TOTAL = WIN_KINDS = ("strategic dominance", "total dominance")

RUNAWAY_TOKENS, RUNAWAY_TURN = 60, 10


class Penalty(NamedTuple):
    mark: int
    name: str
    fine: Tokens


PENALTIES = (
    Penalty(5, "an audit", (0, 0, -2, 0)),
    Penalty(8, "a lawsuit", (-1, -1, -2, -1)),
    Penalty(10, "a scandal", (-3, -3, -3, -3)),
)
MAX_EXPOSURE = PENALTIES[-1].mark


class Company(NamedTuple):
    card: Card
    born: int
    """The turn on which it was deployed."""
    sustain: Tokens
    output: Tokens
    upgrades: tuple[Card, ...] = ()
    idle: int = 0
    """Productions missed in a row."""

    def fitted(self, upgrades: tuple[Card, ...]) -> "Company":
        """The company with these upgrades in place of its own."""
        relief = sum(card.amounts["relieve"] for card in upgrades)
        sustain = shift(self.card.sustain, (-relief,) * 4)
        output = self.card.output
        for card in upgrades:
            output = shift(output, card.output)
        return Company(self.card, self.born, sustain, output, upgrades, self.idle)

    def without(self, upgrade: Card) -> "Company":
        at = self.upgrades.index(upgrade)
        return self.fitted(self.upgrades[:at] + self.upgrades[at + 1 :])


def wheel(attacker: int, target: int) -> int:
    """+1 against the pool that `attacker` counters, −1 against the one that counters it."""
    return (0, 1, 0, -1)[(target - attacker) % 4]


# The next few are unrolled because a game calls them some thousand times.


def holds(pools: Tokens, needs: Tokens) -> bool:
    return (
        pools[0] >= needs[0]
        and pools[1] >= needs[1]
        and pools[2] >= needs[2]
        and pools[3] >= needs[3]
    )


def shift(pools: Tokens, change: Tokens) -> Tokens:
    """No pool goes below 0."""
    a, b = pools[0] + change[0], pools[1] + change[1]
    c, d = pools[2] + change[2], pools[3] + change[3]
    return (a if a > 0 else 0, b if b > 0 else 0, c if c > 0 else 0, d if d > 0 else 0)


def standing(mine: Tokens, theirs: Tokens, turn: int) -> int:
    """1 if I have won, −1 if I have lost, and otherwise 0."""
    lead = sum(mine) - sum(theirs)
    if -BROKEN_TOTAL < lead < BROKEN_TOTAL or turn <= SAFE_TURNS:
        return 0
    return bool(win_kind(mine, theirs)) if lead > 0 else -bool(win_kind(theirs, mine))


def win_kind(mine: Tokens, theirs: Tokens) -> str | None:
    """How I have won, if I have."""
    a, b, c, d = mine[0] - theirs[0], mine[1] - theirs[1], mine[2] - theirs[2], mine[3] - theirs[3]
    lead = a + b + c + d
    if lead >= BROKEN_TOTAL and theirs.count(0) >= BROKEN_POOLS:
        return TOTAL
    spread = (a > 0) + (b > 0) + (c > 0) + (d > 0) >= LEAD_POOLS
    if lead >= (LEAD_TOTAL if spread else LANDSLIDE):
        return STRATEGIC
    return None


def add(pools: Tokens, pool: int, amount: int) -> Tokens:
    changed = list(pools)
    changed[pool] = max(0, pools[pool] + amount)
    return tuple(changed)


def pay(pools: Tokens, cost: Tokens) -> Tokens:
    return shift(pools, (-cost[0], -cost[1], -cost[2], -cost[3]))


def force(offense: Card, target: int, defense: Card | None = None) -> int:
    """The strength of an attack. A defense meets the offense's pool on the same wheel."""
    strength = offense.hit.amount + wheel(offense.pool, target)
    if defense and defense.amounts["block"]:
        strength -= defense.amounts["block"] + wheel(defense.pool, offense.pool)
    return max(0, strength)


def strike(
    attacker: Tokens, victim: Tokens, offense: Card, target: int, defense: Card | None = None
) -> tuple[Tokens, Tokens]:
    """Both players' pools after an attack that has been paid for, and the defense against it."""
    if defense:
        victim = shift(victim, defense.change)
        attacker = add(attacker, offense.pool, -defense.amounts["retaliate"])
    taken = min(victim[target], force(offense, target, defense))
    if offense.hit.verb == "steal":
        attacker = add(attacker, target, taken)
    return attacker, add(victim, target, -taken)


def exposed(exposure: int, card: Card) -> int:
    """A player's exposure after playing `card`."""
    return max(0, min(MAX_EXPOSURE, exposure + card.exposure - card.amounts["cleanse"]))


def penalty(exposure: int, card: Card) -> Penalty | None:
    """What playing `card` at this exposure brings: the highest mark that it reaches."""
    if not card.exposure:
        return None
    after = exposed(exposure, card)
    return next((p for p in reversed(PENALTIES) if after >= p.mark), None)
