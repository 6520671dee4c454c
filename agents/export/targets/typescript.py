"""Tables as one TypeScript module with no imports."""

import json
from collections.abc import Mapping
from pathlib import Path

from ....envs.core import Game
from ....envs.io import decode, read_bytes
from ...tables import Table
from .. import Target
from ..tier_data import tiers_data
from ..vectors import vectors_file

_TEMPLATES = Path(__file__).with_name("templates")


def _render(tiers: Mapping[str, Table], game: Game) -> dict[str, str]:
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
        lines.append(f'  {{"name": {json.dumps(tier["name"])}, "boards": [')
        lines += [*(f"    {json.dumps(board)}," for board in tier["boards"]), "  ]},"]
    port = game.export_templates.get("typescript", _TEMPLATES / "any-game.ts")
    code = [decode(read_bytes(part)) for part in (_TEMPLATES / "scorer.ts", port)]
    return {".ts": "\n".join([*lines, "];", ""]) + "".join(code), **vectors_file(tiers, game)}


TARGET = Target(".ts", _render)
