"""Running totals of a batch. They are integers of bounded size, so no cut of the games shows."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real

from ...envs.core import Game, InputError, State
from ..play import independent, luck_of
from ..stats import Moments

UNIT = 1_000_000
"""Figures count in millionths."""
_DISTINCT_CAP = 1000
"""A batch with this many different games is taken to have no repeats worth counting."""
ODD_KEPT = 3
PLAYED, WON_WITH = "played/", "won_with/"
MAX_FIGURES = 30_000
MAX_FIGURE = 1e12
_NONE = Moments()

OddRank = tuple[int, int, int, int, int]
"""Minus its oddness, then its number, chance seed, turns and winner (-1 for none)."""


@dataclass
class Tally:
    games: int = 0
    figures: dict[str, Moments] = field(default_factory=dict)
    """Over the games that report the figure."""
    lengths: dict[int, dict[str, int]] = field(default_factory=dict)
    """Games by their turns and by how they ended."""
    rows: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    """Decisions in which a row of the table was offered, was chosen, and decided."""
    decisions: int = 0
    odd: dict[str, list[OddRank]] = field(default_factory=dict)
    seen: set[int] = field(default_factory=set)
    """The smallest digests of games, up to the cap."""
    trace: int = 0
    """Equal for batches whose games all went the same way, move for move."""

    @property
    def distinct(self) -> int:
        return independent(self.games, [len(self.seen)], _DISTINCT_CAP)

    def count(
        self,
        game: Game,
        number: int,
        seed: int,
        state: State,
        moves: Sequence[int],
        with_cards: bool = True,
    ) -> None:
        """Add one finished game."""
        winner = state.winner() if state.to_move() is None else None
        figures = _figures(game, state, winner, len(moves), with_cards)
        self.games += 1
        totals = self.figures
        for name, value in figures.items():
            totals[name] = totals.get(name, _NONE).plus((1, value, value * value))
        if len(totals) > MAX_FIGURES:
            raise InputError(f"{game.name}: metrics() has given over {MAX_FIGURES:,} names")
        turns = round(figures["turns"] / UNIT)
        kinds = (name for name, value in figures.items() if value and name.startswith("win_kind/"))
        self._count_length(turns, next(kinds, "draw").removeprefix("win_kind/"), 1)
        oddness = {"longest": figures["turns"], "shortest": -figures["turns"]}
        if "score_difference" in figures:
            oddness["most one-sided"] = abs(figures["score_difference"])
        oddness |= {kind: 1 for kind in ("runaway", "stalled", "capped") if figures.get(kind)}
        for kind, amount in oddness.items():
            self._keep_odd(kind, [(-amount, number, seed, turns, -1 if winner is None else winner)])
        deal = luck_of(game, seed)
        line = repr((list(moves), deal, winner, figures.get("score_difference"))).encode()
        digest = int.from_bytes(hashlib.blake2b(line, digest_size=6).digest(), "big")
        self.seen.add(digest)
        self.trace = (self.trace + digest * (2 * number + 1)) % 2**53

    def count_rows(self, rows: Mapping[str, Sequence[int]], decisions: int) -> None:
        self.decisions += decisions
        for name, (x, y, z) in rows.items():
            a, b, c = self.rows.get(name, (0, 0, 0))
            self.rows[name] = a + x, b + y, c + z

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        for name, moments in other.figures.items():
            self.figures[name] = self.figures.get(name, _NONE).plus(moments)
        self.count_rows(other.rows, other.decisions)
        for turns, endings in other.lengths.items():
            for ending, games in endings.items():
                self._count_length(turns, ending, games)
        for kind, games in other.odd.items():
            self._keep_odd(kind, games)
        self.seen = set(sorted(self.seen | other.seen)[:_DISTINCT_CAP])
        self.trace = (self.trace + other.trace) % 2**53

    def _count_length(self, turns: int, ending: str, games: int) -> None:
        endings = self.lengths.setdefault(turns, {})
        endings[ending] = endings.get(ending, 0) + games

    def _keep_odd(self, kind: str, games: Iterable[OddRank]) -> None:
        self.odd[kind] = sorted([*self.odd.get(kind, ()), *games])[:ODD_KEPT]


def _figures(
    game: Game, state: State, winner: int | None, plies: int, with_cards: bool
) -> dict[str, int]:
    """The game's own metrics, and those that every game has."""
    capped = state.to_move() is not None
    own = {"capped": 1} if capped else state.metrics()
    if not with_cards:
        own = {name: v for name, v in own.items() if not str(name).startswith((PLAYED, WON_WITH))}
    figures = {"turns": plies, "first_player_win_rate": 0, "draw_rate": 0, **own}
    figures |= {"first_player_win_rate": int(winner == 0), "draw_rate": int(winner is None)}
    if game.has_score:
        first, second = (0, 0) if capped else state.scores()
        figures["score_difference"] = first - second
    try:
        if not capped and not [name for name in own if name.startswith("win_kind/")]:
            figures["win_kind/win"] = int(winner is not None)
        if max(map(abs, figures.values())) <= MAX_FIGURE:
            return {name: round(float(v) * UNIT) for name, v in figures.items()}
    except (AttributeError, TypeError, ValueError, OverflowError):
        pass
    wrong = next(item for item in figures.items() if not _is_figure(*item))
    raise InputError(
        f"{game.name}: metrics() gave {wrong[0]!r} = {wrong[1]!r:.60}: "
        f"use text for names, and numbers within ±{MAX_FIGURE:g} for values"
    )


def _is_figure(name: object, value: object) -> bool:
    if not isinstance(name, str) or not isinstance(value, Real):
        return False
    return -MAX_FIGURE <= value <= MAX_FIGURE  # pyright: ignore[reportOperatorIssue]
