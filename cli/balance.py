"""The commands that treat a weights table as a balance lever."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from . import positions
from .options import GameName, LadderOption, NoPlots, Out, Resume, Scheduler, Workers, split
from .positions import Board, Cards, Opening, Seats
from .running import open_arena

Seed = Annotated[int, Option(help="The master seed.")]


def register(app: typer.Typer, train: typer.Typer, sweep: typer.Typer) -> None:
    for command in (simulate, positions.explain, positions.play, convert):
        app.command()(command)
    sweep.command()(weight)


def simulate(
    game: GameName = None,
    players: Seats = None,
    cards: Cards = None,
    board: Board = None,
    ladder: LadderOption = None,
    games: Annotated[int, Option(help="Games to play.")] = 100,
    seed: Seed = 42,
    opening_plies: Opening = None,
    out: Out = Path("runs/simulate"),
    no_plots: NoPlots = False,
    workers: Workers = None,
    resume: Resume = False,
    scheduler: Scheduler = None,
) -> None:
    """Play a batch of games and report the game's balance."""
    from ..evaluation.balance.batch import Batch
    from ..evaluation.balance.batch_report import batch_text, write_batch
    from ..evaluation.balance.metrics import METRICS, summarise
    from ..evaluation.balance.setup import load_setup

    deal = {"games": games, "seed": seed, "opening_plies": opening_plies}
    setup = load_setup(game, board, split(players), cards=cards, ladder=ladder, **deal)
    batch = Batch(setup)
    with open_arena(out, setup.settings(), workers, resume, scheduler) as arena:
        arena.run([batch])
        metrics = summarise(setup, batch.tally)
        write_batch(setup, metrics, out, plots=not no_plots)
    print(batch_text(metrics, out))
    print(f"Wrote {out / (METRICS if no_plots else 'report.html')}")


def weight(
    features: Annotated[
        list[str] | None,
        Argument(
            metavar="[FEATURE]...",
            help="The row to vary. Several, or a pattern such as 'exposure_*', move together. "
            "With none, every row is ranked.",
        ),
    ] = None,
    game: GameName = None,
    table: Annotated[
        str | None, Option("--table", "--player", help="A name or a file. Default: medium.")
    ] = None,
    values: Annotated[str | None, Option(help="Weights to try, with commas: 0,20,40")] = None,
    scales: Annotated[str | None, Option(help="Or factors on the weight as it is: 0,1,2")] = None,
    cards: Cards = None,
    board: Board = None,
    ladder: LadderOption = None,
    games: Annotated[
        int, Option(help="Games a trial for the metrics, and as many in each seat for strength.")
    ] = 200,
    seed: Seed = 42,
    opening_plies: Opening = None,
    out: Out = Path("runs/sweep-weight"),
    workers: Workers = None,
    resume: Resume = False,
    scheduler: Scheduler = None,
) -> None:
    """Vary one weight and plot every metric, or rank all rows by what they move."""
    from ..evaluation.balance.setup import load_setup
    from ..evaluation.balance.sweep_report import write_sweep
    from ..evaluation.balance.weight_sweep import plan_sweep, run_sweep, sweep_settings

    deal = {"games": games, "seed": seed, "opening_plies": opening_plies}
    setup = load_setup(game, board, [table] if table else None, cards=cards, ladder=ladder, **deal)
    rows = [row for names in features or () for row in split(names) or ()]
    trials = plan_sweep(setup, rows, split(values), split(scales))
    with open_arena(out, sweep_settings(setup, trials), workers, resume, scheduler) as arena:
        text = write_sweep(setup, *run_sweep(setup, trials, arena), out, ranking=not rows)
    print(f"{text}\nWrote {out / 'report.html'}")


def convert(
    source: Annotated[
        str, Argument(help="A table or a card list; a shipped table's name; or 'cards'.")
    ],
    target: Annotated[Path, Argument(help="The file to write: .toml, .csv, .tsv or .xlsx.")],
    game: Annotated[str | None, Option(help="The game, if the table does not name it.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the target if it is there.")] = False,
) -> None:
    """Copy a table or a card list to another kind of file."""
    from ..agents import conversion

    print(f"Wrote {target}: {conversion.convert(source, target, game, force)}")
