"""The judging of a ladder: whether every claim holds, for every step and board.

A step is two neighbouring tiers, and a claim is a statement about it, such as that the upper one
wins more. A claim rests on parts: figures with 95% intervals, all of which must be above 0. A claim
decides if the ladder must meet it, and the ladder graduates if all of those hold. The claim
"believable" is about a tier and not a step, and has a module of its own.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from ...envs.core import Board
from ..stats import Estimate
from .believable import Believability, Status, judge_believability
from .results import Results
from .steps import Part, step_parts


@dataclass(frozen=True)
class Judgement:
    """Whether one claim holds on one step and board, with the figures that it rests on."""

    claim: str
    status: Status
    parts: list[Part]
    decides: bool
    """Whether the claim must hold here for the ladder to graduate."""

    @property
    def weak_parts(self) -> list[Part]:
        """Return the parts whose intervals lie below 0, or if none does, those that include 0."""
        failed = [part for part in self.parts if part.estimate.high < 0]
        return failed or [part for part in self.parts if not part.estimate.low > 0]


@dataclass(frozen=True)
class Step:
    """Two neighbouring tiers on one board, seen from the upper."""

    board: Board
    number: int
    """The step's number, from 1 for the step above the weakest tier."""
    lower: str
    upper: str
    share: Estimate
    diff: Estimate
    flag: Literal["filler", "wall", ""]
    twins: bool
    """Whether the two tiers are the same player."""
    judgements: dict[str, Judgement]
    """The judgement of each claim, by the claim's name."""


@dataclass(frozen=True)
class Verdict:
    """A tournament's conclusion. `steps` has every step on every board, lowest step first."""

    results: Results
    steps: list[Step]
    believability: list[Believability] = field(default_factory=list)
    """If the ladder claims "believable", this has every tier on every board."""

    @property
    def deciding(self) -> list[tuple[Step, Judgement]]:
        """Return the judgements of steps that decide the verdict, each with its step."""
        return [(s, j) for s in self.steps for j in s.judgements.values() if j.decides]

    @property
    def statuses(self) -> list[Status]:
        """Return the status of every claim that decides, about a step or about a tier."""
        of_tiers: list[Status] = [each.status for each in self.believability if each.decides]
        return [*(judgement.status for _, judgement in self.deciding), *of_tiers]

    @property
    def boards(self) -> list[Board]:
        """Return the boards on which some claim decides."""
        deciding = {step.board for step, _ in self.deciding}
        deciding |= {each.board for each in self.believability if each.decides}
        return [board for board in self.results.boards if board in deciding]

    @property
    def status(self) -> Status:
        """Return "holds" if there are deciding claims and all of them hold.

        Return "fails" if one fails, or a player did not repeat its games from the same seeds.
        Otherwise return "undecided".
        """
        statuses = {*self.statuses}
        if self.results.data["drift"] or "fails" in statuses:
            return "fails"
        return "holds" if statuses == {"holds"} else "undecided"

    @property
    def graduated(self) -> bool:
        """Return whether the ladder is proved."""
        return self.status == "holds"


def _status(parts: list[Part]) -> Status:
    """Return "fails" if any interval is below 0, "holds" if all are above, or else "undecided"."""
    if any(part.estimate.high < 0 for part in parts):
        return "fails"
    return "holds" if all(part.estimate.low > 0 for part in parts) else "undecided"


def _is_always_level(results: Results, board: Board, player: str, opponent: str) -> bool:
    """Return whether two players took equal points and scores from each other in every opening."""
    pair, seating = results.pair(board, player, opponent), results.seating(board)
    # With more than two sides, rounding keeps the leads from adding up to exactly 0.
    scores_differ = seating.side_count <= 2 and pair.diffs.squares
    return pair.points[seating.pot] == sum(pair.points) and not scores_differ


def judge(results: Results) -> Verdict:
    """Judge every claim about every step and board, and return the verdict."""
    claims, steps = results.claims, []
    for number, (lower, upper) in enumerate(pairwise(results.tiers), 1):
        for index, board in enumerate(results.boards):
            fingerprints = {results.roster[name]["fingerprints"][index] for name in (lower, upper)}
            # An outside player's fingerprint is only a sample, so its games must agree too.
            twins = len(fingerprints) == 1 and _is_always_level(results, board, upper, lower)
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
            is_right_way_round = (
                judgements["order"].status != "fails" and percent > 100 - claims.wall
            )
            is_small = is_right_way_round and percent < claims.filler
            flag = "filler" if is_small else "wall" if percent > claims.wall else ""
            steps.append(Step(board, number, lower, upper, share, diff, flag, twins, judgements))
    watched = results.data.get("obvious", [])
    return Verdict(
        results, steps, judge_believability(watched, claims, results.tiers, results.boards)
    )
