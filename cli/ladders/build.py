import time
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..terminal import note, open_arena, progress_bar, show


def build(
    name: o.GameArgument = None,
    minutes: Annotated[float | None, Option(help="How long it may take. Default: 10.")] = None,
    to: Annotated[
        str, Option(help="What to export the tiers as: typescript, csharp, gdscript or json.")
    ] = "typescript",
    out: o.Out = Path("runs/build"),
    tiers: Annotated[int | None, Option(help="How many, Elite included. Default: 4.")] = None,
    step: Annotated[
        float | None, Option(help="The largest share that a tier takes from the next. Default: 90.")
    ] = None,
    variety: Annotated[
        int | None,
        Option(help="How many of a tier's first moves vary. Default: up to 8, as needed."),
    ] = None,
    game: o.GameName = None,
    cards: o.Cards = None,
    options: o.Set = None,
    boards: o.Boards = None,
    seed: Annotated[int | None, Option(help="The seed. Default: 0.")] = None,
    opening_plies: o.OpeningPlies = None,
    max_games: Annotated[
        int | None,
        Option(
            help="The most games per cell while a claim is open. Default: 8 × those planned.",
        ),
    ] = None,
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
) -> None:
    """From a game's rules to a trained, calibrated, proved and exported ladder."""
    flags, began = dict(locals()), time.monotonic()
    from ...envs.core import require

    for module in ("torch", "sb3_contrib", "tensorboard"):
        require(module, "train", "building a ladder")
    from ...evaluation.ladders import command_line
    from ...evaluation.reports.terminal import saved_notes
    from ...training.building.build import BASELINE, BuildSettings, Order, build

    ladder = {
        "game": o.one_game(name, game),
        "cards": cards,
        "options": options,
        "boards": o.split(boards),
        "opening_plies": opening_plies,
    }
    talk = note, progress_bar, open_arena
    settings = BuildSettings.from_flags(**flags)
    done, exported = build(
        Order(ladder, settings, out, to, began, workers, resume, not no_plots, max_games, *talk)
    )
    show(f"{done.text()}{saved_notes(done.verdict, out)}\n")
    show(f"Ladder: {out / 'ladder.toml'}")
    if exported:
        show(f"Exported: {exported[0]}")
        show(f"Gate: {command_line('gate', out / 'ladder.toml', baseline=out / BASELINE)}")
    if not no_plots:
        show(f"Report: {out / 'report.html'}")
    raise typer.Exit(0 if done.succeeded else 1)
