"""Sharing a build's minutes out, from what the game was timed at."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from ...agents.core import Player
from ...agents.networks import is_exact
from ...envs.core import Game, InputError, counted
from ...envs.io import Strict
from ...evaluation.calibration.descent import MOST_RUNGS, RATING_GAMES
from ...evaluation.play import FIRST_BLOCK, Deal, play_both_seats
from ...evaluation.presentation.wording import duration
from ..self_play.plan import FIT_SECONDS
from ..self_play.survey import Survey

_SIMULATIONS = (100, 64, 48, 32, 16)
_SIZES = ((600, 300), (450, 200), (300, 150), (200, 100), (100, 50))
"""Games a seat to aim a tier in, and to prove the ladder in."""
_LEAST_WITH_SEARCH = 2
_PROVING, _HARD = 0.3, 0.12
"""The parts of the time that they should take at most."""
_FIXED_SECONDS = 8
"""Starting workers, drawing the report, and exporting."""
_LEAST_GAMES = 1000
"""Of self-play. With fewer, Elite is little better than chance."""
_TIMING_SECONDS = 3
_MARGIN = 1.2
_PASS_SECONDS = 12e-6
_LONGER = 1.4
"""Good players' games often outlast those of random ones."""
_USUAL_STEPS, _LEAST_STEPS = 400_000, 10_000


class Proof(Strict):
    """How strong Elite searches, and how many games the ladder rests on."""

    simulations: int = Field(ge=0, le=_SIMULATIONS[0])
    aiming: int = Field(ge=1, le=_SIZES[0][0])
    proving: int = Field(ge=1, le=_SIZES[0][1])
    """As planned. The time that is left in the end has the last word."""


@dataclass(frozen=True)
class Costs:
    """One side of one game on every board, in seconds on one core."""

    plain: float
    simulation: float
    """For each simulation a move. Infinite where Elite is not to search."""

    def seconds(self, proof: Proof, tiers: int, workers: int) -> float:
        """From the end of training to the end of the build."""
        aiming, search = 2 * proof.aiming, proof.simulations and proof.simulations * self.simulation
        sides = 8 * RATING_GAMES * (MOST_RUNGS + 2) + 2.4 * aiming * (tiers - 1)
        # Elite's own sides, and those of a tier that searches a third as much.
        searched = 5 * RATING_GAMES + aiming + 2 * aiming / 3
        budgets = [proof.simulations, proof.simulations // 3, *[0] * (tiers - 2)]
        finding = _MARGIN * (sides * self.plain + search * searched) / workers
        return finding + self.proving_seconds(budgets, proof.proving, workers)

    def proving_seconds(self, budgets: Sequence[int], games: int, workers: int) -> float:
        """For the round robin of tiers with these simulations, and all that follows it."""
        side = len(budgets) * self.plain + (sum(budgets) and sum(budgets) * self.simulation)
        # Each also plays itself again, and looks for blunders one position at a time.
        sides = 2 * len(budgets) * games + 2 * FIRST_BLOCK + 40 * len(budgets)
        return _FIXED_SECONDS + _MARGIN * sides * side / workers

    def games_in(self, seconds: float, budgets: Sequence[int], workers: int) -> int:
        """The most games a matchup that there is time for, or else the fewest that will do."""
        sizes = range(_SIZES[0][1], _SIZES[-1][1], -25)
        fitting = (n for n in sizes if self.proving_seconds(budgets, n, workers) <= seconds)
        return next(fitting, _SIZES[-1][1])

    def best_proof(self, seconds: float, tiers: int, workers: int) -> Proof:
        """The best that fits, or else the least that will do."""
        choices = [(n, size) for n in _SIMULATIONS for size in _SIZES[:_LEAST_WITH_SEARCH]]
        choices += [(0, size) for size in _SIZES]
        proofs = [Proof(simulations=n, aiming=a, proving=p) for n, (a, p) in choices]
        return next((p for p in proofs if self.seconds(p, tiers, workers) <= seconds), proofs[-1])


class Budget(Strict):
    hard_steps: int = Field(ge=0)
    """0 if there is to be no table."""
    proving_seconds: float = Field(ge=0)


def searches(game: Game) -> bool:
    """With luck or secrets a simulation sees one future of many, and gains little for its cost."""
    return is_exact(game) and not game.copy_fault


def guessed_costs(games: Sequence[Game], surveys: Sequence[Survey]) -> Costs:
    plain = simulation = 0
    for game, survey in zip(games, surveys, strict=True):
        moves, seconds = _LONGER * survey.plies / 2, survey.seconds + _PASS_SECONDS
        plain += moves * seconds
        simulation += moves * (seconds + _copy_seconds(game)) if searches(game) else math.inf
    return Costs(plain, simulation)


def _copy_seconds(game: Game) -> float:
    batch = game.batch()
    batch.movers(positions := batch.start([0]) * 20)
    began = time.perf_counter()
    batch.movers(batch.copy(positions, range(20)))  # A host copies only when it is next asked.
    return (time.perf_counter() - began) / 20


def timed_costs(games: Sequence[Game], elite: Player, deal: Deal) -> Costs:
    """With the trained network, whose games are as long as the ladder's will be."""

    def side(game: Game, player: Player, count: int) -> float:
        agents, began = [player.agent(game)] * 2, time.perf_counter()
        play_both_seats(
            game, agents, Deal(count, deal.seed, deal.opening_plies, move_cap=deal.move_cap)
        )
        return (time.perf_counter() - began) / (4 * count)

    plain = simulation = 0
    for game in games:
        side(game, elite.adjusted("simulations", 2 * searches(game)), 1)  # This loads the kernels.
        plain += (alone := side(game, elite.adjusted("temperature", 0.3), 20))
        # Few games or a small search would make a simulation look dearer than it is.
        budget = min(max(int(_TIMING_SECONDS / (4 * FIRST_BLOCK * alone)), 2), 32)
        searching = elite.adjusted("simulations", budget)
        simulation += (
            side(game, searching, FIRST_BLOCK) / (budget + 1) if searches(game) else math.inf
        )
    return Costs(plain, simulation)


def plan_budget(
    games: Sequence[Game], surveys: Sequence[Survey], seconds: float, spent: float, tiers: int,
    workers: int,
) -> tuple[Budget, str]:  # fmt: skip
    """With what to tell the user. Raises InputError if the game is too slow for `seconds`."""
    costs, left = guessed_costs(games, surveys), seconds - spent
    proof = costs.best_proof(_PROVING * left, tiers, workers)
    proving = costs.seconds(proof, tiers, workers)
    move = sum(s.plies * s.seconds for s in surveys) / sum(s.plies for s in surveys)
    plies = sum(survey.plies for survey in surveys)
    step = 2 * (move + _PASS_SECONDS) / workers
    steps = min(int(_HARD * left / step), _USUAL_STEPS) if games[0].features else 0
    steps = steps // 1000 * 1000 if steps >= _LEAST_STEPS else 0
    hard, one_game = steps and 3 + steps * step, plies * (move + FIT_SECONDS) / workers
    training, least = left - proving - hard, max(_LEAST_GAMES * one_game, 3)
    timed = f"A move takes {duration(move)}, and a random game {plies / len(games):,.0f} moves"
    cores = counted(workers, "core")
    if training < least:
        needed = math.ceil(1.2 * (spent + proving + least) / (1 - _HARD) / 60)
        raise InputError(
            f"{games[0].name} is too slow for --minutes {seconds / 60:g} on {cores}. "
            f"{timed}. So the smallest proof of a ladder takes {duration(proving)}, and the least "
            f"training {duration(least)}. Give --minutes {needed} or more, name fewer --boards, "
            "or make the rules quicker"
        )
    parts = [f"a table {duration(hard)}"] if steps else []
    parts.append(
        f"Elite {duration(training)} (about {float(f'{training / one_game:.1g}'):,.0f} games)"
    )
    parts.append(f"calibrating and proving {duration(proving)}")
    text = f"{timed}.\nThe plan, on {cores}: {'; '.join(parts)}."
    if games[0].features and not steps:
        text += " There is no time for a table, so every tier is a network."
    return Budget(hard_steps=steps, proving_seconds=proving), text
