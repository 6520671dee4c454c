from pathlib import Path
from typing import Annotated

from typer import Option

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
    cards: o.Cards = None,
    boards: o.Boards = None,
    games: o.Games = None,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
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

    ladder = load_ladder(
        ladder_file, game=game, players=o.split(players), replace=replace, boards=o.split(boards),
        games=games, seed=seed, opening_plies=opening_plies, move_cap=move_cap,
        forfeit=forfeit or None, until_decided=until_decided, max_games=max_games,
        probes=o.split(probes), cards=cards,
    )  # fmt: skip
    settings = ladder.settings() | {"game log": game_log}
    with open_arena(output(out, "tournament"), settings, workers, resume, scheduler) as arena:
        done = hold_tournament(
            ladder,
            arena,
            accuracy=accuracy,
            game_log=game_log,
            no_plots=no_plots,
            colour_blind=colour_blind,
        )
    finish(*done, check)
