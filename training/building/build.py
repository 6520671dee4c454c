"""Running a build: train a table and an Elite, lay tiers between them, prove those and export them.

A table is a player made of feature weights, and Elite is the network that becomes the top tier. A
tier's variety is the number of its first moves that it draws from among the near-best ones. The
proof is a round robin, which must show that each tier beats the one below. A ladder that is not
proved is a draft.

Each stage is sized when it begins, to the time that is left and the cores that are free, and saves
its own progress.
"""

import math
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from ...agents.core import Player
from ...agents.export import Extras, export
from ...agents.levels import levels_beside
from ...agents.networks import DenseNetwork, load_network
from ...agents.shipped import LADDER
from ...agents.simple.reference import REFERENCE_BOTS
from ...agents.tables import table_text
from ...envs.core import derive
from ...envs.io import OutputFolder, as_json, lined_json, write_file
from ...evaluation.calibration.ascent import Ascent, design_up
from ...evaluation.calibration.carrying import USUAL_CLAIMS, OldSettings
from ...evaluation.calibration.design import Design
from ...evaluation.calibration.run import Confirmation, prove_design, write_design
from ...evaluation.calibration.summary import Calibration
from ...evaluation.gates.baseline import baseline_text, make_baseline
from ...evaluation.ladders import Entrant, Ladder, TrainingSection, load_ladder
from ...evaluation.running import Arena, Deadline, cannot_resume, run_to_resume
from ...evaluation.verdicts import NOVICE
from ..ppo.export import HEADING
from ..ppo.run import train_hard
from ..ppo.settings import HardSettings
from ..self_play.run import share_network, train_by_self_play
from ..self_play.settings import SelfPlaySettings
from ..self_play.survey import survey_boards
from ..self_play.warm_start import load_start
from .advice import Advice
from .budget import Costs, Wishes, guessed_costs, minutes_to_prove, plan_budget, timed_costs
from .earlier import TABLE
from .pace import free_cores
from .patch import game_changes
from .record import Recorder
from .request import BASELINE, DRAFT_EXPORT, EXPORT, PLAN, TRAINING, BuildPlan, read_plan
from .shipping import narrow_network
from .sizes import Proof
from .sketch import sketch_design
from .start import CheckedRequest
from .varying import choose_variety, least_variety

_PLAYING_ON_FACTOR = 8
"""By default, a matchup with an open claim plays up to this many times its planned games."""
_TOLERANCE = 0.03
"""How far a step's share may be from its target, as a fraction."""
_MOVE_CAP_FACTOR = 10
"""A game that lasts this many times as long as a random one is called a draw."""
_LEAST_MOVE_CAP = 1000
_TIMING_PART, _MOST_TIMING_SECONDS = 0.015, 4
"""Timing the trained Elite gets this part of the build's time, up to a limit."""
_AIMING_PART = 0.5
"""Aiming takes at most this part of the time that is left after training."""
_GRACE_PART = 0.06
"""A proof is still tried if it is expected to end no more than this part of the budget late."""
_LEVELS_PART, _LEAST_SECONDS_FOR_LEVELS = 0.08, 120
"""The dial and the chance of winning get this part of a build that lasts at least so long."""
_SHIPPED = f"{TRAINING}/narrow/elite.npz"
"""This is Elite with the narrow weights that the ladder plays."""
_DRAFT_NOTE = "DRAFT: these tiers are not proved. `ladderproof build` printed how to carry them on."


class Built(NamedTuple):
    """The result of a build."""

    calibration: Calibration | None
    """This has the ladder's verdict. It is None for a sketch, which played no games."""
    exported: list[Path]
    """These files are a draft unless the ladder is proved."""
    notes: list[str]
    """For a sketch, these lines say what it is, and how to carry it on."""


def build(start: CheckedRequest) -> Built:
    """Build and export a ladder in the request's folder. If it is proved, write a baseline too.

    The baseline is a file of its results, with which `gate` can compare later ones.
    """
    request = start.request
    with OutputFolder(request.out, "build", history=True).locked() as folder:
        stages = _Build(start, folder)
        ladder, training = stages.train_elite(stages.train_table())
        calibration, notes = None, []
        if stages.plan.is_sketch:
            notes = stages.sketch(ladder)
        else:
            calibration = stages.prove(ladder, training)
        written = load_ladder(folder.path / LADDER)
        is_proved = bool(calibration and calibration.verdict.graduated)

        # A resumed build may have the outputs of an earlier verdict.
        own_baseline = [] if stages.plan.keeps_baseline else [BASELINE]
        _set_aside(folder, [DRAFT_EXPORT] if is_proved else [EXPORT, *own_baseline])
        if calibration and is_proved and own_baseline:
            baseline = make_baseline(calibration.first_round, calibration.verdict, written)
            folder.write({BASELINE: baseline_text(baseline)})
        name, heading = (EXPORT, "") if is_proved else (DRAFT_EXPORT, _DRAFT_NOTE)
        if not (folder.path / name).is_dir():
            folder.write({name: None})
        extras = Extras(levels_beside(folder.path / LADDER))
        out = folder.path / name
        files = export(written.players, written.game, request.to, out, None, heading, extras)
        return Built(calibration, files, notes)


def _set_aside(folder: OutputFolder, names: list[str]) -> None:
    """Move whatever has these names to an `earlier-N` folder. An empty folder is removed."""
    for name in names:
        path = folder.path / name
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
        elif path.exists():
            folder.set_aside(name)


class _Build:
    """The stages of one build, and the plan that they share."""

    def __init__(self, start: CheckedRequest, folder: OutputFolder) -> None:
        """Survey the game, and make and save a plan, or load that of the build being resumed."""
        self.request, ladder, pace, self._earlier, stand_in, self._own_bot = start
        self.folder, request, settings = folder, self.request, self.request.settings
        self._has_reference_bots = not any(game.copy_fault for game in ladder.games)
        novice = Entrant(NOVICE, REFERENCE_BOTS["novice"]) if self._has_reference_bots else None
        self._beginner = stand_in or novice
        self.workers = Arena(workers=request.workers).workers
        self._start = self._earlier and load_start(str(self._earlier.path), ladder.game)
        self._table = self._earlier and self._earlier.table(ladder.game)

        # The plan says how large a survey is, and the survey gives the rest of what is asked for.
        plan_file = folder.path / PLAN
        if request.resume and plan_file.is_file():
            part = read_plan(plan_file).content.survey
        else:
            part = pace.survey_part(len(ladder.games), request.seconds)
        is_shared = share_network(ladder.games, settings.one_network, self._start)
        self.surveys = survey_boards(ladder.games, is_shared, part)
        longest = max(survey.plies for survey in self.surveys)
        move_cap = max(round(_MOVE_CAP_FACTOR * longest), _LEAST_MOVE_CAP)
        deal = replace(ladder.deal, seed=derive(settings.seed, "proof") % 10**6, move_cap=move_cap)
        self.ladder = replace(ladder, deal=deal)
        self._timed_costs: Costs | None = None

        asked = settings.recipe() | self.ladder.settings()
        saved = run_to_resume([plan_file], read_plan, asked) if request.resume else None
        self.resumes, self.was_proving = saved is not None, bool(saved and saved.content.proof)
        if saved:
            self.plan: BuildPlan = saved.content
            if self.plan.tiers not in (None, settings.tiers):
                change = f"tiers was {self.plan.tiers} and is now {settings.tiers}"
                raise cannot_resume(folder.path, change)
            folder.continue_run(PLAN)
        else:
            self._begin(asked, part)

    def _begin(self, asked: dict[str, Any], survey: float) -> None:
        """Make the first plan, and clear the folder for a new build.

        `asked` is all that a resumed build must match, and `survey` the size of the game's survey.
        """
        budget, is_sketch, text = plan_budget(
            self._guessed_costs,
            self.surveys,
            self._seconds_left,
            self._wishes,
            free_cores(self.workers),
            needs_table=bool(self.ladder.game.features and not self._table),
            is_trained=self._start is not None,
            is_large_table=any(game.seats > 2 for game in self.ladder.games),
        )
        self.request.say(text)
        folder, earlier, settings = self.folder, self._earlier, self.request.settings
        levels = {
            str(game.board): own
            for game in self.ladder.games
            if earlier and (own := earlier.levels(game, settings))
        }

        # A build that goes on in its own folder leaves the baseline until the user accepts it.
        home = folder.path.resolve()
        source = earlier.path.resolve() if earlier else None
        keeps_baseline = source == home and (home / BASELINE).exists()
        folder.write({TRAINING: None}, players=[TRAINING], keep=[BASELINE] * keeps_baseline)
        set_aside = None
        if earlier and source and source.is_relative_to(home) and folder.aside:
            moved = folder.aside / source.relative_to(home)
            if moved.exists():
                self._earlier, set_aside = (
                    replace(earlier, path=moved),
                    moved.relative_to(folder.path),
                )
        self.plan = BuildPlan(
            settings=asked,
            tiers=settings.tiers,
            budget=budget,
            survey=survey,
            is_sketch=is_sketch,
            earlier=set_aside and set_aside.as_posix(),
            keeps_baseline=keeps_baseline,
            levels=levels,
            earlier_simulations=self._wishes.simulations,
        )
        self._record_choices()

    @cached_property
    def _guessed_costs(self) -> Costs:
        """Return what random play suggests that the games after training will cost."""
        return guessed_costs(self.ladder.games, self.surveys, self.workers * self.request.seconds)

    @property
    def _levels_seconds(self) -> float:
        """Return the time that is kept back for measuring the levels."""
        seconds = self.request.seconds
        return _LEVELS_PART * seconds if seconds >= _LEAST_SECONDS_FOR_LEVELS else 0

    @property
    def _seconds_left(self) -> float:
        """Return the time that is left for all else."""
        return self.request.seconds_left - self._levels_seconds

    @property
    def _wishes(self) -> Wishes:
        """Return what the proof has to cover."""
        return Wishes(self.request.settings.tiers, self._earlier and self._earlier.simulations)

    def _record_choices(self, **choices: Any) -> None:
        """Set these fields of the plan, and write it to `build.json`."""
        self.plan = self.plan.model_copy(update=choices)
        self.folder.write({PLAN: lined_json(as_json(self.plan))})

    def _training_folder(self, name: str) -> AbstractContextManager[OutputFolder]:
        """Return a context manager that locks the folder in which "hard" or "elite" is trained."""
        return OutputFolder(self.folder.path / TRAINING / name, f"train {name}", True).locked()

    def train_table(self) -> list[Entrant]:
        """Train a table with PPO, and return it in a list, which is empty if none was planned.

        An earlier build's table is kept while the game has the same features, since what a feature
        is worth seldom turns on a patch.
        """
        if self._table:
            with self._training_folder("hard"):
                text = table_text(self._table, self.ladder.game, HEADING)
                write_file(self.folder.path / TABLE, text)
            return [Entrant("the table", self._table)]
        if not (steps := self.plan.budget.hard_steps):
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
            left = self._seconds_left - budget.proving_seconds
            self._record_choices(elite_minutes=round(max(left, 1) / 60, 3))
        settings = SelfPlaySettings(
            seed=request.settings.seed,
            minutes=self.plan.elite_minutes,
            one_network=request.settings.one_network,
            start=self._earlier and str(self._earlier.path),
            survey=self.plan.survey if self.plan.survey < 1 else None,
        )
        with self._training_folder("elite") as folder, request.progress("Training Elite") as report:
            trained = train_by_self_play(
                self.ladder,
                settings,
                folder,
                surveys=self.surveys,
                workers=self.workers,
                resume=was_training,
                report=report,
                say=request.say,
            )
        elite = load_network(trained.path)
        assert isinstance(elite, DenseNetwork) and isinstance(trained.player, DenseNetwork)
        elite = replace(elite, learned=trained.player.learned)  # Those are checked.
        shipped = self.folder.path / _SHIPPED
        # A proof goes on with the weights that it began with, which release bccb6ff did not narrow.
        if shipped.is_file() or not self.was_proving:
            elite = narrow_network(elite, self.ladder, shipped, self.plan.survey)
        self._elite = elite

        if not (self.plan.proof or self.plan.is_sketch):
            self._plan_proof(elite)
        variety = request.settings.variety
        if variety is None:
            variety = self.plan.variety or least_variety(self.ladder.games, self.surveys)
        top = elite.adjusted("simulations", self.plan.proof.simulations if self.plan.proof else 0)
        if self.plan.temperature:
            top = top.adjusted("temperature", self.plan.temperature)
        entrants = (*tables, Entrant("elite", top))
        varied = [replace(each, player=each.player.varied(variety)) for each in entrants]
        origin = {key: str(trained.origin[key]) for key in ("seed", "steps")}
        section = TrainingSection(trained.curves, "network", origin=origin)
        return replace(self.ladder, entrants=tuple(varied)), section

    def _plan_proof(self, elite: Player) -> None:
        """Time the trained Elite, and save the search and the games that there is time for.

        How Elite varies its play is saved too, if the user did not say. If there is no longer time
        for any proof, the plan becomes a sketch.
        """
        request, games, wishes = self.request, self.ladder.games, self._wishes
        timing = min(_TIMING_PART * request.seconds, _MOST_TIMING_SECONDS)
        costs = timed_costs(self._guessed_costs, games, elite, self.ladder.deal, timing)
        self._timed_costs, cores = costs, free_cores(self.workers)
        # A resumed build's clock starts again, with what was planned for the rest.
        seconds = self.plan.budget.proving_seconds if self.resumes else self._seconds_left
        proof = costs.best_proof(seconds + _GRACE_PART / 2 * request.seconds, wishes, cores)
        if costs.seconds(proof, wishes.tiers, cores) > seconds + _GRACE_PART * request.seconds:
            request.say("There is no time left to aim or prove the tiers, so this will be a draft.")
            self._record_choices(is_sketch=True)
            return
        variety = temperature = None
        if request.settings.variety is None:
            searching = elite.adjusted("simulations", proof.simulations)
            variety, temperature = choose_variety(
                self.ladder, searching, least_variety(games, self.surveys)
            )
        self._record_choices(proof=proof, variety=variety, temperature=temperature)

    def sketch(self, ladder: Ladder) -> list[str]:
        """Write a ladder whose tiers are not aimed, and return lines that say so, and what next.

        `ladder` is what `train_elite` returned.
        """
        design = sketch_design(ladder, self.request.settings.tiers)
        old = OldSettings({"verdict": {"claims": [*USUAL_CLAIMS]}})
        write_design(design, ladder, self.folder, old, self.request.command(self.ladder))
        advice, command = self._advice.train_on()
        return [
            *self._changes(),
            "Not proved: this is a draft. Its tiers can be played, but there was no time to aim "
            "them, or to play any game between them.",
            f"{advice}:\n  {command}",
        ]

    def _changes(self) -> list[str]:
        """Return a sentence for each way in which the game differs from the earlier build's."""
        return game_changes(self._start, self._elite, self.ladder.games) if self._start else []

    @property
    def _advice(self) -> Advice:
        """Return the source of advice on what to do after this build."""

        def least_minutes() -> int:
            """Return the minutes in which a build that goes on from this one has a fair proof."""
            costs = self._timed_costs or self._guessed_costs
            return minutes_to_prove(costs, self._wishes, self.workers)

        return Advice(self.request, self.ladder, least_minutes, self.plan.keeps_baseline)

    def prove(self, ladder: Ladder, training: TrainingSection) -> Calibration:
        """Make the tiers under Elite, write their ladder, and play its round robin.

        `ladder` and `training` are what `train_elite` returned.
        """
        request, proof = self.request, self.plan.proof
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
            arena.deadline = self._deadline(proof)
            design = design_up(ladder, self._ascent(proof, arena.deadline), arena)
            self._record_choices(dials=design.dials)
            games = self._proving_games(design, proof, arena.deadline)
            ladder = replace(ladder, deal=replace(ladder.deal, games=games))
            if proof.simulations < (self.plan.earlier_simulations or 0):
                design.notes.append(
                    f"The earlier Elite had {self.plan.earlier_simulations} simulations a move. "
                    f"There was only time to prove this one with {search}, which weakens it. To "
                    "give it more, build again with more --minutes."
                )
            if self._has_reference_bots and not proof.search_bot:
                design.notes.append(
                    "The search bot was too slow to play in the time. To place the tiers against "
                    'it, add a probe with `bot = "search"` to the ladder, and run a tournament.'
                )
            recorder = Recorder(
                request=request,
                proof=proof,
                has_reference_bots=self._has_reference_bots,
                beginner=self._beginner,
                own_bot=self._own_bot,
                earlier=self._earlier,
                changes=self._changes(),
                keeps_baseline=self.plan.keeps_baseline,
            )
            verdict_keys = {"claims": [*USUAL_CLAIMS], "believable": {"games": proof.watching}}
            # The clock chose the games, so a lower cap than that only means not to play on.
            max_games = max(request.max_games or _PLAYING_ON_FACTOR * games, games)
            unrecorded = {"max_games": request.max_games, "bot": request.bot}
            confirmation = Confirmation(
                old=OldSettings({"verdict": verdict_keys}, max_games=max_games),
                made_by=request.command(self.ladder),
                command=request.command(self.ladder, **unrecorded, no_plots=not request.plots),
                next_steps=self._advice.next_steps,
                tolerance=_TOLERANCE,
                plots=request.plots,
                build=partial(recorder.section, arena),
                ignores_deadline=bool(request.max_games),
            )
            return prove_design(design, ladder, arena, confirmation, training=training)

    def _deadline(self, proof: Proof) -> Deadline:
        """Return the time by which the games must end, to leave room for the report and the export.

        A resumed build has all of its minutes again.
        """
        costs = self._timed_costs
        writing = costs.writing_seconds(proof.simulations) if costs else 0

        def record(name: str) -> None:
            """Save that the round of aiming with this name was left out."""
            self._record_choices(left_out=[*self.plan.left_out, name])

        seconds = self._seconds_left - writing
        return Deadline(seconds, self.plan.left_out, record, reserve=self._levels_seconds)

    def _ascent(self, proof: Proof, deadline: Deadline) -> Ascent:
        """Return what is asked of the planner that aims the tiers."""
        settings, levels, costs = self.request.settings, self.plan.levels, self._timed_costs
        if not self._has_reference_bots:  # Only the steps can be kept.
            levels = {
                board: [level._replace(against_novice=None) for level in own]
                for board, own in levels.items()
            }
        simulations = [proof.simulations, *[0] * (settings.tiers - 1)]
        proving = (
            costs.proving_seconds(simulations, proof, free_cores(self.workers)) if costs else 0
        )
        return Ascent(
            tiers=settings.tiers,
            games=proof.aiming,
            watched_games=proof.watching,
            beginner=self._beginner,
            largest_step=settings.step / 100,
            most_games=proof.most_aiming,
            levels=levels,
            # Once the round robin is sized, aiming is over, and only has to be found again.
            proving_seconds=-math.inf
            if self.plan.games
            else max(proving, (1 - _AIMING_PART) * deadline.seconds_left),
        )

    def _proving_games(self, design: Design, proof: Proof, deadline: Deadline) -> int:
        """Return the games a matchup for the round robin of the tiers in `design`.

        The number is chosen once, to fit the time that is left, and is saved in the plan.
        """
        if self.plan.games:
            return self.plan.games
        games = proof.proving
        if self._timed_costs:  # A resumed build may not have timed the game.
            simulations = [
                max(found.setting.player.describe().get("simulations", 0) for found in tier)
                for tier in design.tiers
                if not isinstance(tier, Entrant)
            ]
            simulations.append(proof.simulations)
            cores = free_cores(self.workers)
            games = self._timed_costs.first_round_games(deadline, simulations, proof, cores)
        self._record_choices(games=games)
        return games
