"""The running totals of a batch of games.

The totals are integers, so they don't depend on how the games were split into jobs. Their size is
bounded, however many games are played. The field names of `Tally` are keys in saved progress.

An *odd* game is an extreme one that is worth replaying. A *row* is one feature, with its weight, in
the table by which a player scores moves.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import NamedTuple

from ...envs.core import Game, InputError, Seating, State, Winner
from ..play import independent_openings, luck_of
from ..stats import Moments
from .sides import result_metrics

UNIT = 1_000_000
"""A metric is multiplied by this and rounded, so that its totals are exact."""
PLAYED, WON_WITH, WIN_KIND = "played/", "won_with/", "win_kind/"
"""These prefixes mark the metrics of a card's plays, of its wins, and of a way to win."""
FLAG_METRICS = ("runaway", "stalled", "capped")
"""Each of these metrics is 1 for a game that went wrong in that way."""
MAX_METRICS = 30_000
MAX_METRIC_VALUE = 1e12
NO_WINNER = -1

_DISTINCT_CAP = 1000
"""A batch with this many different games is taken to have no repeats worth counting."""
_ODD_GAMES_KEPT = 3
"""A tally keeps this many odd games of each kind."""
_TRACE_MODULUS = 2**53
"""Every JSON reader holds the integers below this exactly."""
_NO_SAMPLES = Moments()


class RankedGame(NamedTuple):
    """An odd game, such as a very long one. Sorting these puts the oddest first."""

    minus_oddness: int
    number: int
    chance_seed: int
    turns: int
    winner: int | tuple[int, ...]
    """This is the winner's seat, the seats of several, or `NO_WINNER`."""


class RowTotals(NamedTuple):
    """The decisions in which a row of the table was offered, was chosen, and decided the move."""

    offered: int = 0
    chosen: int = 0
    decided: int = 0


@dataclass
class Tally:
    """The totals of the games that a batch has played so far."""

    games: int = 0
    figures: dict[str, Moments] = field(default_factory=dict)
    """Each metric's totals are multiplied by `UNIT`, and cover the games that reported it."""
    lengths: dict[int, dict[str, int]] = field(default_factory=dict)
    """This counts the games by their number of turns, and then by how they ended."""
    rows: dict[str, RowTotals] = field(default_factory=dict)
    decisions: int = 0
    """This counts the moves, after the opening, for which a player had a choice."""
    odd: dict[str, list[RankedGame]] = field(default_factory=dict)
    """This holds the oddest games of each kind, such as "longest"."""
    seen: set[int] = field(default_factory=set)
    """This holds the digests of the games. `merge` keeps only the `_DISTINCT_CAP` smallest."""
    trace: int = 0
    """This checksum is equal for two batches whose games all went the same way, move for move."""

    @property
    def distinct(self) -> int:
        """Return the number of different games, which count as the independent samples."""
        return independent_openings(self.games, [len(self.seen)], _DISTINCT_CAP)

    def add_game(
        self,
        game: Game,
        number: int,
        chance_seed: int,
        state: State,
        moves: Sequence[int],
        with_cards: bool = True,
    ) -> None:
        """Count game `number` of the batch, given its last `state` and its `moves`.

        `chance_seed` is the seed that the state was made with. Without `with_cards`, the metrics of
        single cards are left out.
        """
        winner = winner_if_over(state)
        metrics = _scaled_metrics(game, state, winner, len(moves), with_cards)
        self.games += 1

        # Add its metrics to the totals.
        totals = self.figures
        for name, value in metrics.items():
            totals[name] = totals.get(name, _NO_SAMPLES).plus((1, value, value * value))
        if len(totals) > MAX_METRICS:
            raise InputError(f"{game.name}: metrics() has given over {MAX_METRICS:,} names")

        # Count its length, by how it ended.
        turns = round(metrics["turns"] / UNIT)
        endings = (name for name, value in metrics.items() if value and name.startswith(WIN_KIND))
        ending = next(endings, ending_without_winner(game.seating))
        self._add_length(turns, ending.removeprefix(WIN_KIND), 1)

        # Keep it if it is among the oddest.
        stored_winner = NO_WINNER if winner is None else winner
        for kind, oddness in _oddness(metrics).items():
            ranked = RankedGame(-oddness, number, chance_seed, turns, stored_winner)
            self._keep_oddest(kind, [ranked])

        # Record its digest, by which repeated games are recognised.
        luck = luck_of(game, chance_seed)
        identity = repr((list(moves), luck, winner, metrics.get("score_difference"))).encode()
        digest = int.from_bytes(hashlib.blake2b(identity, digest_size=6).digest(), "big")
        self.seen.add(digest)
        self.trace = (self.trace + digest * (2 * number + 1)) % _TRACE_MODULUS

    def add_rows(self, rows: Mapping[str, RowTotals], decisions: int) -> None:
        """Add the counts of each table row's use over this many further `decisions`."""
        self.decisions += decisions
        for name, more in rows.items():
            old = self.rows.get(name, RowTotals())
            self.rows[name] = RowTotals(
                old.offered + more.offered, old.chosen + more.chosen, old.decided + more.decided
            )

    def merge(self, other: "Tally") -> None:
        """Add all the totals of `other` to this tally."""
        self.games += other.games
        for name, moments in other.figures.items():
            self.figures[name] = self.figures.get(name, _NO_SAMPLES).plus(moments)
        self.add_rows(other.rows, other.decisions)
        for turns, endings in other.lengths.items():
            for ending, games in endings.items():
                self._add_length(turns, ending, games)
        for kind, games in other.odd.items():
            self._keep_oddest(kind, games)
        self.seen = set(sorted(self.seen | other.seen)[:_DISTINCT_CAP])
        self.trace = (self.trace + other.trace) % _TRACE_MODULUS

    def _add_length(self, turns: int, ending: str, games: int) -> None:
        """Count this many more `games` that lasted `turns` and had this `ending`."""
        endings = self.lengths.setdefault(turns, {})
        endings[ending] = endings.get(ending, 0) + games

    def _keep_oddest(self, kind: str, games: Iterable[RankedGame]) -> None:
        """Add `games` to the odd games of this `kind`, and drop all but the oddest few."""
        self.odd[kind] = sorted([*self.odd.get(kind, ()), *games])[:_ODD_GAMES_KEPT]


def winner_if_over(state: State) -> Winner:
    """Return who won, which is nobody in a game that was stopped at the move cap."""
    return state.winner() if state.to_move() is None else None


def ending_without_winner(seating: Seating) -> str:
    """Return what a game that nobody won is called at this table."""
    return "failure" if seating.side_count == 1 else "draw"


def _oddness(metrics: Mapping[str, int]) -> dict[str, int]:
    """Return a game's score for each kind of odd game that it could be. Higher is odder."""
    oddness = {"longest": metrics["turns"], "shortest": -metrics["turns"]}
    if "score_difference" in metrics:
        oddness["most one-sided"] = abs(metrics.get("score_spread", metrics["score_difference"]))
    return oddness | {kind: 1 for kind in FLAG_METRICS if metrics.get(kind)}


def _scaled_metrics(
    game: Game, state: State, winner: Winner, plies: int, with_cards: bool
) -> dict[str, int]:
    """Return one game's own metrics and those that every game has, multiplied by `UNIT`.

    `state` is the last, after `plies` moves. Without `with_cards`, the metrics of single cards are
    left out. Raise `InputError` if the game gives a name that is not text, or an unusable value.
    """
    is_capped = state.to_move() is not None
    own = {"capped": 1} if is_capped else state.metrics()
    if not with_cards:
        own = {
            name: value
            for name, value in own.items()
            if not str(name).startswith((PLAYED, WON_WITH))
        }
    # A game may count its own turns, but not its own results. Those come first in the order.
    results = result_metrics(game.seating, winner)
    metrics = {"turns": plies, **results, **own} | results
    if game.has_score:
        metrics |= _score_metrics(game.seating, [0] * game.seats if is_capped else state.scores())
    # Checking every metric of every game would be slow, so look for the culprit only on failure.
    try:
        if not is_capped and not [name for name in own if name.startswith(WIN_KIND)]:
            metrics[WIN_KIND + "win"] = int(winner is not None)
        if max(map(abs, metrics.values())) <= MAX_METRIC_VALUE:
            return {name: round(float(value) * UNIT) for name, value in metrics.items()}
    except (AttributeError, TypeError, ValueError, OverflowError):
        pass
    name, value = next(item for item in metrics.items() if not _is_valid_metric(*item))
    raise InputError(
        f"{game.name}: metrics() gave {name!r} = {value!r:.60}: "
        f"use text for names, and numbers within ±{MAX_METRIC_VALUE:g} for values"
    )


def _score_metrics(seating: Seating, scores: Sequence[float]) -> dict[str, float]:
    """Return the metrics of one game's final `scores`, which are by seat.

    They are the first side's lead, and above two sides the gap from the best side to the worst.
    """
    if seating.side_count == 1:
        return {"final_score": seating.lead(scores, 0)}
    metrics = {"score_difference": seating.lead(scores, 0)}
    if seating.side_count > 2:
        by_side = [sum(scores[seat] for seat in side) / len(side) for side in seating.sides]
        metrics["score_spread"] = max(by_side) - min(by_side)
    return metrics


def _is_valid_metric(name: object, value: object) -> bool:
    """Return whether `name` is text, and `value` is a number within the limit."""
    if not isinstance(name, str) or not isinstance(value, Real):
        return False
    return -MAX_METRIC_VALUE <= value <= MAX_METRIC_VALUE  # pyright: ignore[reportOperatorIssue]
