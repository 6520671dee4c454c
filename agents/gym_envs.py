"""The entry point that `gymnasium.make` calls, which finds an env's opponent by name."""

from pathlib import Path
from typing import Any

from ..envs.core import Board
from ..envs.registry import built_in, make_game
from ..envs.rl.gym_env import GameEnv, Opponent
from .core import Player
from .shipped import load_player


def make_env(
    game: str,
    board_size: Board | None = None,
    opponent: str | Path | Player | Opponent = "medium",
    **options: Any,
) -> GameEnv:
    """Return a Gymnasium env of the built-in game `game`, in which `opponent` plays the other seat.

    `opponent` is a shipped player's name, a player's file, a `Player`, or a function from (state,
    seed, moves) to an action. `options` holds the paths of any files that the game reads, such as
    `cards`, and the keyword arguments of `GameEnv`.
    """
    files = {name: options.pop(name, None) for name in built_in(game).file_options}
    rules = make_game(game, board_size, **files)
    if isinstance(opponent, str | Path):
        opponent = load_player(opponent, rules)
    if isinstance(opponent, Player):
        opponent = opponent.agent(rules).choose_action
    return GameEnv(rules, opponent, **options)


# Gymnasium reads an entry point's render modes before it calls it.
make_env.metadata = GameEnv.metadata  # pyright: ignore[reportFunctionMemberAccess]
