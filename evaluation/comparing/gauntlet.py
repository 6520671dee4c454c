"""A gauntlet, in which one newcomer plays every other player, and those don't play each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from ...envs.core import Board
from ..ladders import Ladder
from ..play import GameLog, Matches
from ..running import Arena
from ..stats import Estimate, Rate, mean_share, share_between_two
from ..verdicts import (
    FIELD,
    GAUNTLET_FORMAT,
    SEATINGS_FORMAT,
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
    name, players, boards = ladder.newcomer, ladder.players, []
    for game in ladder.games:
        cells = gauntlet_cells(name, players, game.seating)
        sums = gauntlet_sums(name, players, game.seating)
        boards.append(Matches(game, players, cells, ladder.judging_deal, sums, log=log))
    arena.run(boards)
    data = gather_results(ladder, boards).data
    own_format = SEATINGS_FORMAT if "sides" in data else GAUNTLET_FORMAT
    return Results({**data, "format": own_format, "newcomer": name})


def newcomer_of(results: Results) -> str:
    """Return the name of a gauntlet's newcomer."""
    return results.data.get("newcomer", "")


def _field_share(results: Results, board: Board, shares: Mapping[str, Estimate]) -> Estimate:
    """Estimate the newcomer's share against all the others, given its `shares` against each."""
    seating = results.seating(board)
    if seating.side_count == 1:
        # No sum of cells tells who did better on each deal. The mean of the intervals is at least
        # as wide as the interval of the mean, however the shares depend on one another.
        return Rate(*map(fmean, zip(*shares.values(), strict=True)))

    # All opponents meet the same openings, so an opening against the whole field is one sample.
    points, sides = results.sum(board, FIELD), seating.side_count
    if sides == 2:  # Its wins less its losses, plus a pot for each opponent, are its points.
        points = points.shifted(seating.pot * len(shares))
    cells = gauntlet_cells(newcomer_of(results), results.players, seating)
    evidence = results.samples_and_error(board, *cells)
    win_rate = mean_share(points, sides * seating.pot * len(shares), *evidence, par=1 / sides)
    return share_between_two(win_rate, sides)


def newcomer_standings(results: Results) -> list[NewcomerStanding]:
    """Return the newcomer's standing on each board of a gauntlet."""
    name, standings = newcomer_of(results), []
    others = [other for other in results.players if other != name]
    for board in results.boards:
        shares = {other: results.share(board, name, other) for other in others}
        field = _field_share(results, board, shares)
        place = place_among({tier: shares[tier] for tier in results.tiers if tier != name})
        standings.append(NewcomerStanding(board, shares, field, place))
    return standings
