"""A run of `train hard` in its folder: resuming, checkpoints, learning curves and the table.

The table is a player made of feature weights, which PPO trains. A checkup is a few games that
measure it for the learning curves. A recipe is all the settings that decide the weights.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...agents.shipped import CHECKPOINT, default_player_name, load_player
from ...agents.tables import Table, l1_norm, load_table, require_table, table_text
from ...envs.core import InputError, behaviour_digests, derive
from ...envs.io import OutputFolder, reporting_damage
from ...envs.user.data_files import data_files
from ...evaluation.ladders import (
    Checkup,
    Ladder,
    LearningCurves,
    RunRecord,
    board_list,
    ladder_command,
)
from ...evaluation.play import Deal, usual_opening_plies
from ...evaluation.running import (
    DATA_FILES,
    Arena,
    SavedProgress,
    cannot_resume,
    differences,
    run_to_resume,
)
from ..candidates import saved_runs
from ..checkpoints import Checkpoint, load_checkpoint, save_checkpoint
from ..loop import CURVES, LogMetrics, Metrics, TrainingRun, open_run_folder, train_until_finished
from ..trained import Trained, shares, win_rates
from .export import HEADING, export_run
from .ppo import HardTrainer
from .settings import HardSettings

TABLE_FILE = "hard.toml"
_ROUNDS_FOR_WORKERS = 12
"""A run with fewer rounds than this is over before worker processes would have started."""
_CHECKUP_GAMES = 50
"""A point of the learning curves comes from this many games in each seat on each board."""
_CHECKUP_MOVE_CAP = 5000
"""A checkup's game is a draw after this many plies: a half-trained table may never finish one."""
_CHECKUP_ROUNDS, _CHECKUP_ROUNDS_WITH_ENGINE = 8, 2
"""There is a checkup once in this many rounds."""


def sparring_partner(ladder: Ladder, name: str | None = None) -> tuple[str, Table]:
    """Return the name and table of the fixed opponent: `name`, or `medium`, or random play."""
    game = ladder.game
    name = name or ("medium" if "medium" in ladder.players else default_player_name(game))
    player = ladder.players.get(name) or load_player(name, game)
    return name, require_table(player, f"the sparring partner (--against) {name!r}")


def train_hard(
    ladder: Ladder,
    settings: HardSettings,
    out: OutputFolder,
    *,
    player: str = "hard",
    against: str | None = None,
    start: str | None = None,
    old: Table | None = None,
    workers: int | None = 1,
    resume: bool = False,
    report: Callable[[int, int], None] = lambda done, total: None,
    say: Callable[[str], None] = lambda text: None,
) -> Trained:
    """Train a table on the ladder's game and boards, and write it into `out`.

    If `out` already has one, the run gets a `candidate-N` folder inside it. The table will play as
    the ladder's `player`. `against` names the fixed opponent, and `start` a table to start from.
    `old` is the table that the new one would replace, which is measured against but never trained
    on. `report` is told the steps done and the steps in all, and `say` is given news of resuming.
    """
    game = ladder.game
    if not game.features:
        raise InputError(f"{game.name} has no features to weigh: add them, and action_features()")
    games = [game.on(board) for board in board_list(settings.boards or ladder.boards, game.boards)]
    usual_opening = usual_opening_plies(games)
    if "opening_plies" not in settings.model_fields_set:
        settings = settings.model_copy(update={"opening_plies": usual_opening})
    partner_name, partner = sparring_partner(ladder, against)
    warm_start = require_table(load_player(start, game), start) if start else None
    trainer = HardTrainer(games, partner, settings, warm_start)

    # The recipe is all that decides the weights. It leaves out `steps`, which no schedule depends
    # on, so that a run can be resumed with more of them.
    recipe = settings.model_dump(exclude={"steps", "format"}) | {
        "the game's": game.identity() | {"features": list(game.features)},
        DATA_FILES: data_files(game),
        "boards": [each.board for each in games],
        "the sparring partner": [partner.fingerprint(each) for each in games],
        "the warm start": warm_start and warm_start.fingerprint(game),
    }
    behaviours = [behaviour_digests(each) for each in games]

    # Restore a checkpoint, if asked to.
    checkups, resumed = _restore(trainer, out, recipe, behaviours) if resume else ([], None)
    if resume:
        say(f"resumed {trainer.steps} steps")
    elif (latest := saved_runs(out, CHECKPOINT)[0]).exists() and not _finished_table(latest):
        say("starting again; stop and add --resume to carry on the unfinished run instead")

    # Choose the folder. A run that had finished keeps its own only if there is nothing to change.
    old_file = _finished_table(resumed) if resumed else None
    is_unedited = bool(resumed and old_file and _holds_weights_of(old_file, resumed))
    is_up_to_date = is_unedited and len(trainer.history) == trainer.rounds
    extends = old_file is not None and not is_up_to_date
    folder = open_run_folder(out, TABLE_FILE, [CURVES], resumed, extends=extends)

    flags: dict[str, Any] = _names_after_adoption(out, against=against, warm_start=start)
    flags |= {"player": None if player == "hard" else player, "seed": settings.seed}
    flags |= settings.model_dump(exclude_defaults=True, exclude={"seed", "steps", "format"})
    flags["opening_plies"] = settings.opening_plies
    if settings.opening_plies == usual_opening:
        del flags["opening_plies"]
    header = Checkpoint(
        settings=recipe,
        game=RunRecord.of(ladder, folder.path),
        features=list(game.features),
        norm=l1_norm(partner.weights) or 1.0,
        origin={},
        trials=checkups,
        behaviour=behaviours,
    )

    # Train, and write the table.
    workers_help = not game.engine and trainer.rounds >= _ROUNDS_FOR_WORKERS and game.plays_in_step
    with Arena(workers=workers if workers_help else 1) as arena:
        run = _HardRun(trainer, arena, ladder, folder, header, flags, partner_name, old)
        train_until_finished(run, folder.path / CURVES, lambda done, total, _: report(done, total))
    run.save_checkpoint()
    table, _ = export_run(folder.path)
    path = folder.path / TABLE_FILE
    if not path.exists():
        folder.write({TABLE_FILE: table_text(table, game, HEADING)}, players=[TABLE_FILE])
    return Trained(
        player=table,
        path=path,
        curves=LearningCurves(partner_name, run.checkups),
        origin=table.origin,
        flags=run.flags(),
        extends=old_file if extends and is_unedited else None,
    )


@dataclass
class _HardRun(TrainingRun):
    """PPO as the training loop drives it. A generation is one of PPO's rounds."""

    trainer: HardTrainer
    arena: Arena
    ladder: Ladder
    folder: OutputFolder
    header: Checkpoint
    """Each checkpoint has this header, with its origin and its checkups brought up to date."""
    given_flags: Mapping[str, Any]
    """These are the flags of the run's command, apart from `--steps` and the ladder's."""
    partner_name: str
    old_table: Table | None
    """The new table would replace this one, so the learning curves compare the two."""

    checkpoint_seconds = 2

    def __post_init__(self) -> None:
        """Start the clock, and carry on the learning curves that the header holds."""
        super().__init__()
        self.checkups = list(self.header.trials)

    @property
    def step(self) -> int:
        """Return the number of moves that the learner has made."""
        return self.trainer.steps

    def is_finished(self) -> bool:
        """Return whether every round has been played."""
        return len(self.trainer.history) >= self.trainer.rounds

    def progress(self) -> tuple[int, int]:
        """Return the learner's moves so far, and its moves in the whole run."""
        return self.step, self.trainer.rounds * self.trainer.round_steps

    def train_generation(self, log: LogMetrics) -> Metrics:
        """Train for one round, and every few rounds measure the table for the learning curves."""
        trainer = self.trainer
        metrics = trainer.play_round(self.arena)
        table = trainer.table(trainer.history[-1])
        metrics |= {f"weights/{name}": weight for name, weight in table.weights.items()}
        interval = _CHECKUP_ROUNDS_WITH_ENGINE if self.ladder.game.engine else _CHECKUP_ROUNDS
        if len(trainer.history) % interval == 1:
            checkup = self._play_checkup(table)
            self.checkups.append(checkup)
            for board, share in checkup.old_share.items():
                metrics[f"share_vs_old/{board}"] = share
            for board, rate in checkup.win_rate.items():
                metrics[f"win_rate_vs_{self.partner_name}/{board}"] = rate
        return metrics

    def _play_checkup(self, table: Table) -> Checkup:
        """Play `table` against the sparring partner and the old table, in games not trained on."""
        games, settings = self.trainer.games, self.trainer.settings
        deal = Deal(_CHECKUP_GAMES, derive(settings.seed, "trial"), settings.opening_plies)
        deal = replace(deal, move_cap=min(self.ladder.deal.move_cap, _CHECKUP_MOVE_CAP))
        return Checkup(
            steps=self.step,
            win_rate=win_rates(games, table, self.trainer.partner, deal),
            weights=dict(table.weights),
            old_share=shares(games, table, self.old_table, deal) if self.old_table else {},
        )

    def flags(self) -> dict[str, Any]:
        """Return the flags with which `train hard` would reproduce the table as it is now.

        Those that choose the game and the ladder are left out.
        """
        return {**self.given_flags, "steps": self.step}

    def save_checkpoint(self) -> None:
        """Write the checkpoint, which `export` can turn into a table at any time."""
        origin = {
            "command": ladder_command("train hard", self.ladder.origin, **self.flags()),
            "seed": self.trainer.settings.seed,
            "steps": self.step,
        }
        if (version := self.ladder.game.version) is not None:
            origin["env_version"] = version
        header = self.header.model_copy(update={"origin": origin, "trials": self.checkups})
        save_checkpoint(self.folder, header, self.trainer.arrays())


def _restore(
    trainer: HardTrainer,
    out: OutputFolder,
    recipe: dict[str, Any],
    behaviours: Sequence[dict[str, str]],
) -> tuple[list[Checkup], Path | None]:
    """Load the furthest checkpoint with this recipe into `trainer`, if `out` holds one.

    Return that run's checkups so far and the checkpoint's path, or else ([], None). `behaviours`
    has digests of how the game now plays on each board. Raise `InputError` if the saved ones
    differ.
    """

    def read(path: Path) -> SavedProgress:
        """Read one checkpoint. Raise `InputError` if it has this recipe, and too many steps."""
        header, arrays = load_checkpoint(path)
        rounds = len(arrays["history"])
        if rounds > trainer.rounds and not differences(header.settings, recipe):
            raise InputError(f"{out.path}: has already trained past --steps; give as many or more")
        return SavedProgress(path, header.settings, rounds, (header, arrays))

    if not (saved := run_to_resume(saved_runs(out, CHECKPOINT), read, recipe)):
        return [], None
    header, arrays = saved.content
    if header.behaviour not in ([], behaviours):
        raise cannot_resume(
            out.path, "the game now plays differently: a file that it reads has changed"
        )
    with reporting_damage(saved.path):
        trainer.restore(arrays)
    return header.trials, saved.path


def _finished_table(checkpoint: Path) -> Path | None:
    """Return the table's file beside a checkpoint, or None if that run never got to write one."""
    return table if (table := checkpoint.with_name(TABLE_FILE)).exists() else None


def _holds_weights_of(table: Path, checkpoint: Path) -> bool:
    """Return whether the file `table` holds the checkpoint's own weights, unedited."""
    with suppress(InputError):
        exported, _ = export_run(checkpoint)
        return load_table(table) == exported
    return False


def _names_after_adoption(out: OutputFolder, **files: str | None) -> dict[str, str | None]:
    """Return `files`, which maps flags to paths, with paths that will stay right after `adopt`.

    Adopting the new table overwrites the one in `out`. So if a flag names that table, or `out`
    itself, this keeps a copy of the table on disk, and gives the flag the copy's path.
    """
    live = (out.path / TABLE_FILE).resolve()
    flags_naming_live = [
        flag
        for flag, name in files.items()
        if name and Path(name).resolve() in (live, out.path.resolve())
    ]
    if not (flags_naming_live and live.is_file()):
        return files
    copy = out.copy_of(TABLE_FILE) or out.keep_copy(TABLE_FILE)
    return files | dict.fromkeys(flags_naming_live, str(copy))
