from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from .. import options as o
from ..terminal import finish, open_arena, output


def tournament(
    ladder_file: o.LadderFile = None,
    game: o.GameName = None,
    players: o.Players = None,
    replace: o.Replace = None,
    probes: Annotated[
        str | None,
        Option(help="Add blends of the top two table tiers, at amounts such as 0.1,0.25"),
    ] = None,
    gauntlet: Annotated[
        str | None,
        Option(
            metavar="NAME_OR_FILE", help="Play only this player's games, against all the others."
        ),
    ] = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    boards: o.Boards = None,
    games: o.Games = None,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    starts: o.Starts = None,
    move_cap: o.MoveCap = None,
    until_decided: o.UntilDecided = None,
    max_games: o.MaxGames = None,
    forfeit: Annotated[
        bool, Option("--forfeit", help="Count a failing player's game as lost, and go on.")
    ] = False,
    accuracy: Annotated[
        bool, Option("--accuracy", help="Also measure each player against perfect play.")
    ] = False,
    game_log: Annotated[
        bool, Option("--game-log", help="Also write every game's moves to games.jsonl.")
    ] = False,
    timing: Annotated[
        bool, Option("--timing", help="Also time each player's moves, one position at a time.")
    ] = False,
    anchor: o.Anchor = None,
    check: o.Check = False,
    out: o.Out = Path("runs/tournament"),
    no_plots: o.NoPlots = False,
    colour_blind: o.ColourBlind = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Play a round robin, draw the heatmaps and give the verdict."""
    from ...evaluation.ladders import load_ladder
    from ...evaluation.reports.outputs import hold_tournament

    if gauntlet is not None:
        judging = {"--check": check, "--until-decided": until_decided, "--max-games": max_games}
        for flag in (flag for flag, given in (judging | {"--accuracy": accuracy}).items() if given):
            raise BadParameter(
                f"{flag} is for a round robin: leave it out. To play on until one player is known "
                "to be the stronger, use `ladderproof compare`",
                param_hint="--gauntlet",
            )
        until_decided = False
    ladder = load_ladder(
        ladder_file, game=game, players=o.split(players), replace=replace, boards=o.split(boards),
        games=games, seed=seed, opening_plies=opening_plies, move_cap=move_cap,
        forfeit=forfeit or None, until_decided=until_decided, max_games=max_games,
        probes=o.split(probes), cards=cards, options=options, allow_stale=allow_stale,
        starts=starts, anchor=anchor, gauntlet=gauntlet,
    )  # fmt: skip
    settings = ladder.settings() | {"game log": game_log}
    asked = {"game_log": game_log, "no_plots": no_plots, "timing": timing}
    with open_arena(output(out, "tournament"), settings, workers, resume, scheduler) as arena:
        if gauntlet is None:
            done = hold_tournament(
                ladder, arena, accuracy=accuracy, colour_blind=colour_blind, **asked
            )
        else:
            from ...evaluation.comparing.gauntlet_report import hold_gauntlet

            done = None, hold_gauntlet(ladder, arena, **asked)
    finish(*done, check)
