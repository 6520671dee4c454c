"""Conformance vectors: what a port of exported tiers must reproduce, layer by layer."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...envs.core import MAX_SEED, ODDS, Game, State, draw, pick
from ...envs.io import lined_json
from ..core import Player, fixed_positions
from ..networks import DenseAgent
from .tier_data import by_board

FORMAT = 1
_EVERY = 3
"""Every third fixed position is plenty, and keeps the file small."""


def vectors_file(tiers: Mapping[str, Player], game: Game) -> dict[str, str]:
    """By its ending. Scores are text, since they outgrow a JavaScript number."""
    boards: dict[Any, tuple[Game, dict[str, Player]]] = {}
    for name, tier in tiers.items():
        for variant, player in by_board(tier, game):
            boards.setdefault(variant.board, (variant, {}))[1][name] = player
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
        "positions": [case for each in boards.values() for case in _cases(*each)],
    }
    return {".vectors.json": lined_json(data, ascii_only=True)}


def _pick_case(number: int) -> dict[str, Any]:
    """Few distinct scores, so that ties are common, at no, low and high temperatures."""
    scores = [(draw(number, k) % 4 - 2) * 10**12 for k in range(2 + number % 5)]
    temperature, drawn = (0, 7 * 10**11, 5 * 10**12)[number % 3], draw(number, 99)
    case = {"scores": list(map(str, scores)), "temperature": str(temperature), "drawn": drawn}
    return case | {"index": pick(scores, temperature, drawn)}


def _cases(game: Game, tiers: Mapping[str, Player]) -> list[dict[str, Any]]:
    agents: dict[str, Any] = {name: player.agent(game) for name, player in tiers.items()}
    has_networks, cases = not all(player.as_table() for player in tiers.values()), []
    for number, (state, seed, moves) in enumerate(fixed_positions(game)):
        if number % _EVERY:
            continue
        seat, ply = state.to_move() or 0, len(moves)
        case = {"board": game.board, "seat": seat, "ply": ply, "seed": seed}
        case |= {"moves": moves, "legal": list(state.legal_actions())}
        case["features"] = np.asarray(state.action_features(), float).tolist()
        if has_networks:
            seen = json.dumps(state.network_view(seat), default=lambda array: array.tolist())
            case["observation"] = json.loads(seen)
            case["names"] = [*map(state.action_name, case["legal"])]
        case["tiers"] = [
            {
                "name": name,
                "scores": list(map(str, _scores(agent, state, seed, ply))),
                "move": agent.choose_action(state, seed, moves),
            }
            for name, agent in agents.items()
        ]
        cases.append(case)
    return cases


def _scores(agent: Any, state: State, seed: int, ply: int) -> list[int]:
    if isinstance(agent, DenseAgent):
        return agent.logits(agent.turn(state, seed, ply)).tolist()
    return agent.exact_scores(state, ply)
