"""What `calibrate` is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...envs.core import MAX_NAME, MAX_PLAYERS, InputError
from ..ladders import Ladder, command_line, load_ladder, numbers

SMALLEST_STEP = 0.55
"""Less than this takes thousands of games to prove, and no player would feel it."""


@dataclass(frozen=True)
class Request:
    ladder: Ladder
    """The players from the weak end to the strong, and the deal of the confirming tournament."""
    fixed: tuple[str, ...]
    """Those that stay tiers: the two ends and the pinned ones. The rest only lend their tables."""
    steps: tuple[float, ...] = ()
    tiers: int | None = None
    tolerance: float = 0.03
    names: tuple[str, ...] = ()
    """Of the finished ladder's tiers, weakest first."""


def make_request(
    start: str | None, end: str | None, *, step: str | None = None, tiers: int | None = None,
    pins: Sequence[str] = (), tolerance: float = 3, path: Path | None = None,
    names: Sequence[str] = (), **settings: Any,
) -> Request:  # fmt: skip
    """`settings` go to `load_ladder`. The ladder's tiers between the two ends lend their tables."""
    if step is not None and tiers is not None:
        raise InputError("give --step or --tiers, not both")
    tiers = _count_named(names, step, tiers) if names else tiers
    if not 0.5 <= tolerance <= 20:
        raise InputError(f"--tolerance is in points of share, from 0.5 to 20, not {tolerance:g}")
    if tiers is not None and not 2 + len(pins) <= tiers <= MAX_PLAYERS:
        raise InputError(
            f"--tiers counts both ends and the pins, so give {2 + len(pins)} to {MAX_PLAYERS}"
        )
    steps = () if tiers and not step else _steps(step or "70")
    known = load_ladder(path, **settings).tiers or ["random"]
    start, end = start or known[0], end or ("hard" if "hard" in known and not path else known[-1])
    if {start, end} <= {*known} and known.index(start) > known.index(end):
        raise InputError(f"--from {start} stands above --to {end} in the ladder: swap them")
    items = [start]
    for low, high in pairwise([start, *pins, end]):
        between = known[known.index(low) + 1 : known.index(high)] if {low, high} <= {*known} else []
        items += [name for name in between if name not in (start, *pins, end)] + [high]
    ladder = load_ladder(path, players=items, **settings)
    if settings.get("games") is None:
        quick = ladder.game.engine and all(p.as_table() for p in ladder.players.values())
        ladder = replace(ladder, deal=replace(ladder.deal, games=2000 if quick else 1000))
    fixed = [
        name
        for name, item in zip(ladder.players, items, strict=True)
        if item in (start, *pins, end)
    ]
    return Request(
        ladder, tuple(fixed), steps, None if step else tiers, tolerance / 100, tuple(names)
    )


def _count_named(names: Sequence[str], step: str | None, tiers: int | None) -> int:
    if len({name.casefold() for name in names}) < len(names) or max(map(len, names)) > MAX_NAME:
        raise InputError(f"--names: give each tier its own, of at most {MAX_NAME} characters")
    # A list of steps is followed by one that takes what is left.
    count = tiers or (
        len(_steps(step)) + 2 if step and "," in step else None if step else len(names)
    )
    if count is None:
        raise InputError("--names: one --step repeats for as many tiers as fit, so use --tiers")
    if count != len(names):
        raise InputError(f"--names: the ladder will have {count} tiers, so give {count} names")
    return count


def _steps(text: str) -> tuple[float, ...]:
    try:
        items = (item.strip().removesuffix("%") for item in text.split(","))
        steps = tuple(number / 100 for number in numbers(items, "--step"))
    except ValueError:
        steps = (0,)
    if not all(SMALLEST_STEP <= step <= 0.99 for step in steps):
        raise InputError(
            f"--step takes shares in percent from 55 to 99, like 70 or 65,70,75; not {text!r}"
        )
    return steps


def request_settings(request: Request) -> dict[str, Any]:
    asked = {key: value for key, value in vars(request).items() if key not in ("ladder", "names")}
    return request.ladder.settings() | asked


def request_command(request: Request, **more: Any) -> str:
    ladder = request.ladder
    items = dict(zip(ladder.players, ladder.origin.get("players") or (), strict=True))
    start, *pins, end = (items[name] for name in request.fixed)
    given = {
        "ladder": ladder.origin.get("path"),
        "game": ladder.origin.get("game"),
        "cards": ladder.origin.get("cards"),
        "replace": ladder.origin.get("replace"),
        "from": start,
        "to": end,
    }
    given |= {"step": [f"{100 * step:g}" for step in request.steps] or None, "tiers": request.tiers}
    given |= {
        "names": list(request.names) or None,
        "pin": pins or None,
        "boards": list(ladder.boards),
        "tolerance": f"{100 * request.tolerance:g}",
    }
    given |= {key: vars(ladder.deal)[key] for key in ("games", "seed", "opening_plies")}
    return command_line("calibrate", **given, **more)
