"""What a card is, once its row has been read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

POOLS = ("economy", "technology", "reputation", "influence")
"""Each counters the next, and the last counters the first."""
COMPANY, UPGRADE, OFFENSE, DEFENSE, PUBLIC = KINDS = (
    "company", "upgrade", "offense", "defense", "public"
)  # fmt: skip

Tokens = tuple[int, ...]
"""One number for each pool."""
NOTHING: Tokens = (0, 0, 0, 0)

_PRIVATE = (COMPANY, UPGRADE, OFFENSE, DEFENSE)
VERBS = {
    "produce": (COMPANY, UPGRADE),
    "gain": KINDS,
    "lose": KINDS,
    "attack": (OFFENSE,),
    "steal": (OFFENSE,),
    "block": (DEFENSE,),
    "retaliate": (DEFENSE,),
    "relieve": (UPGRADE,),
    "cleanse": _PRIVATE,
    "expose": _PRIVATE,
}
"""The kinds of card that each verb may stand on."""
VERBS_WITH_POOL = ("produce", "gain", "lose", "attack", "steal")


class Effect(NamedTuple):
    verb: str
    amount: int
    pool: int | None = None

    def __str__(self) -> str:
        return f"{self.verb} {self.amount}" + ("" if self.pool is None else f" {POOLS[self.pool]}")


def tokens_text(tokens: Tokens) -> str:
    return ", ".join(f"{n} {pool}" for n, pool in zip(tokens, POOLS, strict=True) if n)


@dataclass(frozen=True)
class Card:
    """The fields are the columns of a card list. The properties are its effects, added up."""

    name: str
    kind: str
    pool: int
    """For a public card, the deck that it lies in."""
    effects: tuple[Effect, ...]
    cost: Tokens = NOTHING
    minimum: Tokens = NOTHING
    sustain: Tokens = NOTHING
    upkeep: Tokens = NOTHING
    exposure: int = 0
    """Above 0 the card is illegal."""
    copies: int = 1
    note: str = ""

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    @cached_property
    def needs(self) -> Tokens:
        """What a player must hold to play the card."""
        return tuple(map(max, self.cost, self.minimum))

    @cached_property
    def change(self) -> Tokens:
        """What playing the card does to its player's pools at once, cost included."""
        parts = zip(self._tokens("gain"), self._tokens("lose"), self.cost, strict=True)
        return tuple(gain - loss - cost for gain, loss, cost in parts)

    @cached_property
    def output(self) -> Tokens:
        return self._tokens("produce")

    @cached_property
    def amounts(self) -> dict[str, int]:
        """The total of each verb."""
        return {verb: sum(e.amount for e in self.effects if e.verb == verb) for verb in VERBS}

    @cached_property
    def hit(self) -> Effect:
        """An offense's one attack or steal."""
        return next(effect for effect in self.effects if effect.verb in ("attack", "steal"))

    @cached_property
    def targets(self) -> tuple[int, ...]:
        """The pools that an offense may be aimed at."""
        return tuple(range(len(POOLS))) if self.hit.pool is None else (self.hit.pool,)

    @cached_property
    def ongoing(self) -> bool:
        return any(self.upkeep)

    def _tokens(self, verb: str) -> Tokens:
        tokens = list(NOTHING)
        for effect in self.effects:
            if effect.verb == verb:
                tokens[self.pool if effect.pool is None else effect.pool] += effect.amount
        return tuple(tokens)
