"""AlphaZero: a network learns from its own search.

Its first generations imitate a table, which saves the minutes that search would spend on
finding out what the table knows.
"""

from pathlib import Path

import numpy as np

from ...agents.networks import SIMULATIONS, Network, network_input, require_engine
from ...agents.shipped import load_player
from ...agents.tables import require_table
from ...envs.core import Game, derive
from ..settings import Report
from .generations import Course, draw_seats, fingerprints, follow
from .labelling import Examples, labelled_games, table_games
from .resnet import ResNet
from .settings import TeacherSettings

_SEARCH = -1


def train_teacher(
    game: Game, settings: TeacherSettings, out: Path, resume: bool = False, command: str = "",
    report: Report | None = None,
) -> Path:  # fmt: skip
    """Train on every board at once, and return the teacher's file."""
    planes = network_input(game, require_engine(game)[0].start(1)).shape[-1]
    opponents = settings.load_opponents(game)
    start = require_table(load_player(settings.start, game), settings.start)
    players = {settings.start: start, **dict(zip(settings.opponents, opponents, strict=True))}

    def play(game: Game, network: Network, number: int, random: np.random.Generator) -> Examples:
        if number < settings.imitation:
            return table_games(game, start, settings.games, random)
        seats = draw_seats(settings.games, len(opponents), _SEARCH, random)
        return labelled_games(game, network, settings.simulations, opponents, seats, random)

    course = Course(
        name="teacher",
        games=[game.on(board) for board in settings.boards or game.boards],
        settings=settings,
        model=ResNet(planes, settings.channels, settings.blocks, derive(settings.seed, "start")),
        play=play,
        value_weight=1.0,
        inputs=fingerprints(players, game),
        simulations=SIMULATIONS,
    )
    return follow(course, out, resume, command, report)
