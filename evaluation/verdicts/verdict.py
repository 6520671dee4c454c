"""Judging a ladder: every claim, for every step and board."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ...envs.core import Board
from ..stats import Estimate
from .results import Results
from .steps import Part, step_parts

Status = Literal["holds", "fails", "undecided"]


@dataclass(frozen=True)
class Judgement:
    claim: str
    status: Status
    parts: list[Part]
    decides: bool

    @property
    def weak_parts(self) -> list[Part]:
        """The figures to blame."""
        failed = [part for part in self.parts if part.estimate.high < 0]
        return failed or [part for part in self.parts if not part.estimate.low > 0]


@dataclass(frozen=True)
class Step:
    """Two neighbouring tiers on one board, seen from the upper."""

    board: Board
    number: int
    lower: str
    upper: str
    share: Estimate
    diff: Estimate
    flag: Literal["filler", "wall", ""]
    twins: bool
    """The two tiers are the same player."""
    judgements: dict[str, Judgement]


@dataclass(frozen=True)
class Verdict:
    results: Results
    steps: list[Step]

    @property
    def deciding(self) -> list[tuple[Step, Judgement]]:
        return [(s, j) for s in self.steps for j in s.judgements.values() if j.decides]

    @property
    def boards(self) -> list[Board]:
        """Those on which some claim decides."""
        return [
            board
            for board in self.results.boards
            if any(s.board == board for s, _ in self.deciding)
        ]

    @property
    def status(self) -> Status:
        """Holds only if there is something to prove, and all of it is proved."""
        statuses = {judgement.status for _, judgement in self.deciding}
        if self.results.data["drift"] or "fails" in statuses:
            return "fails"
        return "holds" if statuses == {"holds"} else "undecided"

    @property
    def graduated(self) -> bool:
        return self.status == "holds"


def _status(parts: list[Part]) -> Status:
    if any(part.estimate.high < 0 for part in parts):
        return "fails"
    return "holds" if all(part.estimate.low > 0 for part in parts) else "undecided"


def judge(results: Results) -> Verdict:
    claims, steps = results.claims, []
    for number, (lower, upper) in enumerate(pairwise(results.tiers), 1):
        for index, board in enumerate(results.boards):
            prints = {results.roster[name]["fingerprints"][index] for name in (lower, upper)}
            # An outside player's fingerprint is only a sample, so its games must agree too.
            pair = results.pair(board, upper, lower)
            twins = (
                len(prints) == 1 and not pair.diffs.squares and pair.points[2] == sum(pair.points)
            )
            judgements = {
                claim: Judgement(
                    claim,
                    "fails" if twins and claim != "no wall" else _status(parts),
                    parts,
                    claims.decides_step(claim, number, upper)
                    and board in claims.deciding_boards(claim, results.boards),
                )
                for claim, parts in step_parts(results, board, number).items()
            }
            share, diff = results.share(board, upper, lower), results.diff(board, upper, lower)
            percent = round(100 * share.value, 9)
            # A step that is plainly the wrong way round has a worse fault than being small.
            upright = judgements["order"].status != "fails" and percent > 100 - claims.wall
            small = upright and percent < claims.filler
            flag = "filler" if small else "wall" if percent > claims.wall else ""
            steps.append(Step(board, number, lower, upper, share, diff, flag, twins, judgements))
    return Verdict(results, steps)
