"""Tables as a TypeScript module or as JSON, for a game's own client."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...envs.core.game import Game
from ...envs.core.sampling import FEATURE_SCALE, WEIGHT_SCALE
from ..tables.table import NO_SWITCH, Table

FORMAT = 1


def tiers_data(tiers: Mapping[str, Table], game: Game) -> dict[str, Any]:
    """Every tier on every board, in the integers that decide moves. docs/export.md has the keys."""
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


def typescript(tiers: Mapping[str, Table], game: Game) -> str:
    """One module with no imports. Names go in as JSON strings only, so they can't become code."""
    data = tiers_data(tiers, game)
    lines = [
        "// AI tiers exported by Ladderproof. To change them, edit the tables and export again.",
        '/// <reference lib="es2020" />',
        "",
        f"export const FORMAT = {FORMAT};",
        f"export const GAME = {json.dumps(game.name)};",
        f"export type TierName = {' | '.join(map(json.dumps, tiers))};",
        "",
        "export const FEATURES: readonly string[] = [",
        *(f"  {json.dumps(name)}," for name in game.features),
        "];",
        "",
        "export const TIERS: readonly Tier[] = [",
    ]
    for tier in data["tiers"]:
        lines.append(f'  {{"name": {json.dumps(tier["name"])}, "boards": [')
        lines += [*(f"    {json.dumps(board)}," for board in tier["boards"]), "  ]},"]
    # A user's game may borrow a built-in name, and then its rules are not those in our template.
    ported = game.name == "cell-division" and game.engine is not None
    parts = (
        "scorer.ts",
        "../../../envs/cell_division/templates/features.ts" if ported else "any-game.ts",
    )
    return "\n".join([*lines, "];", ""]) + "".join(map(_template, parts))


def _template(name: str) -> str:
    return (Path(__file__).with_name("templates") / name).read_text(encoding="utf-8")


def json_text(data: Mapping[str, Any]) -> str:
    """JSON with a line for each item of a top-level list, so that diffs stay readable."""

    def value(item: Any) -> str:
        if isinstance(item, list) and item and isinstance(item[0], dict):
            return "[\n" + ",\n".join(f"    {json.dumps(part)}" for part in item) + "\n  ]"
        return json.dumps(item)

    rows = (f"  {json.dumps(key)}: {value(item)}" for key, item in data.items())
    return "{\n" + ",\n".join(rows) + "\n}\n"
