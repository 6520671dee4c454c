"""Variety: a tier draws its first moves from the near-best, so nobody can memorise its games."""

from typing import Any

from ...envs.core import MAX_SCORE_GAP

USUAL_VARIETY = 8


def variety_reach(ply: int, variety: int, reach: int = MAX_SCORE_GAP) -> int | None:
    """Return how far behind the best a move may be and still be drawn, or None once variety ends.

    That distance is `reach` during the player's first `variety` moves. A player knows only the ply,
    so the seats are taken to alternate.
    """
    return reach if ply < 2 * variety else None


def variety_entry(variety: int) -> dict[str, Any]:
    """Return the `variety` entry of a description or a fingerprint, which is empty for 0."""
    return {"variety": variety} if variety else {}
