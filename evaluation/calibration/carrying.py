"""The settings of a new ladder, which are those of the ladder that it was made from.

The new file starts as a copy of every key of the old one. Only a key that would mean something else
in its new place is rewritten: a path, a tier's name, or the number of a step. So a key that is
added to ladder files later is carried over without any change here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...envs.core import relative
from ..ladders import Claims, Entrant, Ladder
from ..ladders.ladder_file import FORMAT

_OF_THE_GAME = ("game", "game_folder", "cards", "options")
"""The game's own reference gives these anew, with any flags that overrode them."""
_USUAL_CLAIMS = ("order", "both seats", "climbing")


@dataclass(frozen=True)
class OldSettings:
    """What a new ladder inherits, beyond the game and the deal that a `Ladder` holds."""

    keys: Mapping[str, Any] = field(default_factory=dict)
    """The old ladder file, as it was written. Empty if the user gave none."""
    tiers: Sequence[str] = ()
    """Its tiers, weakest first."""
    anchor: Entrant | None = None
    """The player from whom it measures ratings."""
    rating: float = 0
    """Of that player."""
    max_games: int | None = None
    """From the command line, in place of the file's."""


@dataclass(frozen=True)
class NewTiers:
    names: Sequence[str]
    """Weakest first."""
    kept: Mapping[str, str]
    """By its old name, the new name of each tier that stays."""
    targets: Sequence[Sequence[float] | None]
    """For each step, the share that was aimed at on each board, if any was."""

    @property
    def rising_steps(self) -> list[int]:
        """The numbers, from 1, of the steps that were asked to be larger than the one below."""
        pairs = enumerate(pairwise(self.targets), 2)
        return [number for number, (a, b) in pairs if a and b and min(b) > max(a)]


def ladder_keys(old: OldSettings, source: Ladder, tiers: NewTiers, folder: Path) -> dict[str, Any]:
    """Every key of the new ladder file in `folder`, except for its players."""
    assert source.game.reference
    deal = source.deal
    copied = {key: value for key, value in old.keys.items() if key not in (*_OF_THE_GAME, "player")}
    rewritten = {
        "format": FORMAT,
        **source.game.reference.ladder_keys(folder),
        "boards": list(source.boards),
        "games": deal.games,
        "seed": deal.seed,
        "opening_plies": source.judging_deal.opening_plies,
        "until_decided": True,
        "max_games": _max_games(old, deal.games),
        "move_cap": deal.cap().get("move_cap"),
        "forfeit": deal.forfeits or None,
        "starts": source.starts and relative(source.starts[0], folder),
        "anchor": old.anchor and f"{_anchor_name(old.anchor, tiers)}={old.rating:.12g}",
        "verdict": _verdict(old, tiers),
    }
    untouched = {key: value for key, value in copied.items() if key not in rewritten}
    return {key: value for key, value in rewritten.items() if value is not None} | untouched


def anchor_as_probe(old: OldSettings, tiers: NewTiers) -> Entrant | None:
    """The old anchor, if no new tier stands for it. As a probe, it keeps the ratings' meaning."""
    is_gone = old.anchor and _anchor_name(old.anchor, tiers) not in tiers.names
    return old.anchor if is_gone else None


def _anchor_name(anchor: Entrant, tiers: NewTiers) -> str:
    return tiers.kept.get(anchor.name, anchor.name)


def _max_games(old: OldSettings, games: int) -> int | None:
    """A cap that the new ladder's first round already passes gives way to the usual one."""
    stated = old.keys.get("max_games", 0)
    return old.max_games or (stated if stated >= games else None)


def _verdict(old: OldSettings, tiers: NewTiers) -> dict[str, Any]:
    """The old [verdict] section, with each list of steps moved onto the new tiers."""

    def moved(scope: Mapping[str, Any]) -> dict[str, Any]:
        rest = {key: moved(v) if isinstance(v, Mapping) else v for key, v in scope.items()}
        steps = _new_steps(rest.pop("steps", ()), old.tiers, tiers)
        return {**rest, "steps": steps} if steps else rest

    verdict = moved(old.keys.get("verdict", {}))
    if not {"claims", "widening"} & verdict.keys():
        # Nobody chose the default claim that step 2 widens, and even steps never could.
        verdict["claims"] = [*_USUAL_CLAIMS]
        if tiers.rising_steps:
            verdict["claims"].append("widening")
            verdict["widening"] = {"steps": tiers.rising_steps}
    return verdict


def _new_steps(steps: Sequence[int | str], old: Sequence[str], new: NewTiers) -> list[int | str]:
    """The new steps that take the place of these, each an old step's number or its upper tier."""
    places = {old.index(was): new.names.index(now) for was, now in new.kept.items() if was in old}
    is_same_shape = len(old) == len(new.names) and all(was == now for was, now in places.items())
    found: list[int | str] = []
    for step in steps:
        if isinstance(step, str) and step not in old:  # A probe, which is no step.
            continue
        number = old.index(step) if isinstance(step, str) else step
        if is_same_shape:
            found.append(new.names[number] if isinstance(step, str) else number)
        else:
            below = max((now for was, now in places.items() if was < number), default=0)
            above = [now for was, now in places.items() if was >= number]
            found += range(below + 1, min(above, default=len(new.names) - 1) + 1)
    return list(dict.fromkeys(found))


def widening_note(claims: Claims, tiers: NewTiers) -> list[str]:
    """A note, if the ladder claims that a step widens which was not asked to."""
    claimed = [
        number
        for number, upper in enumerate(tiers.names[2:], 2)
        if claims.decides_step("widening", number, upper)
    ]
    if {*claimed} <= {*tiers.rising_steps}:
        return []
    return ["The ladder claims “widening”, so ask for rising steps, as in --step 62,72,82."]
