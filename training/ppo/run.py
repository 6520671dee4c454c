"""A run of `train hard` in its folder: checkpoints, logs, learning curves and the export."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils.tensorboard import SummaryWriter

from ...agents.shipped import CHECKPOINT, everyday_player, load_player
from ...agents.tables import Table, l1_norm, load_table, require_table, table_text
from ...envs.core import InputError, behaviour, derive
from ...envs.io import OutputFolder, restoring
from ...envs.user.data_files import data_files
from ...evaluation.ladders import (
    Checkup,
    Ladder,
    LearningCurves,
    RunRecord,
    board_list,
    ladder_command,
)
from ...evaluation.play import Deal
from ...evaluation.running import DATA_FILES, Arena, Saved, cannot_resume, differences, furthest
from ..candidates import saved_runs, training_folder
from ..checkpoints import Checkpoint, load_checkpoint, save_checkpoint
from ..trained import Trained, trial
from .export import HEADING, export_run
from .ppo import HardTrainer
from .settings import HardSettings

_SAVE_SECONDS = 2
_ROUNDS_FOR_WORKERS = 12
"""Fewer are over before workers have started."""
_TRIAL_GAMES = 50
_TRIAL_PLIES = 5000
"""A half-trained table may never finish a game."""
TABLE, _CURVES = "hard.toml", "tensorboard"


def sparring_partner(ladder: Ladder, name: str | None = None) -> tuple[str, Table]:
    """The one named, or else `medium`, or else random play."""
    game = ladder.game
    name = name or ("medium" if "medium" in ladder.players else everyday_player(game))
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
    """Train on the ladder's game and boards, and write the table into `out`, or beside one there.

    `old` is the table that it would replace, which is measured against but never trained on.
    """
    game = ladder.game
    if not game.features:
        raise InputError(f"{game.name} has no features to weigh: add them, and action_features()")
    games = [game.on(board) for board in board_list(settings.boards or ladder.boards, game.boards)]
    partner_name, partner = sparring_partner(ladder, against)
    warm = require_table(load_player(start, game), start) if start else None
    trainer = HardTrainer(games, partner, settings, warm)
    # The schedule ignores `steps`, so a run can be resumed with more of them.
    fixed = settings.model_dump(exclude={"steps", "format"}) | {
        "the game's": game.identity() | {"features": list(game.features)},
        DATA_FILES: data_files(game),
        "boards": [each.board for each in games],
        "the sparring partner": [partner.fingerprint(each) for each in games],
        "the warm start": warm and warm.fingerprint(game),
    }
    behaviours = [behaviour(each) for each in games]
    trials, resumed = _resume(trainer, out, fixed, behaviours) if resume else ([], None)
    if resume:
        say(f"resumed {len(trainer.history) * trainer.round_steps} steps")
    elif (latest := saved_runs(out, CHECKPOINT)[0]).exists() and not _table_beside(latest):
        say("starting again; stop and add --resume to carry on the unfinished run instead")
    table_there = resumed and _table_beside(resumed)
    own_table = table_there if resumed and table_there and _gives(resumed, table_there) else None
    is_done = own_table is not None and len(trainer.history) == trainer.rounds
    folder = training_folder(out, TABLE, resumed, extends=bool(table_there and not is_done))
    if resumed and resumed.parent == folder.path:
        folder.carry_on(CHECKPOINT)
    else:
        folder.write({_CURVES: None}, players=[_CURVES])

    flags: dict[str, Any] = _lasting_names(out, against=against, warm_start=start)
    flags |= {"player": None if player == "hard" else player, "seed": settings.seed}
    flags |= settings.model_dump(exclude_defaults=True, exclude={"seed", "steps", "format"})
    run = RunRecord.of(ladder, folder.path)

    def save() -> None:
        flags["steps"] = steps = len(trainer.history) * trainer.round_steps
        command = ladder_command("train hard", ladder.origin, **flags)
        origin = {"command": command, "seed": settings.seed, "steps": steps}
        record = Checkpoint(
            settings=fixed,
            game=run,
            features=list(game.features),
            norm=l1_norm(partner.weights) or 1.0,
            origin=origin | ({} if game.version is None else {"env_version": game.version}),
            trials=trials,
            behaviour=behaviours,
        )
        save_checkpoint(folder, record, trainer.arrays())

    begun, next_save = len(trainer.history) * trainer.round_steps, 0.0
    deal = Deal(_TRIAL_GAMES, derive(settings.seed, "trial"), settings.opening_plies)
    deal = replace(deal, move_cap=min(ladder.deal.move_cap, _TRIAL_PLIES))
    every = 2 if game.engine else 8
    gains = not game.engine and trainer.rounds >= _ROUNDS_FOR_WORKERS and game.plays_in_step
    with (
        Arena(workers=workers if gains else 1) as arena,
        SummaryWriter(str(folder.path / _CURVES), purge_step=begun + 1) as log,
    ):
        while len(trainer.history) < trainer.rounds:
            figures = trainer.play_round(arena)
            done, table = len(trainer.history), trainer.table(trainer.history[-1])
            steps = done * trainer.round_steps
            figures |= {f"weights/{name}": weight for name, weight in table.weights.items()}
            if done % every == 1:
                rates = {n: float(np.mean(r == 2)) for n, r in trial(games, table, partner, deal)}
                shares = {n: float(np.mean(r)) / 2 for n, r in trial(games, table, old, deal)}
                trials.append(Checkup(steps, rates, dict(table.weights), shares))
                figures |= {f"share_vs_old/{board}": share for board, share in shares.items()}
                figures |= {f"win_rate_vs_{partner_name}/{b}": rate for b, rate in rates.items()}
            for name, value in figures.items():
                log.add_scalar(name, value, steps)
            if time.monotonic() > next_save:
                save()
                next_save = time.monotonic() + _SAVE_SECONDS
            report(steps, trainer.rounds * trainer.round_steps)
    save()
    table, path = export_run(folder.path)[0], folder.path / TABLE
    if not path.exists():
        folder.write({TABLE: table_text(table, game, HEADING)}, players=[TABLE])
    curves = LearningCurves(partner_name, trials)
    return Trained(table, path, curves, table.origin, flags, extends=None if is_done else own_table)


def _resume(
    trainer: HardTrainer,
    folder: OutputFolder,
    fixed: dict[str, Any],
    behaviours: list[dict[str, str]],
) -> tuple[list[Checkup], Path | None]:
    """Restore `trainer`. Returns its curves so far, and the checkpoint, if there is one."""

    def read(path: Path) -> Saved:
        record, arrays = load_checkpoint(path)
        if len(arrays["history"]) > trainer.rounds and not differences(record.settings, fixed):
            raise InputError(
                f"{folder.path}: has already trained past --steps; give as many or more"
            )
        return Saved(path, record.settings, len(arrays["history"]), (record, arrays))

    if not (saved := furthest(saved_runs(folder, CHECKPOINT), read, fixed)):
        return [], None
    record, arrays = saved.content
    if record.behaviour not in ([], behaviours):
        raise cannot_resume(
            folder.path, "the game now plays differently: a file that it reads has changed"
        )
    with restoring(saved.path):
        trainer.restore(arrays)
    return record.trials, saved.path


def _table_beside(checkpoint: Path) -> Path | None:
    """A run writes its table last, so one that is still under way has none."""
    return table if (table := checkpoint.with_name(TABLE)).exists() else None


def _gives(checkpoint: Path, table: Path) -> bool:
    """Whether the file `table` holds the checkpoint's own weights, and nobody else's."""
    with suppress(InputError):
        return load_table(table) == export_run(checkpoint)[0]
    return False


def _lasting_names(out: OutputFolder, **files: str | None) -> dict[str, str | None]:
    """`files`, as a command must name them once this run's table has been adopted.

    Adoption replaces the table in `out`, so a run that reads that one names a copy of it.
    """
    places = (out.path / TABLE).resolve(), out.path.resolve()
    read = [flag for flag, name in files.items() if name and Path(name).resolve() in places]
    if not (read and places[0].is_file()):
        return files
    return files | dict.fromkeys(read, str(out.copy_of(TABLE) or out.keep_copy(TABLE)))
