"""The `typescript` target: tiers as one TypeScript module with no imports."""

import json
from collections.abc import Mapping
from typing import Any

from ....envs.core import Game
from ....envs.io import read_text
from ...core import Player
from .. import Target, templates
from ..feature_bounds import feature_bounds
from ..tier_data import HOLDS, build_of, portable, tiers_data

_PARTS = (
    "states.ts",
    "seating.ts",
    "in-turn.ts",
    "manner.ts",
    "network.ts",
    "search.ts",
    "grid.ts",
    "playouts.ts",
    "unknown.ts",
    "check.ts",
)


def _render(tiers: Mapping[str, Player], game: Game) -> dict[str, str]:
    """Return {".ts": the TypeScript module that plays `tiers`}.

    Names go in only as JSON strings, so they can't become code.
    """
    data = tiers_data(tiers, game)
    lines = [
        "// AI tiers exported by Ladderproof. To change them, edit the tables and export again.",
        '/// <reference lib="es2020" />',
        "",
        f"export const FORMAT = {data['format']};",
        f"export const GAME = {json.dumps(game.name)};",
        f"export const BUILD = {json.dumps(build_of(tiers, game))};",
        f"export type TierName = {' | '.join(map(json.dumps, tiers))};",
        f"export const TIER_NAMES: readonly TierName[] = {json.dumps(list(tiers))};",
        "",
        "export const FEATURES: readonly string[] = [",
        *(f"  {json.dumps(name)}," for name in game.features),
        "];",
        "",
        f"const FEATURE_BOUNDS: readonly number[][] = {feature_bounds(tiers, game)};",
        "",
        "export const TIERS: readonly Tier[] = [",
    ]
    for tier in data["tiers"]:
        if not (tables := [board for board in tier["boards"] if "opening" in board]):
            continue
        lines.append(f'  {{"name": {json.dumps(tier["name"])}, "boards": [')
        lines += [*(f"    {json.dumps(board)}," for board in tables), "  ]},"]
    port = game.export_templates.get("typescript")
    code = [
        templates("typescript", "scorer.ts"),
        read_text(port) if port else templates("typescript", "any-game.ts"),
        templates("typescript", *_PARTS),
        _non_table_tiers(data),
    ]
    return {".ts": "\n".join([*lines, "];", ""]) + "".join(code)}


def _non_table_tiers(data: Mapping[str, Any]) -> str:
    """Return TypeScript constants for the network and search tiers in `data`, from `tiers_data`.

    A network goes in as a JSON string, which compiles quickly, and in which no key is special.
    """
    rows = [{"name": t["name"], **b} for t in data["tiers"] for b in t["boards"]]
    lines = ["", "const THINKERS: readonly Thinker[] = ["]
    lines += [*(f"  {json.dumps(row)}," for row in rows if "opening" not in row), "];", ""]
    lines.append("const NETWORKS: { readonly [digest: string]: string } = {")
    for name, network in data.get("networks", {}).items():
        lines.append(
            f"  {json.dumps(name)}: {json.dumps(json.dumps(network, separators=(',', ':')))},"
        )
    return "\n".join([*lines, "};", ""])


TARGET = Target(".ts", _render, portable, HOLDS, whole_ladders=True, comment="//")
