"""The settings of a new ladder, which are those of the ladder that it was made from.

The new file starts as a copy of every key of the old one. Only a key that would mean something else
in its new place is rewritten: a path, a tier's name, or the number of a step. So a key that is
added to ladder files later is carried over without any change here.

A ladder lists a game's difficulty *tiers*. A *step* is two neighbouring tiers, and its size is the
upper one's *share* of their games. A *probe* is a player that is measured but is not a tier.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...envs.core import relative_path
from ...envs.io import validate
from ..ladders import BELIEVABLE, DEFAULT_CLAIMS, Claims, Entrant, Ladder
from ..ladders.ladder_file import FORMAT

_GAME_KEYS = ("game", "game_folder", "cards", "options")
"""The game's own reference gives these anew, with any flags that overrode them."""
USUAL_CLAIMS = ("order", "both seats", "climbing")


@dataclass(frozen=True)
class OldSettings:
    """What a new ladder inherits, beyond the game, seed and game counts that a `Ladder` holds."""

    keys: Mapping[str, Any] = field(default_factory=dict)
    """The old ladder file, as it was written. Empty if the user gave none."""
    tiers: Sequence[str] = ()
    """The names of the old ladder's tiers, weakest first."""
    anchor: Entrant | None = None
    """The player from whom the old ladder measures ratings."""
    rating: float = 0
    """The rating that the anchor is given."""
    max_games: int | None = None
    """The command line's limit on a matchup's games, which replaces the file's."""


@dataclass(frozen=True)
class NewTiers:
    """The tiers of a new ladder, and how they relate to those of the old one."""

    names: Sequence[str]
    """The tiers' names, weakest first."""
    kept: Mapping[str, str]
    """By its old name, the new name of each tier that stays."""
    targets: Sequence[Sequence[float] | None]
    """For each step, the share that was aimed at on each board, if any was."""

    @property
    def rising_steps(self) -> list[int]:
        """The numbers, from 1, of the steps that were asked to be larger than the one below."""
        return [
            number
            for number, (lower, upper) in enumerate(pairwise(self.targets), 2)
            if lower and upper and min(upper) > max(lower)
        ]


def ladder_keys(old: OldSettings, source: Ladder, tiers: NewTiers, folder: Path) -> dict[str, Any]:
    """Return every key of the ladder file that will be written to `folder`, except its players.

    `source` is the loaded ladder that the new one was made from.
    """
    assert source.game.reference
    deal = source.deal
    copied = {key: value for key, value in old.keys.items() if key not in (*_GAME_KEYS, "player")}
    rewritten = {
        "format": FORMAT,
        **source.game.reference.ladder_keys(folder),
        "boards": list(source.boards),
        "games": deal.games,
        "seed": deal.seed,
        "opening_plies": source.judging_deal.opening_plies,
        "until_decided": True,
        "max_games": _max_games(old, deal.games),
        "move_cap": deal.cap_setting().get("move_cap"),
        "forfeit": deal.forfeits or None,
        "starts": source.starts and relative_path(source.starts[0], folder),
        "anchor": old.anchor and f"{_anchor_name(old.anchor, tiers)}={old.rating:.12g}",
        "verdict": _verdict_section(old, tiers),
    }
    untouched = {key: value for key, value in copied.items() if key not in rewritten}
    return {key: value for key, value in rewritten.items() if value is not None} | untouched


def anchor_as_probe(old: OldSettings, tiers: NewTiers) -> Entrant | None:
    """Return the old anchor if it is not kept as one of the new tiers, and otherwise None.

    The caller adds it to the new ladder as a probe, so that ratings keep their meaning.
    """
    is_gone = old.anchor and _anchor_name(old.anchor, tiers) not in tiers.names
    return old.anchor if is_gone else None


def _anchor_name(anchor: Entrant, tiers: NewTiers) -> str:
    """Return the name that the old ladder's anchor has in the new one."""
    return tiers.kept.get(anchor.name, anchor.name)


def _max_games(old: OldSettings, games: int) -> int | None:
    """Return the most games to which an undecided matchup may be extended, or None for the default.

    The old file's limit is dropped if `games`, which every new matchup plays, already exceeds it.
    """
    stated = old.keys.get("max_games", 0)
    return old.max_games or (stated if stated >= games else None)


def _verdict_section(old: OldSettings, tiers: NewTiers) -> dict[str, Any]:
    """Return the old `[verdict]` section, with each list of steps converted to the new ladder's.

    If the old file chose no claims, the usual ones are written out, with "widening" only for the
    steps that were asked to be larger than the one below. "believable" always decides.
    """

    def with_new_steps(scope: Mapping[str, Any]) -> dict[str, Any]:
        """Return a copy of a section, with the steps in it and in its subsections converted."""
        rest = {
            key: with_new_steps(value) if isinstance(value, Mapping) else value
            for key, value in scope.items()
        }
        steps = _new_steps(rest.pop("steps", ()), old.tiers, tiers)
        return {**rest, "steps": steps} if steps else rest

    verdict = with_new_steps(old.keys.get("verdict", {}))
    if not {"claims", "widening"} & verdict.keys():
        # Nobody chose the default claim that step 2 widens, and even steps never could.
        verdict["claims"] = [*USUAL_CLAIMS]
        if tiers.rising_steps:
            verdict["claims"].append("widening")
            verdict["widening"] = {"steps": tiers.rising_steps}
    if BELIEVABLE not in validate(Claims, verdict, "verdict").claims:
        verdict["claims"] = [*verdict.get("claims", DEFAULT_CLAIMS), BELIEVABLE]
    if believable := _believable_section(verdict.pop(BELIEVABLE, {}), tiers):
        verdict[BELIEVABLE] = believable
    return verdict


def _believable_section(old: Mapping[str, Any], tiers: NewTiers) -> dict[str, Any]:
    """Return the old `[verdict.believable]` section, for the new ladder's tiers.

    An old tier keeps its limit, or its exemption, if it stays. Every new tier must be believable.
    """
    section = {key: value for key, value in old.items() if key not in ("misses", "tiers")}
    if misses := {
        tiers.kept[n]: most for n, most in old.get("misses", {}).items() if n in tiers.kept
    }:
        section["misses"] = misses
    exempt = {now for was, now in tiers.kept.items() if was not in old.get("tiers", [was])}
    if exempt and (judged := [name for name in tiers.names if name not in exempt]):
        section["tiers"] = judged
    return section


def _new_steps(steps: Sequence[int | str], old: Sequence[str], new: NewTiers) -> list[int | str]:
    """Return the steps of the new ladder that take the place of these steps of the old one.

    A step is given by its number, or by its upper tier's name. `old` has the old tiers' names.
    """
    places = {old.index(was): new.names.index(now) for was, now in new.kept.items() if was in old}
    is_same_shape = len(old) == len(new.names) and all(was == now for was, now in places.items())
    found: list[int | str] = []
    for step in steps:
        if isinstance(step, str) and step not in old:  # A probe, which is no step.
            continue
        number = old.index(step) if isinstance(step, str) else step
        if is_same_shape:
            found.append(new.names[number] if isinstance(step, str) else number)
        else:  # Take every new step between the nearest tiers that were kept.
            below = max((now for was, now in places.items() if was < number), default=0)
            above = [now for was, now in places.items() if was >= number]
            found += range(below + 1, min(above, default=len(new.names) - 1) + 1)
    return list(dict.fromkeys(found))


def widening_note(claims: Claims, tiers: NewTiers) -> list[str]:
    """Return a list of one note if the "widening" claim is at odds with the steps asked for.

    That claim is that a step is larger than the one below. The list is empty if every step for
    which it is made was aimed to be so.
    """
    claimed = [
        number
        for number, upper in enumerate(tiers.names[2:], 2)
        if claims.decides_step("widening", number, upper)
    ]
    if {*claimed} <= {*tiers.rising_steps}:
        return []
    return ["The ladder claims “widening”, so ask for rising steps, as in --step 62,72,82."]
