"""Running a build: train a table and an Elite, lay tiers between them, prove those and export them.

A table is a player made of feature weights, and Elite is the network that becomes the top tier. A
tier's variety is the number of its first moves that it draws from among the near-best ones. The
proof is a round robin, which must show that each tier beats the one below.

Each stage saves its own progress. `build.json` keeps every choice that depended on the time left,
so that a resumed build makes the same ladder.
"""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from ...agents.core import Player
from ...agents.export import TARGETS, choose_target, export, require_networks
from ...agents.networks import load_network
from ...agents.shipped import LADDER
from ...agents.simple.reference import REFERENCE_BOTS
from ...envs.checking.check_game import require_sound
from ...envs.core import (
    MAX_PLAYERS,
    MAX_PLIES,
    MAX_SECONDS,
    MAX_SEED,
    derive,
)
from ...envs.io import OutputFolder, StrictModel, as_json, lined_json, read_stored
from ...evaluation.calibration.ascent import GENTLE_STEP, Ascent, design_up
from ...evaluation.calibration.carrying import USUAL_CLAIMS, OldSettings
from ...evaluation.calibration.design import Design
from ...evaluation.calibration.run import Confirmation, prove_design
from ...evaluation.calibration.summary import Calibration
from ...evaluation.gates.baseline import baseline_text, make_baseline
from ...evaluation.ladders import (
    BuildSection,
    Entrant,
    Ladder,
    TrainingSection,
    check_max_games,
    command_line,
    ladder_command,
    load_ladder,
)
from ...evaluation.running import Arena, SavedProgress, run_to_resume
from ...evaluation.verdicts import BOT_LABELS, NOVICE, Verdict, can_play_on, further_cap, landmarks
from ..ppo.run import train_hard
from ..ppo.settings import HardSettings
from ..self_play.run import train_by_self_play
from ..self_play.settings import DEFAULT_MINUTES, SelfPlaySettings
from ..self_play.survey import survey_game
from ..settings import FlagSettings
from .budget import LANDMARK_GAMES, Budget, Costs, Proof, plan_budget, timed_costs
from .landmarks import Opponent, measure_landmarks, named_player
from .varying import least_variety, measured_variety, needed_temperature

FORMAT = 2
_FORMAT_1_STEP = 90
"""A plan of format 1 records this as its `step` if the user gave none."""
PLAN, BASELINE = "build.json", "baseline.json"
_TRAINING, _EXPORT = "training", "export"
_PLAYING_ON_FACTOR = 8
"""By default, a matchup with an open claim plays up to this many times its planned games."""
_TOLERANCE = 0.03
"""How far a step's share may be from its target, as a fraction."""
_MOST_MINUTES = 7 * MAX_SECONDS // 60
_MOVE_CAP_FACTOR = 10
"""A game that lasts this many times as long as a random one is called a draw."""
_LEAST_MOVE_CAP = 1000


class BuildSettings(FlagSettings):
    """The flags of `build` that decide which ladder it makes."""

    minutes: float = Field(default=DEFAULT_MINUTES, gt=0, le=_MOST_MINUTES)
    tiers: int = Field(default=4, ge=2, le=MAX_PLAYERS)
    step: float = Field(default=100 * GENTLE_STEP, ge=55, le=99)
    """The largest share that a tier under Elite may take from the one below, in percent."""
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    variety: int | None = Field(default=None, ge=0, le=MAX_PLIES)
    """For how many moves each tier varies its play. By default this suits the game's length."""
    against: str | None = None
    """The stand-in for people to whom the lowest tier loses, in place of the novice."""


class _Plan(StrictModel):
    """The content of `build.json`. A choice is None until the stage that makes it is reached."""

    format: int = FORMAT
    settings: dict[str, Any]
    budget: Budget
    elite_minutes: float | None = Field(default=None, gt=0, le=_MOST_MINUTES)
    proof: Proof | None = None
    games: int | None = Field(default=None, ge=1, le=10_000)
    """The games a matchup in the round robin."""
    variety: int | None = Field(default=None, ge=0, le=MAX_PLIES)
    """The variety that was measured to be enough, if the user gave none."""
    temperature: float | None = Field(default=None, gt=0, le=1)
    """The temperature that Elite needs besides, if variety alone leaves its games alike."""


@dataclass(frozen=True)
class BuildRequest:
    """What `build` is asked for, with the functions through which it reports and plays games."""

    ladder: dict[str, Any]
    """The arguments of `load_ladder` that find the game and its boards."""
    settings: BuildSettings
    out: Path
    to: str
    """The export target."""
    began: float
    """When the command started, on the clock of `time.monotonic`."""
    workers: int | None
    resume: bool
    plots: bool
    max_games: int | None
    """The most that a matchup plays while a claim is open. A resumed build may raise it."""
    bot: str | None
    """The user's own bot, which the tiers are placed against."""
    say: Callable[[str], None]
    progress: Callable[[str], AbstractContextManager[Callable[[int, int], None]]]
    open_arena: Callable[..., AbstractContextManager[Arena]]

    @property
    def seconds_left(self) -> float:
        """Return the seconds that remain of `--minutes`, which are negative once it is late."""
        return 60 * self.settings.minutes - (time.monotonic() - self.began)


class Built(NamedTuple):
    """The result of a build: its ladder's verdict, and the files that were exported."""

    calibration: Calibration
    exported: list[Path]
    """Empty if the ladder is not proved."""


def build(request: BuildRequest) -> Built:
    """Build a ladder in the request's folder. If it is proved, export it and write a baseline.

    The baseline is a file of its results, with which `gate` can compare later ones.
    """
    to = choose_target(request.to, request.out / _EXPORT, "typescript")
    require_networks(to)
    check_max_games(request.max_games, least=1)
    ladder = load_ladder(**request.ladder, players=[])
    require_sound(ladder.game, ladder.boards)
    against, bot = request.settings.against, request.bot
    stand_in = against and named_player("--against", against, "your stand-in", ladder.games)
    own_bot = bot and named_player("--bot", bot, "your bot", ladder.games)
    with OutputFolder(request.out, "build", history=True).locked() as folder:
        stages = _Build(request, ladder, folder, stand_in or None, own_bot or None)
        calibration = stages.prove(*stages.train_elite(stages.train_table()))
        if not calibration.verdict.graduated:
            _withdraw_proof(folder)
            return Built(calibration, [])
        proved = load_ladder(folder.path / LADDER)
        baseline = make_baseline(calibration.first_round, calibration.verdict, proved)
        folder.write({BASELINE: baseline_text(baseline)})
        return Built(calibration, export(proved.players, proved.game, to, folder.path / _EXPORT))


def _withdraw_proof(folder: OutputFolder) -> None:
    """Move any export and baseline to an `earlier-N` folder, since the ladder is now unproved.

    A resumed build may have them from an earlier verdict.
    """
    exports = folder.path / _EXPORT
    if exports.is_dir() and not any(exports.iterdir()):
        exports.rmdir()
    for name in (_EXPORT, BASELINE):
        if (folder.path / name).exists():
            folder.set_aside(name)


def _from_format_1(plan: _Plan) -> _Plan:
    """Return a plan of format 1 in today's, with today's default step and games to be watched."""
    settings, proof = dict(plan.settings), plan.proof
    if settings.get("step") == _FORMAT_1_STEP:
        settings["step"] = 100 * GENTLE_STEP
    if proof:
        proof = proof.model_copy(update={"watching": max(proof.proving // 3, 1)})
    return plan.model_copy(update={"format": FORMAT, "settings": settings, "proof": proof})


def _read_plan(path: Path) -> SavedProgress:
    """Read a `build.json`, as the saved progress of a build."""
    plan = read_stored(path, _Plan, "build's plan", "leave out --resume to start again", FORMAT)
    if plan.format == 1:
        plan = _from_format_1(plan)
    return SavedProgress(path, plan.settings, 0, plan)


class _Build:
    """The stages of one build, and the plan that they share."""

    def __init__(
        self,
        request: BuildRequest,
        ladder: Ladder,
        folder: OutputFolder,
        stand_in: Entrant | None,
        own_bot: Entrant | None,
    ) -> None:
        """Time the game, and make and save a plan, or load that of the build being resumed.

        `stand_in` and `own_bot` are the players that --against and --bot name.
        """
        self.request, self.folder, self._own_bot = request, folder, own_bot
        self._has_reference_bots = not any(game.copy_fault for game in ladder.games)
        novice = Entrant(NOVICE, REFERENCE_BOTS["novice"]) if self._has_reference_bots else None
        self._beginner = stand_in or novice
        self.workers = Arena(workers=request.workers).workers
        settings = request.settings
        self.surveys = [survey_game(game) for game in ladder.games]
        longest = max(survey.plies for survey in self.surveys)
        move_cap = max(round(_MOVE_CAP_FACTOR * longest), _LEAST_MOVE_CAP)
        deal = replace(ladder.deal, seed=derive(settings.seed, "proof") % 10**6, move_cap=move_cap)
        self.ladder = replace(ladder, deal=deal)
        self._costs: Costs | None = None

        asked = (
            settings.model_dump(exclude=None if stand_in else {"against"}) | self.ladder.settings()
        )
        saved = run_to_resume([folder.path / PLAN], _read_plan, asked) if request.resume else None
        self.resumes, self.was_proving = saved is not None, bool(saved and saved.content.proof)
        if saved:
            self.plan: _Plan = saved.content
            folder.continue_run(PLAN)
            return
        seconds = 60 * settings.minutes
        spent = seconds - request.seconds_left
        budget, text = plan_budget(
            ladder.games, self.surveys, seconds, spent, settings.tiers, self.workers
        )
        request.say(text)
        self.plan = _Plan(settings=asked, budget=budget)
        folder.write(dict.fromkeys((_TRAINING, _EXPORT)), players=[_TRAINING])
        self._record_choices()

    def _record_choices(self, **choices: Any) -> None:
        """Set these fields of the plan, and write it to `build.json`."""
        self.plan = self.plan.model_copy(update=choices)
        self.folder.write({PLAN: lined_json(as_json(self.plan))})

    def _training_folder(self, name: str) -> AbstractContextManager[OutputFolder]:
        """Return a context manager that locks the folder in which "hard" or "elite" is trained."""
        return OutputFolder(self.folder.path / _TRAINING / name, f"train {name}", True).locked()

    def train_table(self) -> list[Entrant]:
        """Train a table with PPO, and return it in a list, which is empty if none was planned."""
        steps = self.plan.budget.hard_steps
        if not steps:
            return []
        settings = HardSettings(seed=self.request.settings.seed, steps=steps)
        with (
            self._training_folder("hard") as folder,
            self.request.progress("Training a table") as report,
        ):
            options = {"workers": self.workers, "resume": self.resumes, "report": report}
            trained = train_hard(self.ladder, settings, folder, **options)
        return [Entrant("the table", trained.player)]

    def train_elite(self, tables: list[Entrant]) -> tuple[Ladder, TrainingSection]:
        """Train Elite by self-play, and choose its simulations a move and every tier's variety.

        Return a ladder of the trained `tables` and Elite, and the report's section on the training.
        """
        request, budget = self.request, self.plan.budget
        was_training = self.plan.elite_minutes is not None
        if not was_training:
            left = request.seconds_left - budget.proving_seconds
            self._record_choices(elite_minutes=round(max(left, 1) / 60, 3))
        settings = SelfPlaySettings(seed=request.settings.seed, minutes=self.plan.elite_minutes)
        with self._training_folder("elite") as folder, request.progress("Training Elite") as report:
            trained = train_by_self_play(
                self.ladder,
                settings,
                folder,
                surveys=self.surveys,
                workers=self.workers,
                resume=was_training,
                report=report,
            )
        elite = load_network(trained.path)

        proof = self.plan.proof or self._plan_proof(elite)
        variety = request.settings.variety
        if variety is None:
            variety = self.plan.variety or least_variety(self.surveys)
        if self.plan.temperature:
            elite = elite.adjusted("temperature", self.plan.temperature)
        top = Entrant("elite", elite.adjusted("simulations", proof.simulations))
        varied = [replace(each, player=each.player.varied(variety)) for each in (*tables, top)]
        origin = {key: str(trained.origin[key]) for key in ("seed", "steps")}
        section = TrainingSection(trained.curves, "network", origin=origin)
        return replace(self.ladder, entrants=tuple(varied)), section

    def _plan_proof(self, elite: Player) -> Proof:
        """Time the trained Elite, and return the search and the games that there is time for.

        They are saved in the plan, along with how Elite varies its play if the user did not say.
        """
        settings = self.request.settings
        if self.resumes:  # The clock starts again, with what was planned for the rest.
            spent = 60 * settings.minutes - self.plan.budget.proving_seconds
            self.request = replace(self.request, began=time.monotonic() - spent)
        self._costs = timed_costs(self.ladder.games, self.surveys, elite, self.ladder.deal)
        proof = self._costs.best_proof(self.request.seconds_left, settings.tiers, self.workers)
        variety = temperature = None
        if settings.variety is None:
            searching = elite.adjusted("simulations", proof.simulations)
            variety = measured_variety(self.ladder, searching, least_variety(self.surveys))
            temperature = needed_temperature(self.ladder, searching.varied(variety))
        self._record_choices(proof=proof, variety=variety, temperature=temperature)
        return proof

    def prove(self, ladder: Ladder, training: TrainingSection) -> Calibration:
        """Make the tiers under Elite, write their ladder, and play its round robin until decided.

        `ladder` and `training` are what `train_elite` returned.
        """
        request, settings, proof = self.request, self.request.settings, self.plan.proof
        assert proof
        search = f"{proof.simulations} simulations a move" if proof.simulations else "no search"
        request.say(f"Elite plays with {search}.")
        # Saved progress is found by these settings, which list random play as the bottom.
        players = Entrant("random", REFERENCE_BOTS["random"]), *ladder.entrants
        with request.open_arena(
            self.folder,
            replace(ladder, entrants=players).settings(),
            self.workers,
            self.was_proving,
            open_ended=True,
        ) as arena:
            ascent = Ascent(
                settings.tiers, proof.aiming, proof.watching, self._beginner, settings.step / 100
            )
            design = design_up(ladder, ascent, arena)
            games = self._proving_games(design, proof)
            ladder = replace(ladder, deal=replace(ladder.deal, games=games))
            if self._has_reference_bots and not proof.search_bot:
                design.notes.append(
                    "The search bot was too slow to play in the time. To place the tiers against "
                    'it, add a probe with `bot = "search"` to the ladder, and run a tournament.'
                )
            verdict_keys = {"claims": [*USUAL_CLAIMS], "believable": {"games": proof.watching}}
            # The clock chose the games, so a lower cap than that only means not to play on.
            max_games = max(request.max_games or _PLAYING_ON_FACTOR * games, games)
            confirmation = Confirmation(
                old=OldSettings({"verdict": verdict_keys}, max_games=max_games),
                made_by=self._command(),
                command=self._command(
                    max_games=request.max_games, bot=request.bot, no_plots=not request.plots
                ),
                next_steps=self._next_steps,
                tolerance=_TOLERANCE,
                plots=request.plots,
                build=partial(self._section, proof, arena),
            )
            return prove_design(design, ladder, arena, confirmation, training=training)

    def _section(
        self, proof: Proof, arena: Arena, ladder: Ladder, verdict: Verdict
    ) -> BuildSection:
        """Place the proved `ladder` against known opponents, and return the build's own record."""
        games, opponents = min(proof.watching, LANDMARK_GAMES), []
        has_met = {landmark.name for landmark in landmarks(verdict)}
        if self._beginner and self._beginner.name not in has_met:
            opponents.append(Opponent(self._beginner, proof.watching, stands_for_people=True))
        for bot, count in (("greedy", games), ("search", proof.search_bot)):
            if count and self._has_reference_bots:
                opponents.append(Opponent(Entrant(BOT_LABELS[bot], REFERENCE_BOTS[bot]), count))
        if self._own_bot:
            opponents.append(Opponent(self._own_bot, games))
        files = [
            (
                LADDER,
                "The tiers and their settings, which you can edit. Their files lie beside it.",
            ),
            (f"{_TRAINING}/", "What training left behind. Only `--resume` needs it."),
        ]
        if verdict.graduated:
            module = f"{_EXPORT}/tiers{TARGETS[self.request.to].suffix}"
            files.insert(0, (module, "Every tier, ready for your game. Copy its folder there."))
            files.insert(2, (BASELINE, "Today's results, for the gate. Commit it with the ladder."))
        return BuildSection(files, measure_landmarks(ladder, opponents, arena))

    def _command(self, **changes: Any) -> str:
        """Return the command for this build, with `changes` to its flags."""
        origin, settings = self.ladder.origin, self.request.settings
        given = {"game": None, "to": self.request.to, **settings.model_dump(exclude_defaults=True)}
        return ladder_command("build", origin, origin.get("game"), **(given | changes))

    def _next_steps(self, verdict: Verdict) -> list[tuple[str, str]]:
        """Return what the user can do next with the ladder, as (advice, command)."""
        request, steps, path = self.request, [], self.request.out / LADDER
        if verdict.graduated:
            lowest = verdict.results.tiers[0]
            return [
                (
                    "To feel the lowest tier for yourself",
                    command_line("play", against=lowest, ladder=path),
                ),
                (
                    "To check in CI that the tiers still play as they were proved to",
                    command_line("gate", path, baseline=request.out / BASELINE),
                ),
            ]
        same = {"out": request.out, "bot": request.bot, "no_plots": not request.plots}
        if can_play_on(verdict):
            play_on = self._command(max_games=further_cap(verdict), **same, resume=True)
            steps.append(("To play on with these tiers, and export them once proved", play_on))
        minutes = min(math.ceil(2 * request.settings.minutes), _MOST_MINUTES)
        longer = self._command(minutes=minutes, **same)
        steps.append(("To train for longer, setting this build aside", longer))
        unproved = request.out / "unproved-export"
        anyway = command_line("export", ladder=path, to=request.to, out=unproved)
        return [*steps, ("Nothing was exported. To try the tiers as they are", anyway)]

    def _proving_games(self, design: Design, proof: Proof) -> int:
        """Return the games a matchup for the round robin of the tiers in `design`.

        The number is chosen once, to fit the time that is left, and is saved in the plan.
        """
        if self.plan.games:
            return self.plan.games
        games = proof.proving
        if self._costs:  # A resumed build may not have timed the game.
            simulations = [
                max(found.setting.player.describe().get("simulations", 0) for found in tier)
                for tier in design.tiers
                if not isinstance(tier, Entrant)
            ]
            simulations.append(proof.simulations)
            games = self._costs.games_in(
                self.request.seconds_left, simulations, proof, self.workers
            )
        self._record_choices(games=games)
        return games
