"""A gauntlet: one newcomer against the field, which does not play among itself."""

from dataclasses import dataclass

from ...envs.core import Board
from ..ladders import Ladder
from ..play import GameLog, Matches
from ..running import Arena
from ..stats import Estimate, mean_share
from ..verdicts import (
    FIELD,
    GAUNTLET_FORMAT,
    Results,
    gather_results,
    gauntlet_cells,
    gauntlet_sums,
    place_among,
)


@dataclass(frozen=True)
class NewcomerStanding:
    """The newcomer on one board."""

    board: Board
    shares: dict[str, Estimate]
    """Against each of the others."""
    field: Estimate
    place: str
    """Among the tiers, in words. It is empty if the field has none."""


def play_gauntlet(ladder: Ladder, arena: Arena, log: GameLog | None = None) -> Results:
    """These are the very games that the newcomer would play in a round robin."""
    name, players = ladder.newcomer, ladder.players
    cells, sums = gauntlet_cells(name, players), gauntlet_sums(name, players)
    boards = [Matches(g, players, cells, ladder.judging_deal, sums, log=log) for g in ladder.games]
    arena.run(boards)
    data = gather_results(ladder, boards).data
    return Results({**data, "format": GAUNTLET_FORMAT, "newcomer": name})


def newcomer_of(results: Results) -> str:
    return results.data.get("newcomer", "")


def standings(results: Results) -> list[NewcomerStanding]:
    name, found = newcomer_of(results), []
    others = [other for other in results.players if other != name]
    for board in results.boards:
        shares = {other: results.share(board, name, other) for other in others}
        # All opponents meet the same openings, so an opening against the whole field is one sample.
        points = results.sum(board, FIELD).shifted(2 * len(others))
        evidence = results.evidence(board, *gauntlet_cells(name, results.players))
        field = mean_share(points, 4 * len(others), *evidence)
        place = place_among({tier: shares[tier] for tier in results.tiers if tier != name})
        found.append(NewcomerStanding(board, shares, field, place))
    return found
