"""Checking the flags of `calibrate`, and turning them into a `Request` and back into a command.

`calibrate` makes new tiers between two given players, its *ends*. A *step* is the *share* of games
that a tier wins against the one below. A *stand-in* is an opponent that models human players.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...envs.core import MAX_NAME, MAX_PLAYERS, MAX_PLIES, InputError, prefix_errors, relative_path
from ...envs.io import read_toml
from ..ladders import (
    Entrant,
    Ladder,
    check_max_games,
    find_anchor,
    ladder_command,
    load_ladder,
    parse_numbers,
)
from .carrying import OldSettings

SMALLEST_STEP = 0.55
"""A smaller share than this takes thousands of games to prove, and no player would feel it."""
_LARGEST_SHARE = 0.99
_SMALLEST_LOSS = 0.01
_USUAL_STEP = "70"
USUAL_LOSS = 0.7
"""The lowest tier loses this share to a stand-in for people, unless the user gives another."""
_USUAL_GAMES, _COMPILED_GAMES = 1000, 2000
"""The games a seat that confirm a step. Tables in a compiled game can afford more."""


@dataclass(frozen=True)
class Request:
    """Everything that decides what a run of `calibrate` makes. Shares are fractions of 1."""

    ladder: Ladder
    """The players from the weak end to the strong, and the deal of the confirming tournament."""
    fixed: tuple[str, ...]
    """The names of the two ends and the pinned tiers. Other players only lend their tables."""
    old: OldSettings
    steps: tuple[float, ...] = ()
    """One share for all steps, or one for each. It is empty if `tiers` is given."""
    tiers: int | None = None
    tolerance: float = 0.03
    names: tuple[str, ...] = ()
    """The names for the finished ladder's tiers, weakest first."""
    variety: int | None = None
    per_seat: bool = False
    stand_in: Entrant | None = None
    chose_stand_in: bool = True
    """Whether the user asked for the stand-in, so that missing its share counts as a failure."""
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
    """Check the flags of `calibrate`, load the players that they name, and return the request.

    `start` and `end` name the weak and the strong end in the ladder file `path`, and `pins` name
    tiers to keep between them. Give either `step`, percentages such as "65,70", or the number of
    `tiers`. `tolerance` is in percentage points, and `names` are for the finished tiers.

    `variety` is how many of a tier's first moves vary, and `per_seat` tunes each seat apart.
    `against` names a stand-in, and `loses` lists the percentages that the lowest tiers lose to it.
    `anchor` is NAME=RATING, from which ratings are measured. `games` and `max_games` are the fewest
    and the most games of a confirming matchup. `settings` go to `load_ladder`.
    """
    # Check the shape of the ladder that is asked for.
    if step is not None and tiers is not None:
        raise InputError("give --step or --tiers, not both")
    losses = _parse_losses(loses, against)
    extra_tiers = max(len(losses) - 1, 0)  # Each loss after the first adds a tier.
    if variety is not None and not 1 <= variety <= MAX_PLIES:
        raise InputError(f"--variety counts a tier's first moves, such as 8, not {variety}")
    if names:
        tiers = _count_named_tiers(names, step, tiers, extra_tiers)
    if not 0.5 <= tolerance <= 20:
        raise InputError(f"--tolerance is in points of share, from 0.5 to 20, not {tolerance:g}")
    fewest_tiers = 2 + len(pins) + extra_tiers
    if tiers is not None and not fewest_tiers <= tiers <= MAX_PLAYERS - bool(against):
        raise InputError(
            f"--tiers counts both ends and the pins, so give {fewest_tiers} to {MAX_PLAYERS}"
        )
    steps = () if tiers and not step else _parse_steps(step or _USUAL_STEP)

    # Load the players from one end to the other.
    whole = load_ladder(path, games=games, **settings)
    for game in whole.games if per_seat else ():
        game.require_duel("--per-seat")
    known = whole.tiers or ["random"]
    # With nobody to start from but random play, the lowest tier is anchored to the novice.
    anchors_itself = not (start or against) and known == ["random"]
    if anchors_itself := anchors_itself and not any(game.copy_fault for game in whole.games):
        against, losses = "novice", (USUAL_LOSS,)
    start, end = start or known[0], end or ("hard" if "hard" in known and not path else known[-1])
    if {start, end} <= {*known} and known.index(start) > known.index(end):
        raise InputError(f"--from {start} stands above --to {end} in the ladder: swap them")
    kept = [start, *pins, end]
    listed = _with_tiers_between(kept, known)
    ladder = load_ladder(path, players=listed, **settings)
    fixed = [name for name, item in zip(ladder.players, listed, strict=True) if item in kept]

    # Decide how many games confirm each step.
    if games is None:
        is_quick = ladder.game.engine and all(each.as_table() for each in ladder.players.values())
        usual = max(_COMPILED_GAMES if is_quick else _USUAL_GAMES, whole.deal.games)
        games = min(usual, max(max_games or usual, 1))
    check_max_games(max_games, least=games)
    cap = ladder.max_games and max(ladder.max_games, games)
    ladder = replace(ladder, deal=replace(ladder.deal, games=games), max_games=cap)

    old = _old_settings(whole, ladder, anchor, max_games)
    if variety:
        varied = (replace(each, player=each.player.varied(variety)) for each in ladder.entrants)
        ladder = replace(ladder, entrants=tuple(varied))
    stand_in = load_ladder(path, players=[against], **settings).entrants[0] if against else None
    if stand_in and stand_in.name in (*fixed, *names):
        raise InputError(f"--against: a tier is called {stand_in.name} too: write people={against}")
    return Request(
        ladder=ladder,
        fixed=tuple(fixed),
        old=old,
        steps=steps,
        tiers=None if step else tiers,
        tolerance=tolerance / 100,
        names=tuple(names),
        variety=variety,
        per_seat=per_seat,
        stand_in=stand_in,
        chose_stand_in=not anchors_itself,
        loses=losses,
    )


def _with_tiers_between(kept: Sequence[str], known: Sequence[str]) -> list[str]:
    """Return the names in `kept`, with those that lie between them in `known` filled in.

    `known` is the ladder's tiers. Both lists are weakest first.
    """
    listed = [kept[0]]
    for low, high in pairwise(kept):
        if {low, high} <= {*known}:
            between = known[known.index(low) + 1 : known.index(high)]
            listed += [name for name in between if name not in kept]
        listed.append(high)
    return listed


def _old_settings(
    whole: Ladder, picked: Ladder, anchor: str | None, max_games: int | None
) -> OldSettings:
    """Return what the new ladder inherits from the old one.

    `whole` has all of the old ladder's players, and `picked` those that are calibrated. `anchor`
    and `max_games` are the flags of those names, which override the old ladder's.
    """
    path = whole.origin.get("path")
    players = {each.name: replace(each, known_as=each.name) for each in whole.entrants}
    players |= {each.name: each for each in picked.entrants}
    with prefix_errors("--anchor"):
        chosen = find_anchor(anchor, players) if anchor else whole.anchor
    return OldSettings(
        keys=read_toml(Path(path)) if path else {},
        tiers=whole.tiers,
        anchor=chosen and players[chosen.player],
        rating=chosen.rating if chosen else 0,
        max_games=max_games,
    )


def _count_named_tiers(
    names: Sequence[str], step: str | None, tiers: int | None, extra_tiers: int
) -> int:
    """Return how many tiers the ladder will have. Raise InputError unless `names` has one each.

    `step` and `tiers` are the flags of those names. `extra_tiers` is how many `--loses` adds.
    """
    if len({name.casefold() for name in names}) < len(names) or max(map(len, names)) > MAX_NAME:
        raise InputError(f"--names: give each tier its own, of at most {MAX_NAME} characters")
    if tiers or not step:
        count = tiers or len(names)
    elif "," in step:  # Each listed step adds a tier between the two ends.
        count = len(_parse_steps(step)) + 2 + extra_tiers
    else:
        raise InputError("--names: one --step repeats for as many tiers as fit, so use --tiers")
    if count != len(names):
        raise InputError(f"--names: the ladder will have {count} tiers, so give {count} names")
    return count


def _parse_shares(text: str, flag: str, least: float, example: str) -> tuple[float, ...]:
    """Return the comma-separated percentages in `text` as fractions.

    Raise InputError, which cites the `flag` and a valid `example`, unless each fraction is from
    `least` to 0.99.
    """
    try:
        items = (item.strip().removesuffix("%") for item in text.split(","))
        shares = tuple(number / 100 for number in parse_numbers(items, flag))
    except ValueError:
        shares = (0,)
    if not all(least <= share <= _LARGEST_SHARE for share in shares):
        raise InputError(
            f"{flag} takes shares in percent from {100 * least:.0f} to 99, like 70 or {example}; "
            f"not {text!r}"
        )
    return shares


def _parse_steps(text: str) -> tuple[float, ...]:
    """Return the shares that `--step` lists, as fractions."""
    return _parse_shares(text, "--step", SMALLEST_STEP, "65,70,75")


def _parse_losses(text: str | None, against: str | None) -> tuple[float, ...]:
    """Return the shares that `--loses` lists in `text`, as fractions, which must decrease.

    There are none unless `against` names a stand-in.
    """
    if not against:
        if text:
            raise InputError("--loses: to whom? Add --against, with `novice` or a table from `fit`")
        return ()
    losses = _parse_shares(text or f"{100 * USUAL_LOSS:g}", "--loses", _SMALLEST_LOSS, "70,50,30")
    if any(upper >= lower for lower, upper in pairwise(losses)):
        raise InputError("--loses starts at the lowest tier, so each must be less than the last")
    return losses


def request_settings(request: Request) -> dict[str, Any]:
    """Return the settings that must be the same for `--resume` to carry a calibration on."""
    settings = {key: vars(request)[key] for key in ("fixed", "steps", "tiers", "tolerance")}
    if request.per_seat:
        settings["per seat"] = True
    if stand_in := request.stand_in:
        fingerprints = [stand_in.player.fingerprint(game) for game in request.ladder.games]
        settings |= {"the stand-in": fingerprints, "loses": request.loses}
    return request.ladder.settings() | settings


def request_command(request: Request, **more: Any) -> str:
    """Return the command line that makes this request again, with `more` flags."""
    ladder, old = request.ladder, request.old
    as_typed = dict(zip(ladder.players, ladder.origin.get("players") or (), strict=True))
    start, *pins, end = (as_typed[name] for name in request.fixed)
    flags: dict[str, Any] = {
        "from": start,
        "to": end,
        "step": [f"{100 * step:g}" for step in request.steps] or None,
        "tiers": request.tiers,
        "names": list(request.names) or None,
        "pin": pins or None,
        "boards": list(ladder.boards),
        "tolerance": f"{100 * request.tolerance:g}",
        "variety": request.variety,
        "per_seat": request.per_seat,
    }
    if not request.chose_stand_in:
        del flags["from"]
    elif stand_in := request.stand_in:
        source = stand_in.known_as
        is_renamed = stand_in.name not in (source, Path(source).stem)
        if Path(source).is_absolute():
            source = relative_path(source, Path())
        flags["against"] = f"{stand_in.name}={source}" if is_renamed else source
        flags["loses"] = [f"{100 * loss:g}" for loss in request.loses]
    flags |= {
        "games": ladder.deal.games,
        "seed": ladder.deal.seed,
        "opening_plies": ladder.judging_deal.opening_plies,
        "max_games": old.max_games,
    }
    if old.anchor:
        flags["anchor"] = f"{old.anchor.name}={old.rating:.12g}"
    return ladder_command("calibrate", ladder.origin, **(flags | more))
