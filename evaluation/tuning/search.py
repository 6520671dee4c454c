"""The search for the smallest change that meets the targets.

CMA-ES with a margin, which suits whole numbers, tries points on a few games each. The best of them
then race: the worse half drops out each time that the games double. Last, the winner races its
neighbours, until none is better. All points meet the same deals.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from cmaes import CMAwM

from ...envs.core import InputError, derive
from ..balance.batch import Simulation
from ..balance.metrics import measured
from ..balance.setup import Setup
from ..balance.tally import Tally
from ..running import Arena
from .goal import Goal
from .knobs import Point, turned

_LEVELS = 5
"""Doublings from a point's first games to its most."""
_FIRST_PART = 48
"""The confirmation has this many times a point's first games."""
_POPULATION, _RACERS, _GRID = 10, 16, 40
_CHANGE = 0.5
"""The cost of moving every knob across its range. Only just meeting a target costs about 1."""


class Search:
    def __init__(self, goal: Goal, arena: Arena) -> None:
        self._goal, self._arena, self._knobs = goal, arena, goal.knobs
        self._first = max(goal.setup.deal.games // _FIRST_PART, 8)
        self._now = tuple(
            k.now if k.low <= k.now <= k.high else k.nearest(k.now) for k in goal.knobs
        )
        self._setups: dict[Point, Setup | None] = {}
        self._tallies: dict[Point, Tally] = {}

    @property
    def tried(self) -> int:
        return len(self._tallies)

    def best(self) -> Point:
        self._explore()
        tried = sorted(self._tallies, key=self._cost)
        best, part = self._race([self._now, *tried[: _RACERS - 1]], _LEVELS - 1), 1 / 16
        for _ in range(min(3 + len(self._knobs), 10)):
            found = self._race([best, *self._neighbours(best, part)], _LEVELS - 1)
            if found == best and (part := part / 3) < 1 / 100:
                break
            best = found
        finalists = [p for p, t in self._tallies.items() if t.games >= self._games(_LEVELS - 1)]
        self._play(finalists := sorted(finalists, key=self._cost)[:2], _LEVELS)
        return min(finalists, key=self._cost)

    def _explore(self) -> None:
        knobs, spans = self._knobs, np.array([k.high - k.low for k in self._knobs], float)
        self._play([self._now], 0)
        if all(knob.whole for knob in knobs) and np.prod(spans + 1) <= _GRID:
            self._play(product(*(range(int(k.low), int(k.high) + 1) for k in knobs)), 0)
        elif len(knobs) == 1:
            line = np.linspace(knobs[0].low, knobs[0].high, _RACERS + 1).tolist()
            self._play(((knobs[0].nearest(value),) for value in line), 0)
        else:
            optimiser = CMAwM(
                mean=np.array(self._now, float),
                sigma=0.2,
                bounds=np.array([(knob.low, knob.high) for knob in knobs], float),
                steps=np.array([knob.whole for knob in knobs], float),
                seed=derive(self._goal.setup.deal.seed, "optimiser") % 2**32,
                population_size=_POPULATION,
                cov=np.diag(spans**2),
            )
            for _ in range(min(4 + 2 * len(knobs), 40)):
                asked = [optimiser.ask() for _ in range(_POPULATION)]
                points = [self._point(values.tolist()) for values, _ in asked]
                self._play(points, 0)
                costs = map(self._cost, points)
                optimiser.tell([(raw, cost) for (_, raw), cost in zip(asked, costs, strict=True)])

    def _point(self, values: Iterable[float]) -> Point:
        pairs = zip(self._knobs, values, self._now, strict=True)
        return tuple(now if value == now else knob.nearest(value) for knob, value, now in pairs)

    def _neighbours(self, point: Point, part: float) -> list[Point]:
        """One knob back where it was, or moved either way by `part` of its range."""
        found = []
        for at, (knob, value) in enumerate(zip(self._knobs, point, strict=True)):
            step = max(part * (knob.high - knob.low), knob.whole)
            for other in (self._now[at], value - step, value + step):
                found.append(self._point([*point[:at], other, *point[at + 1 :]]))
        return found

    def _race(self, points: Sequence[Point], last: int) -> Point:
        racing = list(dict.fromkeys(points))
        for level in range(1, last + 1):
            self._play(racing, level)
            racing = sorted(racing, key=self._cost)[: max(-(-len(racing) // 2), 2)]
        self._arena.note(f"Tried {self.tried}. Best so far: {self._text(racing[0])}")
        return racing[0]

    def _text(self, point: Point) -> str:
        return ", ".join(f"{k.name} {value:g}" for k, value in zip(self._knobs, point, strict=True))

    def _games(self, level: int) -> int:
        return self._first << level

    def _play(self, points: Iterable[Point], level: int) -> None:
        """Bring each up to the games of `level`."""
        playable = {point: setup for point in points if (setup := self._setup(point))}
        works = []
        for block, (point, setup) in product(range(level + 1), playable.items()):
            if self._tallies.setdefault(point, Tally()).games < self._games(block):
                seed = derive(setup.deal.seed, f"search {block}")
                deal = replace(setup.deal, games=self._games(max(block - 1, 0)), seed=seed)
                works.append((point, Simulation(replace(setup, deal=deal), rows=False)))
        self._arena.run([work for _, work in works])
        for point, work in works:
            self._tallies[point].merge(work.tally)

    def _setup(self, point: Point) -> Setup | None:
        """None where the game refuses the numbers together."""
        if point not in self._setups:
            try:
                self._setups[point] = turned(self._goal.setup, self._knobs, point)
            except InputError as error:
                if point == self._now:
                    raise
                self._setups[point] = None
                self._arena.note(f"Passed over {self._text(point)}: {str(error).splitlines()[0]}")
        return self._setups[point]

    def _cost(self, point: Point) -> float:
        goal, tally = self._goal, self._tallies.get(point)
        if not tally or any(target.metric not in tally.figures for target in goal.targets):
            return math.inf
        misses = (
            target.miss(measured(target.metric, tally).value, inset) / inset
            for target, inset in zip(goal.targets, goal.insets, strict=True)
        )
        moves = [abs(v - k.now) / (k.high - k.low) for k, v in zip(goal.knobs, point, strict=True)]
        return sum(miss**2 for miss in misses) + _CHANGE * sum(moves) / len(moves)
