"""Finding one tier above a given opponent, by trying a span's levers in turn.

The opponent is either the tier below, or a *stand-in*, which models the game's human players.

A *span* is the existing players, weakest first, that new tiers are made from. A *lever* weakens one
of them according to a *dial* from 0 to 1. A player *takes* a *share* from another, which is the
fraction of their games that it wins. The *referee* plays the matches on one board.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import scipy

from ...agents.core import Manner, Player
from ...agents.simple.per_seat import PerSeat
from ..ladders import Entrant
from ..play import duel
from ..presentation.wording import percent
from .aiming import Outcome, aim_lever
from .design import Design, FoundTier, by_tier
from .levers import Setting, Span, levers
from .measuring import Referee

_FIRST_GUESS = 0.2
"""The part of the way up a lever at which a search starts.

It is low because strength need not rise steadily, and the first crossing leaves most room above.
"""


def find_tier(
    referee: Referee,
    span: Span,
    below: Sequence[Player],
    previous: FoundTier | None,
    target: float,
    manner: Manner,
) -> FoundTier | None:
    """Return a tier in `manner` that takes `target` from the last of `below`, and beats the rest.

    It comes from the first of the span's levers that gives one, and is None if none does. On the
    lever that made the `previous` tier, the search starts from that tier's dial.
    """
    *further_down, opponent = below
    for index, lever in enumerate(levers(span, referee.game, manner)):
        start = previous.dial if previous and previous.lever == index else 0
        aim = aim_lever(
            referee, lever, opponent, target, start=start, end=1, first_guess=_FIRST_GUESS
        )
        if aim.outcome is not Outcome.HIT:
            continue
        # Styles can go round in circles, so the tiers further down are played, not assumed.
        shares = (referee.measure(aim.setting.player, lower, mark=0.5) for lower in further_down)
        if all(share.low > 0.5 for share in shares):
            return FoundTier(aim.setting, index, aim.dial)
    return None


def find_tier_per_seat(
    referee: Referee,
    span: Span,
    below: Sequence[Player],
    previous: FoundTier | None,
    target: float,
    manner: Manner,
) -> FoundTier | None:
    """Return a tier as `find_tier` does, but with a setting of its own in each seat.

    This is for a game whose sides are unequal. The step multiplies the odds of a win by the same
    factor in both seats.
    """
    seats = []
    for seat, gain in enumerate(_gains_by_seat(referee, below[-1], target)):
        previous_in_seat = previous.seats[seat] if previous and previous.seats else None
        seated = replace(referee, seat=seat)
        found = find_tier(seated, in_seat(span, seat), below, previous_in_seat, 0.5 + gain, manner)
        if found is None:
            return None
        seats.append(found)
    first, second = (found.setting for found in seats)
    player = PerSeat.of([first.player, second.player])
    text = f"{first.text} moving first, and {second.text} second"
    return FoundTier(Setting(player, text, seats=(first, second)), seats=tuple(seats))


def in_seat(span: Span, seat: int) -> list[Entrant]:
    """Return the span with each player replaced by the one that plays for it in this seat."""
    return [replace(entrant, player=entrant.player.in_seat(seat)) for entrant in span]


def _gains_by_seat(referee: Referee, lower: Player, target: float) -> list[float]:
    """Return, by seat, how much more than `lower` a new tier must take to reach `target` overall.

    This plays `lower` against itself, to find the share in each seat that the gain is added to.
    """
    deal = referee.fresh_deal("seats")
    self_play = duel(referee.game, lower, lower, replace(deal, games=max(deal.games // 2, 1)))
    referee.arena.run([self_play])
    cell = self_play.cells["a", "b"]
    # An imagined draw keeps the log odds finite where one seat wins every game.
    first_share = (cell.wins + cell.draws / 2 + 0.5) / (cell.games + 1)

    def gains(shift: float) -> list[float]:
        """Return each seat's gain in share if its log odds rise by `shift`."""
        shares = (first_share, 1 - first_share)
        return [
            float(scipy.special.expit(scipy.special.logit(share) + shift)) - share
            for share in shares
        ]

    def excess(shift: float) -> float:
        """Return how far the share over both seats would then be above the target."""
        return sum(gains(shift)) / 2 - (target - 0.5)

    return gains(scipy.optimize.brentq(excess, 0, 50))  # pyright: ignore


def aim_at_stand_in(
    referees: Sequence[Referee],
    span: Span,
    stand_in: Entrant,
    losses: Sequence[float],
    design: Design,
    manners: Sequence[Callable[[int], Manner]],
) -> list[list[FoundTier]]:
    """Find tiers from which `stand_in` takes each of the shares `losses`, and put them in `design`.

    They become the design's lowest tiers, in place of the span's first player. `referees` is by
    board, and so is `manners`, which gives the manner of the tier at an index.

    If a tier can't be found on some board, that is added to `design.unmet`, and those below
    it are kept. Return the tiers that were found, by board and then by tier.
    """
    top = span[-1]
    by_board: list[list[FoundTier]] = [[] for _ in referees]
    for index, loss in enumerate(losses):
        found = [
            find_tier(
                referee, span, [stand_in.player], tiers[-1] if tiers else None, 1 - loss, at(index)
            )
            for referee, tiers, at in zip(referees, by_board, manners, strict=True)
        ]
        if None in found:
            referee = referees[found.index(None)]
            top_loss = 1 - referee.measure(top.player, stand_in.player, mark=0.5, near=1).value
            design.unmet.append(
                f"{referee.where}, no tier up to {top.name} could be made to lose {percent(loss)} "
                f"to {stand_in.name}. {top.name} itself loses {percent(top_loss)}, and no lever "
                "goes below the weakest believable player."
            )
            break
        for tiers, tier in zip(by_board, filter(None, found), strict=True):
            tiers.append(tier)

    design.stand_in = stand_in
    count = len(by_board[0])
    if count:
        design.tiers = [*by_tier(by_board)]
        design.targets = [None] * (count - 1)
        design.stand_in_shares = losses[:count]
        design.lowest_name = span[0].name
    return by_board
