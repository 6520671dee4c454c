"""How games are dealt."""

from dataclasses import dataclass
from typing import Any

from ...envs.core import MAX_PLIES


@dataclass(frozen=True)
class Deal:
    games: int = 50
    seed: int = 42
    opening_plies: int = 2
    forfeits: bool = False
    start: int = 0
    """The number of the first game."""
    move_cap: int = MAX_PLIES
    """A game that is unfinished after this many plies is a draw."""

    def data(self) -> dict[str, Any]:
        """The cap is left out unless it was set, as it is in files from before there was one."""
        return {key: value for key, value in vars(self).items() if key != "move_cap"} | self.cap()

    def cap(self) -> dict[str, int]:
        return {} if self.move_cap == MAX_PLIES else {"move_cap": self.move_cap}
