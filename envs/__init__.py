"""The game interface, the games, and their Gymnasium and PettingZoo adapters."""

import gymnasium

from .core import Game, InputError, State
from .registry import make_game

__all__ = ["Game", "InputError", "State", "make_game"]

# The entry point turns an opponent's name into a player, which this package knows nothing of.
for _id, _game in {
    "CellDivision-v0": "cell-division",
    "CorporateCards-v0": "corporate-cards",
}.items():
    gymnasium.register(_id, "ladderproof.agents.gym_envs:make_env", kwargs={"game": _game})
