"""The search for the smallest change to a game's numbers that brings its metrics within targets.

A point has a value for each parameter that may vary, and the start is the point of their current
values. Each time that a point goes up a level, its games double.

First, points all over the ranges get a few games each: on a grid if it is small, and otherwise by
CMA-ES with a margin, which suits whole numbers. The best of them then race by successive halving:
the worse half drops out each time that the games double. Last, the winner races its neighbours,
until none is better.

All points are played with the same seeds, so a few games mislead about all of them in much the same
way. The leader, which won the last race, plays many games. The error of its first few is subtracted
from every other point's metrics, as a control variate.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from cmaes import CMAwM

from ...envs.core import InputError, derive
from ..balance.batch import Simulation
from ..balance.metrics import estimate_metric
from ..balance.parameters import Point, with_parameters
from ..balance.setup import Setup
from ..balance.sides import SPREAD, has_spread, side_metrics
from ..balance.tally import Tally
from ..running import Arena
from .goal import Goal

_TOP_LEVEL = 5
"""A point's games double with each level, from level 0. Only a race's winner reaches this one."""
_RACE_LEVELS = (1, 2, 3)
_CONFIRMATION_RATIO = 48
"""The confirmation has this many times the games of level 0."""
_MIN_FIRST_GAMES = 8
_MAX_GRID_POINTS = 40
"""If the parameters are whole numbers with at most this many combinations, all are tried."""
_LINE_POINTS = 21
"""A single parameter with more values than that is tried at this many, evenly spaced."""
_POPULATION, _MAX_GENERATIONS, _FIRST_SIGMA = 10, 40, 0.2
"""These configure CMA-ES. Its sigma is a fraction of each parameter's range."""
_FIRST_RACERS = 12
_RIVALS = 3
"""This many of the best points so far join each race of the leader's neighbours."""
_MAX_NEIGHBOUR_RACES = 10
_FIRST_STEP, _STEP_DIVISOR, _MIN_STEP = 1 / 16, 3, 1 / 100
"""A neighbour is this fraction of a range away. The step shrinks whenever the leader stays."""
_CHANGE_COST = 0.5
"""Moving every parameter across its range costs this. Only just meeting a target costs about 1."""


class GoalSearch:
    """A search for the point with the lowest cost, which keeps the games of each point it tries."""

    def __init__(self, goal: Goal, arena: Arena) -> None:
        self._goal, self._arena, self._parameters = goal, arena, goal.parameters
        self._first_games = max(goal.setup.deal.games // _CONFIRMATION_RATIO, _MIN_FIRST_GAMES)
        self._start = tuple(
            each.current if each.low <= each.current <= each.high else each.nearest(each.current)
            for each in goal.parameters
        )
        self._setups: dict[Point, Setup | None] = {}
        self._tallies: dict[Point, Tally] = {}
        seating = goal.setup.game.seating
        self._side_metrics = side_metrics(seating) if has_spread(seating) else []
        targeted = [target.metric for target in goal.targets]
        derived = [SPREAD] if self._side_metrics else []
        self._measured = [name for name in targeted if name not in derived] + self._side_metrics
        """These means are kept. The sides' spread is no mean, and is worked out from theirs."""
        self._metrics_by_level: dict[Point, list[np.ndarray]] = {}
        """Each array holds the `_measured` metrics, over a point's games up to that level."""
        self._leader: Point | None = None

    @property
    def points_tried(self) -> int:
        """Return the number of points at which games have been played."""
        return len(self._tallies)

    def find_best(self) -> Point:
        """Run the whole search, and return the best point."""
        self._explore()

        # Race the unchanged game against the most promising points.
        leaders = [self._race([self._start, *self._ranked_points()[: _FIRST_RACERS - 1]])]

        # Race the leader against its neighbours, and look closer whenever it stays ahead.
        step = _FIRST_STEP
        for _ in range(min(3 + len(self._parameters), _MAX_NEIGHBOUR_RACES)):
            leader = leaders[-1]
            others = [*self._neighbours(leader, step), *self._ranked_points()[:_RIVALS]]
            leaders.append(winner := self._race([leader, *others]))
            if winner == leader and (step := step / _STEP_DIVISOR) < _MIN_STEP:
                break
        return min(leaders, key=self._cost)

    def _explore(self) -> None:
        """Play a few games at points all over the ranges: a full grid, a line, or by CMA-ES."""
        parameters = self._parameters
        spans = np.array([each.span for each in parameters], float)
        self._play_to_level([self._start], 0)
        if all(each.is_integer for each in parameters) and np.prod(spans + 1) <= _MAX_GRID_POINTS:
            ranges = (range(int(each.low), int(each.high) + 1) for each in parameters)
            self._play_to_level(product(*ranges), 0)
        elif len(parameters) == 1:
            [only] = parameters
            values = np.linspace(only.low, only.high, _LINE_POINTS).tolist()
            self._play_to_level(((only.nearest(value),) for value in values), 0)
        else:
            optimiser = CMAwM(
                mean=np.array(self._start, float),
                sigma=_FIRST_SIGMA,
                bounds=np.array([(each.low, each.high) for each in parameters], float),
                steps=np.array([each.is_integer for each in parameters], float),
                seed=derive(self._goal.setup.deal.seed, "optimiser") % 2**32,
                population_size=_POPULATION,
                cov=np.diag(spans**2),
            )
            for _ in range(min(1 + 2 * len(parameters), _MAX_GENERATIONS)):
                # Each sample has values to evaluate, and their unrounded form for the optimiser.
                samples = [optimiser.ask() for _ in range(_POPULATION)]
                points = [self._nearest_point(values.tolist()) for values, _ in samples]
                self._play_to_level(points, 0)
                costs = map(self._cost, points)
                optimiser.tell([(raw, cost) for (_, raw), cost in zip(samples, costs, strict=True)])

    def _race(self, points: Sequence[Point]) -> Point:
        """Find the best of `points` by successive halving, make it the leader, and return it."""
        racers = list(dict.fromkeys(points))
        for level in _RACE_LEVELS:
            self._play_to_level(racers, level)
            racers = sorted(racers, key=self._cost)[: math.ceil(len(racers) / 2)]
        winner = racers[0]
        self._play_to_level([winner], _TOP_LEVEL)
        if winner != self._leader:
            self._arena.note(f"Tried {self.points_tried}. Best so far: {self._describe(winner)}")
        self._leader = winner
        return winner

    def _cost(self, point: Point) -> float:
        """Return how bad `point` is, judging by the games that it has played so far.

        This adds up the squared distances by which its metrics miss their targets, and a penalty
        for its distance from the current values. It is infinite if the point has no games, or they
        lack a target's metric.
        """
        own = self._metrics_by_level.get(point)
        if not own or np.isnan(own[-1]).any():
            return math.inf
        # Correct for the luck of these few deals, by how far they misled about the leader.
        leaders, level = self._metrics_by_level.get(self._leader or (), own), len(own) - 1
        corrected = own[level] + np.nan_to_num(leaders[-1] - leaders[level])
        metrics = dict(zip(self._measured, corrected.tolist(), strict=True))
        if rates := [metrics[name] for name in self._side_metrics]:
            metrics[SPREAD] = max(rates) - min(rates)
        misses = [
            target.distance_outside(metrics[target.metric], inset) / inset
            for target, inset in zip(self._goal.targets, self._goal.insets, strict=True)
        ]
        moves = [
            abs(value - parameter.current) / parameter.span
            for parameter, value in zip(self._parameters, point, strict=True)
        ]
        return sum(miss**2 for miss in misses) + _CHANGE_COST * sum(moves) / len(moves)

    def _ranked_points(self) -> list[Point]:
        """Return every point that has been tried, in order of rising `_cost`."""
        return sorted(self._tallies, key=self._cost)

    def _neighbours(self, point: Point, step: float) -> list[Point]:
        """Return the points that differ from `point` in one parameter.

        That parameter is put back to its start, or moved either way by `step` times its range.
        """
        neighbours = []
        for index, (parameter, value) in enumerate(zip(self._parameters, point, strict=True)):
            distance = max(step * parameter.span, 1 if parameter.is_integer else 0)
            for other in (self._start[index], value - distance, value + distance):
                neighbours.append(self._nearest_point([*point[:index], other, *point[index + 1 :]]))
        return neighbours

    def _nearest_point(self, values: Iterable[float]) -> Point:
        """Return `values` rounded and clipped to their ranges, except any at their start."""
        return tuple(
            start if value == start else parameter.nearest(value)
            for parameter, value, start in zip(self._parameters, values, self._start, strict=True)
        )

    def _describe(self, point: Point) -> str:
        """Return a point's parameters and their values as text, as in "actions 2, speed 1.5"."""
        values = zip(self._parameters, point, strict=True)
        return ", ".join(f"{parameter.name} {value:g}" for parameter, value in values)

    def _games_at(self, level: int) -> int:
        """Return the number of games that a point has played in all, once it reaches `level`."""
        return self._first_games * 2**level

    def _play_to_level(self, points: Iterable[Point], top_level: int) -> None:
        """Play the games that each of `points` lacks to reach `top_level`, and record the metrics.

        A point whose values the game refuses is skipped.
        """
        playable = {point: setup for point in points if (setup := self._setup_at(point))}
        batches = []
        for level, (point, setup) in product(range(top_level + 1), playable.items()):
            if self._tallies.setdefault(point, Tally()).games < self._games_at(level):
                # Each level has deals of its own, as many as all the levels below it together.
                seed = derive(setup.deal.seed, f"search {level}")
                deal = replace(setup.deal, games=self._games_at(max(level - 1, 0)), seed=seed)
                batches.append((point, Simulation(replace(setup, deal=deal), count_usage=False)))
        self._arena.run([batch for _, batch in batches])
        for point, batch in batches:
            tally, seating = self._tallies[point], batch.setup.game.seating
            tally.merge(batch.tally)
            metrics = [
                estimate_metric(name, tally, seating).value if name in tally.figures else math.nan
                for name in self._measured
            ]
            self._metrics_by_level.setdefault(point, []).append(np.array(metrics))

    def _setup_at(self, point: Point) -> Setup | None:
        """Return the game's setup with the values of `point`, which is made once and then cached.

        If the game refuses those values, tell the user and return None, or for the start, raise.
        """
        if point not in self._setups:
            try:
                self._setups[point] = with_parameters(self._goal.setup, self._parameters, point)
            except InputError as error:
                if point == self._start:
                    raise
                self._setups[point] = None
                reason = str(error).splitlines()[0]
                self._arena.note(f"Passed over {self._describe(point)}: {reason}")
        return self._setups[point]
