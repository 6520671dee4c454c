"""`simulate --impact`: the experiment that measures what each piece is worth to its holder.

A piece is something, such as a card, that a side can be given at the start. Its *worth* is what it
adds to that side's *share*, the fraction of games won with draws split evenly.

A *deal* is several games on the same seeds, in which each side in turn is the *holder* of a piece.
The deal's *swing* is the holders' points in all, less the one pot that is their even part. Between
two sides the holder may get several pieces, and its rival one fewer. A side with no rival plays
with the piece and without, and the swing is the difference. Least squares divides the swings among
the pieces. docs/background/statistics.md has more.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy

from ....envs.core import Game, InputError, Seating, State, derive, draws, game_seeds
from ....envs.io import digest
from ...play import games_of_pair
from ...running import RUN_ID, Arena, Work
from ...stats import ERROR, win_rate_at_table
from ..batch import borrow_agents, play_batch_games
from ..metrics import BarringLoss, Metrics, PieceVerdict, Worth
from ..setup import Setup
from ..sides import deal_swing
from ..tally import winner_if_over
from .barring import measure_barring

MAX_PIECES = 500
MIN_DEALS = 20
OVERPOWERED = 0.08
"""A piece that is surely strong, and adds this much share or more, is overpowered.
A piece that is surely within this of a usual piece is fair."""

_DEALS_PER_JOB = 50
_SPOT_CHECKED_DEALS = 20
_DEALS_PER_CHUNK = 10_000
"""The least-squares matrix is built from this many deals at a time, to bound its memory."""


def overpowered_worth(seating: Seating) -> float:
    """Return the worth that makes a holder as strong at this table as `OVERPOWERED` between two."""
    sides = seating.side_count
    return OVERPOWERED if sides <= 2 else win_rate_at_table(0.5 + OVERPOWERED, sides) - 1 / sides


def _imagined_squares(seating: Seating) -> float:
    """Return what two imagined upsets add to a piece's sum of squares, in shares squared.

    One holder loses all of a deal's games, and one wins all. They keep a small variance honest.
    """
    even = 1 / seating.side_count
    return 2 if seating.side_count == 1 else even**2 + (1 - even) ** 2


def _pieces_to_measure(game: Game, deals_per_piece: int) -> Sequence[str]:
    """Return the game's pieces, or raise `InputError` if the experiment can't be run."""
    if not (pieces := game.offered_pieces()):
        raise InputError(
            game.reworded(
                f"--impact: {game.name} offers no pieces to measure: list their names as `pieces` "
                "on the game, and let its state give(seat, piece)"
            )
        )
    if len(pieces) > MAX_PIECES:
        raise InputError(f"--impact: {len(pieces):,} pieces are past the limit of {MAX_PIECES}")
    if deals_per_piece < MIN_DEALS:
        raise InputError(f"--impact needs --games {MIN_DEALS} or more, and 1000 is usual")
    return pieces


@dataclass(frozen=True)
class _Schedule:
    """Which pieces each deal hands out. Each round of deals shuffles the pieces and uses all."""

    piece_count: int
    pieces_at_once: int
    """The holder gets this many pieces in a deal, and its rival gets one fewer."""
    seed: int

    @property
    def signs(self) -> np.ndarray:
        """Return a sign for each piece of a deal: 1 if the holder has it, and -1 if its rival."""
        return np.array([1] * self.pieces_at_once + [-1] * (self.pieces_at_once - 1))

    @property
    def deals_per_round(self) -> int:
        """Return the number of deals that it takes to hand out every piece."""
        return math.ceil(self.piece_count / len(self.signs))

    def dealt_pieces(self, start: int, stop: int) -> np.ndarray:
        """Return the pieces' indices for deals `start` up to but not including `stop`.

        The shape is (deals, pieces in a deal), and the columns match `signs`.
        """
        count, per_round, per_deal = self.piece_count, self.deals_per_round, len(self.signs)
        first_round, last_round = start // per_round, (stop - 1) // per_round
        sort_keys = draws(self.seed, np.arange(first_round * count, (last_round + 1) * count))
        shuffles = sort_keys.reshape(-1, count).argsort(axis=1, kind="stable")
        # A round's last deal is filled up from the start of the round's shuffle.
        deals = shuffles[:, np.arange(per_round * per_deal) % count].reshape(-1, per_deal)
        skipped = first_round * per_round
        return deals[start - skipped : stop - skipped]


@dataclass
class SwingTotals:
    """The experiment's running totals. The field names are keys in saved progress."""

    deals: int
    totals: list[int]
    """For each piece, this sums the swings of its deals from its holder's point of view."""
    squares: list[int]
    """For each piece, this sums the squares of the same swings."""
    firsts: list[int]
    """These are the swings of the first few deals, which a resumed run plays again."""


class ImpactExperiment(Work[SwingTotals]):
    """The work of playing the deals. Each piece is in at least `setup.deal.games` of them."""

    totals_type = SwingTotals

    def __init__(self, setup: Setup) -> None:
        game, deal = setup.game, setup.deal
        self.pieces = _pieces_to_measure(game, deal.games)
        count, self._seating = len(self.pieces), game.seating
        # Only between two sides is one's gain the other's loss, so that pieces can offset others.
        most_at_once = game.pieces_at_once if game.seating.side_count == 2 else 1
        pieces_at_once = max(1, min(most_at_once, count // 4))
        self._schedule = _Schedule(count, pieces_at_once, derive(deal.seed, "impact"))
        self._setup = setup.for_workers()
        self._deals = deal.games * self._schedule.deals_per_round
        self.key = digest([game.identity(), setup.settings(), "impact"])
        self.total = games_of_pair(self._seating) * self._deals
        self.swings = SwingTotals(deals=0, totals=[0] * count, squares=[0] * count, firsts=[])

    def _job(self, start: int, stop: int) -> Callable[[], list[int]]:
        """Return a job that plays deals `start` to `stop`, and returns their swings."""
        return partial(
            _play_deals, self._setup, self.pieces, self._schedule, start, stop, RUN_ID, self.key
        )

    def jobs(self) -> Iterator[Callable[[], list[int]]]:
        """Yield a job for each block of deals that is still to be played."""
        for start in range(self.swings.deals, self._deals, _DEALS_PER_JOB):
            yield self._job(start, min(start + _DEALS_PER_JOB, self._deals))

    def add(self, result: list[int]) -> None:
        """Add the swings of the next deals to the totals of the pieces that were dealt in them."""
        swings, signs = self.swings, self._schedule.signs.tolist()
        deals = self._schedule.dealt_pieces(swings.deals, swings.deals + len(result)).tolist()
        for pieces, swing in zip(deals, result, strict=True):
            for piece, sign in zip(pieces, signs, strict=True):
                swings.totals[piece] += sign * swing
                swings.squares[piece] += swing**2
        swings.deals += len(result)
        swings.firsts = swings.firsts or result[:_SPOT_CHECKED_DEALS]
        self.done = games_of_pair(self._seating) * swings.deals

    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        """Yield a job that checks that the first few deals still give their saved swings."""
        if saved := self.swings.firsts:
            yield partial(_swings_repeat, self._job(0, len(saved)), saved)

    def save(self) -> SwingTotals:
        """Return the totals so far, for the arena to save."""
        return self.swings

    def load(self, saved: SwingTotals) -> None:
        """Carry on from saved totals."""
        self.swings, self.done = saved, games_of_pair(self._seating) * saved.deals

    def worths(self, batch: Metrics, arena: Arena) -> dict[str, Worth]:
        """Return each piece's worth and verdict, strongest first, once the deals are played.

        This also plays the barring experiment in `arena`, in which one side may not play a piece.
        `batch` holds the metrics of ordinary games, which show how many games differ and how often
        each piece is played.
        """
        losses, unbarrable = measure_barring(self._setup, self.pieces, batch, arena)
        worths, limit = {}, overpowered_worth(self._seating)
        for name, worth in self._fit_worths(batch).items():
            loss = losses.get(name)
            verdict = _verdict(worth, loss, name in batch.unplayed, name in unbarrable, limit)
            worths[name] = worth.model_copy(update={"verdict": verdict, "barred": loss})
        return {name: worths[name] for name in sorted(worths, key=lambda name: -worths[name].value)}

    def _fit_worths(self, batch: Metrics) -> dict[str, Worth]:
        """Return each piece's worth by least squares, with an interval but no verdict yet.

        The intervals are widened by the fraction of games in `batch` that were repeats.
        """
        count, signs, played = len(self.pieces), self._schedule.signs, self.swings.deals

        # Solve the normal equations. Their matrix is XᵀX, where X has a row of signs for each deal.
        gram = np.zeros((count, count))
        for start in range(0, played, _DEALS_PER_CHUNK):
            pieces = self._schedule.dealt_pieces(start, min(start + _DEALS_PER_CHUNK, played))
            np.add.at(gram, (pieces[:, :, None], pieces[:, None, :]), np.outer(signs, signs))
        inverse, deals = np.linalg.pinv(gram), np.diag(gram)
        swing_per_share = self._seating.side_count * self._seating.pot
        totals = np.array(self.swings.totals) / swing_per_share
        values = inverse @ totals

        # Find each piece's standard error from its own variance. Repeated games add no evidence.
        squared_deviations = np.array(self.swings.squares) / swing_per_share**2 - totals**2 / deals
        distinct = deals * batch.distinct_games / batch.games
        degrees_of_freedom = np.maximum(distinct - 1, 1)
        imagined = _imagined_squares(self._seating)
        variance = (squared_deviations / deals * distinct + imagined) / degrees_of_freedom
        errors = np.sqrt(variance * np.diag(inverse) * deals / distinct)

        # Find Student's margins for each piece alone, and for all at once (Bonferroni).
        margins_alone = errors * scipy.special.stdtrit(degrees_of_freedom, 1 - ERROR / 2)
        margins = errors * scipy.special.stdtrit(degrees_of_freedom, 1 - ERROR / (2 * count))
        return {
            name: _unjudged_worth(*map(float, figures))
            for name, *figures in zip(
                self.pieces, values, margins, margins_alone, deals, strict=True
            )
        }


def _unjudged_worth(value: float, margin: float, margin_alone: float, deals: float) -> Worth:
    """Return a `Worth` that is rounded for a file, and whose verdict is "not shown".

    `margin` is the half-width of the interval that holds for all pieces at once, and `margin_alone`
    that for this piece by itself. `deals` is how many deals the piece was in.
    """
    value, low, high = (round(x, 6) + 0.0 for x in (value, value - margin, value + margin))
    return Worth(
        value=value,
        low=low,
        high=high,
        margin_alone=round(margin_alone, 6),
        deals=int(deals),
        verdict="not shown",
    )


def _verdict(
    worth: Worth, loss: BarringLoss | None, is_unplayed: bool, is_unbarrable: bool, limit: float
) -> PieceVerdict:
    """Return whether a piece is overpowered, strong, dead, fair, or "not shown" to be any.

    `loss` is the share that a side lost when barred from playing the piece, if that was measured.
    `is_unplayed` says that no ordinary game played it. `is_unbarrable` says that barring was needed
    and impossible, so that the piece can't be called fair. `limit` is the `overpowered_worth`.
    """
    measures = [worth, loss] if loss else [worth]
    if surely_positive := [measure.value for measure in measures if measure.low > 0]:
        return "overpowered" if max(surely_positive) >= limit else "strong"
    if worth.high < 0 or is_unplayed:
        return "dead"
    if is_unbarrable or worth.low <= -limit:
        return "not shown"
    return "fair" if max(measure.high for measure in measures) < limit else "not shown"


def _play_deals(
    setup: Setup,
    pieces: Sequence[str],
    schedule: _Schedule,
    start: int,
    stop: int,
    run_id: str,
    key: str,
) -> list[int]:
    """Play all the games of deals `start` to `stop` - 1, and return each deal's swing.

    A worker reuses its agents for all jobs with the same `run_id` and `key`.
    """
    deals, signs = schedule.dealt_pieces(start, stop).tolist(), schedule.signs.tolist()
    seating = setup.game.seating
    sides, per_deal = seating.sides, games_of_pair(seating)
    seeds = game_seeds(schedule.seed, setup.game.board, start, stop - start)

    def give_pieces(game_index: int, state: State) -> None:
        """Give this game's holder its pieces, and any rival its own. Partners take turns."""
        deal, holder = divmod(game_index, per_deal)
        if holder == len(sides):  # A side with no rival plays its second game without the piece.
            return
        for piece, sign in zip(deals[deal], signs, strict=True):
            seats = sides[(holder + (sign < 0)) % len(sides)]
            state.give(seats[(start + deal) % len(seats)], pieces[int(piece)])

    with ExitStack() as stack:
        agents = borrow_agents(setup, run_id, key, stack)
        rows = seeds.repeat(per_deal, axis=0).tolist()
        games = play_batch_games(setup, agents, rows, per_deal * start, prepare=give_pieces)
        winners = [winner_if_over(state) for state, _ in games]
    firsts = range(0, len(winners), per_deal)
    return [deal_swing(seating, winners[first : first + per_deal]) for first in firsts]


def _swings_repeat(replay: Callable[[], list[int]], saved: list[int]) -> bool:
    """Return whether the job `replay` gives the `saved` swings again."""
    return replay() == saved
