"""The settings that decide how games are played: seeds, openings, start positions and the cap.

Each game has a row of four seeds from `game_seeds`: for seat 0, seat 1, the random opening moves,
and the game's own luck (*chance*).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...envs.core import CHANCE, MAX_PLIES, Board, Game, counted, game_seeds
from ...envs.io import digest


class Start(NamedTuple):
    """A position to play from: the moves that lead to it from the game's real start."""

    moves: tuple[int, ...] = ()
    seed: int | None = None
    """The seed of chance that replaces the game's own, since other luck gives another position."""

    def seeded(self, seeds: Sequence[int]) -> list[int]:
        """Return a copy of a game's four `seeds`, with this position's seed of chance, if any."""
        return [*seeds[:CHANCE], seeds[CHANCE] if self.seed is None else self.seed]


def usual_opening_plies(games: Sequence[Game]) -> int:
    """Return how many random moves open a game unless the user says, given it on each board.

    They are there to make games differ. Two opponents who take turns get one each. At any other
    table, luck or simultaneous choices do that without spoiling a seat's game, so there are none.
    """
    if any(game.simultaneous or (not game.seating.is_duel and game.has_luck) for game in games):
        return 0
    return max(game.seats for game in games)


@dataclass(frozen=True)
class Deal:
    """How a run's games are set up. Every matchup on a board gets the same games."""

    games: int = 50
    """The number of openings, each of which a matchup plays once in each of its places."""
    seed: int = 42
    opening_plies: int = 2
    """The number of random moves, after those of the start position if there is one."""
    forfeits: bool = False
    """Whether a player's failure loses it that game, rather than ending the run."""
    start: int = 0
    """The number of the first game."""
    move_cap: int = MAX_PLIES
    """A game that is unfinished after this many plies is a draw."""
    starts: Mapping[Board, Sequence[Start]] = field(default_factory=dict, hash=False)
    """Games take their board's positions in turn."""

    def data(self) -> dict[str, Any]:
        """Return the settings as JSON data, for digests and stored files.

        The move cap and the start positions are left out unless they are set, which keeps digests
        stable.
        """
        always = {k: value for k, value in vars(self).items() if k not in ("move_cap", "starts")}
        return always | self.cap_setting() | self.starts_setting()

    def cap_setting(self) -> dict[str, int]:
        """Return {"move_cap": the cap}, or an empty dict if the cap is the default."""
        return {} if self.move_cap == MAX_PLIES else {"move_cap": self.move_cap}

    def starts_setting(self) -> dict[str, str]:
        """Return {"starts": a count and a digest of the start positions}, or {} if there are none.

        The digest changes with the positions, and not with how their file spells them.
        """
        if not self.starts:
            return {}
        count = counted(max(map(len, self.starts.values())), "position")
        return {"starts": f"{count} ({digest([*self.starts.values()])[:8]})"}

    def starts_of(self, board: Board, number: int, count: int) -> list[Start]:
        """Return the start positions of `count` games from game `number` on, if there are any."""
        known = self.starts.get(board, ())
        return [known[n % len(known)] for n in range(number, number + count)] if known else []

    def seeds_and_start(self, board: Board, number: int) -> tuple[list[int], Start]:
        """Return game `number`'s row of `game_seeds`, and its start position."""
        (start,) = self.starts_of(board, number, 1) or [Start()]
        return start.seeded(game_seeds(self.seed, board, number, 1)[0].tolist()), start
