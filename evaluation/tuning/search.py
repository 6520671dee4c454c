"""The search for the smallest change that meets the targets.

CMA-ES with a margin, which suits whole numbers, tries points on a few games each. The best of them
then race: the worse half drops out each time that the games double. Last, the winner races its
neighbours, until none is better.

All points meet the same deals, so a few games mislead about all of them in much the same way. The
leader plays many, and what its first few got wrong is taken off every other point's figures.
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
_POPULATION, _RACERS, _RIVALS, _GRID = 10, 12, 3, 40
_CHANGE = 0.5
"""The cost of moving every knob across its range. Only just meeting a target costs about 1."""


class GoalSearch:
    def __init__(self, goal: Goal, arena: Arena) -> None:
        self._goal, self._arena, self._knobs = goal, arena, goal.knobs
        self._first = max(goal.setup.deal.games // _FIRST_PART, 8)
        self._now = tuple(
            k.now if k.low <= k.now <= k.high else k.nearest(k.now) for k in goal.knobs
        )
        self._setups: dict[Point, Setup | None] = {}
        self._tallies: dict[Point, Tally] = {}
        self._figures: dict[Point, list[np.ndarray]] = {}
        """The targets' metrics, after the games of each level."""
        self._leader: Point | None = None

    @property
    def tried(self) -> int:
        return len(self._tallies)

    def best(self) -> Point:
        self._explore()
        leaders = [self._race([self._now, *self._ranked()[: _RACERS - 1]])]
        part = 1 / 16
        for _ in range(min(3 + len(self._knobs), 10)):
            others = [*self._neighbours(leaders[-1], part), *self._ranked()[:_RIVALS]]
            leaders.append(self._race([leaders[-1], *others]))
            if leaders[-1] == leaders[-2] and (part := part / 3) < 1 / 100:
                break
        return min(leaders, key=self._cost)

    def _ranked(self) -> list[Point]:
        return sorted(self._tallies, key=self._cost)

    def _explore(self) -> None:
        knobs, spans = self._knobs, np.array([k.high - k.low for k in self._knobs], float)
        self._play([self._now], 0)
        if all(knob.whole for knob in knobs) and np.prod(spans + 1) <= _GRID:
            self._play(product(*(range(int(k.low), int(k.high) + 1) for k in knobs)), 0)
        elif len(knobs) == 1:
            line = np.linspace(knobs[0].low, knobs[0].high, _GRID // 2 + 1).tolist()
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
            for _ in range(min(1 + 2 * len(knobs), 40)):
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

    def _race(self, points: Sequence[Point]) -> Point:
        """The winner becomes the leader."""
        racing = list(dict.fromkeys(points))
        for level in range(1, _LEVELS - 1):
            self._play(racing, level)
            racing = sorted(racing, key=self._cost)[: -(-len(racing) // 2)]
        self._play(racing[:1], _LEVELS)
        if racing[0] != self._leader:
            self._arena.note(f"Tried {self.tried}. Best so far: {self._text(racing[0])}")
        self._leader = racing[0]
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
            (tally := self._tallies[point]).merge(work.tally)
            figures = [
                measured(target.metric, tally).value if target.metric in tally.figures else math.nan
                for target in self._goal.targets
            ]
            self._figures.setdefault(point, []).append(np.array(figures))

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
        if not (own := self._figures.get(point)) or np.isnan(own[-1]).any():
            return math.inf
        goal, known = self._goal, self._figures.get(self._leader or (), own)
        figures = own[-1] + np.nan_to_num(known[-1] - known[len(own) - 1])
        misses = (
            target.miss(value, inset) / inset
            for target, value, inset in zip(
                goal.targets, figures.tolist(), goal.insets, strict=True
            )
        )
        moves = [abs(v - k.now) / (k.high - k.low) for k, v in zip(goal.knobs, point, strict=True)]
        return sum(miss**2 for miss in misses) + _CHANGE * sum(moves) / len(moves)
