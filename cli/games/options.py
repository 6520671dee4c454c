"""`ladderproof options`, which lists the numbers that `--set`, `sweep` and `tune` can change."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import options as o
from ..option_groups import GameOptions
from ..terminal import show


def options(
    like: Annotated[
        str | None,
        Argument(
            metavar="[WORDS]",
            help="List only the numbers with these words in their names, such as a card's name.",
        ),
    ] = None,
    ladder: o.LadderOption = None,
    out: Annotated[
        Path | None,
        Option("--out", help="Also write them to this spreadsheet, to edit and give to --set."),
    ] = None,
    *,
    rules: GameOptions,
) -> None:
    """List the numbers that a game lets you set."""
    from ...envs.core import InputError, unknown_number
    from ...envs.io import normalize_name, write_output
    from ...evaluation.ladders import load_ladder, number_description, numbers_bytes
    from ...evaluation.presentation.wording import columns

    game = load_ladder(ladder, **rules.ladder_arguments(), players=[], only_to_read=True).game
    all_names = [*game.tunables]
    if like:
        names = [name for name in all_names if normalize_name(like) in normalize_name(name)]
    else:
        # Dotted names belong to cards and the like, and would bury the numbers of the rules.
        names = [name for name in all_names if "." not in name or name in game.tuned] or all_names
    if not names:
        raise InputError(unknown_number(game.name, all_names, like or "NAME"))
    rows = [(name, f"{game.value_of(name):g}", number_description(game, name)) for name in names]
    show(columns([("name", "value", ""), *rows], "<><"))
    unlisted = [name for name in all_names if name not in names]
    if unlisted and not like:
        show(
            f"And {len(unlisted):,} more, such as {unlisted[0]!r}: give a part of a name to list "
            "them."
        )
    if out:
        write_output(out, numbers_bytes(game, names, out))
        show(f"Wrote {out}")
