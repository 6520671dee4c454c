"""Command lines about a ladder, which must find that same ladder again when they are run.

A ladder's *origin* is the arguments with which `load_ladder` loaded it.
"""

from pathlib import Path
from typing import Any, cast

from ...envs.core.commands import command_line
from .ladder import Arguments, Ladder

ONE_RUNS_OWN = ("players", "probes", "gauntlet", "games", "seed", "until_decided", "max_games")
"""The arguments that say whom one run played and for how long. All others say what the ladder is,
so an argument that is added later is carried unless it is listed here."""

_OF_JUDGING = ("starts", "forfeit", "anchor")
_OF_ONE_BOARD = ("boards", *_OF_JUDGING)
_OF_PLAYING = ("allow_stale", "replace", "opening_plies", "move_cap", *_OF_ONE_BOARD)
NOT_TAKEN = {
    "tournament": (),
    "gate": ("anchor",),
    "compare": ("anchor",),
    "calibrate": (),
    "people": ("anchor",),
    "exploit": _OF_JUDGING,
    "sweep blend": _OF_JUDGING,
    "train hard": _OF_JUDGING,
    "train elite": _OF_JUDGING,
    "build": ("allow_stale", "path", "replace", "move_cap", *_OF_JUDGING),
    "export": ("cards", *_OF_PLAYING),
    "options": _OF_PLAYING,
    "adopt": _OF_PLAYING,
    "simulate": _OF_JUDGING,
    "tune": _OF_ONE_BOARD,
}
"""For each command, the arguments of a ladder for which it has no flag."""
_FILE_IS_POSITIONAL = ("tournament", "gate")


def ladder_arguments(origin: Arguments) -> Arguments:
    """Return `origin` without the arguments that belong to a single run, such as its seed."""
    return cast(Arguments, {key: value for key, value in origin.items() if key not in ONE_RUNS_OWN})


def ladder_command(
    words: str, origin: Arguments, *arguments: str | Path | None, **values: Any
) -> str:
    """Return a line that runs a command on the ladder that was loaded with `origin`.

    `words` is the command's name, such as "train hard", and `arguments` are its positional ones.
    The line carries each of `ladder_arguments(origin)` that the command has a flag for. `values`
    are further flags. They also override the ladder's own, so that `replace=None` leaves that out,
    and `path=FILE` names another ladder file.
    """
    left_out = {*NOT_TAKEN[words], *values}
    carried = {k: v for k, v in ladder_arguments(origin).items() if k not in left_out}
    given: dict[str, Any] = carried | values
    path = given.pop("path", None)
    if words in _FILE_IS_POSITIONAL:
        return command_line(words, path and Path(path), *arguments, **given)
    return command_line(words, *arguments, ladder=path, **given)


def tournament_command(ladder: Ladder, **more: Any) -> str:
    """Return the command line that plays this very tournament again, with the flags in `more`.

    It is "" if the game or a player was given as a Python object that no command can name.
    """
    given = {**ladder.origin, "games": ladder.deal.games, "seed": ladder.deal.seed, **more}
    line = ladder_command("tournament", Arguments(), **given)
    return line if ladder.game.reference and not ladder.has_objects else ""
