"""The base class of players that are made of several others."""

from typing import Any

from ..core import Player


class CompositePlayer(Player):
    """A player made of other players, its parts, such as one for each board or seat.

    A subclass must override `parts` and `varied`. A player's variety is the number of its first
    moves that it draws from the near-best ones.
    """

    adjustable = ("variety",)

    @property
    def fingerprint_is_sampled(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return whether any part's identifying hash comes from its moves in sample positions."""
        return any(part.fingerprint_is_sampled for part in self.parts())

    @property
    def plays_on_copies(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return whether any part plays on copies of the state, as a search does."""
        return any(part.plays_on_copies for part in self.parts())

    @property
    def variety(self) -> int:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return the variety shared by all parts that can have one, or 0 if they differ."""
        found = {part.variety for part in self.parts() if "variety" in part.adjustable}
        return found.pop() if len(found) == 1 else 0

    def adjusted(self, setting: str, value: Any) -> Player:
        """Return a copy with the variety `value`, which is the only adjustable setting."""
        return self.varied(value)
