"""The card game's numbers, and pure functions for what a card does to the pools.

Play and the features' look-ahead both call these, so the AI can't misjudge a rule.

A player keeps tokens in four *pools*. Each pool counters the next, in a circle called the *wheel*.
Illegal cards raise a player's *exposure*, which brings penalties. An *offense* is an attacking
card, and a *defense* answers one. A company produces while its owner holds its *sustain*.
"""

from typing import Any, NamedTuple

from ..core import Tunable
from .cards import ECONOMY, INFLUENCE, POOLS, REPUTATION, TECHNOLOGY, Card, Tokens

HAND = 5
"""A player draws back up to this many cards."""
SLOTS = 4
"""One player can run this many companies."""
STRATEGIC, TOTAL = WIN_KINDS = ("strategic dominance", "total dominance")
RUNAWAY_TOKENS, RUNAWAY_TURN = 60, 10
"""A game is a runaway if a player holds this many tokens by this turn."""
MAX_EXPOSURE = 10
"""One card may bring this much exposure at most."""
_BONUS_BY_WHEEL_STEPS = (0, 1, 0, -1)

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
    """What befalls a player whose exposure reaches `mark`. The `fine` is in negative tokens."""

    mark: int
    name: str
    fine: Tokens


class CardRules:
    """The values that one game gives to `TUNABLES`, and the rules that depend on them."""

    def __init__(self, **tuned: Any) -> None:
        numbers = {name: tuned.get(name, each.default) for name, each in TUNABLES.items()}
        start, bonus = tuple(numbers[f"start_{pool}"] for pool in POOLS), numbers["second_bonus"]
        # The second seat's bonus is dealt round the pools, a token at a time.
        shares = tuple((bonus + len(POOLS) - 1 - pool) // len(POOLS) for pool in range(len(POOLS)))
        self.starts = start, add_tokens(start, shares)
        """Each seat starts with these tokens."""
        self.actions, self.first_actions = numbers["actions"], numbers["first_actions"]
        self.turn_limit, self.safe_turns = numbers["turn_limit"], numbers["safe_turns"]
        self.idle_limit = numbers["idle_limit"]
        self._lead_pools, self._lead_total = numbers["lead_pools"], numbers["lead_total"]
        self._broken_pools, self._broken_total = numbers["broken_pools"], numbers["broken_total"]
        self._landslide = numbers["landslide"]
        self.least_winning_lead = min(self._lead_total, self._broken_total, self._landslide)
        """Nobody wins with a smaller lead in tokens."""
        audit, lawsuit, scandal = (-numbers[f"{n}_fine"] for n in ("audit", "lawsuit", "scandal"))
        self.scandal = Penalty(numbers["scandal_mark"], "a scandal", (scandal,) * len(POOLS))
        self.penalties = (
            Penalty(numbers["audit_mark"], "an audit", (0, 0, audit, 0)),
            Penalty(numbers["lawsuit_mark"], "a lawsuit", (lawsuit, lawsuit, audit, lawsuit)),
            self.scandal,
        )

    def outcome(self, mine: Tokens, theirs: Tokens, turn: int) -> int:
        """Return 1 if the holder of the pools `mine` has won, −1 if it has lost, or else 0.

        `theirs` is the opponent's pools. Nobody wins while `turn` is among the first `safe_turns`.
        """
        lead = sum(mine) - sum(theirs)
        if -self.least_winning_lead < lead < self.least_winning_lead or turn <= self.safe_turns:
            return 0
        return bool(self.win_kind(mine, theirs)) if lead > 0 else -bool(self.win_kind(theirs, mine))

    def win_kind(self, mine: Tokens, theirs: Tokens) -> str | None:
        """Return the kind of win that the holder of the pools `mine` has reached, or None."""
        economy = mine[ECONOMY] - theirs[ECONOMY]
        technology = mine[TECHNOLOGY] - theirs[TECHNOLOGY]
        reputation = mine[REPUTATION] - theirs[REPUTATION]
        influence = mine[INFLUENCE] - theirs[INFLUENCE]
        lead = economy + technology + reputation + influence
        if lead >= self._broken_total and theirs.count(0) >= self._broken_pools:
            return TOTAL
        pools_led = (economy > 0) + (technology > 0) + (reputation > 0) + (influence > 0)
        if lead >= self._landslide or (pools_led >= self._lead_pools and lead >= self._lead_total):
            return STRATEGIC
        return None

    def exposure_after(self, exposure: int, card: Card) -> int:
        """Return a player's exposure after playing `card`."""
        return max(0, min(self.scandal.mark, exposure + card.exposure - card.amounts["cleanse"]))

    def penalty(self, exposure: int, card: Card) -> Penalty | None:
        """Return the gravest penalty that playing `card` at this exposure brings, or None."""
        if not card.exposure:
            return None
        after = self.exposure_after(exposure, card)
        return next((p for p in reversed(self.penalties) if after >= p.mark), None)


class Company(NamedTuple):
    """A company in play, whose `sustain` and `output` include the effects of its upgrades."""

    card: Card
    deployed_on: int
    """The company was deployed on this turn."""
    sustain: Tokens
    output: Tokens
    upgrades: tuple[Card, ...] = ()
    idle: int = 0
    """The company has missed this many productions in a row."""

    def with_upgrades(self, upgrades: tuple[Card, ...]) -> "Company":
        """Return the company with these upgrades in place of its own."""
        relief = sum(card.amounts["relieve"] for card in upgrades)
        sustain = add_tokens(self.card.sustain, (-relief,) * len(POOLS))
        output = self.card.output
        for card in upgrades:
            output = add_tokens(output, card.output)
        return Company(self.card, self.deployed_on, sustain, output, upgrades, self.idle)

    def without(self, upgrade: Card) -> "Company":
        """Return the company with one copy of this upgrade removed."""
        at = self.upgrades.index(upgrade)
        return self.with_upgrades(self.upgrades[:at] + self.upgrades[at + 1 :])


def wheel_bonus(attacker: int, target: int) -> int:
    """Return +1 if the pool `attacker` counters `target`, −1 if it is countered, and else 0."""
    return _BONUS_BY_WHEEL_STEPS[(target - attacker) % len(POOLS)]


# The next few functions have no loops, because one game calls them some thousand times.


def can_afford(pools: Tokens, needs: Tokens) -> bool:
    """Return whether every pool holds at least the tokens that are needed from it."""
    economy, technology, reputation, influence = pools
    needs_economy, needs_technology, needs_reputation, needs_influence = needs
    return (
        economy >= needs_economy
        and technology >= needs_technology
        and reputation >= needs_reputation
        and influence >= needs_influence
    )


def add_tokens(pools: Tokens, change: Tokens) -> Tokens:
    """Return the pools with a change added to each. No pool goes below 0."""
    economy, technology, reputation, influence = pools
    more_economy, more_technology, more_reputation, more_influence = change
    economy += more_economy
    technology += more_technology
    reputation += more_reputation
    influence += more_influence
    return (
        economy if economy > 0 else 0,
        technology if technology > 0 else 0,
        reputation if reputation > 0 else 0,
        influence if influence > 0 else 0,
    )


def add_to_pool(pools: Tokens, pool: int, amount: int) -> Tokens:
    """Return the pools with an amount added to one of them, which does not go below 0."""
    changed = list(pools)
    total = pools[pool] + amount
    changed[pool] = total if total > 0 else 0
    return tuple(changed)


def pay(pools: Tokens, cost: Tokens) -> Tokens:
    """Return the pools after a cost has been taken from them."""
    economy, technology, reputation, influence = cost
    return add_tokens(pools, (-economy, -technology, -reputation, -influence))


def attack_strength(offense: Card, target: int, defense: Card | None = None) -> int:
    """Return the tokens that an offense would take from the pool `target`, after any block.

    The attack gains the `wheel_bonus` of its own pool against `target`. The block gains that of the
    defense's pool against the offense's.
    """
    strength = offense.hit.amount + wheel_bonus(offense.pool, target)
    if defense and defense.amounts["block"]:
        strength -= defense.amounts["block"] + wheel_bonus(defense.pool, offense.pool)
    return strength if strength > 0 else 0


def resolve_attack(
    attacker: Tokens, victim: Tokens, offense: Card, target: int, defense: Card | None = None
) -> tuple[Tokens, Tokens]:
    """Return the attacker's and the victim's pools after an attack, and any defense against it.

    The offense must already have been paid for. The defense is paid for here.

    `target` is the index of the victim's pool that is attacked.
    """
    if defense:
        victim = add_tokens(victim, defense.change)
        attacker = add_to_pool(attacker, offense.pool, -defense.amounts["retaliate"])
    taken = min(victim[target], attack_strength(offense, target, defense))
    if offense.hit.verb == "steal":
        attacker = add_to_pool(attacker, target, taken)
    return attacker, add_to_pool(victim, target, -taken)
