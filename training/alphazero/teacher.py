"""`train teacher`, which is AlphaZero: a network learns from its own search, in its own games.

The first generations imitate a table of feature weights instead. That saves the minutes that search
would spend on finding out what the table already knows.
"""

from pathlib import Path

import numpy as np

from ...agents.networks import SIMULATIONS, Network, network_input, require_engine
from ...agents.shipped import load_player
from ...agents.tables import require_table
from ...envs.core import Game, derive
from ..loop import Report
from .labelling import SEARCH, Samples, draw_seats, imitation_samples, search_samples
from .resnet import ResNet
from .run import NetworkTask, fingerprints_of, train_network
from .settings import TeacherSettings


def train_teacher(
    game: Game,
    settings: TeacherSettings,
    out: Path,
    resume: bool = False,
    command: str = "",
    report: Report | None = None,
) -> Path:
    """Train one network for all the boards, in the folder `out`, and return its file.

    `resume` carries on from a checkpoint there. `command` is recorded in the file as what made it,
    and `report` is told the progress after each generation.
    """
    engine, _ = require_engine(game)
    planes = network_input(game, engine.start(1)).shape[-1]
    opponents = settings.load_opponents(game)
    imitated = require_table(load_player(settings.start, game), settings.start)

    def collect_samples(
        game: Game, network: Network, generation: int, random: np.random.Generator
    ) -> Samples:
        """Play one board's games, and return their positions with labels to learn from.

        The table labels the first `settings.imitation` generations, and search the rest.
        """
        if generation < settings.imitation:
            return imitation_samples(game, imitated, settings.games, random)
        seats = draw_seats(settings.games, len(opponents), SEARCH, random)
        return search_samples(game, network, settings.simulations, opponents, seats, random)

    other_players = {settings.start: imitated} | dict(
        zip(settings.opponents, opponents, strict=True)
    )
    task = NetworkTask(
        name="teacher",
        games=[game.on(board) for board in settings.boards or game.boards],
        settings=settings,
        model=ResNet(planes, settings.channels, settings.blocks, derive(settings.seed, "start")),
        collect_samples=collect_samples,
        value_loss_weight=1.0,
        fingerprints=fingerprints_of(other_players, game),
        simulations=SIMULATIONS,
    )
    return train_network(task, out, resume, command, report)
