"""The games behind a run's learning curves. Workers play them, so this module needs no torch."""

from collections.abc import Sequence

from ...agents.networks import DenseNetwork
from ...agents.tables import Table
from ...envs.core import Game
from ...evaluation.ladders import Checkup
from ...evaluation.play import Deal
from ..trained import shares, win_rates


def play_checkup(
    games: Sequence[Game], network: DenseNetwork, half_trained: DenseNetwork | None, deal: Deal
) -> Checkup:
    """Play the network against random play and against `half_trained`, and return the results.

    `games` is the game on each board, and `deal` gives the number of games and their seeds.
    `half_trained` is the same network after half of its training so far, if that was kept.
    """
    return Checkup(
        steps=network.origin["steps"],
        win_rate=win_rates(games, network, Table(), deal),
        weights={},
        half_share=shares(games, network, half_trained, deal) if half_trained else {},
    )
