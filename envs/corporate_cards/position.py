"""Holds where every card and token is, and defines how actions are numbered."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .cards import POOLS, Card, Tokens
from .rules import HAND, CardRules, Company

TARGETS = 4
"""Action `TARGETS * slot + target` plays the card in a hand slot at a pool or a company."""
DISCARD = HAND * TARGETS
"""Action `DISCARD + slot` discards the card in that hand slot."""
REVEAL = DISCARD + HAND
"""Action `REVEAL + pool` reveals a card from that pool's public deck."""
PASS, TAKE_HIT, PAY, DROP, NUM_ACTIONS = range(REVEAL + len(POOLS), REVEAL + len(POOLS) + 5)

UPKEEP, PUBLIC_DECK, ACTION, REACTION, OVER = "upkeep", "public deck", "action", "reaction", "over"
"""These are the phases: one for each kind of decision, and one for a finished game."""


class Aimed(NamedTuple):
    """A card in play and its target: an offense's pool, or the slot of an upgrade's company."""

    card: Card
    target: int


@dataclass(slots=True)
class Side:
    """All that one player has."""

    pools: Tokens
    exposure: int = 0
    hand: list[Card] = field(default_factory=list)
    companies: dict[int, Company] = field(default_factory=dict)
    """The companies are keyed by slot, with the newest last."""
    ongoing: list[Aimed] = field(default_factory=list)
    """These cards stay in play while their upkeep is paid."""

    def copy(self) -> "Side":
        """Return a copy that can be changed without changing this side."""
        return Side(
            self.pools, self.exposure, self.hand.copy(), self.companies.copy(), self.ongoing.copy()
        )


@dataclass(slots=True)
class Position:
    """Both players' sides, the piles of cards, and the point that the turn has reached.

    Piles have no order. A card is drawn from one by chance at the moment it is needed.
    """

    sides: tuple[Side, Side]
    deck: list[Card]
    public: list[list[Card]]
    """These cards are left in each pool's public deck."""
    rules: CardRules = field(compare=False)
    discards: list[Card] = field(default_factory=list)
    revealed: list[Card] = field(default_factory=list)
    """These public cards wait to refill their decks."""
    turn: int = 1
    """Turns count from 1, over both players."""
    phase: str = PUBLIC_DECK
    actions_left: int = 0
    upkeep_due: int = 0
    """This is the index of the active player's ongoing card whose upkeep is decided next."""
    attack: Aimed | None = None
    """This offense is waiting for a reaction."""

    @property
    def active(self) -> int:
        """Return the seat whose turn it is."""
        return 1 - self.turn % 2

    @property
    def mover(self) -> int:
        """Return the seat that decides now, which in a reaction is not the active seat."""
        return (self.turn + (self.phase != REACTION)) % 2

    def copy(self) -> "Position":
        """Return a copy that can be changed without changing this position."""
        return replace(
            self,
            sides=(self.sides[0].copy(), self.sides[1].copy()),
            deck=self.deck.copy(),
            public=[deck.copy() for deck in self.public],
            discards=self.discards.copy(),
            revealed=self.revealed.copy(),
        )
