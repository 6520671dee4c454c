"""What players that are made of several others have in common."""

from typing import Any

from ..core import Player


class Several(Player):
    """A subclass has `parts` and `varied` of its own."""

    adjustable = ("variety",)

    @property
    def fingerprint_is_sampled(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return any(part.fingerprint_is_sampled for part in self.parts())

    @property
    def plays_on_copies(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return any(part.plays_on_copies for part in self.parts())

    @property
    def variety(self) -> int:  # pyright: ignore[reportIncompatibleVariableOverride]
        """0 unless it is the same for all who can have any."""
        found = {part.variety for part in self.parts() if "variety" in part.adjustable}
        return found.pop() if len(found) == 1 else 0

    def adjusted(self, setting: str, value: Any) -> Player:
        return self.varied(value)
