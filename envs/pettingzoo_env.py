"""Any game as a PettingZoo env."""

from .core import Board, Game
from .registry import make_game
from .rl.aec_env import GameAECEnv


def env(
    game: str | Game = "cell-division", board: Board | None = None, render_mode: str | None = None
) -> GameAECEnv:
    """A PettingZoo env for any game that `make_game` can name."""
    return GameAECEnv(make_game(game, board), render_mode)
