"""Conformance vectors: what a port of exported tiers must reproduce, layer by layer."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...envs.core import MAX_SEED, ODDS, Game, draw, pick
from ...envs.io import lined_json
from ..core import fixed_positions
from ..tables import Table

FORMAT = 1
_EVERY = 3
"""Every third fixed position is plenty, and keeps the file small."""


def vectors_file(tiers: Mapping[str, Table], game: Game) -> dict[str, str]:
    """By its ending. Scores are text, since they outgrow a JavaScript number."""
    seeds = [0, 1, 42, 2**32, MAX_SEED]
    data = {
        "format": FORMAT,
        "game": game.name,
        "features": list(game.features),
        "draws": [
            {"seed": seed, "index": index, "value": draw(seed, index)}
            for seed in seeds
            for index in (0, 1, 63)
        ],
        "odds": [{"step": k, "value": ODDS[k]} for k in (0, 1, 2, 256, 2000, len(ODDS) - 1)],
        "picks": [_pick_case(number) for number in range(24)],
        "positions": [case for board in game.boards for case in _cases(tiers, game.on(board))],
    }
    return {".vectors.json": lined_json(data, ascii_only=True)}


def _pick_case(number: int) -> dict[str, Any]:
    """Few distinct scores, so that ties are common, at no, low and high temperatures."""
    scores = [(draw(number, k) % 4 - 2) * 10**12 for k in range(2 + number % 5)]
    temperature, drawn = (0, 7 * 10**11, 5 * 10**12)[number % 3], draw(number, 99)
    case = {"scores": list(map(str, scores)), "temperature": str(temperature), "drawn": drawn}
    return case | {"index": pick(scores, temperature, drawn)}


def _cases(tiers: Mapping[str, Table], game: Game) -> list[dict[str, Any]]:
    agents, cases = {name: table.agent(game) for name, table in tiers.items()}, []
    for number, (state, seed, moves) in enumerate(fixed_positions(game)):
        if number % _EVERY:
            continue
        case = {"board": game.board, "seat": state.to_move(), "ply": len(moves), "seed": seed}
        case |= {"moves": moves, "legal": list(state.legal_actions())}
        case["features"] = np.asarray(state.action_features(), float).tolist()
        case["tiers"] = [
            {
                "name": name,
                "scores": list(map(str, agent.exact_scores(state, len(moves)))),
                "move": agent.choose_action(state, seed, moves),
            }
            for name, agent in agents.items()
        ]
        cases.append(case)
    return cases
