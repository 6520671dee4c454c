"""`calibrate` and `exploit`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from . import options as o
from .running import open_arena
from .terminal import show_table


def calibrate(
    start: Annotated[
        str | None, Option("--from", help="The weakest tier. Default: the ladder's first.")
    ] = None,
    end: Annotated[
        str | None, Option("--to", help="The strongest. Default: hard, or your ladder's last.")
    ] = None,
    step: Annotated[
        str | None, Option(help="Each tier's share against the one below: 70, or 65,70,75.")
    ] = None,
    tiers: Annotated[
        int | None, Option(help="Space this many tiers evenly instead, both ends included.")
    ] = None,
    pin: Annotated[str | None, Option(help="Tiers to keep as they are, weakest first.")] = None,
    tolerance: Annotated[float, Option(help="Points of share that a step may be off by.")] = 3,
    ladder_file: o.LadderOption = None,
    game: o.GameName = None,
    boards: o.Boards = None,
    games: Annotated[
        int | None, Option(help="Games a seat to confirm with. Default: 1,000 or 2,000.")
    ] = None,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    out: o.Out = Path("runs/calibrated"),
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Design a ladder between two players, with steps of the size you ask for."""
    from ..evaluation.calibration.request import make_request, request_settings
    from ..evaluation.calibration.run import calibrate
    from ..evaluation.verdicts.findings import findings, headline

    request = make_request(
        start, end, step=step, tiers=tiers, pins=o.split(pin) or (), tolerance=tolerance,
        path=ladder_file, game=game, boards=o.split(boards), games=games, seed=seed,
        opening_plies=opening_plies,
    )  # fmt: skip
    with open_arena(out, request_settings(request), workers, resume, scheduler) as arena:
        done = calibrate(request, arena, out, not no_plots)
    section = done.section
    rows = [[s["name"] + " (what is left)" * s["remainder"], *s["texts"]] for s in section["after"]]
    show_table(["share, on games the search never saw", *section["boards"]], rows)
    print()
    if section["tiers"]:
        rows = [
            [t["name"], t["board"], t["text"], "".join(f"{b['cost']:g}" for b in t["blunders"][:1])]
            for t in section["tiers"]
        ]
        show_table(["tier", "board", "is", "worst blunder"], rows, labels=3)
        print()
    flagged = [finding.text for finding in findings(done.verdict) if finding.kind == "flag"]
    for line in (headline(done.verdict), *flagged, *section["notes"]):
        print(line)
    for line in section["unmet"]:
        print(f"Not as asked: {line}")
    print(f"\nLadder: {out / 'ladder.toml'}" + f"\nReport: {out / 'report.html'}" * (not no_plots))
    raise typer.Exit(int(bool(section["unmet"])))


def exploit(
    player: Annotated[str, Argument(help="A name or a file.")],
    ladder_file: o.LadderOption = None,
    game: o.GameName = None,
    boards: o.Boards = None,
    generations: Annotated[int, Option(help="Rounds of training, of 1,280 games each.")] = 20,
    games: Annotated[int, Option(help="Games a seat to measure each trick with.")] = 500,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    out: o.Out = Path("runs/exploit"),
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Look for a simple trick that beats a player."""
    from ..evaluation.ladders.ladder_file import load_ladder
    from ..evaluation.presentation.wording import diff_text, percent, share_text
    from ..training.evolution.exploit import find_exploits, starting_tables, write_exploits

    ladder = load_ladder(
        ladder_file, game=game, players=[player], boards=o.split(boards), games=games, seed=seed,
        opening_plies=opening_plies,
    )  # fmt: skip
    starts = starting_tables(load_ladder(ladder_file, game=game))
    settings = ladder.settings() | {"generations": generations}
    with open_arena(out, settings, workers, resume, scheduler) as arena:
        found = find_exploits(ladder, starts, arena, generations)
        write_exploits(found, ladder, out)
    rows = [
        [e.game.board_name(e.game.board), e.trick, share_text(e.share), diff_text(e.diff)]
        for e in found
    ]
    show_table(["board", "trick", "share", "score difference"], rows, labels=2)
    best = max(found, key=lambda each: each.share.value)
    print(
        f"\nThe best trick takes {percent(best.share.value)} from {ladder.entrants[0].name}: "
        f"{best.trick}, on {best.game.board_name(best.game.board)}."
        f"\nIts best game: {out / 'best-game.txt'}"
    )


def register(app: typer.Typer, train: typer.Typer, sweep: typer.Typer) -> None:
    app.command()(calibrate)
    app.command()(exploit)
