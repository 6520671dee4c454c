"""Corporate Battle Cards behind the game interface."""

import copy
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, replace
from functools import cache, lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from ..core import Board, FileOption, Game, Tunable, placed
from .card_file import cards_bytes, check_deck, load_cards
from .card_numbers import card_fields, card_tunables, retuned
from .cards import Card
from .features import NAMES, NOTES
from .position import NUM_ACTIONS
from .rules import TUNABLES, CardRules
from .state import CorporateCardsState

SHIPPED_CARDS = Path(__file__).with_name("cards.csv")


@cache
def _shipped() -> tuple[Card, ...]:
    return load_cards(SHIPPED_CARDS)


@lru_cache(4)
def _tunables(cards: tuple[Card, ...]) -> dict[str, Tunable]:
    return TUNABLES | {name: each for card in cards for name, each in card_tunables(card).items()}


def _by_name(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Sorting the spreadsheet must not deal other hands."""
    return tuple(sorted(cards, key=lambda card: card.name))


class CorporateCards(Game):
    """Build companies and drain the rival's four pools. `cards` is a card list's path."""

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
        self._listed = _shipped() if cards is None else load_cards(cards)
        self._tune({})
        vars(self).update(vars(self.with_numbers(tuned)))

    def _tune(self, tuned: dict[str, float]) -> None:
        self.tuned, self.rules = tuned, CardRules(**tuned)
        self.cards = _by_name(retuned(card, tuned) for card in self._listed)
        with placed("with those copies, the card list"):
            check_deck(self.cards)

    def _retuned(self, tuned: dict[str, float]) -> Self:
        twin = copy.copy(self)
        twin._tune(tuned)
        return twin

    @property
    def tunables(self) -> Mapping[str, Tunable]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return _tunables(self._listed)

    def editables(self) -> dict[str, str]:
        numbers = {name: f"{self.tuned.get(name, t.default):g}" for name, t in TUNABLES.items()}
        return numbers | {k: text for card in self.cards for k, text in card_fields(card).items()}

    def tuned_files(self) -> dict[str, list[Card]]:
        if self.tuned.keys() <= TUNABLES.keys():
            return {}
        return {"cards": [retuned(card, self.tuned) for card in self._listed]}

    def offered_pieces(self) -> list[str]:
        return [card.name for card in self.cards if card.copies]

    def new_state(self, seed: int) -> CorporateCardsState:
        return CorporateCardsState(self.cards, seed, self.rules)

    def on(self, board: Board) -> Self:
        twin = copy.copy(self)
        twin.board = self.find_board(board)
        return twin

    def options(self) -> dict[str, Any]:
        rules = json.dumps([astuple(replace(card, note="")) for card in _by_name(self._listed)])
        return {"cards": hashlib.sha256(rules.encode()).hexdigest()[:16], **self.tuned}
