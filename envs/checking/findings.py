"""What `check-game` finds: mistakes, notes, and how the random games went."""

from typing import NamedTuple


class Mistake(NamedTuple):
    """A fault in a game that would make results wrong."""

    problem: str
    fix: str
    where: str = ""
    """This gives the board, the seed and the moves, or the line, at which the fault showed."""
    evidence: str = ""


class MistakeError(Exception):
    """A check has found a mistake in the position that is being inspected."""

    def __init__(self, problem: str, fix: str, method: str | None = None) -> None:
        """Keep the problem and its fix. `method` names the state's method at fault, if one is."""
        super().__init__(problem)
        self.problem, self.fix, self.method = problem, fix, method


class BoardSample(NamedTuple):
    """How the random games on one board went."""

    board: str
    seating: str
    """This is a phrase such as "4 seats in 2 teams", or "" for two opponents who take turns."""
    games: int
    mean_plies: float
    wins: list[int]
    """This counts each side's wins, shared ones included."""
    draws: int
    """With one side, these are its failures."""


class Findings(NamedTuple):
    """The result of one inspection of a game, in one process."""

    mistakes: list[Mistake]
    """There is at most one, since an inspection stops at the first."""
    notes: list[str]
    samples: list[BoardSample]
    digest: str | None
    """This hashes every position that was played. It is None if the process did not finish."""
