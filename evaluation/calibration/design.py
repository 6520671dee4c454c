"""A design: the tiers that a planner has chosen, before they are written as a ladder and proved.

A *step* is two neighbouring tiers, and its *share* is the fraction of their games that the upper
wins. A new tier is made by a *lever*, which weakens a player according to a *dial* from 0 to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...agents.core import Manner
from ..ladders import Entrant
from .levers import Dial, Setting

YARDSTICK = 0.7
"""The share of the standard step, in which the room between two players is counted."""


@dataclass(frozen=True)
class FoundTier:
    """A new tier on one board, and where it was found, from which the next search goes on."""

    setting: Setting
    lever: int = 0
    """The index of its lever among those that were tried."""
    dial: float = 0
    seats: tuple["FoundTier", ...] = ()
    """For a tier that differs by seat, what was found for each."""


@dataclass
class Design:
    """The tiers of a new ladder, what they were aimed at, and what could not be done."""

    tiers: list[Entrant | list[FoundTier]]
    """Weakest first. A tier that is kept is an entrant, and a new one is a list by board."""
    targets: list[list[float] | None] = field(default_factory=list)
    """The share that each step was aimed at, by board. None for a step that was not aimed."""
    unmet: list[str] = field(default_factory=list)
    """A sentence on each thing that was asked for and could not be had."""
    notes: list[str] = field(default_factory=list)
    names: Sequence[str] = ()
    """The tiers' names, weakest first. Unless there is one for each, new tiers are numbered."""
    stand_in: Entrant | None = None
    """The opponent at which the lowest tiers were aimed. It joins the ladder as a probe."""
    stand_in_shares: Sequence[float] = ()
    """The share that the stand-in is to take from each of those tiers, the lowest first."""
    manners: dict[str, list[Manner]] = field(default_factory=dict)
    """By name, these are the manners on each board of the kept tiers that were given one."""
    keeps_levels: bool = False
    """The tiers were put back at an earlier ladder's levels, so no step is just what was left."""
    dials: dict[str, list[Dial]] = field(default_factory=dict)
    """By board, a build's tiers under Elite were found at these dials, the lowest first."""
    lowest_name: str = ""
    """If the lowest tier was made anew to suit the stand-in, the name that it keeps."""


def by_tier(by_board: Sequence[Sequence[FoundTier]]) -> list[list[FoundTier]]:
    """Transpose tiers indexed [board][tier] into [tier][board], as a `Design` holds them."""
    return [list(boards) for boards in zip(*by_board, strict=True)]
