"""Judging a position for a person: the best moves, and the chance of winning after each.

A network values each move, perhaps with a search, and so from what the seat can see
alone. An analyst's *curve* turns a value into a chance. The exports must do the same.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ...envs.core import Game
from ..core import Player, Turns, by_game
from ..networks import DenseNetwork, Effort, search_outputs, searches_exactly
from .levels_file import THOUSAND, Analyst

_SIMULATIONS = 96
"""An analyst has this many simulations, so that a hint does not miss a win or a threat.

It has none unless its tier searches or notices, since only then must a client copy its states. Nor
has it any with luck or secrets, where they add little, and leave too few games to calibrate it on.
"""


class Analysis(NamedTuple):
    """A position's legal moves, best first, and the mover's chance after each, in thousandths."""

    moves: list[int]
    chances: list[int]


def analyst_among(tiers: Mapping[str, Player], game: Game) -> Analyst | None:
    """Return the highest tier that is a dense network on the board of `game`, if there is one.

    Its curve is not measured: it runs straight from the value of a loss to that of a win.
    """
    for name, tier in reversed([*tiers.items()]):
        parts = tier.on_board(game).parts()
        networks = [part for part in parts if isinstance(part, DenseNetwork)]
        if len(networks) == len(parts):
            win = networks[0].payoff.win + networks[0].payoff.margin
            loss = -(win // max(game.seating.side_count - 1, 1))
            tries_moves = all(each.simulations or each.manner.noticing for each in networks)
            simulations = _SIMULATIONS if tries_moves and searches_exactly(game) else 0
            return Analyst(tier=name, simulations=simulations, curve=[(loss, 0), (win, THOUSAND)])
    return None


def _ranked_values(turns: Turns, tier: Player, simulations: int) -> list[list[tuple[int, int]]]:
    """Return each game's legal actions, best first, each with its value for the mover."""
    network = tier.on_board(turns.batch.game).in_seat(turns.seat)
    assert isinstance(network, DenseNetwork)
    dense = network.on(turns.batch.game)
    turns = turns.with_own_lists()
    if simulations:
        # Half of the simulations are shared out evenly, so that bad moves are judged too.
        effort = Effort(simulations, shared_evenly=simulations // 2)
        outputs = search_outputs(turns, dense, network.payoff, effort)
    else:
        outputs = dense.run(dense.encoding.encode_turns(turns))
    logits, values = (by_game(each.tolist(), turns.legal) for each in outputs)
    return [
        [(legal[k], own_values[k]) for k in sorted(range(len(legal)), key=lambda k: -own[k])]
        for legal, own, own_values in zip(turns.legal, logits, values, strict=True)
    ]


def best_values(turns: Turns, tier: Player, simulations: int) -> list[int]:
    """Return the value of the best move in each game, which the curve makes the mover's chance."""
    return [ranked[0][1] for ranked in _ranked_values(turns, tier, simulations)]


def analyse(turns: Turns, tier: Player, analyst: Analyst) -> list[Analysis]:
    """Return the analysis of each game of `turns`, by the `analyst`, whose player is `tier`.

    No move is given a higher chance than one that ranks above it.
    """
    return [
        Analysis(
            [action for action, _ in ranked],
            [*accumulate((chance_on(analyst.curve, value) for _, value in ranked), min)],
        )
        for ranked in _ranked_values(turns._replace(ply=0), tier, analyst.simulations)
    ]


def chance_on(curve: Sequence[tuple[int, int]], value: int) -> int:
    """Return the chance that `value` stands for, in thousandths. Past its ends a curve is flat."""
    above = bisect_right(curve, (value, THOUSAND))
    if above in (0, len(curve)):
        return curve[-1 if above else 0][1]
    (low, low_chance), (high, high_chance) = curve[above - 1], curve[above]
    return low_chance + (value - low) * (high_chance - low_chance) // (high - low)
