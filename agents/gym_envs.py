"""What `gymnasium.make` calls: the env of `envs`, with its opponent found by name."""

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
    files = {name: options.pop(name, None) for name in built_in(game).file_options}
    played = make_game(game, board_size, **files)
    if isinstance(opponent, str | Path):
        opponent = load_player(opponent, played)
    if isinstance(opponent, Player):
        opponent = opponent.agent(played).choose_action
    return GameEnv(played, opponent, **options)


# Gymnasium reads an entry point's render modes before it calls it.
make_env.metadata = GameEnv.metadata  # pyright: ignore[reportFunctionMemberAccess]
