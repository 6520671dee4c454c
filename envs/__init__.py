"""The game interface, the games, and their Gymnasium and PettingZoo adapters."""

import gymnasium

from .core.errors import InputError
from .core.game import Game, State
from .registry import make_game

__all__ = ["Game", "InputError", "State", "make_game"]

# The entry point turns an opponent's name into a player, which this package knows nothing of.
gymnasium.register("CellDivision-v0", "ladderproof.agents.gym_envs:cell_division")
gymnasium.register("CorporateCards-v0", "ladderproof.agents.gym_envs:corporate_cards")
