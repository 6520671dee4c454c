"""Where every card and token is, and how actions are numbered."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .cards import POOLS, Card, Tokens
from .rules import HAND, CardRules, Company

TARGETS = 4
"""Action `TARGETS * slot + target` plays the card in a hand slot at a pool or a company."""
DISCARD = HAND * TARGETS
"""Plus the hand slot."""
REVEAL = DISCARD + HAND
"""Plus the public deck."""
PASS, TAKE_HIT, PAY, DROP, NUM_ACTIONS = range(REVEAL + len(POOLS), REVEAL + len(POOLS) + 5)

UPKEEP, PUBLIC_DECK, ACTION, REACTION, OVER = "upkeep", "public deck", "action", "reaction", "over"


class Aimed(NamedTuple):
    """An offense and the pool that it hits, or an upgrade and its company's slot."""

    card: Card
    target: int


@dataclass(slots=True)
class Side:
    pools: Tokens
    exposure: int = 0
    hand: list[Card] = field(default_factory=list)
    companies: dict[int, Company] = field(default_factory=dict)
    """By slot."""
    ongoing: list[Aimed] = field(default_factory=list)

    def copy(self) -> "Side":
        return Side(
            self.pools, self.exposure, self.hand.copy(), self.companies.copy(), self.ongoing.copy()
        )


@dataclass(slots=True)
class Position:
    """Piles have no order. A card is drawn from them by chance at the moment it is needed."""

    sides: tuple[Side, Side]
    deck: list[Card]
    public: list[list[Card]]
    """What is left of each pool's public deck."""
    rules: CardRules = field(compare=False)
    discards: list[Card] = field(default_factory=list)
    revealed: list[Card] = field(default_factory=list)
    turn: int = 1
    phase: str = PUBLIC_DECK
    actions_left: int = 0
    due: int = 0
    """The ongoing effect whose upkeep is next."""
    attack: Aimed | None = None
    """The offense that waits for a reaction."""

    @property
    def active(self) -> int:
        """Whose turn it is."""
        return 1 - self.turn % 2

    @property
    def mover(self) -> int:
        """Who decides now."""
        return (self.turn + (self.phase != REACTION)) % 2

    def copy(self) -> "Position":
        return replace(
            self,
            sides=(self.sides[0].copy(), self.sides[1].copy()),
            deck=self.deck.copy(),
            public=[deck.copy() for deck in self.public],
            discards=self.discards.copy(),
            revealed=self.revealed.copy(),
        )
