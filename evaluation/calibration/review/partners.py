"""Checking that the top tier plays well beside a weak partner, and not only beside itself.

A network that learned with a copy of itself may rely on habits that no person shares. So it takes
the first seat of a team here, with the lowest tier as its partners, and meets a team of that tier.
"""

from dataclasses import replace

from ....agents.core import Player
from ....agents.simple.per_seat import PerSeat
from ....envs.core import Game, derive
from ...ladders import Ladder
from ...presentation.wording import share_text, tier_name
from ...running import Arena
from ...stats import Estimate
from ..measuring import Referee

_MOST_GAMES = 200


def partner_notes(ladder: Ladder, arena: Arena) -> list[str]:
    """Return a note for each board with partners, on how the top tier plays beside the lowest."""
    if len(ladder.tiers) < 2:
        return []
    lowest, top, notes = ladder.tiers[0], ladder.tiers[-1], []
    games, seed = min(ladder.deal.games, _MOST_GAMES), derive(ladder.deal.seed, "partners")
    for game in ladder.games:
        if game.seating.has_partners:
            referee = Referee(game, replace(ladder.deal, games=games, seed=seed), arena)
            weak = ladder.player(lowest)
            share = referee.measure(mixed_team(game, ladder.player(top), weak), weak)
            notes.append(f"{referee.where}, {_finding(tier_name(top), tier_name(lowest), share)}")
    return notes


def mixed_team(game: Game, captain: Player, partner: Player) -> Player:
    """Return a player that is `captain` in each side's first seat, and `partner` in the others."""
    first_seats = {side[0] for side in game.seating.sides}
    return PerSeat.of([captain if seat in first_seats else partner for seat in range(game.seats)])


def _finding(top: str, lowest: str, share: Estimate) -> str:
    """Return a sentence on the `share` that the tiers `top` and `lowest` take together."""
    figure = f"with {lowest} as its partner, it takes {share_text(share)} from a team of {lowest}"
    if share.low > 0.5:
        return f"{top} also plays well beside a weak partner: {figure}."
    return f"{top} is not shown to help a weak partner: {figure}. More training may mend that."
