"""The stages of a build. Each saves its progress, and `build.json` keeps what the clock chose."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from ...agents.core import USUAL_VARIETY
from ...agents.export import choose_target, export, require_networks
from ...agents.networks import load_network
from ...agents.shipped import LADDER
from ...agents.tables import Table
from ...envs.core import MAX_PLAYERS, MAX_PLIES, MAX_SECONDS, MAX_SEED, counted, derive
from ...envs.io import OutputFolder, Strict, as_json, lined_json, read_stored
from ...envs.user.checking import require_sound
from ...evaluation.calibration.descent import LARGEST_STEP, Room, design_down
from ...evaluation.calibration.design import YARDSTICK, Design, logit
from ...evaluation.calibration.run import Calibration, prove_design
from ...evaluation.gates.baseline import baseline_text, snapshot
from ...evaluation.ladders import Entrant, Ladder, TrainingSection, command_line, load_ladder
from ...evaluation.presentation.wording import percent
from ...evaluation.running import Arena, Saved, furthest
from ..any_game.run import train_any_game
from ..any_game.settings import USUAL_MINUTES, SelfPlaySettings
from ..any_game.survey import survey_game
from ..ppo.run import train_hard
from ..ppo.settings import HardSettings
from ..settings import Flags
from .budget import Budget, Costs, Proof, plan_budget, timed_costs

FORMAT = 1
PLAN, BASELINE = "build.json", "baseline.json"
_TRAINING, _EXPORT = "training", "export"
_NAMES = {2: "easy", 3: "easy hard", 4: "easy medium hard", 5: "beginner easy medium hard"}
_VARIED = 1 / 3
"""The part of a short game in which the tiers vary their moves."""
_LONGEST = 10
"""A game that lasts this many times as long as a random one is called a draw."""


class BuildSettings(Flags):
    minutes: float = Field(default=USUAL_MINUTES, gt=0, le=7 * MAX_SECONDS / 60)
    tiers: int = Field(default=4, ge=2, le=MAX_PLAYERS)
    step: float = Field(default=100 * LARGEST_STEP, ge=55, le=99)
    """The largest, in percent."""
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    variety: int | None = Field(default=None, ge=0, le=MAX_PLIES)
    """By default it suits the length of a game."""


class _Plan(Strict):
    format: int = FORMAT
    settings: dict[str, Any]
    budget: Budget
    elite_minutes: float | None = Field(default=None, gt=0, le=7 * MAX_SECONDS / 60)
    proof: Proof | None = None
    games: int | None = Field(default=None, ge=1, le=10_000)


@dataclass(frozen=True)
class Order:
    """What `build` is asked for, and how it talks."""

    ladder: dict[str, Any]
    """Arguments of `load_ladder`."""
    settings: BuildSettings
    out: Path
    to: str
    began: float
    workers: int | None
    resume: bool
    plots: bool
    say: Callable[[str], None]
    progress: Callable[[str], AbstractContextManager[Callable[[int, int], None]]]
    open_arena: Callable[..., AbstractContextManager[Arena]]

    @property
    def seconds_left(self) -> float:
        return 60 * self.settings.minutes - (time.monotonic() - self.began)


class Built(NamedTuple):
    calibration: Calibration
    exported: list[Path]


def build(order: Order) -> Built:
    to = choose_target(order.to, order.out / _EXPORT, "typescript")
    require_networks(to)
    ladder = load_ladder(**order.ladder, players=[])
    require_sound(ladder.game, ladder.boards)
    with OutputFolder(order.out, "build", history=True).held() as folder:
        stages = _Build(order, ladder, folder)
        entrants = [Entrant("random", Table()), *stages.hard()]
        calibration = stages.prove(*stages.elite(entrants))
        proved = load_ladder(folder.path / LADDER)
        baseline = snapshot(calibration.first_round, calibration.verdict, proved)
        folder.write({BASELINE: baseline_text(baseline)})
        return Built(calibration, export(proved.players, proved.game, to, folder.path / _EXPORT))


def _read(path: Path) -> Saved:
    plan = read_stored(path, _Plan, "build's plan", "leave out --resume to start again")
    return Saved(path, plan.settings, 0, plan)


class _Build:
    def __init__(self, order: Order, ladder: Ladder, folder: OutputFolder) -> None:
        self.order, self.folder, self.workers = order, folder, Arena(workers=order.workers).workers
        games, settings = ladder.games, order.settings
        self.surveys = [survey_game(game) for game in games]
        cap = max(round(_LONGEST * max(survey.plies for survey in self.surveys)), 1000)
        deal = replace(ladder.deal, seed=derive(settings.seed, "proof") % 10**6, move_cap=cap)
        self.ladder = replace(ladder, deal=deal)
        asked = settings.model_dump() | self.ladder.settings()
        saved = furthest([folder.path / PLAN], _read, asked) if order.resume else None
        self._costs: Costs | None = None
        self.resumes, self.was_proving = saved is not None, bool(saved and saved.content.proof)
        if saved:
            self.plan: _Plan = saved.content
            folder.carry_on(PLAN)
            return
        seconds = 60 * settings.minutes
        spent, tiers = seconds - order.seconds_left, settings.tiers
        budget, text = plan_budget(games, self.surveys, seconds, spent, tiers, self.workers)
        order.say(text)
        self.plan = _Plan(settings=asked, budget=budget)
        folder.write(dict.fromkeys((_TRAINING, _EXPORT)), players=[_TRAINING])
        self._decide()

    def _decide(self, **choices: Any) -> None:
        self.plan = self.plan.model_copy(update=choices)
        self.folder.write({PLAN: lined_json(as_json(self.plan))})

    def _folder(self, name: str) -> AbstractContextManager[OutputFolder]:
        return OutputFolder(self.folder.path / _TRAINING / name, f"train {name}", True).held()

    def hard(self) -> list[Entrant]:
        if not (steps := self.plan.budget.hard_steps):
            return []
        settings = HardSettings(seed=self.order.settings.seed, steps=steps)
        with self._folder("hard") as folder, self.order.progress("Training a table") as report:
            options = {"workers": self.workers, "resume": self.resumes, "report": report}
            return [
                Entrant("the table", train_hard(self.ladder, settings, folder, **options).player)
            ]

    def elite(self, below: list[Entrant]) -> tuple[Ladder, TrainingSection]:
        """The ladder of all that was trained."""
        order, plan, resumes = self.order, self.plan, self.plan.elite_minutes is not None
        if not resumes:
            left = order.seconds_left - plan.budget.proving_seconds
            self._decide(elite_minutes=round(max(left, 1) / 60, 3))
        settings = SelfPlaySettings(seed=order.settings.seed, minutes=self.plan.elite_minutes)
        with self._folder("elite") as folder, order.progress("Training Elite") as report:
            trained = train_any_game(
                self.ladder, settings, folder, surveys=self.surveys, workers=self.workers,
                resume=resumes, report=report,
            )  # fmt: skip
        elite = load_network(trained.path)
        if not self.plan.proof:
            if self.resumes:  # The clock starts again, with what was planned for the rest.
                spent = 60 * order.settings.minutes - plan.budget.proving_seconds
                self.order = order = replace(order, began=time.monotonic() - spent)
            costs = self._costs = timed_costs(self.ladder.games, elite, self.ladder.deal)
            self._decide(
                proof=costs.best_proof(order.seconds_left, order.settings.tiers, self.workers)
            )
        assert self.plan.proof
        top = Entrant("elite", elite.adjusted("simulations", self.plan.proof.simulations))
        if (variety := order.settings.variety) is None:
            plies = min(survey.plies for survey in self.surveys)
            variety = min(max(round(plies * _VARIED / 2), 1), USUAL_VARIETY)
        varied = (replace(each, player=each.player.varied(variety)) for each in (*below[1:], top))
        ladder = replace(self.ladder, entrants=(below[0], *varied))
        origin = {key: str(trained.origin[key]) for key in ("seed", "steps")}
        return ladder, TrainingSection(trained.curves, "network", origin=origin)

    def prove(self, ladder: Ladder, training: TrainingSection) -> Calibration:
        order, settings, proof = self.order, self.order.settings, self.plan.proof
        assert proof
        search = f"{proof.simulations} simulations a move" if proof.simulations else "no search"
        order.say(f"Elite plays with {search}.")
        given = {key: ladder.origin.get(key) for key in ("cards", "options", "boards")}
        given |= {"to": order.to, **settings.model_dump(exclude_defaults=True)}
        command = command_line("build", ladder.origin.get("game"), **given)
        with order.open_arena(
            self.folder, ladder.settings(), self.workers, self.was_proving
        ) as arena:
            design, rooms = design_down(
                ladder, settings.tiers, proof.aiming, arena, settings.step / 100
            )
            games = self._proving_games(design, proof)
            ladder = replace(ladder, deal=replace(ladder.deal, games=games))
            design.names = _names(len(design.tiers))
            design.notes += map(_room_text, rooms)
            return prove_design(
                design, ladder, arena, command, command, plots=order.plots, tolerance=0.03,
                max_games=2 * games, training=training,
            )  # fmt: skip

    def _proving_games(self, design: Design, proof: Proof) -> int:
        if not self.plan.games:
            found = (tier for tier in design.tiers if not isinstance(tier, Entrant))
            budgets = [
                max(f.setting.player.describe().get("simulations", 0) for f in t) for t in found
            ]
            timed = self.order.seconds_left, [*budgets, proof.simulations], self.workers
            self._decide(games=self._costs.games_in(*timed) if self._costs else proof.proving)
        return self.plan.games or proof.proving


def _names(count: int) -> list[str]:
    between = " ".join(f"tier-{number}" for number in range(2, count))
    return [*_NAMES.get(count, f"easy {between}").split(), "elite"]


def _room_text(room: Room) -> str:
    below = round(room.unused / logit(YARDSTICK))
    return (
        f"{room.subject} has room for about {counted(room.tiers, 'tier')} at steps of "
        f"{percent(YARDSTICK)}. The lowest tier stands about {counted(below, 'such step')} above "
        f"random play{': for an easier one, raise --tiers' if below > 3 else ''}."
    )
