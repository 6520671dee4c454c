"""The public entry point that offers any game as a PettingZoo env."""

from .admission import admit
from .core import Board, Game
from .registry import make_game
from .rl.aec_env import GameAECEnv


def env(
    game: str | Game = "cell-division", board: Board | None = None, render_mode: str | None = None
) -> GameAECEnv:
    """Return a PettingZoo env for a game, which may be given by any name that `make_game` takes.

    Raise `InputError` if the game fails the checks that no player can see hidden information.
    """
    played = make_game(game, board)
    admit([played])
    return GameAECEnv(played, render_mode)
