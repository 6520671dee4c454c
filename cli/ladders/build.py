"""`ladderproof build`, which goes from a game's rules to tiers that are ready to ship."""

import time
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..option_groups import GameOptions, RunOptions
from ..terminal import note, open_arena, progress_bar, show


def build(
    name: o.GameArgument = None,
    minutes: Annotated[
        float | None, Option(help="Finish within this many minutes. Default: 10.")
    ] = None,
    start: Annotated[
        str | None,
        Option(
            "--from",
            help="Go on from the build in this folder. After a patch to the rules, it keeps what "
            "still applies, and puts each tier back at the level that it had.",
        ),
    ] = None,
    to: Annotated[
        str, Option(help="Export the tiers as typescript, csharp, gdscript or json.")
    ] = "typescript",
    out: o.Out = Path("runs/build"),
    tiers: Annotated[
        int | None, Option(help="Make this many tiers, Elite included. Default: 4.")
    ] = None,
    step: Annotated[
        float | None,
        Option(
            help="Let no tier under Elite take more than this share, in percent, from the one "
            "below. Default: 85."
        ),
    ] = None,
    against: Annotated[
        str | None,
        Option(
            help="Make the lowest tier lose 70% to this stand-in for your players, such as a table "
            "from `fit`. Default: the novice."
        ),
    ] = None,
    bot: Annotated[
        str | None,
        Option(
            help="Report which tier first beats this bot of yours: a function such as "
            "bot.py:choose, a command, or a table's, network's or ONNX model's file."
        ),
    ] = None,
    variety: Annotated[
        int | None,
        Option(
            help="Have every tier vary this many of its first moves. Default: as many as the game "
            "needs, up to 8."
        ),
    ] = None,
    boards: o.Boards = None,
    one_network: o.OneNetwork = False,
    seed: Annotated[
        int | None, Option(help="Draw all randomness from this seed. Default: 0.")
    ] = None,
    opening_plies: o.OpeningPlies = None,
    max_games: Annotated[
        int | None,
        Option(
            help="Stop adding games to a matchup that is in doubt once it has this many. "
            "Default: 8 × those planned, or as many as there is time for.",
        ),
    ] = None,
    no_plots: o.NoPlots = False,
    *,
    rules: GameOptions,
    run: RunOptions,
) -> None:
    """Train, calibrate, prove and export a ladder from a game's rules."""
    began = time.monotonic()
    from ...training.building.request import BuildRequest, BuildSettings
    from ...training.building.start import start_build

    ladder_arguments = rules.ladder_arguments() | {
        "game": o.one_game(name, rules.game),
        "boards": o.split(boards),
        "opening_plies": opening_plies,
    }
    request = BuildRequest(
        ladder=ladder_arguments,
        settings=BuildSettings.from_flags(
            minutes=minutes,
            tiers=tiers,
            step=step,
            seed=seed,
            variety=variety,
            against=against,
            one_network=one_network or None,
            start=start,
        ),
        out=out,
        to=to,
        began=began,
        workers=run.workers,
        resume=run.resume,
        plots=not no_plots,
        max_games=max_games,
        bot=bot,
        say=note,
        progress=progress_bar,
        open_arena=partial(open_arena, scheduler=run.scheduler),
    )
    checked = start_build(request)
    from ...evaluation.reports.terminal import saved_notes
    from ...training.building.build import build

    done, exported, notes = build(checked)
    show(f"{done.text()}{saved_notes(done.verdict, out)}\n" if done else "\n".join([*notes, ""]))
    show(f"Ladder: {out / 'ladder.toml'}")
    is_proved = done and done.verdict.graduated
    show(f"{'Exported' if is_proved else 'A draft, which is not proved'}: {exported[0]}")
    if done and not no_plots:
        show(f"Report: {out / 'report.html'}")
    raise typer.Exit(0 if done and done.succeeded else 1)
