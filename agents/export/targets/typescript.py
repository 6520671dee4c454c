"""The `typescript` target: tiers as one TypeScript module with no imports."""

import base64
import json
from collections.abc import Mapping
from typing import Any

from ....envs.core import Game
from ....envs.io import read_text
from ...core import Player
from .. import Target, templates
from ..dial_data import NO_EXTRAS, Extras, dial_data
from ..feature_bounds import feature_bounds
from ..tier_data import HOLDS, build_of, packed_weights, portable, tiers_data

_PARTS = (
    "states.ts",
    "seating.ts",
    "in-turn.ts",
    "steps.ts",
    "manner.ts",
    "encoding.ts",
    "layers.ts",
    "network.ts",
    "search.ts",
    "grid.ts",
    "playouts.ts",
    "levels.ts",
    "analysis.ts",
    "unknown.ts",
    "check.ts",
)


def _render(tiers: Mapping[str, Player], game: Game, extras: Extras = NO_EXTRAS) -> dict[str, str]:
    """Return {".ts": the TypeScript module that plays `tiers`}.

    Names go in only as JSON strings, so they can't become code.
    """
    data, on_dial = tiers_data(tiers, game), [*extras.tiers_among(tiers)]
    personalities = [name for name in tiers if name not in on_dial]
    lines = [
        "// AI tiers exported by Ladderproof. To change them, edit the tables and export again.",
        '/// <reference lib="es2020" />',
        "",
        f"export const FORMAT = {data['format']};",
        f"export const GAME = {json.dumps(game.name)};",
        f"export const BUILD = {json.dumps(build_of(tiers, game))};",
        f"export type TierName = {' | '.join(map(json.dumps, tiers))};",
        f"export const TIER_NAMES: readonly TierName[] = {json.dumps(on_dial)};",
        f"export const PERSONALITIES: readonly TierName[] = {json.dumps(personalities)};",
        "",
        "export const FEATURES: readonly string[] = [",
        *(f"  {json.dumps(name)}," for name in game.features),
        "];",
        "",
        f"const FEATURE_BOUNDS: readonly number[][] = {feature_bounds(tiers, game)};",
        "",
        f"const LEVELS: readonly BoardLevels[] = {json.dumps(dial_data(tiers, game, extras))};",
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
        packed = network | {"layers": [*map(_packed_layer, network["layers"])]}
        lines.append(
            f"  {json.dumps(name)}: {json.dumps(json.dumps(packed, separators=(',', ':')))},"
        )
    return "\n".join([*lines, "};", ""])


def _packed_layer(layer: Mapping[str, Any]) -> dict[str, Any]:
    """Return a layer of `tiers_data` as a `PackedLayer` of layers.ts."""
    weights = packed_weights(layer)
    return {
        **layer,
        "weights": base64.b64encode(weights.tobytes()).decode(),
        "bytes": weights.itemsize,
    }


TARGET = Target(".ts", _render, portable, HOLDS, whole_ladders=True, comment="//", has_dial=True)
