"""A batch of games between two seats, as work for an arena."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from ...agents.core import Agent, PlayerFailure
from ...envs.core import CHANCE, State, game_seeds
from ...envs.io import digest
from ...envs.user.data_files import DataFiles, data_files
from ..play import Watcher, play_in_step, width_in_step
from ..running import RUN_ID, Work, lent_agent
from .row_use import RowUse
from .setup import Setup
from .tally import OddRank, Tally

JOB_GAMES = 50
_SPOT_CHECKS = 12


class Simulation(Work[Tally]):
    """`rows=False` leaves out the counts of rows and cards, which a sweep has no use for."""

    totals_type = Tally

    def __init__(self, setup: Setup, rows: bool = True, job_games: int = JOB_GAMES) -> None:
        self.setup, self._rows, self._job_games = setup, rows, job_games
        self.key = digest([setup.game.identity(), setup.settings(), rows])
        self.has_luck = setup.game.has_luck  # Found here, once, and not by every worker.
        self.total = setup.deal.games
        self.tally = Tally()

    def jobs(self) -> Iterator[Callable[[], Tally]]:
        for start in range(self.done, self.total, self._job_games):
            count = min(self._job_games, self.total - start)
            yield self._job(start, count)

    def _job(self, start: int, count: int) -> Callable[[], Tally]:
        setup = replace(self.setup, ladder=None, card_list=None)
        return partial(_play, setup, start, count, self._rows, RUN_ID, self.key)

    def data_files(self) -> DataFiles:
        return data_files(self.setup.game)

    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        for kind, games in self.tally.odd.items():
            for game in games:
                yield partial(_is_as_odd, self._job(game[1], 1), kind, game)
        for number in range(min(self.done, _SPOT_CHECKS)):
            yield partial(_was_seen, self._job(number, 1), self.tally)

    def add(self, result: Tally) -> None:
        self.tally.merge(result)
        self.done = self.tally.games

    def save(self) -> Tally:
        return self.tally

    def load(self, saved: Tally) -> None:
        self.tally, self.done = saved, saved.games


def seated(setup: Setup, run: str, key: str, stack: ExitStack) -> list[Agent]:
    """The two agents, which a worker keeps from one job of the work `key` to the next."""
    return [
        stack.enter_context(lent_agent(run, key, player, setup.game, f"seat {seat}/")).in_seat(seat)
        for seat, player in enumerate(setup.players)
    ]


def batch_games(
    setup: Setup, agents: Sequence[Agent], deals: Sequence[list[int]], start: int,
    watch: Watcher | None = None, prepare: Callable[[int, State], None] | None = None,
) -> Iterator[tuple[State, list[int]]]:  # fmt: skip
    """Each deal's last state and moves. `prepare` takes a deal's index and its first state."""
    game, deal = setup.game, setup.deal
    batch, width = game.batch(), width_in_step(game, agents)

    def begin(first: int, positions: list[Any]) -> None:
        if prepare:
            for index, position in enumerate(positions, first):
                prepare(index, batch.state(position))

    for first in range(0, len(deals), width):
        part = deals[first : first + width]
        games = play_in_step(
            batch, agents, part, deal.opening_plies, deal.move_cap, True, watch,
            prepare=partial(begin, first),
        )  # fmt: skip
        for number, played in enumerate(games, start + first):
            if error := played.forfeit:
                raise PlayerFailure(
                    f"player {setup.names[error.seat]!r} failed: {error}\nPosition: game {number}, "
                    f"seat {error.seat}, after moves {error.moves}\n{error.position}".rstrip()
                )
            yield batch.state(played.position), played.moves


def _play(setup: Setup, start: int, count: int, rows: bool, run: str, key: str) -> Tally:
    game, tally = setup.game, Tally()
    with ExitStack() as stack:
        agents = seated(setup, run, key, stack)
        use = RowUse(game, agents, setup.deal.opening_plies, tally)
        deals = game_seeds(setup.deal.seed, game.board, start, count).tolist()
        games = batch_games(setup, agents, deals, start, use.watch if rows else None)
        for number, (seeds, ended) in enumerate(zip(deals, games, strict=True), start):
            tally.count(game, number, seeds[CHANCE], *ended, with_cards=rows)
        use.flush()
    return tally


def _is_as_odd(job: Callable[[], Tally], kind: str, game: OddRank) -> bool:
    return job().odd.get(kind) == [game]


def _was_seen(job: Callable[[], Tally], before: Tally) -> bool:
    """A tally keeps only its smallest digests, so a larger one can't be held against it."""
    [digest] = job().seen
    return digest in before.seen or (
        before.distinct > len(before.seen) and digest > max(before.seen)
    )
