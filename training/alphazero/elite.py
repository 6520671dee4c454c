"""Distillation: a smaller network learns to pick in one pass what the teacher finds by search.

The student, which becomes the top tier, Elite, plays the games and the teacher labels them. So the
samples are of the positions that the student's own mistakes, and weak opponents, lead to.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...agents.networks import Network, Teacher, require_engine
from ...agents.shipped import load_player
from ...envs.core import Game, InputError, derive
from ..loop import Report
from .labelling import Samples, draw_seats, search_samples
from .resnet import ResNet
from .run import NetworkTask, fingerprints_of, train_network
from .settings import EliteSettings
from .solved_boards import can_blunder, riskiest_positions

_STUDENT_TEMPERATURE = 0.7
"""The student plays its training games at this temperature, so that they differ."""
_MOST_GAMES_FACTOR = 3
"""A small board plays at most this many times the games of the largest."""
_VALUE_LOSS_WEIGHT = 0.3
"""Elite never uses its value, but learning it keeps the trunk's sense of the position."""


def train_elite(
    game: Game,
    settings: EliteSettings,
    out: Path,
    resume: bool = False,
    command: str = "",
    report: Report | None = None,
) -> Path:
    """Distil the teacher into one network for all the boards, in `out`, and return its file.

    `resume` carries on from a checkpoint there. `command` is recorded in the file as what made it,
    and `report` is told the progress after each generation.
    """
    teacher = load_player(settings.teacher, game)
    if not isinstance(teacher, Teacher):
        raise InputError(
            f"{settings.teacher} is a {teacher.describe()['kind']}, not a teacher: "
            "give --teacher the teacher.npz that `ladderproof train teacher` wrote"
        )
    opponents = settings.load_opponents(game)
    prey = [load_player(name, game) for name in settings.prey]
    games = [game.on(board) for board in settings.boards or game.boards]
    longest = max(length for _, length in map(require_engine, games))

    # The student starts as a copy of the teacher's stem, first blocks and head.
    layers = teacher.network.layers
    model = ResNet(layers.planes, layers.channels, settings.blocks, derive(settings.seed, "start"))
    model.copy_weights_from(layers)

    def collect_samples(
        game: Game, student: Network, _generation: int, random: np.random.Generator
    ) -> Samples:
        """Have the student play on one board, and return positions labelled by the teacher.

        On a board that can be solved, the labels are exact, and there are further positions in
        which the student is likely to blunder.
        """
        _, length = require_engine(game)
        # Small boards play more games, or they would have too few positions to matter.
        count = min(settings.games * longest // length, _MOST_GAMES_FACTOR * settings.games)
        players = [*opponents, replace(student, temperature=_STUDENT_TEMPERATURE)]
        seats = draw_seats(count, len(opponents), len(players) - 1, random)
        arguments = game, teacher.network, settings.simulations, players, seats, random
        if not _is_solvable(game):
            return search_samples(*arguments, prey=prey)
        exact = search_samples(*arguments, solved_plies=length)
        drills = count * length**2 // 8  # The lines to cover grow far faster than the board.
        return Samples.join([exact, riskiest_positions(game, student, drills, random)])

    def is_ready(student: Network) -> bool:
        """Return whether no opponent can make the student blunder on a solved board."""
        return not any(can_blunder(game, student) for game in games if _is_solvable(game))

    names = [settings.teacher, *settings.opponents, *settings.prey]
    other_players = dict(zip(names, [teacher, *opponents, *prey], strict=True))
    task = NetworkTask(
        name="elite",
        games=games,
        settings=settings,
        model=model,
        collect_samples=collect_samples,
        value_loss_weight=_VALUE_LOSS_WEIGHT,
        fingerprints=fingerprints_of(other_players, game),
        is_ready=is_ready,
    )
    return train_network(task, out, resume, command, report)


def _is_solvable(game: Game) -> bool:
    """Return whether the compiled rules can search this board to its end from the first move."""
    engine, length = require_engine(game)
    return length <= engine.solvable_plies
