"""`ladderproof adopt`, which puts a retrained player in the place of the live one."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from ..option_groups import GameOptions
from ..terminal import show


def adopt(
    new: Annotated[
        Path, Argument(help="Name the new table or network, or the folder that holds it.")
    ],
    ladder_file: Annotated[
        Path | None,
        Option(
            "--ladder",
            help="Make this ladder play it. Default: it replaces the player in the folder that "
            "its training wrote to.",
        ),
    ] = None,
    player: Annotated[
        str | None,
        Option(help="Replace this player of the ladder. Default: the one named like the file."),
    ] = None,
    *,
    rules: GameOptions,
) -> None:
    """Put a newly trained player in use, and keep the old one."""
    from ...training.adoption import adopt_in_folder, adopt_in_ladder, player_file

    new = player_file(new)
    if ladder_file:
        name = new.stem if player is None else player
        adopted = adopt_in_ladder(new, name, {"path": ladder_file, **rules.ladder_arguments()})
    elif player or rules != GameOptions():
        raise BadParameter(
            "is needed with --player, --game, --cards or --set", param_hint="--ladder"
        )
    else:
        adopted = adopt_in_folder(new)
    kept = [f"The old player is kept as {adopted.kept}."] if adopted.kept else []
    show(" ".join([f"{adopted.live} holds the new player.", *kept, *adopted.notes]))
