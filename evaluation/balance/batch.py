"""Playing a batch of games with a fixed player in each seat, as work for an `Arena`.

An arena runs the jobs on worker processes, and saves the tally so that a run can be resumed. The
*odd* games of a batch are the extreme ones that its tally keeps, such as the longest. A game's
*digest* is a hash of its moves, luck and result.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from ...agents.core import Agent, PlayerFailure
from ...envs.core import CHANCE, State, game_seeds
from ...envs.io import digest
from ...envs.user.data_files import DataFiles, data_files
from ..play import Watcher, play_in_step, width_in_step
from ..running import RUN_ID, Work, lent_agent
from .metrics import Metrics, summarise
from .row_use import RowCounter
from .setup import Setup
from .tally import RankedGame, Tally

_GAMES_PER_JOB = 50
_SPOT_CHECKED_GAMES = 12
"""A resumed run plays this many of its first games again, besides the odd ones."""


class Simulation(Work[Tally]):
    """The work of playing a setup's games and tallying their metrics.

    `count_usage=False` saves time by not counting the use of each card, or of each row of a
    player's table of weights.
    """

    totals_type = Tally

    def __init__(
        self, setup: Setup, count_usage: bool = True, games_per_job: int = _GAMES_PER_JOB
    ) -> None:
        self.setup, self._count_usage, self._games_per_job = setup, count_usage, games_per_job
        self.key = digest([setup.game.identity(), setup.settings(), count_usage])
        # The game keeps the answer, so asking here spares every worker the experiment.
        self.has_luck = setup.game.has_luck
        self.total = setup.deal.games
        self.tally = Tally()

    def metrics(self) -> Metrics:
        """Return the metrics of the games that have been played."""
        return summarise(self.setup, self.tally)

    def jobs(self) -> Iterator[Callable[[], Tally]]:
        """Yield a job for each block of games that is still to be played."""
        for start in range(self.done, self.total, self._games_per_job):
            yield self._job(start, min(self._games_per_job, self.total - start))

    def _job(self, start: int, count: int) -> Callable[[], Tally]:
        """Return a job that plays and tallies `count` games, from game number `start`."""
        setup = self.setup.for_workers()
        return partial(_tally_games, setup, start, count, self._count_usage, RUN_ID, self.key)

    def data_files(self) -> DataFiles:
        """Return the data files that the game's rules read."""
        return data_files(self.setup.game)

    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        """Yield jobs that check that the odd games and the first few games repeat as saved."""
        for kind, games in self.tally.odd.items():
            for game in games:
                yield partial(_odd_game_repeats, self._job(game.number, 1), kind, game)
        for number in range(min(self.done, _SPOT_CHECKED_GAMES)):
            yield partial(_game_is_in_tally, self._job(number, 1), self.tally)

    def add(self, result: Tally) -> None:
        """Merge one job's tally into the batch's."""
        self.tally.merge(result)
        self.done = self.tally.games

    def save(self) -> Tally:
        """Return the tally so far, for the arena to save."""
        return self.tally

    def load(self, saved: Tally) -> None:
        """Carry on from a saved tally."""
        self.tally, self.done = saved, saved.games


def borrow_agents(setup: Setup, run_id: str, key: str, stack: ExitStack) -> list[Agent]:
    """Return each seat's agent from this worker's cache, on loan until `stack` closes.

    The worker reuses the agents for all jobs that give the same `run_id` and `key`.
    """
    agents = []
    for seat, player in enumerate(setup.players):
        agent = stack.enter_context(lent_agent(run_id, key, player, setup.game, f"seat {seat}/"))
        agents.append(agent.in_seat(seat))
    return agents


def play_batch_games(
    setup: Setup,
    agents: Sequence[Agent],
    seeds: Sequence[list[int]],
    first_number: int,
    watch: Watcher | None = None,
    prepare: Callable[[int, State], None] | None = None,
) -> Iterator[tuple[State, list[int]]]:
    """Play a game for each row of `seeds`, and yield each game's last state and its moves.

    `agents` is by seat, and `seeds` has rows from `game_seeds`. `watch` is shown the state, the ply
    and the action before each move. `prepare` may change a game before its first move, given its
    index in `seeds` and its state. If a player fails, raise `PlayerFailure`, whose message counts
    games from `first_number`.
    """
    game, deal = setup.game, setup.deal
    batch, width = game.batch(), width_in_step(game, agents)

    def prepare_group(offset: int, positions: list[Any]) -> None:
        """Apply `prepare` to each of a group of games, the first of which is at index `offset`."""
        if prepare:
            for index, position in enumerate(positions, offset):
                prepare(index, batch.state(position))

    for offset in range(0, len(seeds), width):
        games = play_in_step(
            batch,
            agents,
            seeds[offset : offset + width],
            deal.opening_plies,
            deal.move_cap,
            forfeits=True,
            watch=watch,
            prepare=partial(prepare_group, offset),
        )
        for number, played in enumerate(games, first_number + offset):
            if error := played.forfeit:
                raise PlayerFailure(
                    f"player {setup.names[error.seat]!r} failed: {error}\nPosition: game {number}, "
                    f"seat {error.seat}, after moves {error.moves}\n{error.position}".rstrip()
                )
            yield batch.state(played.position), played.moves


def _tally_games(
    setup: Setup, start: int, count: int, count_usage: bool, run_id: str, key: str
) -> Tally:
    """Play `count` games of the batch, from game number `start`, and return their tally.

    `count_usage` is as for `Simulation`, and `run_id` and `key` are as for `borrow_agents`.
    """
    game, tally = setup.game, Tally()
    with ExitStack() as stack:
        agents = borrow_agents(setup, run_id, key, stack)
        row_counter = RowCounter(game, agents, setup.deal.opening_plies, tally)
        seeds = game_seeds(setup.deal.seed, game.board, start, count).tolist()
        watch = row_counter.watch if count_usage else None
        games = play_batch_games(setup, agents, seeds, start, watch)
        for number, (own_seeds, (state, moves)) in enumerate(zip(seeds, games, strict=True), start):
            tally.add_game(game, number, own_seeds[CHANCE], state, moves, with_cards=count_usage)
        row_counter.flush()
    return tally


def _odd_game_repeats(replay: Callable[[], Tally], kind: str, game: RankedGame) -> bool:
    """Return whether the job `replay` gives the saved odd `game` of this `kind` again."""
    return replay().odd.get(kind) == [game]


def _game_is_in_tally(replay: Callable[[], Tally], saved: Tally) -> bool:
    """Return whether the one game that the job `replay` plays could be among the `saved` games.

    A full tally keeps only its smallest digests, so a larger digest is no sign of a change.
    """
    [game_digest] = replay().seen
    has_dropped_digests = saved.distinct > len(saved.seen)
    return game_digest in saved.seen or (has_dropped_digests and game_digest > max(saved.seen))
