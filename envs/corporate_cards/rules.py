"""The numbers of the game, and what a card does to the pools.

Play and the features' look-ahead both call these, so the AI can't misjudge a rule.
"""

from typing import Any, NamedTuple

from ..core import Tunable
from .cards import POOLS, Card, Tokens

HAND = 5
SLOTS = 4
"""Companies that one player can run."""
STRATEGIC, TOTAL = WIN_KINDS = ("strategic dominance", "total dominance")
RUNAWAY_TOKENS, RUNAWAY_TURN = 60, 10
MAX_EXPOSURE = 10
"""The most that one card may bring."""

TUNABLES = {
    **{f"start_{pool}": Tunable(5, 0, 30, f"each player's {pool} at the start") for pool in POOLS},
    "second_bonus": Tunable(
        0, -12, 12, "extra tokens for the second player at the start, dealt round the pools"
    ),
    "actions": Tunable(3, 1, HAND, "actions in a turn"),
    "first_actions": Tunable(1, 1, HAND, "actions in the first turn, to offset moving first"),
    "turn_limit": Tunable(40, 1, 200, "turns, counting each player's, until a draw"),
    "safe_turns": Tunable(
        4, 0, 20, "turns in which nobody wins, while first investments have not yet paid"
    ),
    "idle_limit": Tunable(2, 1, 10, "productions missed in a row that close a company"),
    "lead_pools": Tunable(3, 1, 4, "pools to lead in, for strategic dominance"),
    "lead_total": Tunable(20, 1, 99, "tokens to lead by, for strategic dominance"),
    "landslide": Tunable(30, 1, 200, "a lead that is strategic dominance however it is spread"),
    "broken_pools": Tunable(2, 1, 4, "the opponent's empty pools, for total dominance"),
    "broken_total": Tunable(12, 1, 99, "tokens to lead by, for total dominance"),
    "audit_mark": Tunable(5, 1, 30, "exposure that brings an audit"),
    "lawsuit_mark": Tunable(8, 1, 30, "exposure that brings a lawsuit"),
    "scandal_mark": Tunable(10, 1, 30, "exposure that brings a scandal"),
    "audit_fine": Tunable(2, 0, 20, "reputation lost in an audit or a lawsuit"),
    "lawsuit_fine": Tunable(1, 0, 20, "tokens lost from each other pool in a lawsuit"),
    "scandal_fine": Tunable(3, 0, 20, "tokens lost from every pool in a scandal"),
}


class Penalty(NamedTuple):
    mark: int
    name: str
    fine: Tokens


class CardRules:
    """`TUNABLES` as one game has them, and the rules that depend on them."""

    def __init__(self, **tuned: Any) -> None:
        numbers = {name: tuned.get(name, each.default) for name, each in TUNABLES.items()}
        start, bonus = tuple(numbers[f"start_{pool}"] for pool in POOLS), numbers["second_bonus"]
        self.starts = start, shift(start, tuple((bonus + 3 - pool) // 4 for pool in range(4)))
        self.actions, self.first_actions = numbers["actions"], numbers["first_actions"]
        self.turn_limit, self.safe_turns = numbers["turn_limit"], numbers["safe_turns"]
        self.idle_limit = numbers["idle_limit"]
        self._lead_pools, self._lead_total = numbers["lead_pools"], numbers["lead_total"]
        self._broken_pools, self._broken_total = numbers["broken_pools"], numbers["broken_total"]
        self._landslide = numbers["landslide"]
        self.least_lead = min(self._lead_total, self._broken_total, self._landslide)
        """Nobody wins with less."""
        audit, lawsuit, scandal = (-numbers[f"{n}_fine"] for n in ("audit", "lawsuit", "scandal"))
        self.scandal = Penalty(numbers["scandal_mark"], "a scandal", (scandal,) * 4)
        self.penalties = (
            Penalty(numbers["audit_mark"], "an audit", (0, 0, audit, 0)),
            Penalty(numbers["lawsuit_mark"], "a lawsuit", (lawsuit, lawsuit, audit, lawsuit)),
            self.scandal,
        )

    def standing(self, mine: Tokens, theirs: Tokens, turn: int) -> int:
        """1 if I have won, −1 if I have lost, and otherwise 0."""
        lead = sum(mine) - sum(theirs)
        if -self.least_lead < lead < self.least_lead or turn <= self.safe_turns:
            return 0
        return bool(self.win_kind(mine, theirs)) if lead > 0 else -bool(self.win_kind(theirs, mine))

    def win_kind(self, mine: Tokens, theirs: Tokens) -> str | None:
        """How I have won, if I have."""
        a, b = mine[0] - theirs[0], mine[1] - theirs[1]
        c, d = mine[2] - theirs[2], mine[3] - theirs[3]
        lead = a + b + c + d
        if lead >= self._broken_total and theirs.count(0) >= self._broken_pools:
            return TOTAL
        spread = (a > 0) + (b > 0) + (c > 0) + (d > 0) >= self._lead_pools
        return (
            STRATEGIC if lead >= self._landslide or (spread and lead >= self._lead_total) else None
        )

    def exposed(self, exposure: int, card: Card) -> int:
        """A player's exposure after playing `card`."""
        return max(0, min(self.scandal.mark, exposure + card.exposure - card.amounts["cleanse"]))

    def penalty(self, exposure: int, card: Card) -> Penalty | None:
        """What playing `card` at this exposure brings: the gravest whose mark it reaches."""
        if not card.exposure:
            return None
        after = self.exposed(exposure, card)
        return next((p for p in reversed(self.penalties) if after >= p.mark), None)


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
