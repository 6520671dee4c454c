"""Variety: a tier draws its first moves from the near-best, so nobody can memorise its games."""

from typing import Any

from ...envs.core import MAX_SCORE_GAP

USUAL_VARIETY = 8


def variety_reach(ply: int, variety: int, reach: int = MAX_SCORE_GAP) -> int | None:
    """Return `reach` if `ply` is among a player's first `variety` moves, and otherwise None.

    `reach` is how far a move's score may be behind the best and still be drawn. `ply` counts both
    seats' moves from 0, and the seats are taken to alternate.
    """
    return reach if ply < 2 * variety else None


def variety_entry(variety: int) -> dict[str, Any]:
    """Return {"variety": variety} to add to a player's description or hash, or {} for 0."""
    return {"variety": variety} if variety else {}
