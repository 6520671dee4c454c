"""The games behind a run's learning curves. Workers play them, and so this needs no torch."""

from collections.abc import Sequence

from ...agents.networks import DenseNetwork
from ...agents.tables import Table
from ...envs.core import Game
from ...evaluation.ladders import Checkup
from ...evaluation.play import Deal
from ..trained import trial


def check_up(
    games: Sequence[Game], network: DenseNetwork, half: DenseNetwork | None, deal: Deal
) -> Checkup:
    """Its win rate against random play, and its share against itself at `half` the training."""
    rates = {
        board: float((points == 2).mean()) for board, points in trial(games, network, Table(), deal)
    }
    shares = {
        board: float(points.mean()) / 2 for board, points in trial(games, network, half, deal)
    }
    return Checkup(network.origin["steps"], rates, {}, half_share=shares)
