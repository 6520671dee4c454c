"""`ladderproof check-game`, which looks for mistakes in a user's rules before they are used."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from .. import options as o
from ..option_groups import GameOptions
from ..terminal import show

if TYPE_CHECKING:
    from ...envs.checking.check_game import GameCheck


def check_game(
    name: o.GameArgument = None,
    boards: o.Boards = None,
    games: Annotated[int, Option(help="Check this many random games on each board.")] = 20,
    twin: Annotated[
        str | None,
        Option(
            metavar="GAME",
            help="Play the same moves in this second version of the game, such as a port, and "
            "report the first difference.",
        ),
    ] = None,
    *,
    rules: GameOptions,
) -> None:
    """Find the usual mistakes in a game, and say how to fix them. Exit with 1 if there is one."""
    from ...envs.checking import check_game as checking
    from ...envs.checking.twins import check_twins

    name = o.one_game(name, rules.game)
    if not name:
        raise typer.BadParameter("name the game, as in: check-game my_game.py:MyGame")
    game = rules.load_game(name)
    if twin:
        twins = check_twins((game, rules.load_game(twin)), (name, twin), o.split(boards), games)
        show("\n".join(twins.lines()))
        raise typer.Exit(1 if twins.divergence else 0)
    check = checking.check_game(game, o.split(boards), games)
    if check.samples:
        show(_random_games_table(check), end="\n\n")
    if check.mistakes:
        show("\n".join(check.lines()))
        raise typer.Exit(1)
    show("\n".join([*check.lines(), f"No mistakes found in {game.name}."]))


def _random_games_table(check: "GameCheck") -> str:
    """Return a table of how long the random games on each board were, and who won them."""
    from ...evaluation.presentation.wording import figure_table

    are_duels = not any(sample.seating for sample in check.samples)
    outcomes = (
        ["first wins", "draws", "second wins"]
        if are_duels
        else ["seating", "wins by side", "nobody won"]
    )
    rows = [["board", "random games", "mean plies", *outcomes]]
    for board, seating, games, mean_plies, wins, draws in check.samples:
        figures = (
            [wins[0], draws, wins[1]]
            if are_duels
            else [seating or "2 seats", ", ".join(map(str, wins)), draws]
        )
        rows.append([board, str(games), f"{mean_plies:.1f}", *map(str, figures)])
    return figure_table(rows)
