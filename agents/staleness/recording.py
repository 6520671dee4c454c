"""Recording games move by move, and replaying them under later rules.

A network carries such a record, to tell whether its game has changed. Its `Encoding` says whether
observations are recorded, and which features. A `Batch` reads and plays many positions at once.
"""

import heapq
import json
import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...envs.core import Batch, Game, LegalActions, Positions, Winner, draw, random_action
from ...envs.user.blame import attempt
from ..encoding.encoding import Encoding
from ..encoding.layout import plain

_BATCH_GAMES = 16
"""This many games are played in lockstep."""
_MOST_PLIES = 1500
_POSITION_COST = 400
"""A position costs as much time to play again as this many characters cost to compare."""
_NUMBER_COST = 8
_MOST_GAME_COST = 1_000_000
"""A game is broken off at this cost, in the units of `RecordedPosition.cost`."""
_TOKEN = re.compile(r'"[^"]*"|(?<![\d.])-?\d{1,4}(?![\d.])')
"""This finds an observation's words and small whole numbers, either of which may name a card."""
_EXPLORE_ONE_IN = 16
"""One in this many of a policy's moves is replaced by a random one."""


class RecordedPosition(NamedTuple):
    """One position of a recorded game, and the move that was made in it.

    A network's file stores the fields by their order, which must not change.
    """

    seat: int | None
    """This seat is to move. It is None at the end of the game."""
    scores: Sequence[float]
    """These are the seats' scores, or empty if the game has none."""
    winner: Winner = None
    legal: Sequence[int] = ()
    """The legal actions are sorted, since the order in which a game lists them means nothing."""
    names: Sequence[str] = ()
    """Each action in `legal` has its name here."""
    observation: str = "null"
    """The seat to move saw this JSON. It is null for a network that reads only features."""
    move: int | None = None
    """This is None where the game ended, or was broken off."""
    features: Sequence[float] = ()
    """These are the features of `move`."""

    @property
    def cost(self) -> int:
        """Return a rough cost of storing and replaying this position, counted in characters."""
        actions = sum(map(len, self.names)) + _NUMBER_COST * (len(self.legal) + len(self.features))
        return _POSITION_COST + len(self.observation) + actions

    def name_of(self, action: int) -> str:
        """Return the name of a legal action."""
        return self.names[self.legal.index(action)]


class Playthrough(NamedTuple):
    """One recorded game: the seed that started it, and every position in it."""

    seed: int
    positions: list[RecordedPosition]

    @property
    def cost(self) -> int:
        """Return the total cost of the game's positions."""
        return sum(record.cost for record in self.positions)


ActionNames = Mapping[int, Counter[str]]
"""For each action's number, this counts the positions in which it had each name."""
Policy = Callable[[Batch, Positions, Sequence[int], LegalActions], Sequence[int]]
"""A policy gives a move for each position, given the seats to move and the legal actions."""
_Features = dict[int, np.ndarray]
"""This maps each legal action to its row of features."""
_Chooser = Callable[[int, int, RecordedPosition], int | None]
"""Given the game's seed, the ply and the position, this gives a move, or None to stop."""


class _Budget(NamedTuple):
    """Limits on recording, each of which is a sum of `RecordedPosition.cost`."""

    usual: int
    """Games are kept up to this cost even if they show nothing new."""
    most: int
    """Games that show something new are kept up to this cost."""
    searched: int
    """Games are played up to this cost, to choose from."""


_RANDOM_BUDGET = _Budget(usual=400_000, most=2_000_000, searched=4_000_000)
_POLICY_BUDGET = _Budget(usual=150_000, most=400_000, searched=400_000)
_MOST_GAMES = 1024
_FIRST_POLICY_SEED = 1_000_000


def record_games(
    game: Game, encoding: Encoding, policy: Policy | None = None, part: float = 1
) -> list[Playthrough]:
    """Return a few dozen recorded games that between them show as much of `game` as they can.

    They are chosen from many, so that a rare card is played in at least one. Without a `policy` the
    moves are random. A trained one makes most of the moves, to reach positions that need skill.
    Only this `part` of the usual number are played to choose from.
    """
    budget, first_seed = (_POLICY_BUDGET, _FIRST_POLICY_SEED) if policy else (_RANDOM_BUDGET, 0)
    times_played: Counter[str] = Counter()
    spent: Counter[int] = Counter()

    def choose(seed: int, ply: int, record: RecordedPosition) -> int | None:
        """Return the policy's move or a random one, or None if the game has grown too long."""
        spent[seed] += record.cost
        if ply >= _MOST_PLIES or spent[seed] > _MOST_GAME_COST:
            return None
        if record.move is not None and draw(seed + 1, ply) % _EXPLORE_ONE_IN:
            return record.move
        options = record.legal
        if seed % 2:  # Half of the games seek out the moves that have been made least.
            times = [times_played[name] for name in record.names]
            fewest = min(times)
            options = [action for action, n in zip(options, times, strict=True) if n == fewest]
        move = random_action(options, seed, ply)
        times_played[record.name_of(move)] += 1
        return move

    played: list[Playthrough] = []
    for first in range(first_seed, first_seed + _MOST_GAMES, _BATCH_GAMES):
        played += _play(game, encoding, range(first, first + _BATCH_GAMES), choose, policy)
        if spent.total() >= part * budget.searched:
            break
    return _select_by_coverage(played, budget)


def replay(game: Game, encoding: Encoding, recorded: Sequence[Playthrough]) -> list[Playthrough]:
    """Return the recorded games played again under the rules of `game`, with the same seeds.

    A game stops where its recorded move is not legal.
    """
    records = dict(recorded)

    def choose(seed: int, ply: int, record: RecordedPosition) -> int | None:
        """Return the recorded move at `ply`, or None if there is none or it is no longer legal."""
        move = records[seed][ply].move if ply < len(records[seed]) else None
        return move if move in record.legal else None

    return _play(game, encoding, [*records], choose)


def _play(
    game: Game,
    encoding: Encoding,
    seeds: Sequence[int],
    choose: _Chooser,
    policy: Policy | None = None,
) -> list[Playthrough]:
    """Play and record a game from each seed, with the moves that `choose` gives.

    A position comes to `choose` with the move of `policy` filled in, if there is a policy.
    """
    batch, played = game.batch(), {seed: Playthrough(seed, []) for seed in seeds}
    for group in [seeds] if game.plays_in_step else [[seed] for seed in seeds]:
        live, ply = dict(zip(group, batch.start(group), strict=True)), 0
        while live:
            records = _record_positions(batch, encoding, [*live.values()], policy)
            moves = {}
            for seed, (record, features) in zip(live, records, strict=True):
                move = None if record.seat is None else choose(seed, ply, record)
                row = features[move].tolist() if move in features else ()
                played[seed].positions.append(record._replace(move=move, features=row))
                if move is not None:
                    moves[seed] = move
            live, ply = {seed: live[seed] for seed in moves}, ply + 1
            if live:
                batch.play([*live.values()], [*moves.values()])
    return [*played.values()]


def _record_positions(
    batch: Batch, encoding: Encoding, positions: Positions, policy: Policy | None
) -> list[tuple[RecordedPosition, _Features]]:
    """Return a record of each position, finished or not, with its legal actions' features.

    A record's move is the policy's, or None without a policy.
    """
    movers = batch.movers(positions)
    scores = batch.scores(positions) if batch.game.has_score else [()] * len(positions)
    finished = [position for position, seat in zip(positions, movers, strict=True) if seat is None]
    unfinished = [
        position for position, seat in zip(positions, movers, strict=True) if seat is not None
    ]
    endings = iter(batch.results(finished) if finished else ())
    unfinished_records = iter(
        _record_unfinished(batch, encoding, unfinished, policy) if unfinished else ()
    )
    found = []
    for seat, points in zip(movers, scores, strict=True):
        if seat is None:
            winner, _ = next(endings)
            record, features = RecordedPosition(seat=None, scores=(), winner=winner), {}
        else:
            record, features = next(unfinished_records)
        found.append((record._replace(scores=[*map(float, points)]), features))
    return found


def _record_unfinished(
    batch: Batch, encoding: Encoding, positions: Positions, policy: Policy | None
) -> list[tuple[RecordedPosition, _Features]]:
    """Return a record of each unfinished position, without scores, and its actions' features."""
    seats = [seat or 0 for seat in batch.movers(positions)]
    legal = [[*map(int, actions)] for actions in batch.legal(positions)]
    names = iter(batch.names(positions, legal))
    views = batch.observations(positions, seats) if encoding.observation else [None] * len(seats)
    texts = attempt("copying observation(seat)", list, map(_as_json, views))
    rows = iter(encoding.features_in(batch, positions, legal) if encoding.features else ())
    moves = policy(batch, positions, seats, legal) if policy else [None] * len(seats)
    found = []
    for seat, actions, text, move in zip(seats, legal, texts, moves, strict=True):
        sorted_actions, sorted_names = zip(*sorted(zip(actions, names, strict=False)), strict=True)
        record = RecordedPosition(
            seat,
            scores=(),
            legal=[*sorted_actions],
            names=[*sorted_names],
            observation=text,
            move=move,
        )
        found.append((record, dict(zip(actions, rows, strict=False))))
    return found


_as_json = json.JSONEncoder(default=plain, separators=(",", ":")).encode


def _select_by_coverage(played: Sequence[Playthrough], budget: _Budget) -> list[Playthrough]:
    """Return the games that show the most within `budget`, chosen greedily.

    Each step takes the game that shows the most that is new for its cost.
    """
    coverages, costs = [*map(_coverage, played)], [each.cost for each in played]
    queue = [(-len(shown) / costs[index], index) for index, shown in enumerate(coverages)]
    heapq.heapify(queue)
    covered: set[Hashable] = set()
    kept, spent = [], 0
    while queue:
        rank, index = heapq.heappop(queue)
        # A rank may be out of date, since games that were kept later cover some of the same.
        if (present_rank := -len(coverages[index] - covered) / costs[index]) > rank:
            heapq.heappush(queue, (present_rank, index))
        elif not kept or spent + costs[index] <= (budget.most if present_rank else budget.usual):
            kept.append(index)
            covered |= coverages[index]
            spent += costs[index]
    return [played[index] for index in sorted(kept)]


def _coverage(game: Playthrough) -> set[Hashable]:
    """Return what a game shows: its moves, its result, and what entered or left a seat's view."""
    shown: set[Hashable] = {("winner", game.positions[-1].winner)}
    shown |= {("move", each.name_of(each.move)) for each in game.positions if each.move is not None}
    for seat in {each.seat for each in game.positions} - {None}:
        views = [{*_TOKEN.findall(m.observation)} for m in game.positions if m.seat == seat]
        for before, after in pairwise([set(), *views]):
            shown |= {("appeared", token) for token in after - before}
            shown |= {("left", token) for token in before - after}
    return shown
