"""Tiers as one TypeScript module with no imports."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ....envs.core import Game
from ....envs.io import decode, read_bytes
from ...core import Player
from .. import Target
from ..tier_data import HOLDS, portable, tiers_data
from ..vectors import vectors_file

_TEMPLATES = Path(__file__).with_name("templates")


def _render(tiers: Mapping[str, Player], game: Game) -> dict[str, str]:
    """Names go in as JSON strings only, so they can't become code."""
    data = tiers_data(tiers, game)
    lines = [
        "// AI tiers exported by Ladderproof. To change them, edit the tables and export again.",
        '/// <reference lib="es2020" />',
        "",
        f"export const FORMAT = {data['format']};",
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
        if not (tables := [board for board in tier["boards"] if "network" not in board]):
            continue
        lines.append(f'  {{"name": {json.dumps(tier["name"])}, "boards": [')
        lines += [*(f"    {json.dumps(board)}," for board in tables), "  ]},"]
    port = game.export_templates.get("typescript", _TEMPLATES / "any-game.ts")
    code = [decode(read_bytes(part)) for part in (_TEMPLATES / "scorer.ts", port)]
    if "networks" in data:
        code += [decode(read_bytes(_TEMPLATES / part)) for part in ("network.ts", "search.ts")]
        code.append(_networks(data))
    return {".ts": "\n".join([*lines, "];", ""]) + "".join(code), **vectors_file(tiers, game)}


def _networks(data: Mapping[str, Any]) -> str:
    """As text, which a compiler passes over quickly, and in which no key is special."""
    rows = [{"name": t["name"], **b} for t in data["tiers"] for b in t["boards"] if "network" in b]
    lines = ["", "const NETWORK_TIERS: readonly NetworkTier[] = ["]
    lines += [*(f"  {json.dumps(row)}," for row in rows), "];", ""]
    lines.append("const NETWORKS: { readonly [digest: string]: string } = {")
    for name, network in data["networks"].items():
        lines.append(
            f"  {json.dumps(name)}: {json.dumps(json.dumps(network, separators=(',', ':')))},"
        )
    return "\n".join([*lines, "};", ""])


TARGET = Target(".ts", _render, portable, HOLDS, whole_ladders=True)
