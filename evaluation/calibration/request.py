"""What `calibrate` is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...envs.core import MAX_NAME, MAX_PLAYERS, MAX_PLIES, InputError, placed, relative
from ...envs.io import read_toml
from ..ladders import (
    Entrant,
    Ladder,
    check_max_games,
    find_anchor,
    ladder_command,
    load_ladder,
    numbers,
)
from .carrying import OldSettings

SMALLEST_STEP = 0.55
"""Less than this takes thousands of games to prove, and no player would feel it."""


@dataclass(frozen=True)
class Request:
    ladder: Ladder
    """The players from the weak end to the strong, and the deal of the confirming tournament."""
    fixed: tuple[str, ...]
    """Those that stay tiers: the two ends and the pinned ones. The rest only lend their tables."""
    old: OldSettings
    steps: tuple[float, ...] = ()
    tiers: int | None = None
    tolerance: float = 0.03
    names: tuple[str, ...] = ()
    """Of the finished ladder's tiers, weakest first."""
    variety: int | None = None
    per_seat: bool = False
    stand_in: Entrant | None = None
    loses: tuple[float, ...] = ()
    """The share that the stand-in is to take from each of the lowest tiers."""


def make_request(
    start: str | None,
    end: str | None,
    *,
    step: str | None = None,
    tiers: int | None = None,
    pins: Sequence[str] = (),
    tolerance: float = 3,
    path: Path | None = None,
    names: Sequence[str] = (),
    variety: int | None = None,
    per_seat: bool = False,
    against: str | None = None,
    loses: str | None = None,
    anchor: str | None = None,
    games: int | None = None,
    max_games: int | None = None,
    **settings: Any,
) -> Request:
    """`settings` go to `load_ladder`. The ladder's tiers between the two ends lend their tables."""
    if step is not None and tiers is not None:
        raise InputError("give --step or --tiers, not both")
    losses = _losses(loses, against)
    more = max(len(losses) - 1, 0)
    if variety is not None and not 1 <= variety <= MAX_PLIES:
        raise InputError(f"--variety counts a tier's first moves, such as 8, not {variety}")
    tiers = _count_named(names, step, tiers, more) if names else tiers
    if not 0.5 <= tolerance <= 20:
        raise InputError(f"--tolerance is in points of share, from 0.5 to 20, not {tolerance:g}")
    if tiers is not None and not 2 + len(pins) + more <= tiers <= MAX_PLAYERS - bool(against):
        raise InputError(
            "--tiers counts both ends and the pins, "
            f"so give {2 + len(pins) + more} to {MAX_PLAYERS}"
        )
    steps = () if tiers and not step else _steps(step or "70")
    whole = load_ladder(path, games=games, **settings)
    known = whole.tiers or ["random"]
    start, end = start or known[0], end or ("hard" if "hard" in known and not path else known[-1])
    if {start, end} <= {*known} and known.index(start) > known.index(end):
        raise InputError(f"--from {start} stands above --to {end} in the ladder: swap them")
    items = [start]
    for low, high in pairwise([start, *pins, end]):
        between = known[known.index(low) + 1 : known.index(high)] if {low, high} <= {*known} else []
        items += [name for name in between if name not in (start, *pins, end)] + [high]
    ladder = load_ladder(path, players=items, **settings)
    if games is None:
        quick = ladder.game.engine and all(p.as_table() for p in ladder.players.values())
        usual = max(2000 if quick else 1000, whole.deal.games)
        games = min(usual, max(max_games or usual, 1))
    check_max_games(max_games, least=games)
    cap = ladder.max_games and max(ladder.max_games, games)
    ladder = replace(ladder, deal=replace(ladder.deal, games=games), max_games=cap)
    old = _old_settings(whole, ladder, anchor, max_games)
    fixed = [
        name
        for name, item in zip(ladder.players, items, strict=True)
        if item in (start, *pins, end)
    ]
    if variety:
        varied = (replace(each, player=each.player.varied(variety)) for each in ladder.entrants)
        ladder = replace(ladder, entrants=tuple(varied))
    stand_in = against and load_ladder(path, players=[against], **settings).entrants[0]
    if stand_in and stand_in.name in (*fixed, *names):
        raise InputError(f"--against: a tier is called {stand_in.name} too: write people={against}")
    asked = steps, None if step else tiers, tolerance / 100, tuple(names), variety, per_seat
    return Request(ladder, tuple(fixed), old, *asked, stand_in or None, losses)


def _old_settings(
    whole: Ladder, picked: Ladder, anchor: str | None, max_games: int | None
) -> OldSettings:
    """`whole` has all of the old ladder's players, and `picked` those that are calibrated."""
    path = whole.origin.get("path")
    players = {each.name: replace(each, known_as=each.name) for each in whole.entrants}
    players |= {each.name: each for each in picked.entrants}
    with placed("--anchor"):
        chosen = find_anchor(anchor, players) if anchor else whole.anchor
    return OldSettings(
        keys=read_toml(Path(path)) if path else {},
        tiers=whole.tiers,
        anchor=chosen and players[chosen.player],
        rating=chosen.rating if chosen else 0,
        max_games=max_games,
    )


def _count_named(names: Sequence[str], step: str | None, tiers: int | None, more: int) -> int:
    if len({name.casefold() for name in names}) < len(names) or max(map(len, names)) > MAX_NAME:
        raise InputError(f"--names: give each tier its own, of at most {MAX_NAME} characters")
    # A list of steps is followed by one that takes what is left.
    count = tiers or (
        len(_steps(step)) + 2 + more if step and "," in step else None if step else len(names)
    )
    if count is None:
        raise InputError("--names: one --step repeats for as many tiers as fit, so use --tiers")
    if count != len(names):
        raise InputError(f"--names: the ladder will have {count} tiers, so give {count} names")
    return count


def _shares(text: str, flag: str, least: float, example: str) -> tuple[float, ...]:
    try:
        items = (item.strip().removesuffix("%") for item in text.split(","))
        shares = tuple(number / 100 for number in numbers(items, flag))
    except ValueError:
        shares = (0,)
    if not all(least <= share <= 0.99 for share in shares):
        raise InputError(
            f"{flag} takes shares in percent from {100 * least:.0f} to 99, like 70 or {example}; "
            f"not {text!r}"
        )
    return shares


def _steps(text: str) -> tuple[float, ...]:
    return _shares(text, "--step", SMALLEST_STEP, "65,70,75")


def _losses(text: str | None, against: str | None) -> tuple[float, ...]:
    if not against:
        if text:
            raise InputError("--loses: to whom? Add --against, with a table that `fit` made")
        return ()
    losses = _shares(text or "70", "--loses", 0.01, "70,50,30")
    if any(upper >= lower for lower, upper in pairwise(losses)):
        raise InputError("--loses starts at the lowest tier, so each must be less than the last")
    return losses


def request_settings(request: Request) -> dict[str, Any]:
    asked = {key: vars(request)[key] for key in ("fixed", "steps", "tiers", "tolerance")}
    if request.per_seat:
        asked["per seat"] = True
    if stand_in := request.stand_in:
        prints = [stand_in.player.fingerprint(game) for game in request.ladder.games]
        asked |= {"the stand-in": prints, "loses": request.loses}
    return request.ladder.settings() | asked


def request_command(request: Request, **more: Any) -> str:
    ladder, old = request.ladder, request.old
    items = dict(zip(ladder.players, ladder.origin.get("players") or (), strict=True))
    start, *pins, end = (items[name] for name in request.fixed)
    given: dict[str, Any] = {"from": start, "to": end}
    given |= {"step": [f"{100 * step:g}" for step in request.steps] or None, "tiers": request.tiers}
    given |= {
        "names": list(request.names) or None,
        "pin": pins or None,
        "boards": list(ladder.boards),
        "tolerance": f"{100 * request.tolerance:g}",
    }
    given |= {"variety": request.variety, "per_seat": request.per_seat}
    if stand_in := request.stand_in:
        is_renamed = stand_in.name not in (stand_in.known_as, Path(stand_in.known_as).stem)
        found = stand_in.known_as
        found = relative(found, Path()) if Path(found).is_absolute() else found
        given["against"] = f"{stand_in.name}={found}" if is_renamed else found
        given["loses"] = [f"{100 * loss:g}" for loss in request.loses]
    given |= {"games": ladder.deal.games, "seed": ladder.deal.seed}
    given |= {"opening_plies": ladder.judging_deal.opening_plies, "max_games": old.max_games}
    if old.anchor:
        given["anchor"] = f"{old.anchor.name}={old.rating:.12g}"
    return ladder_command("calibrate", ladder.origin, **(given | more))
