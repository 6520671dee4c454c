"""From a game's name to the game."""

import importlib
from pathlib import Path
from typing import Any

from .errors import InputError, unknown
from .game import Board, Game

# Imported on demand, so that one game never pays for another's compiler.
BUILT_IN = {
    "cell-division": (".cell_division.game", "CellDivision"),
    "corporate-cards": (".corporate_cards.game", "CorporateCards"),
}


def make_game(
    name: str, board: Board | None = None, *, folder: Path | None = None, **options: Any
) -> Game:
    """The game `name` on `board` (by default its last). Paths are relative to `folder`."""
    if name not in BUILT_IN:
        raise InputError(unknown("game", name, BUILT_IN))
    module, attribute = BUILT_IN[name]
    return getattr(importlib.import_module(module, __package__), attribute)(board, **options)
