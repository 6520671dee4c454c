"""What `gymnasium.make` calls: the envs of `envs`, with opponents found by name."""

from pathlib import Path
from typing import Any

from ..envs.core.game import Game
from ..envs.registry import make_game
from ..envs.rl.gym_env import GameEnv, Opponent
from .core.player import Player
from .shipped import load_player

AnyOpponent = str | Path | Player | Opponent


def _env(game: Game, opponent: AnyOpponent, options: dict[str, Any]) -> GameEnv:
    if isinstance(opponent, str | Path):
        opponent = load_player(opponent, game)
    if isinstance(opponent, Player):
        opponent = opponent.agent(game).choose_action
    return GameEnv(game, opponent, **options)


def cell_division(board_size: int = 8, opponent: AnyOpponent = "medium", **options: Any) -> GameEnv:
    return _env(make_game("cell-division", board_size), opponent, options)


def corporate_cards(
    opponent: AnyOpponent = "medium", cards: str | Path | None = None, **options: Any
) -> GameEnv:
    return _env(make_game("corporate-cards", cards=cards), opponent, options)


# Gymnasium reads an entry point's render modes before it calls it.
for _entry_point in (cell_division, corporate_cards):
    _entry_point.metadata = GameEnv.metadata  # pyright: ignore[reportFunctionMemberAccess]
