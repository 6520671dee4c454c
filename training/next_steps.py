"""The advice that ends a training: how to adopt the new player, or how to train a better one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..envs.io import read_bytes
from ..evaluation.ladders import Ladder, Retrain, command_line, ladder_command
from .adoption import file_in_ladder, own_ladder_file
from .candidates import live_file_for
from .live_file import LARGEST_FILE

Steps = list[tuple[str, str]]
"""Each step is a sentence and the command that carries it out, which is empty if there is none."""


def next_steps(
    ladder: Ladder,
    name: str,
    new: Path,
    comparison: Retrain | None,
    retries: Sequence[tuple[str, str]],
) -> tuple[str, Steps]:
    """Return a title and the steps that the user should take, now that `new` has been trained.

    `new` is the file that plays as `name` in `ladder`. `comparison` says how it did against the old
    player, if there was one. `retries` are steps that might train a better player.
    """
    replaced = ladder.origin.get("replace") or ()
    other_replacements = [item for item in replaced if not item.startswith(f"{name}=")]
    if ladder_file := own_ladder_file(ladder):
        live = file_in_ladder(ladder_file, name, new)
        adopt = ladder_command("adopt", ladder.origin, new, player=name)
        once_live = _steps_to_check_ladder(ladder, name, other_replacements)
    else:
        live = live_file_for(new)
        adopt = command_line("adopt", new)
        once_live = _steps_without_ladder(ladder, name, live, other_replacements)

    is_live = live is not None and _have_same_bytes(live, new)
    if not comparison or comparison.outcome == "stronger":
        if is_live:
            return f"{ladder_file} plays it. Next" if ladder_file else "To use it", once_live
        return "To adopt it", [("Put it in use. The old player is kept", adopt), *once_live]
    kind = ladder.player(name).describe()["kind"]
    if is_live and ladder_file:
        return f"It is in {live}. You could", [*retries, *once_live]
    if is_live:
        (first, command), *rest = once_live
        anyway = f"Or use the new {kind} all the same. {first}", command
        title = f"Keep {comparison.old}. The new {kind} is in {live}. You could"
        return title, [*retries, anyway, *rest]
    title = f"Nothing was replaced, so {comparison.old} stays in use. You could"
    return title, [*retries, (f"Or adopt the new {kind} all the same", adopt)]


def _have_same_bytes(live: Path, new: Path) -> bool:
    """Return whether the file `live` exists and has the same content as the file `new`."""
    return live.is_file() and read_bytes(live, LARGEST_FILE) == read_bytes(new, LARGEST_FILE)


def _steps_to_check_ladder(ladder: Ladder, name: str, replace: Sequence[str]) -> Steps:
    """Return the steps that prove the ladder with its new player `name`, and update any baseline.

    `replace` has the user's other `--replace NAME=FILE` items, which the commands keep. They drop
    `--allow-stale`, with which training lets networks of an older version of the game play.
    """
    as_shipped: dict[str, Any] = {"replace": replace, "allow_stale": None}
    check = ladder_command(
        "tournament", ladder.origin, **as_shipped, check=True, until_decided=True
    )
    steps = [("Check the ladder", check)]
    if Path("baseline.json").is_file():
        accept = ladder_command("gate", ladder.origin, **as_shipped, accept=name)
        steps.append(("Accept it in the gate", accept))
    return steps


def _steps_without_ladder(ladder: Ladder, name: str, file: Path, replace: Sequence[str]) -> Steps:
    """Return the steps that put the new player to use, for a user who has no ladder file yet.

    `name` is that player in `ladder`, and `file` is where it is once adopted. `replace` has the
    user's other `--replace NAME=FILE` items, which the commands keep.
    """
    if ladder.player(name).as_table():
        out = file.with_suffix(".ts")
        export = ladder_command("export", ladder.origin, file, path=None, out=out)
        return [("Export it for your client", export)]
    search = "" if ladder.game.copy_fault else ". With  simulations = 100  it searches too"
    ends: dict[str, Any] = {"from": "random", "to": f"{name}={file}", "tiers": 4}
    tiers = ladder_command("calibrate", ladder.origin, replace=replace, **ends)
    return [
        (f'In a ladder file, a player has network = "{file.as_posix()}"{search}', ""),
        ("Or make a ladder under it", tiers),
    ]
