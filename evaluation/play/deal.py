"""How games are dealt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...envs.core import CHANCE, MAX_PLIES, Board, counted, game_seeds
from ...envs.io import digest


class Start(NamedTuple):
    """A position to play from: the moves that lead to it from the game's real start."""

    moves: tuple[int, ...] = ()
    seed: int | None = None
    """Of chance, in place of the game's own, since other luck would give another position."""

    def seeded(self, seeds: Sequence[int]) -> list[int]:
        """A row of `game_seeds`, for a game from here."""
        return [*seeds[:CHANCE], seeds[CHANCE] if self.seed is None else self.seed]


@dataclass(frozen=True)
class Deal:
    games: int = 50
    seed: int = 42
    opening_plies: int = 2
    """Random moves, after those of the start position if there is one."""
    forfeits: bool = False
    start: int = 0
    """The number of the first game."""
    move_cap: int = MAX_PLIES
    """A game that is unfinished after this many plies is a draw."""
    starts: Mapping[Board, Sequence[Start]] = field(default_factory=dict, hash=False)
    """Games take their board's positions in turn."""

    def data(self) -> dict[str, Any]:
        """The cap and the starts are left out unless set, as in files from before they came."""
        always = {k: value for k, value in vars(self).items() if k not in ("move_cap", "starts")}
        return always | self.cap() | self.starts_setting()

    def cap(self) -> dict[str, int]:
        return {} if self.move_cap == MAX_PLIES else {"move_cap": self.move_cap}

    def starts_setting(self) -> dict[str, str]:
        """It changes with the positions, and not with how their file spells them."""
        if not self.starts:
            return {}
        count = counted(max(map(len, self.starts.values())), "position")
        return {"starts": f"{count} ({digest([*self.starts.values()])[:8]})"}

    def starts_of(self, board: Board, number: int, count: int) -> list[Start]:
        """Of `count` games from game `number` on. It is empty if there are no start positions."""
        known = self.starts.get(board, ())
        return [known[n % len(known)] for n in range(number, number + count)] if known else []

    def dealt(self, board: Board, number: int) -> tuple[list[int], Start]:
        """One game's seeds, and where it starts."""
        (start,) = self.starts_of(board, number, 1) or [Start()]
        return start.seeded(game_seeds(self.seed, board, number, 1)[0].tolist()), start
