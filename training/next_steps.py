"""What a user is told to do after a training: adopt the new player, or try for a better one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..envs.io import read_bytes
from ..evaluation.ladders import Ladder, Retrain, command_line, ladder_command
from .adoption import file_in_ladder, own_ladder_file
from .candidates import folders_player
from .live_file import LARGEST_FILE

Steps = list[tuple[str, str]]
"""Each in words, with its command or ""."""


def next_steps(
    ladder: Ladder, name: str, new: Path, found: Retrain | None, retries: Sequence[tuple[str, str]]
) -> tuple[str, Steps]:
    """A title and the steps. `new` is the file of the player `name` in `ladder`.

    `found` is how it did against the old player, and `retries` are ways to train a better one.
    """
    replaced = ladder.origin.get("replace") or ()
    others = [item for item in replaced if not item.startswith(f"{name}=")]
    path = own_ladder_file(ladder)
    live = file_in_ladder(path, name, new) if path else folders_player(new)
    is_better = not found or found.outcome == "stronger"
    if live and _are_alike(live, new):
        steps = _checks(ladder, name, others) if path else _uses(ladder, name, live, others)
        if is_better:
            return f"{path} plays it. Next" if path else "To use it", steps
        return f"It is in {live}. You could", [*retries, *steps]
    if path:
        adopt = ladder_command("adopt", ladder.origin, new, player=name)
        after = _checks(ladder, name, others)
    else:
        adopt, after = command_line("adopt", new), _uses(ladder, name, live or new, others)
    if is_better or not found:
        return "To adopt it", [("Put it in use. The old player is kept", adopt), *after]
    kind = ladder.player(name).describe()["kind"]
    title = f"Nothing was replaced, so {found.old} stays in use. You could"
    return title, [*retries, (f"Or adopt the new {kind} all the same", adopt)]


def _are_alike(live: Path, new: Path) -> bool:
    return live.is_file() and read_bytes(live, LARGEST_FILE) == read_bytes(new, LARGEST_FILE)


def _checks(ladder: Ladder, name: str, replace: Sequence[str]) -> Steps:
    """The retrain let stale networks play, and these must not."""
    as_shipped: dict[str, Any] = {"replace": replace, "allow_stale": None}
    check = ladder_command(
        "tournament", ladder.origin, **as_shipped, check=True, until_decided=True
    )
    steps = [("Check the ladder", check)]
    if Path("baseline.json").is_file():
        accept = ladder_command("gate", ladder.origin, **as_shipped, accept=name)
        steps.append(("Accept it in the gate", accept))
    return steps


def _uses(ladder: Ladder, name: str, file: Path, replace: Sequence[str]) -> Steps:
    """For a user who has no ladder file yet."""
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
