"""Games between listed pairs of players on one board, streamed into totals."""

import copy
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from ...agents.core import Player
from ...envs.core import Game, InputError, Linear
from ...envs.io import digest
from ...envs.user.data_files import DataFiles, data_files
from ..running import RUN_ID, Work
from ..stats import Moments
from .deal import Deal
from .game_log import GameLog
from .match_job import Pair, Span, play_spans, plays_as_before
from .outcomes import Outcomes
from .playing import is_compiled
from .totals import CellTotals, PairTotals

CellTerm = tuple[int, str, str, str]
"""(factor, figure, first, second). The figure is `diff`, `result`, `win` or `loss`."""

FIRST_BLOCK = 50
"""The games that are played twice on request, and that the typical game is chosen from."""
_BLOCK_GAMES = 200_000
"""Games of all cells held in memory at once, at the most."""
_SMALLEST_JOB = 10
_SPOT_CHECKS = 24
"""About this many saved games are played again before a run is resumed."""


class Drift(TypedDict):
    """How many `games` `of` those played twice differed, and where the first did."""

    games: int
    of: int
    number: int
    ply: int


@dataclass
class MatchTotals:
    folded: int
    logged: int
    cells: list[CellTotals]
    pairs: list[PairTotals]
    sums: dict[str, Moments]
    drift: dict[str, Drift | None]
    open: list[tuple[str, str, bool, list[list[Any]]]]
    """The games of the block that is under way."""


class Matches(Work[MatchTotals]):
    """Every cell meets the same openings, a block at a time, so cells can be compared by opening.

    `sums` names signed sums of cells' figures, whose moments over openings are wanted.
    `repeat` plays the first block of self-play cells twice; `drift` tells of differences.
    """

    totals_type = MatchTotals
    keeps_digests = False
    """Whether later games will be compared with these, to find repeats."""

    def __init__(
        self,
        game: Game,
        players: Mapping[str, Player],
        cells: Sequence[Pair],
        deal: Deal,
        sums: Mapping[str, Sequence[CellTerm]] | None = None,
        repeat: bool = False,
        log: GameLog | None = None,
    ) -> None:
        self.game, self.players, self.deal = game, players, deal
        self._terms, self._log, self._logged = sums or {}, log, 0
        self.fingerprints = {name: player.fingerprint(game) for name, player in players.items()}
        self.cells = {pair: CellTotals() for pair in cells}
        place = {name: index for index, name in enumerate(players)}
        self.pairs = {
            (a, b): PairTotals() for a, b in cells if place[a] < place[b] and (b, a) in self.cells
        }
        self.sums = {name: Moments() for name in self._terms}
        self.drift: dict[str, Drift | None] = {a: None for a, b in cells if repeat and a == b}
        self.has_luck = game.has_luck  # Found here, once, and not by every worker.
        self.total = deal.games * len(self.cells)
        identity = [game.identity(), game.board]
        self.key = digest([identity, self.fingerprints, cells, deal.data(), self._terms, repeat])
        self._agent_keys = {
            name: agent_key(game, name, fingerprint)
            for name, fingerprint in self.fingerprints.items()
        }
        agents = {name: player.agent(game) for name, player in players.items()}
        if any(agent.in_step for agent in agents.values()):
            self.in_step = game.plays_in_step  # Found here, once, as `has_luck` is.
        self.compiled = is_compiled(game, list(agents.values()))
        self._quick = {
            name
            for name, agent in agents.items()
            if game.engine and isinstance(agent.compiled, Linear)
        }
        for agent in agents.values():
            agent.close()
        searches = any(player.plays_on_copies for player in players.values())
        cheap = self.compiled or (all(a.in_step for a in agents.values()) and not searches)
        most = 4096 if len(self._quick) == len(players) else 400 if cheap else FIRST_BLOCK
        self._block = min(most, max(FIRST_BLOCK, _BLOCK_GAMES // len(self.cells)))
        self._first = self._folded = 0
        self._open: dict[tuple[Pair, bool], Outcomes] = {}
        self._failure: InputError | None = None

    def pair(self, player: str, opponent: str) -> PairTotals:
        if (player, opponent) in self.pairs:
            return self.pairs[player, opponent]
        return self.pairs[opponent, player].reversed()

    def further(self, cells: Collection[Pair], games: int) -> "Matches":
        """Carry these finished cells on to `games` in all, with every pair and sum among them."""
        kept = [pair for pair in self.cells if pair in cells]
        sums = {name: t for name, t in self._terms.items() if all(term[2:] in cells for term in t)}
        more = Matches(
            self.game, self.players, kept, replace(self.deal, games=games), sums, log=self._log
        )
        more.cells = {pair: copy.deepcopy(self.cells[pair]) for pair in kept}
        more.pairs = {pair: self.pairs[pair] for pair in more.pairs}
        more.sums = {name: self.sums[name] for name in sums}
        more._first = more._folded = self.deal.games
        more.total, more.keeps_digests = (games - self.deal.games) * len(kept), True
        return more

    def _wanted(self, start: int) -> tuple[int, list[tuple[Pair, bool]]]:
        """The size of the block at `start`, and what must be played in it."""
        size = min(self._block if start else FIRST_BLOCK, self.deal.games - start)
        repeats = [] if start else [((name, name), True) for name in self.drift]
        return size, [(pair, False) for pair in self.cells] + repeats

    def jobs(self) -> Iterator[Callable[[], Any]]:
        start, kept = self._folded, {key: len(games) for key, games in self._open.items()}
        while start < self.deal.games:
            size, wanted = self._wanted(start)
            spans: list[Span] = []
            for pair, again in wanted:
                have = kept.get((pair, again), 0)
                quick = self._quick.issuperset(pair)
                piece = size if quick else self._piece(size, len(wanted))
                for first in range(have, size, piece):
                    spans.append(Span(pair, start + first, min(piece, size - first), again))
                    # Quick cells share a job, or handing jobs out would cost more than playing.
                    if not quick or len(spans) * size >= 2048:
                        yield self._job(spans)
                        spans = []
            if spans:
                yield self._job(spans)
            start, kept = start + size, {}

    def _piece(self, size: int, cells: int) -> int:
        """The games in a job. Work that is too small for every core is cut finer."""
        games = (self.deal.games - self._first) * cells
        return min(size, max(-(-games // self.least_jobs), _SMALLEST_JOB))

    def _job(self, spans: list[Span]) -> Callable[[], Any]:
        names = dict.fromkeys(name for span in spans for name in span.pair)
        players = {name: (self._agent_keys[name], self.players[name]) for name in names}
        deal, board = self.deal, self.game.board
        starts = [deal.starts_of(board, deal.start + span.start, span.count) for span in spans]
        bare = replace(deal, starts={})
        return partial(play_spans, self.game, players, bare, spans, RUN_ID, starts)

    def add(self, result: list[tuple[Span, Outcomes, InputError | None]]) -> None:
        for span, outcomes, self._failure in result:
            key = span.pair, span.again
            self._open[key] = self._open[key].then(outcomes) if key in self._open else outcomes
            self.done += 0 if span.again else len(outcomes)
        if self._failure is None and len(self._open) >= len(self.cells):
            size, wanted = self._wanted(self._folded)
            if all(len(self._open.get(key, ())) == size for key in wanted):
                self._fold(size)

    def data_files(self) -> DataFiles:
        return data_files(self.game)

    def check(self) -> None:
        if self._failure:
            raise self._failure

    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        kept = [
            (pair, totals.examples[kind])
            for kind in ("typical", "best", "worst")
            for pair, totals in self.cells.items()
            if kind in totals.examples
        ]
        kept += [
            (pair, games.example(game, self._folded))
            for game in range(3)
            for (pair, _), games in self._open.items()
            if game < len(games) and games.forfeits[game] < 0
        ]
        if kept := kept[:: max(1, len(kept) // _SPOT_CHECKS)]:
            job = self._job([Span(pair, example["number"], 1) for pair, example in kept])
            yield partial(plays_as_before, job, [example for _, example in kept])

    def _fold(self, size: int) -> None:
        block = {pair: self._open[pair, False] for pair in self.cells}
        if self._log:
            self._log.add(self.game.board, self._folded, block)
            self._logged = self._log.size
        last = self._folded + size == self.deal.games and not self.keeps_digests
        for pair, outcomes in block.items():
            self.cells[pair].add(outcomes, self._folded, last)
        for (a, b), totals in self.pairs.items():
            there, back = block[a, b], block[b, a]
            counts = np.bincount(there.results + 2 - back.results, minlength=5)
            diffs = (there.diffs - back.diffs)[(there.forfeits < 0) & (back.forfeits < 0)]
            self.pairs[a, b] = totals.plus(PairTotals(counts.tolist(), Moments.of(diffs)))
        for name, terms in self._terms.items():
            self.sums[name] = self.sums[name].plus(Moments.of(_sum_by_opening(terms, block, size)))
        if not self._folded:
            for name in self.drift:
                again = self._open[(name, name), True]
                self.drift[name] = _drift(block[name, name], again)
        self._folded, self._open = self._folded + size, {}

    def _slow_games(self) -> dict[tuple[Pair, bool], Outcomes]:
        """Of the block under way. Quick games are cheaper to play again than to write down."""
        return {key: games for key, games in self._open.items() if not self._quick >= {*key[0]}}

    def save(self) -> MatchTotals:
        slow = [(*pair, again, games.data()) for (pair, again), games in self._slow_games().items()]
        totals = [*self.cells.values()], [*self.pairs.values()], self.sums, self.drift
        return MatchTotals(self._folded, self._logged, *totals, slow)

    def saved_games(self) -> int:
        slow = (len(games) for (_, again), games in self._slow_games().items() if not again)
        return (self._folded - self._first) * len(self.cells) + sum(slow)

    def load(self, saved: MatchTotals) -> None:
        self._folded, self.sums, self.drift = saved.folded, saved.sums, saved.drift
        self.cells = dict(zip(self.cells, saved.cells, strict=True))
        self.pairs = dict(zip(self.pairs, saved.pairs, strict=True))
        self._open = {((a, b), again): Outcomes.from_data(data) for a, b, again, data in saved.open}
        self.done, self._logged = self.saved_games(), saved.logged
        if self._log:
            self._log.resume(self._logged)


def agent_key(game: Game, name: str, fingerprint: str) -> str:
    """What a worker keeps an agent under, from one job to the next."""
    return digest([[game.identity(), game.board], name, fingerprint])


def both_seats(player: str, opponent: str) -> list[Pair]:
    return [(player, opponent), (opponent, player)]


def _sum_by_opening(
    terms: Sequence[CellTerm], block: Mapping[Pair, Outcomes], size: int
) -> np.ndarray:
    values, scored = np.zeros(size, np.int64), np.ones(size, bool)
    for factor, figure, first, second in terms:
        games = block[first, second]
        if figure == "diff":
            values += factor * games.diffs
            scored &= games.forfeits < 0
        elif figure == "result":
            values += factor * games.results
        else:
            values += factor * (games.results == (2 if figure == "win" else 0))
    return values[scored]


def _drift(once: Outcomes, twice: Outcomes) -> Drift | None:
    """Where two plays of the same games first part. A forfeit is a failure, not drift."""
    finished = (once.forfeits < 0) & (twice.forfeits < 0)
    differing = [n for n in np.flatnonzero(finished) if once.example(n, 0) != twice.example(n, 0)]
    if not differing:
        return None
    game = int(differing[0])
    moves = zip(once.line(game), twice.line(game), strict=False)
    ply = next((ply for ply, (a, b) in enumerate(moves) if a != b), len(once.line(game)))
    return {"games": len(differing), "of": len(once), "number": game, "ply": ply}
