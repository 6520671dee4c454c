"""Tables as the integers that decide moves, which every port starts from."""

from collections.abc import Mapping
from typing import Any

from ...envs.core import FEATURE_SCALE, WEIGHT_SCALE, Game
from ..tables import NO_SWITCH, Table

FORMAT = 1


def tiers_data(tiers: Mapping[str, Table], game: Game) -> dict[str, Any]:
    """Every tier on every board. docs/reference/ports.md has the keys."""
    variants = [game.on(board) for board in game.boards]
    return {
        "format": FORMAT,
        "game": game.name,
        "version": game.version,
        "features": list(game.features),
        "weightScale": WEIGHT_SCALE,
        "featureScale": FEATURE_SCALE,
        "tiers": [
            {"name": name, "boards": [_on_board(table, variant) for variant in variants]}
            for name, table in tiers.items()
        ],
    }


def _on_board(table: Table, game: Game) -> dict[str, Any]:
    linear = table.linear(game)
    opening, endgame = (
        {"weights": weights, "temperature": temperature}
        for weights, temperature in zip(
            linear.weights.tolist(), linear.temperatures.tolist(), strict=True
        )
    )
    data = {"board": game.board, "opening": opening}
    if linear.switch != NO_SWITCH:
        data |= {"switchPly": linear.switch, "endgame": endgame}
    return data
