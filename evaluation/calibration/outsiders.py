"""Each step as outsiders feel it. Neighbours share a style, and so exaggerate their difference."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from ...agents.core import Player
from ...agents.simple.mcts import Search
from ...agents.tables import Table, l1_norm
from ...envs.core import Game, derive
from ..ladders import Entrant, Ladder
from ..play import Duels
from ..running import Arena
from ..stats import Estimate, Z
from .measuring import share_of
from .levers import network_generations

_GAMES, _SEARCH_GAMES = 150, 30
_KEPT = (0.2, 0.35, 0.5, 0.65, 0.8, 0.9)
"""For each table of the panel, the part of the rows that it keeps."""
_SEARCHES = (2, 8, 32)
_LEAST_INFORMATION = 4


def felt_steps(ladder: Ladder, source: Sequence[Entrant], arena: Arena) -> list[list[Estimate]]:
    """By step and board: the share that the two tiers' results against a panel would predict."""
    tiers = {f"tier {name}": ladder.player(name) for name in ladder.tiers}
    probes = {f"probe {each.name}": each.player for each in ladder.entrants if each.probe}
    boards = []
    for game in ladder.games:
        panel = _panel(game, source, ladder.deal.seed) | probes
        slow = any(player.plays_on_copies for player in panel.values())
        games = min(ladder.deal.games, _SEARCH_GAMES if slow else _GAMES)
        deal = replace(ladder.deal, games=games, seed=derive(ladder.deal.seed, "outsiders"))
        boards.append((Duels(game, tiers | panel, [*product(tiers, panel)], deal), panel))
    arena.run([duels for duels, _ in boards])
    return [[_felt(duels, *step, panel) for duels, panel in boards] for step in pairwise(tiers)]


def _panel(game: Game, source: Sequence[Entrant], seed: int) -> dict[str, Player]:
    """Players of many strengths, in styles that no tier has."""
    panel: list[Player] = [Table()]
    parts = (part for each in source for part in each.player.on_board(game).parts())
    tables = [table.on(game.board).weights for part in parts if (table := part.as_table())]
    if weights := next((each for each in reversed(tables) if l1_norm(each)), None):
        random = np.random.default_rng(derive(seed, f"panel {game.board}"))
        largest = max(map(abs, weights.values()))
        for kept in _KEPT:
            own = np.array([weights.get(name, 0) for name in game.features]) / largest
            own *= random.lognormal(0, 1 - kept, len(own)) * (random.random(len(own)) < kept)
            own += random.normal(0, 0.1 * (1 - kept), len(own))
            panel.append(
                Table(weights=dict(zip(game.features, own.round(4).tolist(), strict=True)))
            )
    selves = [each.player for each in network_generations(source[-1], game)[:-1]]
    panel += selves[:: max(len(selves) // 4, 1)]
    if not weights and not game.copy_fault:
        panel += map(Search, _SEARCHES)
    return {f"outsider {number}": player for number, player in enumerate(panel)}


def _felt(duels: Duels, lower: str, upper: str, panel: Mapping[str, Player]) -> Estimate:
    """Mantel and Haenszel's pooled odds ratio, in which a member that sweeps both adds nothing."""
    better = worse = information = 0.0
    for member in panel:
        low, high = (duels.share(tier, member).value for tier in (lower, upper))
        games = 2 * min(duels.independent(tier, member) for tier in (lower, upper))
        better, worse = better + games * high * (1 - low), worse + games * low * (1 - high)
        if 0 < low + high < 2:
            information += games / (1 / (low * (1 - low) + 1e-9) + 1 / (high * (1 - high) + 1e-9))
    if information < _LEAST_INFORMATION or not better * worse:
        return Estimate(0.5, 0, 1, 1)
    gap, margin = math.log(better / worse), Z / math.sqrt(information)
    return Estimate(share_of(gap), share_of(gap - margin), share_of(gap + margin), information)
