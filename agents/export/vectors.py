"""Conformance vectors: test cases that a port of exported tiers must reproduce, step by step."""

import json
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

from ...envs.core import MAX_SEED, ODDS, Batch, Game, draw, pick
from ...envs.io import lined_json
from ...envs.user.answers import move_text
from ..core import ManneredAgent, Player, SampledPosition, Turns, spread_positions
from ..networks import DenseNetwork, Network, require_engine
from .dial_data import BoardDial, Extras, dials_of
from .tier_data import by_board, needs_seating

FORMAT, SEATINGS_FORMAT = 1, 2
MAX_POSITIONS = 100_000
_EVERY = 3
"""Every third fixed position is plenty, and keeps the file small."""
_ANALYSED_POSITIONS = 8
"""Only so many of a board's positions are analysed, since each takes a search."""


def vectors_text(
    tiers: Mapping[str, Player], game: Game, positions: int | None, extras: Extras | None = None
) -> str:
    """Return the vectors as JSON: random numbers, softmax picks, and the tiers' scores and moves.

    `positions` is how many positions to hold for each board, or None for a small default set.
    Scores are text, since they outgrow a JavaScript number. With `extras`, the dial and the
    analysis are tested too.
    """
    boards: dict[Any, tuple[Game, dict[str, Player]]] = {}
    for name, tier in tiers.items():
        for variant, player in by_board(tier, game):
            boards.setdefault(variant.board, (variant, {}))[1][name] = player
    texts: dict[int, str] = {}
    dials = dials_of(tiers, game, extras) if extras else {}
    cases = [
        case
        for board, each in boards.items()
        for case in _position_cases(*each, dials.get(board), positions, texts)
    ]
    has_seatings = any(needs_seating(variant) for variant, _ in boards.values())
    seeds = [0, 1, 42, 2**32, MAX_SEED]
    data = {
        "format": SEATINGS_FORMAT if has_seatings else FORMAT,
        "game": game.name,
        "features": list(game.features),
        "draws": [
            {"seed": seed, "index": index, "value": draw(seed, index)}
            for seed in seeds
            for index in (0, 1, 63)
        ],
        "odds": [{"step": k, "value": ODDS[k]} for k in (0, 1, 2, 256, 2000, len(ODDS) - 1)],
        "picks": [_pick_case(number) for number in range(24)],
        "positions": cases,
    }
    if dials:
        data["nextLevels"] = [case for dial in dials.values() for case in dial.next_level_cases()]
    if named := {
        str(number): text for number, text in sorted(texts.items()) if text != str(number)
    }:
        data["moveTexts"] = named
    return lined_json(data, ascii_only=True)


def _pick_case(number: int) -> dict[str, Any]:
    """Return test case `number` for `pick`, which samples an index from a softmax of scores.

    The cases have many ties, and a zero, low or high temperature.
    """
    scores = [(draw(number, k) % 4 - 2) * 10**12 for k in range(2 + number % 5)]
    temperature, drawn = (0, 7 * 10**11, 5 * 10**12)[number % 3], draw(number, 99)
    case = {"scores": list(map(str, scores)), "temperature": str(temperature), "drawn": drawn}
    return case | {"index": pick(scores, temperature, drawn)}


def _position_cases(
    game: Game,
    tiers: Mapping[str, Player],
    dial: BoardDial | None,
    count: int | None,
    texts: dict[int, str],
) -> list[dict[str, Any]]:
    """Return sample positions on the board of `game`, with each tier's scores and move in them.

    There are `count` of them, or a small default set for None. The text of each move that they hold
    is added to `texts`, by the move's number. Any `dial` of the board adds its own tests.
    """
    agents = {name: player.agent(game) for name, player in tiers.items()}
    kinds, cases = {type(part) for tier in tiers.values() for part in tier.parts()}, []
    batch = game.batch()
    if count:
        positions = islice(spread_positions(game, count), count)
    else:
        positions = islice(spread_positions(game), 0, None, _EVERY)
    for position in positions:
        state, seed, moves, chance = position
        seat, ply = state.to_move() or 0, len(moves)
        case = {"board": game.board, "seat": seat, "ply": ply, "seed": seed, "chance": chance}
        case |= {"moves": moves, "legal": list(state.legal_actions())}
        texts |= {move: move_text(state, move) for move in {*moves, *case["legal"]} - texts.keys()}
        rows = state.action_features() if game.features else [[]] * len(case["legal"])
        case["features"] = np.asarray(rows, float).tolist()
        if DenseNetwork in kinds:
            observation = json.dumps(state.network_view(seat), default=lambda array: array.tolist())
            case |= {"observation": json.loads(observation), "points": list(state.scores())}
            case["names"] = [*map(state.action_name, case["legal"])]
        if Network in kinds:
            case["grid"] = state.grid()
        case["tiers"] = []
        for name, agent in agents.items():
            scores, move = _scores_and_move(
                tiers[name].in_seat(seat), agent.in_seat(seat), batch, position
            )
            case["tiers"].append({"name": name, "scores": [*map(str, scores)], "move": move})
        if dial:
            turn = Turns.single(batch, state, seed, ply)
            case |= dial.position_case(turn, with_analysis=len(cases) < _ANALYSED_POSITIONS)
        cases.append(case)
    return cases


def _scores_and_move(
    player: Player, agent: Any, batch: Batch, position: SampledPosition
) -> tuple[list[int], int]:
    """Return the player's integer score for each legal action, and the move of its `agent`.

    `player` is a table, a network, or a search by random playouts, whose scores are [] unless it
    has a manner. `batch` is that of the position's game.
    """
    state, seed, moves, _ = position
    # Where it can be, the move is picked from the scores, so that a search is not run twice.
    if isinstance(agent, ManneredAgent):
        turn = Turns.single(batch, state, seed, len(moves))
        turn = turn._replace(legal=[list(state.legal_actions())])
        [scores] = agent.scorer.move_scores(turn)
        [move] = agent.choose_from(turn, [scores])
        return scores, move
    if isinstance(player, DenseNetwork):
        turn = agent.turn(state, seed, len(moves))
        logits = agent.logits(turn)
        [move] = agent.pick(turn, logits)
        return logits.tolist(), move
    if isinstance(player, Network):
        engine, _ = require_engine(batch.game)
        [logits] = player.evaluate(batch.game, engine.position(state)).logits
        scores = logits[state.legal_actions()].tolist()
    else:
        scores = agent.exact_scores(state, len(moves)) if player.as_table() else []
    return scores, agent.choose_action(state, seed, moves)
