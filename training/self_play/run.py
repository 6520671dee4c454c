"""A run of `train elite` in its folder: the clock, checkpoints, curves and earlier generations."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter

from ...agents.networks import GENERATIONS, DenseNetwork, dense_bytes
from ...agents.staleness import RecordedGames, record_games
from ...envs.core import MAX_PLIES, derive
from ...envs.io import OutputFolder, write_file
from ...evaluation.ladders import Checkup, Ladder, LearningCurves, board_list, ladder_command
from ...evaluation.play import Deal
from ...evaluation.running import Arena
from ..candidates import saved_runs, training_folder
from ..optimiser import cpu_has_bfloat16
from ..trained import Trained
from .checkups import check_up
from .plan import make_plan
from .progress import FILE, PROGRESS, Progress, find_progress, progress_bytes
from .settings import SelfPlaySettings
from .survey import Survey, payoff_of, survey_game
from .trainer import SelfPlay

_CURVES = "tensorboard"
_SAVE_SECONDS = 15
_SETTLE = 0.48
"""Of the time. It takes as long again, and a little is left in case the machine slows."""
_THREADS = 4


def train_by_self_play(
    ladder: Ladder,
    settings: SelfPlaySettings,
    folder: OutputFolder,
    *,
    surveys: Sequence[Survey] = (),
    began: float | None = None,
    workers: int | None = None,
    resume: bool = False,
    report: Callable[[int, int], None] = lambda done, total: None,
    say: Callable[[str], None] = lambda text: None,
) -> Trained:
    """Train on the ladder's game and boards. The budget counts from `began`, a monotonic time."""
    began, game, arena = began or time.monotonic(), ladder.game, Arena(workers=workers)
    games = [game.on(board) for board in board_list(settings.boards or ladder.boards, game.boards)]
    surveys = surveys or [survey_game(each) for each in games]
    recipe = settings.model_dump() | {"boards": [each.board for each in games]}
    progress = find_progress(saved_runs(folder, PROGRESS), recipe, games) if resume else None
    if progress:
        trainer = progress.trainer(games, surveys, settings)
    else:
        plan = make_plan(settings, surveys, arena.workers)
        trainer = SelfPlay(games, surveys, payoff_of(game, surveys), settings, plan)
    if resume:
        say(f"resumed {trainer.done} generations")
    folder = training_folder(folder, FILE, progress.path if progress else None)
    if progress and progress.path.parent == folder.path and folder.holds(PROGRESS):
        folder.carry_on(PROGRESS)
    else:
        folder.write(dict.fromkeys((_CURVES, GENERATIONS)), players=(_CURVES, GENERATIONS))
    run = _Run(ladder, trainer, folder, recipe, progress, began)
    with (
        arena,
        ThreadPoolExecutor(min(arena.workers, _THREADS)) as threads,
        SummaryWriter(str(folder.path / _CURVES), purge_step=trainer.positions + 1) as log,
    ):
        if not (progress and progress.header.finished):
            run.train(arena, threads.map, log, report)
    run.record_own_games()
    network = run.save(finished=True)
    curves = LearningCurves("random", run.trials)
    return Trained(network, folder.path / FILE, curves, dict(network.origin), run.flags())


class _Run:
    def __init__(
        self, ladder: Ladder, trainer: SelfPlay, folder: OutputFolder, recipe: dict[str, Any],
        progress: Progress | None, began: float,
    ) -> None:  # fmt: skip
        self.ladder, self.trainer, self.folder, self.recipe = ladder, trainer, folder, recipe
        self.trials = progress.header.trials if progress else []
        self._began = began - (progress.header.seconds if progress else 0)
        self._kept: list[DenseNetwork] = []
        earlier = progress.network.learned if progress else {}
        self._records = {
            str(game.board): record
            if isinstance(record := earlier.get(str(game.board)), RecordedGames)
            else RecordedGames.of(game, record_games(game, survey.encoding))
            for game, survey in zip(trainer.games, trainer.surveys, strict=True)
        }

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def train(
        self, arena: Arena, each: Callable[..., Any], log: SummaryWriter,
        report: Callable[[int, int], None],
    ) -> None:  # fmt: skip
        trainer, settings, pool = self.trainer, self.trainer.settings, arena.pool()
        budget, most = settings.seconds or math.inf, settings.generations or math.inf
        pace, steady, next_save = 0.0, 0.0, self.seconds + _SAVE_SECONDS
        checkups: list[Callable[[], Checkup]] = []

        def log_checkups() -> None:
            for checkup in (result() for result in checkups):
                self.trials.append(checkup)
                for name, shares in (("random", checkup.win_rate), ("half", checkup.half_share)):
                    for board, share in shares.items():
                        log.add_scalar(f"against_{name}/{board}", share, checkup.steps)
            checkups.clear()

        # Two generations are under way, and the last checkup is still to come.
        while not trainer.done or (trainer.done < most and self.seconds + 4 * pace < budget):
            started = self.seconds
            for name, value in trainer.advance(pool, arena.workers, each).items():
                log.add_scalar(name, value, trainer.positions)
            # The first waits for workers to start, and so says nothing of the pace.
            pace = 0.8 * pace + 0.2 * (self.seconds - started) if steady else 0
            steady = steady or (self.seconds if trainer.done == 1 else 1e-9)
            if self.seconds - steady > _SETTLE * (budget - steady) or 2 * trainer.done >= most:
                trainer.settle()
            log_checkups()
            if _is_kept(trainer.done):
                checkups.append(pool.submit(self._checkup()))
                path = self.folder.path / GENERATIONS / f"{trainer.done}.npz"
                write_file(path, dense_bytes(self._network()))
            if self.seconds > next_save:
                self.save()
                next_save = self.seconds + _SAVE_SECONDS
            report(*_how_far(trainer.done, most, self.seconds, budget))
        log_checkups()
        if not self.trials or self.trials[-1].steps < trainer.positions:
            checkups.append(pool.submit(self._checkup()))
            log_checkups()

    def _checkup(self) -> Callable[[], Checkup]:
        trainer, network = self.trainer, self._network()
        half = [each for each in self._kept if 2 * each.origin["generations"] <= trainer.done]
        self._kept = [*half[-1:], *self._kept[len(half) :], network]
        games = min(max(trainer.plan.games // 3, 4), 100)
        cap = min(round(10 * max(survey.plies for survey in trainer.surveys)), MAX_PLIES)
        deal = Deal(games, derive(trainer.settings.seed, "trial"), move_cap=cap)
        return partial(check_up, trainer.games, network, half[-1] if half else None, deal)

    def flags(self) -> dict[str, Any]:
        """Those that give the network so far again, without the clock."""
        trainer, settings, plan = self.trainer, self.trainer.settings, self.trainer.plan
        chosen = {"seed": settings.seed, "generations": trainer.done}
        chosen |= {"settle_from": plan.settle_from or trainer.done, "games": plan.games}
        chosen |= settings.model_dump(
            include={"boards", "blocks", "learning_rate"}, exclude_defaults=True
        )
        return chosen | ({} if plan.reuse == 1 else {"reuse": float(plan.reuse)})

    def _network(self) -> DenseNetwork:
        trainer, settings = self.trainer, self.trainer.settings
        origin = {
            "command": ladder_command("train elite", self.ladder.origin, **self.flags()),
            "seed": settings.seed,
            "generations": trainer.done,
            "steps": trainer.positions,
            "torch": str(torch.__version__),
            "bfloat16": cpu_has_bfloat16(),
        }
        source = str(self.folder.path / FILE)
        return replace(trainer.network(), origin=origin, source=source, learned={**self._records})

    def record_own_games(self) -> None:
        """Add games of the trained network, which reach rules that random play never does."""
        boards = self.trainer.network().boards
        for game in self.trainer.games:
            board = str(game.board)
            played = record_games(game, boards[board].encoding, boards[board].best_moves)
            self._records[board] = self._records[board].extended(game, played)

    def save(self, finished: bool = False) -> DenseNetwork:
        network = self._network()
        progress = progress_bytes(
            self.trainer, network, self.recipe, self.seconds, self.trials, finished
        )
        self.folder.write({FILE: dense_bytes(network), PROGRESS: progress}, (FILE, PROGRESS))
        return network


def _is_kept(generation: int) -> bool:
    """1, 2, 3, 4, 6, 8, 12, 16 and so on, since strength grows with the logarithm."""
    return generation // (generation & -generation) in (1, 3)


def _how_far(done: int, most: float, seconds: float, budget: float) -> tuple[int, int]:
    if done / most > seconds / budget:
        return done, int(most)
    return min(int(seconds), math.ceil(budget)), math.ceil(budget)
