"""Games that are written down move by move, to be played again under later rules."""

import heapq
import json
import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...envs.core import Batch, Game, Legal, Positions, draw
from ...envs.user.blame import attempt
from ..encoding.encoding import Encoding
from ..encoding.layout import plain

_WAVE = 16
"""The games that are played in step."""
_MOST_PLIES = 1500
_POSITION_COST = 400
"""A position costs as much time to play again as this many characters cost to compare."""
_MOST_GAME_COST = 1_000_000
"""A game is broken off at this cost, in the units of `Moment.cost`."""
_TOKEN = re.compile(r'"[^"]*"|(?<![\d.])-?\d{1,4}(?![\d.])')
"""The words and the small whole numbers of an observation, either of which may name a card."""
_WANDER_ONE_IN = 16


class Moment(NamedTuple):
    """One position of a recorded game, and the move that was made in it."""

    seat: int | None
    """The seat to move, or None at the end of the game."""
    scores: Sequence[float]
    """Each seat's score. It is empty if the game has none."""
    winner: int | None = None
    legal: Sequence[int] = ()
    """In rising order, since the order in which a game lists them means nothing to a network."""
    names: Sequence[str] = ()
    """The name of each action in `legal`."""
    observation: str = "null"
    """What the seat to move saw, as JSON. It is null for a network that reads only features."""
    move: int | None = None
    """None where the game ended, or was broken off."""
    features: Sequence[float] = ()
    """The features of `move`."""

    @property
    def cost(self) -> int:
        """A measure of the space that it takes and the time to check it, that needs no clock."""
        actions = sum(map(len, self.names)) + 8 * (len(self.legal) + len(self.features))
        return _POSITION_COST + len(self.observation) + actions

    def name_of(self, action: int) -> str:
        return self.names[self.legal.index(action)]


class Playthrough(NamedTuple):
    seed: int
    moments: list[Moment]

    @property
    def cost(self) -> int:
        return sum(moment.cost for moment in self.moments)


Policy = Callable[[Batch, Positions, Sequence[int], Legal], Sequence[int]]
"""A move for each position, given the seats to move and the legal actions."""
_Features = dict[int, np.ndarray]
"""The row of features of each legal action."""
_Chooser = Callable[[int, int, Moment], int | None]
"""The move in a moment, given the game's seed and the ply, or None to break the game off."""


class _Budget(NamedTuple):
    """Sums of `Moment.cost`."""

    usual: int
    """Games are kept up to this cost even if they show nothing new."""
    most: int
    """Games that show something new are kept up to this cost."""
    searched: int
    """The games that are played to choose from."""


_RANDOM_BUDGET = _Budget(usual=400_000, most=2_000_000, searched=4_000_000)
_POLICY_BUDGET = _Budget(usual=150_000, most=400_000, searched=400_000)
_MOST_GAMES = 1024
_FIRST_POLICY_SEED = 1_000_000


def record_games(game: Game, encoding: Encoding, policy: Policy | None = None) -> list[Playthrough]:
    """A few dozen games that between them show as much of `game` as they can.

    They are chosen from many, so that a rare card is played in at least one. Without a `policy`
    the moves are random. With a trained one, the games reach what only skill reaches.
    """
    budget, first_seed = (_POLICY_BUDGET, _FIRST_POLICY_SEED) if policy else (_RANDOM_BUDGET, 0)
    times_played: Counter[str] = Counter()
    spent: Counter[int] = Counter()

    def choose(seed: int, ply: int, moment: Moment) -> int | None:
        spent[seed] += moment.cost
        if ply >= _MOST_PLIES or spent[seed] > _MOST_GAME_COST:
            return None
        if moment.move is not None and draw(seed + 1, ply) % _WANDER_ONE_IN:
            return moment.move
        options = moment.legal
        if seed % 2:  # Half of the games seek out the moves that have been made least.
            times = [times_played[name] for name in moment.names]
            fewest = min(times)
            options = [action for action, n in zip(options, times, strict=True) if n == fewest]
        move = options[draw(seed, ply) % len(options)]
        times_played[moment.name_of(move)] += 1
        return move

    played: list[Playthrough] = []
    for first in range(first_seed, first_seed + _MOST_GAMES, _WAVE):
        played += _play(game, encoding, range(first, first + _WAVE), choose, policy)
        if spent.total() >= budget.searched:
            break
    return _most_telling(played, budget)


def replay(game: Game, encoding: Encoding, recorded: Sequence[Playthrough]) -> list[Playthrough]:
    """The same seeds and moves under today's rules. A game stops where its move is not legal."""
    moments = dict(recorded)

    def choose(seed: int, ply: int, moment: Moment) -> int | None:
        move = moments[seed][ply].move if ply < len(moments[seed]) else None
        return move if move in moment.legal else None

    return _play(game, encoding, [*moments], choose)


def _play(
    game: Game,
    encoding: Encoding,
    seeds: Sequence[int],
    choose: _Chooser,
    policy: Policy | None = None,
) -> list[Playthrough]:
    """Play a game from each seed. A moment comes to `choose` with the policy's move in it."""
    batch, played = game.batch(), {seed: Playthrough(seed, []) for seed in seeds}
    for group in [seeds] if game.plays_in_step else [[seed] for seed in seeds]:
        live, ply = dict(zip(group, batch.start(group), strict=True)), 0
        while live:
            moments = _look(batch, encoding, [*live.values()], policy)
            moves = {}
            for seed, (moment, features) in zip(live, moments, strict=True):
                move = None if moment.seat is None else choose(seed, ply, moment)
                row = features[move].tolist() if move in features else ()
                played[seed].moments.append(moment._replace(move=move, features=row))
                if move is not None:
                    moves[seed] = move
            live, ply = {seed: live[seed] for seed in moves}, ply + 1
            if live:
                batch.play([*live.values()], [*moves.values()])
    return [*played.values()]


def _look(
    batch: Batch, encoding: Encoding, positions: Positions, policy: Policy | None
) -> list[tuple[Moment, _Features]]:
    """Each position as a moment in which no move has been chosen, but for the policy's."""
    movers = batch.movers(positions)
    scores = batch.scores(positions) if batch.game.has_score else [()] * len(positions)
    over = [position for position, seat in zip(positions, movers, strict=True) if seat is None]
    going = [position for position, seat in zip(positions, movers, strict=True) if seat is not None]
    endings = iter(batch.results(over) if over else ())
    turns = iter(_turns(batch, encoding, going, policy) if going else ())
    found = []
    for seat, points in zip(movers, scores, strict=True):
        moment, features = (Moment(None, (), next(endings)[0]), {}) if seat is None else next(turns)
        found.append((moment._replace(scores=[*map(float, points)]), features))
    return found


def _turns(
    batch: Batch, encoding: Encoding, positions: Positions, policy: Policy | None
) -> list[tuple[Moment, _Features]]:
    """As `_look`, for unfinished games, and without their scores."""
    seats = [seat or 0 for seat in batch.movers(positions)]
    legal = [[*map(int, actions)] for actions in batch.legal(positions)]
    names = iter(batch.names(positions, legal))
    views = batch.observations(positions, seats) if encoding.observation else [None] * len(seats)
    texts = attempt("copying observation(seat)", list, map(_as_json, views))
    rows = iter(encoding.features_in(batch, positions, legal) if encoding.features else ())
    moves = policy(batch, positions, seats, legal) if policy else [None] * len(seats)
    found = []
    for seat, actions, text, move in zip(seats, legal, texts, moves, strict=True):
        rising, their_names = zip(*sorted(zip(actions, names, strict=False)), strict=True)
        moment = Moment(seat, (), None, [*rising], [*their_names], text, move)
        found.append((moment, dict(zip(actions, rows, strict=False))))
    return found


_as_json = json.JSONEncoder(default=plain, separators=(",", ":")).encode


def _most_telling(played: Sequence[Playthrough], budget: _Budget) -> list[Playthrough]:
    """Keep taking the game that shows the most that is new for its cost."""
    sights, costs = [*map(_things_shown, played)], [each.cost for each in played]
    queue = [(-len(shown) / costs[index], index) for index, shown in enumerate(sights)]
    heapq.heapify(queue)
    covered: set[Hashable] = set()
    kept, spent = [], 0
    while queue:
        rank, index = heapq.heappop(queue)
        if (present_rank := -len(sights[index] - covered) / costs[index]) > rank:
            heapq.heappush(queue, (present_rank, index))
        elif not kept or spent + costs[index] <= (budget.most if present_rank else budget.usual):
            kept.append(index)
            covered |= sights[index]
            spent += costs[index]
    return [played[index] for index in sorted(kept)]


def _things_shown(game: Playthrough) -> set[Hashable]:
    """Its moves, its result, and whatever came into a seat's view or left it, as cards do."""
    shown: set[Hashable] = {("winner", game.moments[-1].winner)}
    shown |= {("move", each.name_of(each.move)) for each in game.moments if each.move is not None}
    for seat in (0, 1):
        views = [{*_TOKEN.findall(m.observation)} for m in game.moments if m.seat == seat]
        for before, after in pairwise([set(), *views]):
            shown |= {("came", token) for token in after - before}
            shown |= {("left", token) for token in before - after}
    return shown
