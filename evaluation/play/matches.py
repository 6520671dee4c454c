"""Games between listed pairs of players on one board, streamed into totals.

A *cell* is a matchup of two players, as `pairing` describes. An *opening* is one set of seeds,
which every cell plays, and a *block* is a run of consecutive openings. A `Deal` gives their
seed and number. A *span* is some consecutive games of one cell. A *quick* player is a table of
weights that the game's compiled engine plays at almost no cost.

An `Arena` runs the jobs on workers, and saves the totals so that a run can be resumed.
"""

import copy
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from typing_extensions import TypedDict

from ...agents.core import Player
from ...envs.core import CompiledTable, Game, InputError
from ...envs.io import digest
from ...envs.user.data_files import DataFiles, data_files
from ..running import RUN_ID, Work
from ..stats import Moments
from .deal import Deal
from .game_log import GameLog
from .match_job import Pair, PlayedSpan, Span, play_spans, plays_as_before
from .outcomes import Outcomes
from .pairing import cells_of_pair, pair_totals, pairs_among
from .playing import is_compiled
from .totals import CellTotals, PairTotals


class CellTerm(NamedTuple):
    """One term of a signed sum of cells: `factor` × a figure of `first` against `second`."""

    factor: int
    figure: str
    """This is "diff", "result" (in the pot's points), "win" or "loss", seen from `first`."""
    first: str
    second: str
    place: int | None = None
    """Only the game in which `first` has this place counts. With None, all its places add up."""

    @property
    def cell(self) -> Pair:
        """Return the names of the cell's players."""
        return self.first, self.second


_BlockKey = tuple[Pair, bool]
"""A cell, and whether these are its games played a second time."""

FIRST_BLOCK = 50
"""The size of the first block, which is played twice on request and holds the typical game."""
_BLOCK_GAMES = 200_000
"""The most games, over all cells, that are held in memory at once."""
_LINEAR_BLOCK, _CHEAP_BLOCK = 4096, 400
"""A block's most openings if all players are compiled tables, and if all are at least batched."""
_SMALLEST_JOB, _QUICK_JOB = 10, 2048
"""The fewest games into which a job is cut, and the games that fill a job of compiled tables."""
_SPOT_CHECKS = 24
"""About this many saved games are played again before a run is resumed."""


class Drift(TypedDict):
    """A player's failure to repeat itself: `games` out `of` those that were played twice differed.

    The first to differ was game `number`, at `ply`.
    """

    games: int
    of: int
    number: int
    ply: int


@dataclass
class MatchTotals:
    """The saved progress of `Matches`. Its fields are keys of the progress file."""

    folded: int
    """The number of openings that are in the totals."""
    logged: int
    """The size of the game log, in bytes."""
    cells: list[CellTotals]
    pairs: list[PairTotals]
    sums: dict[str, Moments]
    drift: dict[str, Drift | None]
    open: list[tuple[str, str, bool, list[list[Any]]]]
    """The unfinished block, as (first player, second player, is a repeat, `Outcomes.data`)."""


class Matches(Work[MatchTotals]):
    """The work of playing the listed cells on one board, and adding up their games.

    Every cell meets the same openings, a block at a time, so that cells can be compared opening by
    opening. A block is folded into the totals once every cell has played all of it.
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
        """Plan the games of `cells`, each of which names two of `players`.

        Each entry of `sums` is a list of terms to add up for each opening, and `self.sums` keeps
        the moments of the result. With `repeat`, self-play cells play their first block twice, and
        `drift` records any difference. Every game is written to `log`, if one is given.
        """
        self.game, self.players, self.deal = game, players, deal
        self._terms, self._log, self._log_size = sums or {}, log, 0
        self.fingerprints = {name: player.fingerprint(game) for name, player in players.items()}

        # Start the totals.
        self.cells = {pair: CellTotals() for pair in cells}
        self.pairs = {pair: PairTotals() for pair in pairs_among(game.seating, [*players], cells)}
        self.sums = {name: Moments() for name in self._terms}
        self.drift: dict[str, Drift | None] = {a: None for a, b in cells if repeat and a == b}
        self.has_luck = game.has_luck  # The game caches this, so that no worker need find it out.
        self._places = len(game.seating.places)
        self.total = deal.games * len(self.cells) * self._places
        identity = [game.identity(), game.board]
        terms = {
            name: [[part for part in term if part is not None] for term in own]
            for name, own in self._terms.items()
        }
        self.key = digest([identity, self.fingerprints, cells, deal.data(), terms, repeat])
        self._agent_keys = {
            name: agent_key(game, name, fingerprint)
            for name, fingerprint in self.fingerprints.items()
        }

        # Find out how quick the players are, which decides the size of a block.
        agents = {name: player.agent(game) for name, player in players.items()}
        if any(agent.in_step for agent in agents.values()):
            self.in_step = game.plays_in_step  # The game caches this too.
        self.compiled = is_compiled(game, list(agents.values()))
        self._quick_players = {
            name
            for name, agent in agents.items()
            if game.engine and isinstance(agent.compiled, CompiledTable)
        }
        """The tables that the engine plays, whose games cost next to nothing."""
        for agent in agents.values():
            agent.close()
        searches = any(player.plays_on_copies for player in players.values())
        if len(self._quick_players) == len(players):
            largest_block = _LINEAR_BLOCK
        elif self.compiled or (all(agent.in_step for agent in agents.values()) and not searches):
            largest_block = _CHEAP_BLOCK
        else:
            largest_block = FIRST_BLOCK
        games_per_opening = len(self.cells) * self._places
        self._block_size = min(largest_block, max(FIRST_BLOCK, _BLOCK_GAMES // games_per_opening))

        self._first_opening = 0
        """The openings before this one were played by earlier work, as `continued` arranges."""
        self._folded = 0
        """The number of openings that are in the totals."""
        self._open_block: dict[_BlockKey, Outcomes] = {}
        """The games so far of the block that is under way."""
        self._failure: InputError | None = None

    def pair(self, player: str, opponent: str) -> PairTotals:
        """Return the totals of two players over all seats, seen from `player`."""
        if (player, opponent) in self.pairs or self.game.seating.side_count > 2:
            return self.pairs[player, opponent]
        return self.pairs[opponent, player].reversed()

    def continued(self, cells: Collection[Pair], games: int) -> "Matches":
        """Return new work that carries these finished cells on to `games` openings in all.

        It takes over the totals of the cells, and of every pair and sum that rests on them alone.
        """
        kept = [pair for pair in self.cells if pair in cells]
        sums = {
            name: terms
            for name, terms in self._terms.items()
            if all(term.cell in cells for term in terms)
        }
        more = Matches(
            self.game, self.players, kept, replace(self.deal, games=games), sums, log=self._log
        )
        more.cells = {pair: copy.deepcopy(self.cells[pair]) for pair in kept}
        more.pairs = {pair: self.pairs[pair] for pair in more.pairs}
        more.sums = {name: self.sums[name] for name in sums}
        more._first_opening = more._folded = self.deal.games
        more.total = (games - self.deal.games) * len(kept) * self._places
        more.keeps_digests = True
        return more

    def _block_contents(self, start: int) -> tuple[int, list[_BlockKey]]:
        """Return the number of openings in the block that begins at `start`, and what it plays.

        That is each cell, as a `_BlockKey`, and in the first block any second plays.
        """
        size = min(self._block_size if start else FIRST_BLOCK, self.deal.games - start)
        repeats = [] if start else [((name, name), True) for name in self.drift]
        return size, [(pair, False) for pair in self.cells] + repeats

    def jobs(self) -> Iterator[Callable[[], Any]]:
        """Yield the jobs that are still to do, block by block."""
        start = self._folded
        already_played = {key: games.openings for key, games in self._open_block.items()}
        while start < self.deal.games:
            size, wanted = self._block_contents(start)
            spans: list[Span] = []
            for pair, again in wanted:
                played = already_played.get((pair, again), 0)
                quick = self._quick_players.issuperset(pair)
                job_size = size if quick else self._games_per_job(size, len(wanted))
                for first in range(played, size, job_size):
                    spans.append(Span(pair, start + first, min(job_size, size - first), again))
                    # Quick cells share a job, or handing jobs out would cost more than playing.
                    if not quick or len(spans) * size >= _QUICK_JOB:
                        yield self._job(spans)
                        spans = []
            if spans:
                yield self._job(spans)
            start, already_played = start + size, {}

    def _games_per_job(self, size: int, cells: int) -> int:
        """Return how many games go in a job, for a block of `size` openings and this many `cells`.

        A small amount of work is cut finer, to use every core.
        """
        games = (self.deal.games - self._first_opening) * cells
        return min(size, max(-(-games // self.least_jobs), _SMALLEST_JOB))

    def _job(self, spans: list[Span]) -> Callable[[], Any]:
        """Return the job that plays these spans, with only the players and positions it needs."""
        names = dict.fromkeys(name for span in spans for name in span.pair)
        players = {name: (self._agent_keys[name], self.players[name]) for name in names}
        deal, board = self.deal, self.game.board
        starts = [deal.starts_of(board, deal.start + span.start, span.count) for span in spans]
        deal_without_starts = replace(deal, starts={})
        return partial(play_spans, self.game, players, deal_without_starts, spans, RUN_ID, starts)

    def add(self, result: list[PlayedSpan]) -> None:
        """Add a job's games to the open block, and fold that into the totals once it is whole."""
        for span, outcomes, self._failure in result:
            key = span.pair, span.again
            earlier = self._open_block.get(key)
            self._open_block[key] = outcomes if earlier is None else earlier.followed_by(outcomes)
            self.done += 0 if span.again else len(outcomes)
        if self._failure is None and len(self._open_block) >= len(self.cells):
            size, wanted = self._block_contents(self._folded)
            if all(len(self._open_block.get(key, ())) == size * self._places for key in wanted):
                self._fold_block(size)

    def data_files(self) -> DataFiles:
        """Return the digests of the files that the game's rules have read."""
        return data_files(self.game)

    def check(self) -> None:
        """Raise the failure, of the game or of a player, at which the last job stopped, if any."""
        if self._failure:
            raise self._failure

    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        """Yield a job that plays a sample of the saved games again, and says whether they match."""
        saved_games = [
            (pair, totals.examples[kind])
            for kind in ("typical", "best", "worst")
            for pair, totals in self.cells.items()
            if kind in totals.examples
        ]
        saved_games += [
            (pair, games.example(game, self._folded))
            for game in range(3)
            for (pair, _), games in self._open_block.items()
            if game < len(games) and games.forfeits[game] < 0
        ]
        if saved_games := saved_games[:: max(1, len(saved_games) // _SPOT_CHECKS)]:
            job = self._job([Span(pair, example["number"], 1) for pair, example in saved_games])
            yield partial(plays_as_before, job, [example for _, example in saved_games])

    def _fold_block(self, size: int) -> None:
        """Add the finished block of `size` openings to the log and all the totals, and clear it."""
        block = {pair: self._open_block[pair, False] for pair in self.cells}
        if self._log:
            self._log.add(self.game.board, self._folded, block)
            self._log_size = self._log.size
        last = self._folded + size == self.deal.games and not self.keeps_digests
        for pair, outcomes in block.items():
            self.cells[pair].add(outcomes, self._folded, last)
        for (a, b), totals in self.pairs.items():
            cells = cells_of_pair(self.game.seating, a, b)
            self.pairs[a, b] = totals.plus(pair_totals([block[cell] for cell in cells]))
        for name, terms in self._terms.items():
            self.sums[name] = self.sums[name].plus(Moments.of(_sum_by_opening(terms, block, size)))
        if not self._folded:
            for name in self.drift:
                again = self._open_block[(name, name), True]
                self.drift[name] = _find_drift(block[name, name], again)
        self._folded, self._open_block = self._folded + size, {}

    def _slow_games(self) -> dict[_BlockKey, Outcomes]:
        """Return the unfinished block's games, except those between quick players.

        Those are cheaper to play again than to save.
        """
        return {
            (pair, again): games
            for (pair, again), games in self._open_block.items()
            if not self._quick_players.issuperset(pair)
        }

    def save(self) -> MatchTotals:
        """Return the totals to resume from, with the unfinished block's `_slow_games`."""
        slow = [(*pair, again, games.data()) for (pair, again), games in self._slow_games().items()]
        totals = [*self.cells.values()], [*self.pairs.values()], self.sums, self.drift
        return MatchTotals(self._folded, self._log_size, *totals, slow)

    def saved_games(self) -> int:
        """Return how many games `save` would keep."""
        slow = (len(games) for (_, again), games in self._slow_games().items() if not again)
        return (self._folded - self._first_opening) * len(self.cells) * self._places + sum(slow)

    def load(self, saved: MatchTotals) -> None:
        """Restore the totals, the open block and the log's size from what `save` returned."""
        self._folded, self.sums, self.drift = saved.folded, saved.sums, saved.drift
        self.cells = dict(zip(self.cells, saved.cells, strict=True))
        self.pairs = dict(zip(self.pairs, saved.pairs, strict=True))
        self._open_block = {
            ((a, b), again): Outcomes.from_data(data, self.game.seating)
            for a, b, again, data in saved.open
        }
        self.done, self._log_size = self.saved_games(), saved.logged
        if self._log:
            self._log.resume(self._log_size)


def agent_key(game: Game, name: str, fingerprint: str) -> str:
    """Return the key under which a worker keeps a player's agent from one job to the next."""
    return digest([[game.identity(), game.board], name, fingerprint])


def _sum_by_opening(
    terms: Sequence[CellTerm], block: Mapping[Pair, Outcomes], size: int
) -> np.ndarray:
    """Return the value of a signed sum of cells for each of a block's `size` openings.

    If the sum is of score differences, openings with a forfeit have none, and are left out.
    """
    values, scored = np.zeros(size, np.int64), np.ones(size, bool)
    for factor, figure, first, second, place in terms:
        games = block[first, second]
        places = slice(None) if place is None else [place]
        if figure == "diff":
            by_game = games.diffs
            scored &= games.by_opening(games.forfeits < 0)[:, places].all(axis=1)
        elif figure == "result":
            by_game = games.results
        else:
            by_game = games.results == (games.seating.pot if figure == "win" else 0)
        values += factor * games.by_opening(by_game)[:, places].sum(axis=1)
    return values[scored]


def _find_drift(once: Outcomes, twice: Outcomes) -> Drift | None:
    """Return how two plays of the same games differ, if they do. A forfeit is not drift."""
    finished = (once.forfeits < 0) & (twice.forfeits < 0)
    differing = [n for n in np.flatnonzero(finished) if once.example(n, 0) != twice.example(n, 0)]
    if not differing:
        return None
    game = int(differing[0])
    moves = zip(once.line(game), twice.line(game), strict=False)
    ply = next((ply for ply, (a, b) in enumerate(moves) if a != b), len(once.line(game)))
    return {"games": len(differing), "of": len(once), "number": game // once.places, "ply": ply}
