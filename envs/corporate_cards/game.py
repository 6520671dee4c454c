"""Corporate Battle Cards behind the game interface."""

import copy
import hashlib
import json
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Self

from ..core import Board, FileOption, Game
from .card_file import cards_bytes, load_cards
from .cards import Card
from .features import NAMES, NOTES
from .position import NUM_ACTIONS
from .state import CorporateCardsState

SHIPPED_CARDS = Path(__file__).with_name("cards.csv")


@cache
def _shipped() -> tuple[Card, ...]:
    return load_cards(SHIPPED_CARDS)


class CorporateCards(Game):
    """Build companies and drain the rival's four pools. `cards` is a card list's path."""

    name = "corporate-cards"
    version = 1
    features = NAMES
    feature_notes = NOTES
    hidden_information = True
    has_luck = True
    num_actions = NUM_ACTIONS
    file_options = MappingProxyType({"cards": FileOption(SHIPPED_CARDS, load_cards, cards_bytes)})

    def __init__(self, board: Board | None = None, cards: str | Path | None = None) -> None:
        super().__init__(board)
        listed = _shipped() if cards is None else load_cards(cards)
        # Sorting the spreadsheet must not deal other hands.
        self.cards = tuple(sorted(listed, key=lambda card: card.name))

    def new_state(self, seed: int) -> CorporateCardsState:
        return CorporateCardsState(self.cards, seed)

    def on(self, board: Board) -> Self:
        twin = copy.copy(self)
        twin.board = self.find_board(board)
        return twin

    def options(self) -> dict[str, str]:
        rules = json.dumps([astuple(replace(card, note="")) for card in self.cards])
        return {"cards": hashlib.sha256(rules.encode()).hexdigest()[:16]}
