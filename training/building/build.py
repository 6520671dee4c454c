"""The stages of a build. Each saves its progress, and `build.json` keeps what the clock chose."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from ...agents.core import Player
from ...agents.export import choose_target, export, require_networks
from ...agents.networks import load_network
from ...agents.shipped import LADDER
from ...agents.tables import Table
from ...envs.checking.check_game import require_sound
from ...envs.core import (
    MAX_PLAYERS,
    MAX_PLIES,
    MAX_SECONDS,
    MAX_SEED,
    counted,
    derive,
)
from ...envs.io import OutputFolder, Strict, as_json, lined_json, read_stored
from ...evaluation.calibration.carrying import OldSettings
from ...evaluation.calibration.descent import LARGEST_STEP, Room, design_down
from ...evaluation.calibration.design import YARDSTICK, Design, logit
from ...evaluation.calibration.run import Calibration, Confirmation, prove_design
from ...evaluation.gates.baseline import baseline_text, snapshot
from ...evaluation.ladders import (
    Entrant,
    Ladder,
    TrainingSection,
    check_max_games,
    command_line,
    ladder_command,
    load_ladder,
)
from ...evaluation.presentation.wording import percent
from ...evaluation.running import Arena, Saved, furthest
from ...evaluation.verdicts import Verdict, can_play_on, further_cap
from ..ppo.run import train_hard
from ..ppo.settings import HardSettings
from ..self_play.run import train_by_self_play
from ..self_play.settings import USUAL_MINUTES, SelfPlaySettings
from ..self_play.survey import survey_game
from ..settings import Flags
from .budget import Budget, Costs, Proof, plan_budget, timed_costs
from .varying import least_variety, measured_variety

FORMAT = 1
PLAN, BASELINE = "build.json", "baseline.json"
_TRAINING, _EXPORT = "training", "export"
_NAMES = {2: "easy", 3: "easy hard", 4: "easy medium hard", 5: "beginner easy medium hard"}
_PLAYING_ON = 8
"""By default, a matchup with an open claim plays up to this many times its planned games."""
_TOLERANCE = 0.03
"""How far a step's share may be from even."""
_MOST_MINUTES = 7 * MAX_SECONDS // 60
_LONGEST = 10
"""A game that lasts this many times as long as a random one is called a draw."""


class BuildSettings(Flags):
    minutes: float = Field(default=USUAL_MINUTES, gt=0, le=_MOST_MINUTES)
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
    elite_minutes: float | None = Field(default=None, gt=0, le=_MOST_MINUTES)
    proof: Proof | None = None
    games: int | None = Field(default=None, ge=1, le=10_000)
    variety: int | None = Field(default=None, ge=0, le=MAX_PLIES)
    """As measured, where the user gave none."""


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
    max_games: int | None
    """The most that a matchup plays while a claim is open. A resumed build may raise it."""
    say: Callable[[str], None]
    progress: Callable[[str], AbstractContextManager[Callable[[int, int], None]]]
    open_arena: Callable[..., AbstractContextManager[Arena]]

    @property
    def seconds_left(self) -> float:
        return 60 * self.settings.minutes - (time.monotonic() - self.began)


class Built(NamedTuple):
    calibration: Calibration
    exported: list[Path]
    """Empty if the ladder is not proved."""


def build(order: Order) -> Built:
    to = choose_target(order.to, order.out / _EXPORT, "typescript")
    require_networks(to)
    check_max_games(order.max_games, least=1)
    ladder = load_ladder(**order.ladder, players=[])
    require_sound(ladder.game, ladder.boards)
    with OutputFolder(order.out, "build", history=True).held() as folder:
        stages = _Build(order, ladder, folder)
        entrants = [Entrant("random", Table()), *stages.hard()]
        calibration = stages.prove(*stages.elite(entrants))
        if not calibration.verdict.graduated:
            _withdraw_proof(folder)
            return Built(calibration, [])
        proved = load_ladder(folder.path / LADDER)
        baseline = snapshot(calibration.first_round, calibration.verdict, proved)
        folder.write({BASELINE: baseline_text(baseline)})
        return Built(calibration, export(proved.players, proved.game, to, folder.path / _EXPORT))


def _withdraw_proof(folder: OutputFolder) -> None:
    """Leave no export and no baseline. A build that was resumed may have had both."""
    exports = folder.path / _EXPORT
    if exports.is_dir() and not any(exports.iterdir()):
        exports.rmdir()
    for name in (_EXPORT, BASELINE):
        if (folder.path / name).exists():
            folder.set_aside(name)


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
            trained = train_by_self_play(
                self.ladder, settings, folder, surveys=self.surveys, workers=self.workers,
                resume=resumes, report=report,
            )  # fmt: skip
        elite = load_network(trained.path)
        if not self.plan.proof:
            if self.resumes:  # The clock starts again, with what was planned for the rest.
                spent = 60 * order.settings.minutes - plan.budget.proving_seconds
                self.order = order = replace(order, began=time.monotonic() - spent)
            costs = self._costs = timed_costs(self.ladder.games, elite, self.ladder.deal)
            proof = costs.best_proof(order.seconds_left, order.settings.tiers, self.workers)
            self._decide(proof=proof, variety=self._measured_variety(elite, proof))
        assert self.plan.proof
        top = Entrant("elite", elite.adjusted("simulations", self.plan.proof.simulations))
        if (variety := order.settings.variety) is None:
            variety = self.plan.variety or least_variety(self.surveys)
        varied = (replace(each, player=each.player.varied(variety)) for each in (*below[1:], top))
        ladder = replace(self.ladder, entrants=(below[0], *varied))
        origin = {key: str(trained.origin[key]) for key in ("seed", "steps")}
        return ladder, TrainingSection(trained.curves, "network", origin=origin)

    def _measured_variety(self, elite: Player, proof: Proof) -> int | None:
        if self.order.settings.variety is not None:
            return None
        searching = elite.adjusted("simulations", proof.simulations)
        return measured_variety(self.ladder, searching, least_variety(self.surveys))

    def prove(self, ladder: Ladder, training: TrainingSection) -> Calibration:
        order, settings, proof = self.order, self.order.settings, self.plan.proof
        assert proof
        search = f"{proof.simulations} simulations a move" if proof.simulations else "no search"
        order.say(f"Elite plays with {search}.")
        with order.open_arena(
            self.folder, ladder.settings(), self.workers, self.was_proving, open_ended=True
        ) as arena:
            design, rooms = design_down(
                ladder, settings.tiers, proof.aiming, arena, settings.step / 100
            )
            games = self._proving_games(design, proof)
            ladder = replace(ladder, deal=replace(ladder.deal, games=games))
            design.names = _names(len(design.tiers))
            design.notes += map(_room_text, rooms)
            # The clock chose the games, so a lower cap than that only means not to play on.
            max_games = max(order.max_games or _PLAYING_ON * games, games)
            confirmation = Confirmation(
                old=OldSettings(max_games=max_games),
                made_by=self._command(),
                command=self._command(max_games=order.max_games, no_plots=not order.plots),
                next_steps=self._next_steps,
                tolerance=_TOLERANCE,
                plots=order.plots,
            )
            return prove_design(design, ladder, arena, confirmation, training=training)

    def _command(self, **changes: Any) -> str:
        """The command for this build, with `changes` to its flags."""
        origin, settings = self.ladder.origin, self.order.settings
        given = {"game": None, "to": self.order.to, **settings.model_dump(exclude_defaults=True)}
        return ladder_command("build", origin, origin.get("game"), **(given | changes))

    def _next_steps(self, verdict: Verdict) -> list[tuple[str, str]]:
        """For a ladder that is not proved: each step in words, with its command."""
        order, steps = self.order, []
        same = {"out": order.out, "no_plots": not order.plots}
        if can_play_on(verdict):
            play_on = self._command(max_games=further_cap(verdict), **same, resume=True)
            steps.append(("To play on with these tiers, and export them once proved", play_on))
        minutes = min(math.ceil(2 * order.settings.minutes), _MOST_MINUTES)
        longer = self._command(minutes=minutes, **same)
        steps.append(("To train for longer, setting this build aside", longer))
        unproved = order.out / "unproved-export"
        anyway = command_line("export", ladder=order.out / LADDER, to=order.to, out=unproved)
        return [*steps, ("Nothing was exported. To try the tiers as they are", anyway)]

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
