"""The asking of networks for their opinions of the games on a page.

The games are played again in lockstep, since a network and its search are far quicker in batches.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...envs.core import CHANCE, Board, seat_seed
from .shown_game import ShownGame

if TYPE_CHECKING:
    from ...agents.networks.opinions import Opinion, OpinionReader

_MOST_SIMULATIONS = 250_000
"""A page repeats about this much search, counted in a dense network's simulations. Later games show
what the network thought before it searched."""


@dataclass
class NetworkSeat:
    """A network in one seat of one game, with its opinions there."""

    reader: "OpinionReader"
    searches: bool
    """This is true if the opinions include the player's search."""
    opinions: dict[int, "Opinion"] = field(default_factory=dict)
    """Each of its turns has an opinion, under the number of moves that were made before it."""


def network_seats(games: Sequence[ShownGame], opening_plies: int) -> list[dict[int, NetworkSeat]]:
    """Return, for each of `games`, the networks that played it, by seat.

    Each game has `opening_plies` random moves, which get no opinion. The first games are the first
    to have their search repeated.
    """
    found: list[dict[int, NetworkSeat]] = [{} for _ in games]
    if all(not player or player.as_table() for shown in games for player in shown.players):
        return found
    from ...agents.networks.opinions import opinion_reader  # This loads the compiler.

    # Find the networks, and share the page's simulations out among them.
    readers: dict[tuple[Board, int], OpinionReader | None] = {}
    simulations_left = _MOST_SIMULATIONS
    for shown, seats in zip(games, found, strict=True):
        for seat, player in enumerate(shown.players):
            if (key := (shown.game.board, id(player))) not in readers:
                readers[key] = player and opinion_reader(player, shown.game)
            if reader := readers[key]:
                turns = len(shown.moves) / len(shown.players)
                cost = int(reader.simulations * reader.simulation_cost * turns)
                seats[seat] = NetworkSeat(reader, 0 < cost <= simulations_left)
                simulations_left -= cost * seats[seat].searches

    # Play their games again, all at once unless the rules forbid it.
    pending = [(shown, seats) for shown, seats in zip(games, found, strict=True) if seats]
    in_step = all(shown.game.plays_in_step for shown, _ in pending)
    for group in [pending] if in_step else [[each] for each in pending]:
        _ask_in_step(group, opening_plies)
    return found


def _ask_in_step(
    group: Sequence[tuple[ShownGame, dict[int, NetworkSeat]]], opening_plies: int
) -> None:
    """Replay a group of games in lockstep, and fill in the `opinions` of their networks."""
    states = [shown.game.new_state(shown.seeds[CHANCE]) for shown, _ in group]
    for ply in range(max((len(shown.moves) for shown, _ in group), default=0)):
        live = [row for row, (shown, _) in enumerate(group) if ply < len(shown.moves)]

        # One question covers the games in which the same network is to move in the same seat.
        questions = defaultdict(list)
        for row in live:
            (shown, seats), seat = group[row], states[row].to_move() or 0
            if seat in seats and ply >= shown.start_plies + opening_plies:
                questions[seats[seat].reader, seat, seats[seat].searches].append(row)
        for (reader, seat, searches), rows in questions.items():
            seeds = [seat_seed(group[row][0].seeds, seat) for row in rows]
            opinions = reader.opinions([states[row] for row in rows], seeds, ply, searches)
            for row, opinion in zip(rows, opinions, strict=True):
                group[row][1][seat].opinions[ply] = opinion

        for row in live:
            states[row].play(group[row][0].moves[ply])
