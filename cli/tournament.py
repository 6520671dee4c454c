"""`tournament`, and the commands that read its results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from . import options as o
from .running import open_arena
from .terminal import note, show_table

if TYPE_CHECKING:
    from ..evaluation.verdicts.verdict import Verdict

_MOST_FINDINGS = 12

Saved = Annotated[Path, Argument(help="A run's folder, or the results file in it.")]
Check = Annotated[bool, Option("--check", help="Exit with 1 unless every deciding claim holds.")]


def show_verdict(verdict: "Verdict") -> None:
    from ..evaluation.presentation.wording import percent, signed
    from ..evaluation.verdicts.findings import findings, headline

    results, found = verdict.results, findings(verdict)
    for finding in found:
        if finding.kind == "drift":
            print(f"{finding.text}\n")
    rows: dict[str, list[str]] = {}
    for step in verdict.steps:
        text = percent(step.share.value) + f" {signed(step.diff.value, 0):>4}" * results.has_score
        rows.setdefault(f"{step.upper} over {step.lower}", []).append(text)
    if rows:
        corner = "share, score difference" if results.has_score else "share"
        show_table([corner, *results.data["board_names"]], ([k, *v] for k, v in rows.items()))
        print()
    print(headline(verdict))
    found = [finding for finding in found if finding.kind != "drift"]
    shown = [finding for finding in found if finding.kind != "aside"][:_MOST_FINDINGS]
    for finding in shown:
        print(f"- {finding.text}")
    if len(found) > len(shown):
        print(f"- Lesser findings in the report and verdict.json: {len(found) - len(shown)}.")


def show_files(out: Path, plots: bool = True) -> None:
    if plots:
        print(f"\nHeatmaps: {out / 'score_diff.png'}, {out / 'win_rate.png'}")
        print(f"Report: {out / 'report.html'}")
    else:
        print(f"\nResults: {out / 'results.json'}")


def exit_status(verdict: "Verdict", check: bool) -> None:
    if verdict.results.data["drift"] or (check and not verdict.graduated):
        raise typer.Exit(1)


def tournament(
    ladder_file: o.LadderFile = None,
    game: o.GameName = None,
    players: o.Players = None,
    replace: Annotated[
        list[str] | None,
        Option(metavar="NAME=FILE", help="Try another file as one player; blends follow it."),
    ] = None,
    boards: o.Boards = None,
    games: o.Games = None,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    forfeit: Annotated[
        bool, Option("--forfeit", help="Count a failing player's game as lost, and go on.")
    ] = False,
    accuracy: Annotated[
        bool, Option("--accuracy", help="Also measure each player against perfect play.")
    ] = False,
    game_log: Annotated[
        bool, Option("--game-log", help="Also write every game's moves to games.jsonl.")
    ] = False,
    check: Check = False,
    out: o.Out = Path("runs/tournament"),
    no_plots: o.NoPlots = False,
    colour_blind: o.ColourBlind = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Play a round robin, draw the heatmaps and give the verdict."""
    from ..evaluation.ladders.ladder_file import load_ladder
    from ..evaluation.play.game_log import GameLog
    from ..evaluation.reports.outputs import write_tournament
    from ..evaluation.reports.sections import accuracy_section
    from ..evaluation.verdicts.tournament import play_tournament
    from ..evaluation.verdicts.verdict import judge

    ladder = load_ladder(
        ladder_file,
        game=game,
        players=o.split(players),
        replace=replace,
        boards=o.split(boards),
        games=games,
        seed=seed,
        opening_plies=opening_plies,
        forfeit=forfeit or None,
    )
    settings = ladder.settings() | {"game log": game_log}
    log = GameLog(out, settings) if game_log else None
    with open_arena(out, settings, workers, resume, scheduler) as arena:
        extras = {"accuracy": accuracy_section(ladder)} if accuracy else {}
        verdict = judge(play_tournament(ladder, arena, log))
        write_tournament(
            verdict,
            ladder,
            out,
            plots=not no_plots,
            colour_blind=colour_blind,
            extras=extras,
            log=log,
        )
    show_verdict(verdict)
    if accuracy:
        print(f"\n{extras['accuracy']['caption']}")
        show_table(["", *verdict.results.data["board_names"]], extras["accuracy"]["rows"])
    show_files(out, not no_plots)
    exit_status(verdict, check)


def report(
    saved: Saved,
    out: Annotated[Path | None, Option(help="Where to write. Default: beside the results.")] = None,
    check: Check = False,
    colour_blind: o.ColourBlind = False,
) -> None:
    """Draw the heatmaps and the report again from saved results."""
    from ..evaluation.reports.outputs import redraw

    out = out or (saved if saved.is_dir() else saved.parent)
    verdict = redraw(saved, out, colour_blind, note)
    show_verdict(verdict)
    show_files(out)
    exit_status(verdict, check)


def replay(
    saved: Saved,
    board: Annotated[str | None, Option(help="Default: the last.")] = None,
    first: Annotated[str | None, Option(help="Who moves first. Default: the top player.")] = None,
    second: Annotated[str | None, Option(help="Default: the one below the top.")] = None,
    number: Annotated[str, Option(help="From 0, or typical, best or worst.")] = "typical",
) -> None:
    """Print any game of a tournament or a simulation, move by move."""
    from ..evaluation.reports.replay import replay

    print(replay(saved, board, first, second, number))


def diff(
    before: Saved, after: Saved, out: o.Out = Path("runs/diff"), colour_blind: o.ColourBlind = False
) -> None:
    """Show what changed between two tournaments, or two simulations."""
    from ..evaluation.comparing.diff import diff_runs

    print(diff_runs(before, after, out, colour_blind))


def register(app: typer.Typer, train: typer.Typer, sweep: typer.Typer) -> None:
    for command in (tournament, report, replay, diff):
        app.command()(command)
