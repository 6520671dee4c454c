"""The verdict in one line, and its colour.

A step is two neighbouring tiers on one board. It is filler if the upper one's share of the points
is below a set threshold, and a wall if it is above another. A ladder is graduated if all the claims
that it must meet hold, and a board is deciding if it has such a claim.
"""

from typing import Literal

from ..presentation.wording import listed, percent, tier_name
from .patterns import seat_that_decides
from .verdict import Step, Verdict

Tone = Literal["green", "amber", "red"]


def tone(verdict: Verdict) -> Tone:
    """Return "red" if the verdict fails, "green" if it is graduated and flawless, or else "amber".

    The flaws are filler, a wall, and a seat that decides most games, on any deciding board.
    """
    if verdict.status == "fails":
        return "red"
    seats = (seat_that_decides(verdict.results, board) for board in verdict.boards)
    return "green" if verdict.graduated and not (worst_step(verdict) or any(seats)) else "amber"


def worst_step(verdict: Verdict) -> Step | None:
    """Return the wall or filler on a deciding board that is furthest past its threshold, if any."""
    claims = verdict.results.claims

    def excess(step: Step) -> tuple[float, float]:
        """Return a sort key: how far the step's share is past its threshold, and a tie-break.

        The first is a fraction of the way from the threshold to 100% for a wall, or to 50% for
        filler. The second is a wall's score difference, or 0.
        """
        share = 100 * step.share.value
        if step.flag == "wall":
            return (share - claims.wall) / (100 - claims.wall), step.diff.value
        return (claims.filler - share) / max(claims.filler - 50, 1), 0

    flagged = (step for step in verdict.steps if step.flag and step.board in verdict.boards)
    return max(flagged, key=excess, default=None)


def headline(verdict: Verdict) -> str:
    """Return the line that sums a verdict up, such as "Graduated: 9 of 9 deciding claims hold." """
    results, statuses = verdict.results, verdict.statuses
    if drifting := dict.fromkeys(row["player"] for row in results.data["drift"]):
        return f"Not reproducible: {listed(drifting)} played the same games differently."
    if not statuses:
        why = "it needs two tiers" if len(results.tiers) < 2 else "no claim decides on these steps"
        return f"Nothing to prove: {why}."
    boards = verdict.boards
    where = "" if boards == ["default"] else f" on {listed(map(results.board_name, boards))}"
    count = len(statuses)
    text = {
        "holds": f"Graduated{where}: {count} of {count} deciding claims hold"
        f"{_reservations(verdict)}.",
        "fails": f"Not graduated{where}: {statuses.count('fails')} of {count} deciding "
        "claims fail.",
        "undecided": f"Not proved{where}: {statuses.count('undecided')} of {count} deciding "
        "claims are undecided.",
    }[verdict.status]
    if others := [results.board_name(board) for board in results.boards if board not in boards]:
        text += f" {listed(others)} {'is' if len(others) == 1 else 'are'} shown, but not deciding."
    if stale := [tier_name(name) for name, row in results.roster.items() if "stale" in row]:
        text += f" The game has changed since {listed(stale)} learned it."
    return text


def _reservations(verdict: Verdict) -> str:
    """Return a ", but ..." clause that names a graduated ladder's flaws, or "" if it has none."""
    results, faults = verdict.results, []
    if any(seat_that_decides(results, board) for board in verdict.boards):
        faults.append("the seat decides most games")
    if step := worst_step(verdict):
        kind = "a wall" if step.flag == "wall" else "filler"
        where = "" if step.board == "default" else f" on {results.board_name(step.board)}"
        names = f"{tier_name(step.lower)} to {tier_name(step.upper)}"
        faults.append(f"{names} is {kind} ({percent(step.share.value)}{where})")
    return f", but {listed(faults)}" if faults else ""
