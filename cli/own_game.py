"""`check-game` and `init`: the first two steps with a game of your own."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .export import export
from .options import Boards, GameName, split
from .terminal import show_table

_GAME_HELP = "my_game.py:MyGame, module:MyGame, a plugin's name, or openspiel:connect_four."


def register(app: typer.Typer, train: typer.Typer, sweep: typer.Typer) -> None:
    app.command("check-game")(check_game)
    app.command()(init)
    app.command()(export)


def _one_game(argument: str | None, option: str | None) -> str | None:
    if argument and option and argument != option:
        raise typer.BadParameter("name the game once: as an argument, or with --game")
    return argument or option


def check_game(
    name: Annotated[str | None, Argument(metavar="GAME", help=_GAME_HELP)] = None,
    game: Annotated[str | None, Option("--game", hidden=True)] = None,
    boards: Boards = None,
    games: Annotated[int, Option(help="Random games on each board.")] = 20,
) -> None:
    """Find the usual mistakes in a game, and say how to fix them. Exits 1 if there is one."""
    from ..envs.registry import make_game
    from ..envs.user import checking

    if not (name := _one_game(name, game)):
        raise typer.BadParameter("name the game, as in: check-game my_game.py:MyGame")
    rules = make_game(name, folder=Path())
    check = checking.check_game(rules, split(boards), games)
    if check.samples:
        header = "board", "random games", "mean plies", "first wins", "draws", "second wins"
        rows = [
            [s.board, str(s.games), f"{s.mean_plies:.1f}", *map(str, s[3:])] for s in check.samples
        ]
        show_table(header, rows)
        print()
    for text in check.notes:
        print(f"note: {text}")
    for problem, fix, where in check.mistakes:
        print(f"mistake: {problem}" + f"\n  where: {where}" * bool(where))
        print(f"  fix: {fix}\n" * bool(fix), end="")
    if check.mistakes:
        raise typer.Exit(1)
    print(f"No mistakes found in {rules.name}.")


def init(
    name: Annotated[str | None, Argument(metavar="[GAME]", help=_GAME_HELP)] = None,
    game: GameName = None,
    out: Annotated[Path, Option("--out", help="The file to write.")] = Path("ladder.toml"),
    force: Annotated[bool, Option("--force", help="Replace the file if it is there.")] = False,
) -> None:
    """Write a starter ladder file for a game."""
    from ..evaluation.ladders.ladder_file import DEFAULT_GAME
    from ..evaluation.ladders.starter import write_starter

    path = out / "ladder.toml" if out.is_dir() or not out.suffix else out
    rules = write_starter(_one_game(name, game) or DEFAULT_GAME, path, force)
    print(f"Wrote {path} for {rules.name}. Next:  ladderproof tournament {path}")
