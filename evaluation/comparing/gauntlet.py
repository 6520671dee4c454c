"""A gauntlet, in which one newcomer plays every other player, and those don't play each other."""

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
    """The newcomer's results on one board."""

    board: Board
    shares: dict[str, Estimate]
    """This gives the newcomer's share against each other player."""
    field: Estimate
    """This is the newcomer's share against all the other players together."""
    place: str
    """This says in words where it stands among the tiers. It is empty if the field has none."""


def play_gauntlet(ladder: Ladder, arena: Arena, log: GameLog | None = None) -> Results:
    """Play the games that the ladder's newcomer would have in a round robin, and return them."""
    name, players = ladder.newcomer, ladder.players
    cells, sums = gauntlet_cells(name, players), gauntlet_sums(name, players)
    boards = [
        Matches(game, players, cells, ladder.judging_deal, sums, log=log) for game in ladder.games
    ]
    arena.run(boards)
    data = gather_results(ladder, boards).data
    return Results({**data, "format": GAUNTLET_FORMAT, "newcomer": name})


def newcomer_of(results: Results) -> str:
    """Return the name of a gauntlet's newcomer."""
    return results.data.get("newcomer", "")


def newcomer_standings(results: Results) -> list[NewcomerStanding]:
    """Return the newcomer's standing on each board of a gauntlet."""
    name, standings = newcomer_of(results), []
    others = [other for other in results.players if other != name]
    for board in results.boards:
        shares = {other: results.share(board, name, other) for other in others}
        # All opponents meet the same openings, so an opening against the whole field is one sample.
        # Its wins less its losses, plus 2 for each opponent, are the newcomer's half points.
        half_points = results.sum(board, FIELD).shifted(2 * len(others))
        evidence = results.samples_and_error(board, *gauntlet_cells(name, results.players))
        field = mean_share(half_points, 4 * len(others), *evidence)
        place = place_among({tier: shares[tier] for tier in results.tiers if tier != name})
        standings.append(NewcomerStanding(board, shares, field, place))
    return standings
