"""The `Game` of Corporate Battle Cards, which holds a card list and the tuned numbers."""

import copy
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, replace
from functools import cache, lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from ..core import Board, FileOption, Game, Tunable, prefix_errors
from .card_file import cards_bytes, check_deck, load_cards
from .card_numbers import card_fields, card_tunables, retuned
from .cards import Card
from .features import NAMES, NOTES
from .position import NUM_ACTIONS
from .rules import TUNABLES, CardRules
from .state import CorporateCardsState

SHIPPED_CARDS = Path(__file__).with_name("cards.csv")


@cache
def _shipped_cards() -> tuple[Card, ...]:
    """Return the cards that come with the game."""
    return load_cards(SHIPPED_CARDS)


@lru_cache(4)
def _all_tunables(cards: tuple[Card, ...]) -> dict[str, Tunable]:
    """Return the tunables of the rules together with those of every card."""
    return TUNABLES | {name: each for card in cards for name, each in card_tunables(card).items()}


def _sorted_by_name(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Return cards in order of name, so that sorting the spreadsheet never deals other hands."""
    return tuple(sorted(cards, key=lambda card: card.name))


class CorporateCards(Game):
    """A game of building companies and draining the rival's four pools of tokens.

    `cards` is the path of a card list, and any other keyword sets a tunable.
    """

    name = "corporate-cards"
    version = 1
    features = NAMES
    feature_notes = NOTES
    hidden_information = True
    has_luck = True
    has_news = True
    pieces_at_once = 3
    num_actions = NUM_ACTIONS
    file_options = MappingProxyType({"cards": FileOption(SHIPPED_CARDS, load_cards, cards_bytes)})

    def __init__(
        self, board: Board | None = None, cards: str | Path | None = None, **tuned: float
    ) -> None:
        super().__init__(board)
        self._listed_cards = _shipped_cards() if cards is None else load_cards(cards)
        self._apply_tuning({})
        vars(self).update(vars(self.with_numbers(tuned)))

    def _apply_tuning(self, tuned: dict[str, float]) -> None:
        """Set this game's rules and cards to the defaults, changed by `tuned`'s values by name.

        Raise `InputError` if that leaves too few or too many cards.
        """
        self.tuned, self.rules = tuned, CardRules(**tuned)
        self.cards = _sorted_by_name(retuned(card, tuned) for card in self._listed_cards)
        with prefix_errors("with those copies, the card list"):
            check_deck(self.cards)

    def _with_tuned(self, tuned: dict[str, float]) -> Self:
        """Return a copy of the game with the values in `tuned`, and other tunables at default."""
        twin = copy.copy(self)
        twin._apply_tuning(tuned)
        return twin

    @property
    def tunables(self) -> Mapping[str, Tunable]:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return every number of the rules and of the cards that a designer may set."""
        return _all_tunables(self._listed_cards)

    def editables(self) -> dict[str, str]:
        """Return each of the rules' numbers and each card's fields, as text by name."""
        numbers = {name: f"{self.tuned.get(name, t.default):g}" for name, t in TUNABLES.items()}
        return numbers | {k: text for card in self.cards for k, text in card_fields(card).items()}

    def tuned_files(self) -> dict[str, list[Card]]:
        """Return `{"cards": the card list with tuned numbers}`, or {} if no card is tuned."""
        if self.tuned.keys() <= TUNABLES.keys():
            return {}
        return {"cards": [retuned(card, self.tuned) for card in self._listed_cards]}

    def offered_pieces(self) -> list[str]:
        """Return the names of the cards that `give` can hand a seat: all with at least one copy."""
        return [card.name for card in self.cards if card.copies]

    def new_state(self, seed: int) -> CorporateCardsState:
        """Deal a new game, whose every draw is decided by `seed`."""
        return CorporateCardsState(self.cards, seed, self.rules)

    def on(self, board: Board) -> Self:
        """Return a copy of the game on `board`, with the same cards and numbers."""
        twin = copy.copy(self)
        twin.board = self.find_board(board)
        return twin

    def options(self) -> dict[str, Any]:
        """Return the tuned numbers, and a digest of the cards that ignores order and notes."""
        rules = json.dumps(
            [astuple(replace(card, note="")) for card in _sorted_by_name(self._listed_cards)]
        )
        return {"cards": hashlib.sha256(rules.encode()).hexdigest()[:16], **self.tuned}
