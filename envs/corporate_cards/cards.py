"""Defines a card and its effects, as they are once its row of the card list has been read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

POOLS = ("economy", "technology", "reputation", "influence")
"""Each pool counters the next, and the last counters the first. That circle is the "wheel"."""
ECONOMY, TECHNOLOGY, REPUTATION, INFLUENCE = range(len(POOLS))
KINDS = ("company", "upgrade", "offense", "defense", "public")
COMPANY, UPGRADE, OFFENSE, DEFENSE, PUBLIC = KINDS

Tokens = tuple[int, ...]
"""This holds one number of tokens for each pool, in the order of `POOLS`."""
NO_TOKENS: Tokens = (0, 0, 0, 0)

PRIVATE_KINDS = (COMPANY, UPGRADE, OFFENSE, DEFENSE)
VERBS = {
    "produce": (COMPANY, UPGRADE),
    "gain": KINDS,
    "lose": KINDS,
    "attack": (OFFENSE,),
    "steal": (OFFENSE,),
    "block": (DEFENSE,),
    "retaliate": (DEFENSE,),
    "relieve": (UPGRADE,),
    "cleanse": PRIVATE_KINDS,
    "expose": PRIVATE_KINDS,
}
"""Each verb of an effect may stand only on these kinds of card."""
VERBS_WITH_POOL = ("produce", "gain", "lose", "attack", "steal")


class Effect(NamedTuple):
    """One thing that a card does, such as "gain 2 economy". A pool of None was left unnamed."""

    verb: str
    amount: int
    pool: int | None = None

    def __str__(self) -> str:
        """Return the effect as a card list writes it."""
        return f"{self.verb} {self.amount}" + ("" if self.pool is None else f" {POOLS[self.pool]}")


def tokens_text(tokens: Tokens) -> str:
    """Return tokens in words, as in "2 economy, 1 influence", without the pools that have none."""
    return ", ".join(f"{n} {pool}" for n, pool in zip(tokens, POOLS, strict=True) if n)


@dataclass(frozen=True)
class Card:
    """One card. Its fields are a card list's columns, and its properties sum up its effects."""

    name: str
    kind: str
    pool: int
    """This is an index into `POOLS`. A public card lies in this pool's deck."""
    effects: tuple[Effect, ...]
    cost: Tokens = NO_TOKENS
    minimum: Tokens = NO_TOKENS
    """A player must hold these tokens to play the card, but does not pay them."""
    sustain: Tokens = NO_TOKENS
    """A company produces only while its owner holds these tokens."""
    upkeep: Tokens = NO_TOKENS
    """The owner pays these tokens each turn to keep the card in play."""
    exposure: int = 0
    """Playing the card adds this to its player's exposure. Above 0, it is a crime in the story."""
    copies: int = 1
    note: str = ""

    def __deepcopy__(self, memo: Any) -> Self:
        """Return the card itself, since it never changes."""
        return self

    @cached_property
    def needs(self) -> Tokens:
        """Return the tokens that a player must hold to play the card."""
        return tuple(map(max, self.cost, self.minimum))

    @cached_property
    def change(self) -> Tokens:
        """Return how playing the card changes its player's pools at once, cost included."""
        parts = zip(
            self._total_by_pool("gain"), self._total_by_pool("lose"), self.cost, strict=True
        )
        return tuple(gain - loss - cost for gain, loss, cost in parts)

    @cached_property
    def output(self) -> Tokens:
        """Return the tokens that the card produces each turn."""
        return self._total_by_pool("produce")

    @cached_property
    def amounts(self) -> dict[str, int]:
        """Return the card's total amount for every verb, which is 0 for a verb that it lacks."""
        return {verb: sum(e.amount for e in self.effects if e.verb == verb) for verb in VERBS}

    @cached_property
    def hit(self) -> Effect:
        """Return an offense's one attack or steal."""
        return next(effect for effect in self.effects if effect.verb in ("attack", "steal"))

    @cached_property
    def targets(self) -> tuple[int, ...]:
        """Return the pools at which an offense may be aimed."""
        return tuple(range(len(POOLS))) if self.hit.pool is None else (self.hit.pool,)

    @cached_property
    def ongoing(self) -> bool:
        """Return whether the card stays in play for as long as its upkeep is paid."""
        return any(self.upkeep)

    def _total_by_pool(self, verb: str) -> Tokens:
        """Return the amounts of one verb by pool. An effect that names no pool uses the card's."""
        tokens = list(NO_TOKENS)
        for effect in self.effects:
            if effect.verb == verb:
                tokens[self.pool if effect.pool is None else effect.pool] += effect.amount
        return tuple(tokens)
