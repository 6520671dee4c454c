"""Measuring each step against a panel of outsiders, whose styles no tier shares.

A *step* is two neighbouring tiers, and its *share* is the fraction of their games that the upper
wins. Both are usually weakened copies of one player, and so their own match exaggerates their
difference. A person who plays both feels a step more like the one that the panel finds.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from ....agents.core import Player
from ....agents.simple.mcts import Search
from ....agents.tables import Table, l1_norm
from ....envs.core import Game, derive
from ...ladders import Entrant, Ladder
from ...play import Duels
from ...running import Arena
from ...stats import Estimate, Z
from ..levers import network_generations
from ..measuring import share_of

_GAMES, _GAMES_WITH_SEARCH = 150, 30
"""The games a seat between a tier and an outsider, which are fewer if any outsider searches."""
_KEPT_FRACTIONS = (0.2, 0.35, 0.5, 0.65, 0.8, 0.9)
"""For each table of the panel, the fraction of the best table's weights that it keeps."""
_GENERATIONS = 4
"""About how many of a network's earlier generations join the panel."""
_SIMULATIONS = (2, 8, 32)
"""The sizes of the searches that join the panel of a game with no table."""
_LEAST_INFORMATION = 4
"""With less Fisher information about its log odds than this, a step is reported as unknown."""
_LEAST_VARIANCE = 1e-9


def felt_steps(ladder: Ladder, source: Sequence[Entrant], arena: Arena) -> list[list[Estimate]]:
    """Play each tier against the panel, and return the share that this predicts for each step.

    The result is by step and then by board. The panel is made from `source`, the players that the
    tiers were made from, and from the ladder's probes, which are its players that are not tiers.
    """
    tiers = {f"tier {name}": ladder.player(name) for name in ladder.tiers}
    probes = {f"probe {each.name}": each.player for each in ladder.entrants if each.probe}
    boards = []
    for game in ladder.games:
        panel = _make_panel(game, source, ladder.deal.seed) | probes
        is_slow = any(player.plays_on_copies for player in panel.values())
        games = min(ladder.deal.games, _GAMES_WITH_SEARCH if is_slow else _GAMES)
        deal = replace(ladder.deal, games=games, seed=derive(ladder.deal.seed, "outsiders"))
        boards.append((Duels(game, tiers | panel, [*product(tiers, panel)], deal), panel))
    arena.run([duels for duels, _ in boards])
    return [
        [_pooled_share(duels, lower, upper, panel) for duels, panel in boards]
        for lower, upper in pairwise(tiers)
    ]


def _make_panel(game: Game, source: Sequence[Entrant], seed: int) -> dict[str, Player]:
    """Return players of many strengths by name, made from the players `source`, weakest first.

    They are random play, distorted copies of the last table of weights, and checkpoints of the last
    player's training. If there is no table, small searches join them.
    """
    parts = (part for each in source for part in each.player.on_board(game).parts())
    tables = [table.on(game.board).weights for part in parts if (table := part.as_table())]
    best_weights = next((weights for weights in reversed(tables) if l1_norm(weights)), None)

    panel: list[Player] = [Table()]
    if best_weights:
        panel += _distorted_tables(game, best_weights, seed)
    generations = [each.player for each in network_generations(source[-1], game)[:-1]]
    panel += generations[:: max(len(generations) // _GENERATIONS, 1)]
    if not best_weights and not game.copy_fault:
        panel += map(Search, _SIMULATIONS)
    return {f"outsider {number}": player for number, player in enumerate(panel)}


def _distorted_tables(game: Game, weights: Mapping[str, float], seed: int) -> list[Table]:
    """Return players made from these feature weights, each less distorted than the one before.

    Weights are dropped, scaled and jittered at random.
    """
    random = np.random.default_rng(derive(seed, f"panel {game.board}"))
    largest = max(map(abs, weights.values()))
    original = np.array([weights.get(name, 0) for name in game.features]) / largest
    tables = []
    for kept in _KEPT_FRACTIONS:
        scales = random.lognormal(0, 1 - kept, len(original))
        is_kept = random.random(len(original)) < kept
        jitter = random.normal(0, 0.1 * (1 - kept), len(original))
        distorted = (original * (scales * is_kept) + jitter).round(4).tolist()
        tables.append(Table(weights=dict(zip(game.features, distorted, strict=True))))
    return tables


def _pooled_share(duels: Duels, lower: str, upper: str, panel: Mapping[str, Player]) -> Estimate:
    """Return the share of `upper` against `lower` that their results against the panel imply.

    This is Mantel and Haenszel's pooled odds ratio. An outsider who wins every game against both
    adds nothing to it. With too little evidence, the result is 0.5 with an interval from 0 to 1.
    """
    upper_odds = lower_odds = information = 0.0
    for outsider in panel:
        shares = [duels.share(tier, outsider).value for tier in (lower, upper)]
        lower_share, upper_share = shares
        games = 2 * min(duels.independent(tier, outsider) for tier in (lower, upper))
        upper_odds += games * upper_share * (1 - lower_share)
        lower_odds += games * lower_share * (1 - upper_share)
        if 0 < sum(shares) < 2:
            variance = sum(1 / (share * (1 - share) + _LEAST_VARIANCE) for share in shares)
            information += games / variance
    if information < _LEAST_INFORMATION or not upper_odds * lower_odds:
        return Estimate(0.5, 0, 1, 1)
    gap, margin = math.log(upper_odds / lower_odds), Z / math.sqrt(information)
    return Estimate(share_of(gap), share_of(gap - margin), share_of(gap + margin), information)
