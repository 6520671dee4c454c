"""Distillation: a smaller network learns to pick in one pass what the teacher finds by search.

The student plays the games and the teacher labels them, so the lessons are on the positions
that the student's own mistakes, and weak opponents, lead to.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...agents.core import Player
from ...agents.networks import Network, Teacher, require_engine
from ...agents.shipped import load_player
from ...envs.core import Game, InputError, derive
from ..settings import Report
from .generations import Course, draw_seats, fingerprints, follow
from .labelling import Examples, labelled_games
from .resnet import ResNet
from .settings import EliteSettings
from .solved_boards import can_throw, riskiest

_TEMPERATURE = 0.7


def train_elite(
    game: Game, settings: EliteSettings, out: Path, resume: bool = False, command: str = "",
    report: Report | None = None,
) -> Path:  # fmt: skip
    """Distil the teacher on every board at once, and return Elite's file."""
    teacher = load_player(settings.teacher, game)
    if not isinstance(teacher, Teacher):
        raise InputError(
            f"{settings.teacher} is a {teacher.describe()['kind']}, not a teacher: "
            "give --teacher the teacher.npz that `ladderproof train teacher` wrote"
        )
    opponents, layers = settings.load_opponents(game), teacher.network.layers
    players: dict[str, Player] = {
        settings.teacher: teacher,
        **dict(zip(settings.opponents, opponents, strict=True)),
    }
    prey = [load_player(name, game) for name in settings.prey]
    players |= zip(settings.prey, prey, strict=True)
    games = [game.on(board) for board in settings.boards or game.boards]
    longest = max(require_engine(game)[1] for game in games)
    model = ResNet(layers.planes, layers.channels, settings.blocks, derive(settings.seed, "start"))
    model.inherit(layers)

    def play(game: Game, student: Network, _: int, random: np.random.Generator) -> Examples:
        length = require_engine(game)[1]
        # Small boards play more games, or they would have too few positions to be heard.
        count = min(settings.games * longest // length, 3 * settings.games)
        seats = draw_seats(count, len(opponents), len(opponents), random)
        movers = [*opponents, replace(student, temperature=_TEMPERATURE)]
        budget = settings.simulations
        if not _solvable(game):
            return labelled_games(game, teacher.network, budget, movers, seats, random, prey=prey)
        exact = labelled_games(game, teacher.network, budget, movers, seats, random, length)
        drills = count * length**2 // 8  # The lines to cover grow far faster than the board.
        return Examples.join([exact, riskiest(game, student, drills, random)])

    def unready(student: Network) -> bool:
        return any(can_throw(game, student) for game in games if _solvable(game))

    # Elite never uses its value, but learning it keeps the trunk's sense of the position.
    inputs = fingerprints(players, game)
    course = Course("elite", games, settings, model, play, 0.3, inputs, unready=unready)
    return follow(course, out, resume, command, report)


def _solvable(game: Game) -> bool:
    engine, length = require_engine(game)
    return length <= engine.solvable_plies
