from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import options as o
from ..terminal import show


def options(
    like: Annotated[
        str | None,
        Argument(
            metavar="[WORDS]", help="List the numbers with this in their names, as of a card."
        ),
    ] = None,
    game: o.GameName = None,
    ladder: o.LadderOption = None,
    cards: o.Cards = None,
    options: o.Set = None,
    out: Annotated[Path | None, Option("--out", help="Write them as a sheet, for --set.")] = None,
) -> None:
    """List the numbers that a game lets you set."""
    from ...envs.core import InputError, unknown_number
    from ...envs.io import fold, write_output
    from ...evaluation.ladders import described, load_ladder, numbers_bytes
    from ...evaluation.presentation.wording import columns

    played = load_ladder(
        ladder, game=game, cards=cards, options=options, players=[], only_to_read=True
    ).game
    every = [*played.tunables]
    # The numbers of cards and the like would bury those of the rules.
    chief = [name for name in every if "." not in name or name in played.tuned] or every
    if not (names := [name for name in every if fold(like) in fold(name)] if like else chief):
        raise InputError(unknown_number(played.name, every, like or "NAME"))
    rows = [(name, f"{played.value_of(name):g}", described(played, name)) for name in names]
    show(columns([("name", "value", ""), *rows], "<><"))
    if not like and (more := [name for name in every if name not in names]):
        show(f"And {len(more):,} more, such as {more[0]!r}: give a part of a name to list them.")
    if out:
        write_output(out, numbers_bytes(played, names, out))
        show(f"Wrote {out}")
