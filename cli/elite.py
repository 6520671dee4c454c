"""`solve`, and training the top of the ladder: the teacher, Elite and Elite-linear."""

import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from .options import Boards, GameName, Out, Resume, split
from .terminal import note

if TYPE_CHECKING:
    from ..envs.core.game import Game

Seed = Annotated[int | None, Option(help="The seed. Default: 0.")]
Generations = Annotated[int | None, Option(help="Rounds of playing and learning.")]
Games = Annotated[int | None, Option(help="Games per board and generation.")]
Simulations = Annotated[int | None, Option(help="The search's budget per move. Default: 32.")]
Blocks = Annotated[int | None, Option(help="Residual blocks in the network.")]
Opponents = Annotated[
    str | None, Option(help="Players that each take a seat in one game of ten, with commas.")
]
Start = Annotated[str | None, Option(help="The table to start from. Default: hard.")]
Reuse = Annotated[float | None, Option(help="How often a position is trained on.")]
LearningRate = Annotated[float | None, Option(help="At the start; it falls to nearly 0.")]
Threads = Annotated[int | None, Option(help="Torch's threads. Default: 1. Weights depend on it.")]


def register(app: typer.Typer, train: typer.Typer, sweep: typer.Typer) -> None:
    app.command()(solve)
    for command in (teacher, elite, elite_linear):
        train.command()(command)


def solve(
    board: Annotated[str, Option(help="The board: 5")],
    moves: Annotated[str, Option(help="The moves so far, as numbers or names: 0,5 or a1,b2")] = "",
    budget: Annotated[
        int | None, Option(help="Positions to look at before giving up. Default: 2,000,000,000.")
    ] = None,
    game: GameName = None,
) -> None:
    """Print the final score difference with perfect play, first player minus second."""
    from ..evaluation.positions.solving import replay, solve_state

    rules = _game(game).on(board)
    state = replay(rules, _items(moves) or [])
    value = solve_state(rules, state, budget)
    print(state.render())
    print("With perfect play, first player minus second:")
    print(value)


def teacher(
    out: Out = Path("runs/teacher"),
    seed: Seed = None,
    boards: Boards = None,
    generations: Generations = None,
    games: Games = None,
    simulations: Simulations = None,
    blocks: Blocks = None,
    channels: Annotated[int | None, Option(help="A multiple of 32. Default: 32.")] = None,
    start: Start = None,
    imitation: Annotated[
        int | None, Option(help="Generations that imitate --start before search takes over.")
    ] = None,
    opponents: Opponents = None,
    reuse: Reuse = None,
    learning_rate: LearningRate = None,
    threads: Threads = None,
    resume: Resume = False,
    game: GameName = None,
) -> None:
    """Train a network that searches, by AlphaZero, and write teacher.npz."""
    _require_torch()
    from ..training.self_play.settings import TeacherSettings
    from ..training.self_play.teacher import train_teacher

    settings = TeacherSettings.from_flags(
        seed=seed, boards=split(boards), generations=generations, games=games,
        simulations=simulations, blocks=blocks, channels=channels, start=start,
        imitation=imitation, opponents=_items(opponents), reuse=reuse,
        learning_rate=learning_rate, threads=threads,
    )  # fmt: skip
    print(f"Wrote {train_teacher(_game(game), settings, out, resume, _command(), _report)}")


def elite(
    out: Out = Path("runs/elite"),
    teacher: Annotated[
        str | None, Option(help="A teacher's file. Default: the shipped teacher.")
    ] = None,
    prey: Annotated[
        str | None, Option(help="Players whose slips to invite. Default: medium,hard.")
    ] = None,
    seed: Seed = None,
    boards: Boards = None,
    generations: Generations = None,
    games: Games = None,
    simulations: Simulations = None,
    blocks: Blocks = None,
    opponents: Opponents = None,
    reuse: Reuse = None,
    learning_rate: LearningRate = None,
    threads: Threads = None,
    resume: Resume = False,
    game: GameName = None,
) -> None:
    """Distil the teacher into a network that needs no search, and write elite.npz."""
    _require_torch()
    from ..training.self_play.elite import train_elite
    from ..training.self_play.settings import EliteSettings

    settings = EliteSettings.from_flags(
        teacher=teacher, seed=seed, boards=split(boards), generations=generations, games=games,
        simulations=simulations, blocks=blocks, opponents=_items(opponents), prey=_items(prey),
        reuse=reuse, learning_rate=learning_rate, threads=threads,
    )  # fmt: skip
    print(f"Wrote {train_elite(_game(game), settings, out, resume, _command(), _report)}")


def elite_linear(
    out: Out = Path("runs/elite-linear"),
    start: Start = None,
    seed: Seed = None,
    boards: Boards = None,
    generations: Generations = None,
    games: Annotated[
        int | None, Option(help="Games per candidate, opponent, board and seat.")
    ] = None,
    game: GameName = None,
) -> None:
    """Evolve two tables and a switch point, and write elite-linear.toml."""
    from ..training.evolution.elite_linear import EliteLinearSettings, train_elite_linear

    settings = EliteLinearSettings.from_flags(
        start=start, seed=seed, boards=split(boards), generations=generations, games=games
    )
    print(f"Wrote {train_elite_linear(_game(game), settings, out, _command(), _report)}")


def _items(text: str | None) -> list[str] | None:
    """For lists that may well be empty, such as the moves that lead to the empty board."""
    return [] if text == "" else split(text)


def _game(name: str | None) -> "Game":
    from ..envs.registry import make_game

    return make_game(name or "cell-division")


def _require_torch() -> None:
    from ..envs.core.errors import require

    for module in ("torch", "tensorboard"):
        require(module, "train", "training a network")


def _command() -> str:
    return shlex.join(["ladderproof", *(word for word in sys.argv[1:] if word != "--resume")])


def _report(done: int, total: int, figures: Mapping[str, float]) -> None:
    groups: dict[str, list[str]] = {}
    for name, value in figures.items():
        group, _, part = name.partition("/")
        groups.setdefault(group, []).append(f"{part}: {value:.2f}" if part else f"{value:.2f}")
    columns = [f"{group} {', '.join(values)}" for group, values in groups.items()]
    note(" | ".join([f"generation {done}/{total}", *columns]))
