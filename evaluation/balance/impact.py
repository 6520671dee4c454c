"""What each piece is worth to its holder, by experiment. docs/background/statistics.md has more.

A deal gives some pieces to one side and one fewer to the other, and is played again with the
sides' pieces exchanged. Least squares shares the difference out among the pieces.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import stdtrit

from ...envs.core import Game, InputError, State, derive, draws, game_seeds
from ...envs.io import digest
from ..running import RUN_ID, Arena, Work
from ..stats import ERROR
from .barring import barred_losses
from .batch import batch_games, seated
from .metrics import Barred, Metrics, Worth
from .setup import Setup

MAX_PIECES = 500
LEAST_DEALS = 20
OVERPOWERED = 0.08
"""Of a game. A piece that is surely strong, and measures this or more, is overpowered.
One that is surely within this of a usual piece is fair."""
_JOB_DEALS = 50
_UNIT = 4
"""A deal's figure is a difference of half points, over two games."""


def check_impact(game: Game, games: int) -> Sequence[str]:
    """The game's pieces, or an error if the experiment can't be made."""
    if not (pieces := game.offered_pieces()):
        raise InputError(
            game.reworded(
                f"--impact: {game.name} offers no pieces to measure: list their names as `pieces` "
                "on the game, and let its state give(seat, piece)"
            )
        )
    if len(pieces) > MAX_PIECES:
        raise InputError(f"--impact: {len(pieces):,} pieces are past the limit of {MAX_PIECES}")
    if games < LEAST_DEALS:
        raise InputError(f"--impact needs --games {LEAST_DEALS} or more, and 1000 is usual")
    return pieces


@dataclass(frozen=True)
class _Design:
    """Each round shuffles the pieces, and deals every one of them out."""

    count: int
    at_once: int
    seed: int

    @property
    def signs(self) -> np.ndarray:
        """Of a deal's pieces: 1 for those of the first player in its first game."""
        return np.array([1] * self.at_once + [-1] * (self.at_once - 1))

    @property
    def per_round(self) -> int:
        return -(-self.count // len(self.signs))

    def pieces(self, start: int, stop: int) -> np.ndarray:
        """A row for each of these deals."""
        first, last = start // self.per_round, (stop - 1) // self.per_round
        keys = draws(self.seed, np.arange(first * self.count, (last + 1) * self.count))
        orders = keys.reshape(-1, self.count).argsort(axis=1, kind="stable")
        rows = orders[:, np.arange(self.per_round * len(self.signs)) % self.count]
        return rows.reshape(-1, len(self.signs))[start - first * self.per_round :][: stop - start]


@dataclass
class Sums:
    """By piece: the totals of the figures of its deals, as its holder sees them."""

    deals: int
    totals: list[int]
    squares: list[int]
    firsts: list[int]
    """The figures of the first few deals, which a resumed run plays again."""


class Experiment(Work[Sums]):
    totals_type = Sums

    def __init__(self, setup: Setup) -> None:
        game, deal = setup.game, setup.deal
        self.pieces = check_impact(game, deal.games)
        count, seed = len(self.pieces), derive(deal.seed, "impact")
        self._design = _Design(count, max(1, min(game.pieces_at_once, count // 4)), seed)
        self._setup = replace(setup, ladder=None, card_list=None)
        self.key = digest([game.identity(), setup.settings(), "impact"])
        self.total = 2 * deal.games * self._design.per_round
        self.sums = Sums(0, [0] * count, [0] * count, [])

    def _job(self, start: int, stop: int) -> Callable[[], list[int]]:
        what = self._setup, self.pieces, self._design, start, stop
        return partial(_figures, *what, RUN_ID, self.key)

    def jobs(self) -> Iterator[Callable[[], list[int]]]:
        for start in range(self.sums.deals, self.total // 2, _JOB_DEALS):
            yield self._job(start, min(start + _JOB_DEALS, self.total // 2))

    def add(self, result: list[int]) -> None:
        sums, signs = self.sums, self._design.signs.tolist()
        rows = self._design.pieces(sums.deals, sums.deals + len(result)).tolist()
        for row, figure in zip(rows, result, strict=True):
            for piece, sign in zip(row, signs, strict=True):
                sums.totals[piece] += sign * figure
                sums.squares[piece] += figure**2
        sums.deals, sums.firsts = sums.deals + len(result), sums.firsts or result[:LEAST_DEALS]
        self.done = 2 * sums.deals

    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        if firsts := self.sums.firsts:
            yield partial(_gives, self._job(0, len(firsts)), firsts)

    def save(self) -> Sums:
        return self.sums

    def load(self, saved: Sums) -> None:
        self.sums, self.done = saved, 2 * saved.deals

    def worths(self, batch: Metrics, arena: Arena) -> dict[str, Worth]:
        """By piece, strongest first. Pieces that are played in most games are barred in `arena`.

        `batch` is of plain games. It shows how many games differ, and what is played how often.
        """
        losses, unbarrable = barred_losses(self._setup, self.pieces, batch, arena)
        found = {
            name: _judged(worth, losses.get(name), name in batch.unplayed, name in unbarrable)
            for name, worth in self._worths_to_holders(batch).items()
        }
        return dict(sorted(found.items(), key=lambda item: -item[1].value))

    def _worths_to_holders(self, batch: Metrics) -> dict[str, Worth]:
        count, signs = len(self.pieces), self._design.signs
        together = np.zeros((count, count))
        for start in range(0, self.sums.deals, 10_000):
            rows = self._design.pieces(start, min(start + 10_000, self.sums.deals))
            np.add.at(together, (rows[:, :, None], rows[:, None, :]), np.outer(signs, signs))
        inverse, deals = np.linalg.pinv(together), np.diag(together)
        totals = np.array(self.sums.totals) / _UNIT
        values = inverse @ totals
        # Each piece has its own spread, and two imagined upsets keep a small one honest.
        spread = np.array(self.sums.squares) / _UNIT**2 - totals**2 / deals
        apart = deals * batch.distinct_games / batch.games
        variance = (spread / deals * apart + 0.5) / np.maximum(apart - 1, 1)
        errors = np.sqrt(variance * np.diag(inverse) * deals / apart)
        alone, margins = (
            errors * stdtrit(np.maximum(apart - 1, 1), 1 - ERROR / (2 * tests))
            for tests in (1, count)
        )
        return {
            name: _worth(*map(float, figures))
            for name, *figures in zip(self.pieces, values, margins, alone, deals, strict=True)
        }


def _worth(value: float, margin: float, alone: float, deals: float) -> Worth:
    value, low, high = (round(x, 6) + 0.0 for x in (value, value - margin, value + margin))
    alone = round(alone, 6)
    return Worth(
        value=value, low=low, high=high, margin_alone=alone, deals=int(deals), verdict="not shown"
    )


def _judged(worth: Worth, barred: Barred | None, is_unplayed: bool, is_unbarrable: bool) -> Worth:
    """A piece is fair only if every experiment that it needs has shown that."""
    measures = [worth, barred] if barred else [worth]
    if above := [measure.value for measure in measures if measure.low > 0]:
        verdict = "overpowered" if max(above) >= OVERPOWERED else "strong"
    elif worth.high < 0 or is_unplayed:
        verdict = "dead"
    elif is_unbarrable or worth.low <= -OVERPOWERED:
        verdict = "not shown"
    else:
        verdict = "fair" if max(each.high for each in measures) < OVERPOWERED else "not shown"
    return worth.model_copy(update={"verdict": verdict, "barred": barred})


def _figures(
    setup: Setup, pieces: Sequence[str], design: _Design, start: int, stop: int, run: str, key: str
) -> list[int]:
    """The first player's half points in each deal's first game, less those in its second."""
    rows, signs = design.pieces(start, stop).tolist(), design.signs.tolist()
    seeds = game_seeds(design.seed, setup.game.board, start, stop - start).repeat(2, axis=0)

    def hand_out(index: int, state: State) -> None:
        for piece, sign in zip(rows[index // 2], signs, strict=True):
            state.give((index + (sign < 0)) % 2, pieces[int(piece)])

    with ExitStack() as stack:
        agents = seated(setup, run, key, stack)
        points = [
            {0: 2, 1: 0, None: 1}[state.winner() if state.to_move() is None else None]
            for state, _ in batch_games(setup, agents, seeds.tolist(), 2 * start, prepare=hand_out)
        ]
    return [one - other for one, other in zip(points[::2], points[1::2], strict=True)]


def _gives(job: Callable[[], list[int]], figures: list[int]) -> bool:
    return job() == figures
