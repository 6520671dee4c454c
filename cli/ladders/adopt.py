from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from .. import options as o
from ..terminal import show


def adopt(
    new: Annotated[Path, Argument(help="A table or a network, or the folder that holds it.")],
    ladder_file: Annotated[
        Path | None,
        Option("--ladder", help="The ladder that is to play it. Default: its training's --out."),
    ] = None,
    player: Annotated[
        str | None, Option(help="The ladder's player that it becomes. Default: its file's name.")
    ] = None,
    game: o.GameName = None,
    cards: o.Cards = None,
    options: o.Set = None,
) -> None:
    """Put a newly trained player in use, and keep the old one."""
    from ...training.adoption import adopt_in_folder, adopt_in_ladder, player_file

    new = player_file(new)
    if ladder_file:
        ladder = {"path": ladder_file, "game": game, "cards": cards, "options": options}
        adopted = adopt_in_ladder(new, new.stem if player is None else player, ladder)
    elif player or game or cards or options:
        raise BadParameter(
            "is needed with --player, --game, --cards or --set", param_hint="--ladder"
        )
    else:
        adopted = adopt_in_folder(new)
    kept = [f"The old player is kept as {adopted.kept}."] if adopted.kept else []
    show(" ".join([f"{adopted.live} holds the new player.", *kept, *adopted.notes]))
