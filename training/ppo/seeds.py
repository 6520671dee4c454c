"""`train hard --seeds N`, which trains several seeds side by side and keeps the best table."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ...envs.core import MAX_SEED, GameReference, InputError
from ...envs.io import OutputFolder, read_bytes
from ...evaluation.comparing.retraining import rank_candidates
from ...evaluation.ladders import Ladder
from ...evaluation.running import Arena
from ..candidates import folder_for_content
from ..trained import Trained
from .run import train_hard
from .settings import HardSettings

MAX_SEEDS = 64


def train_seeds(
    ladder: Ladder,
    settings: HardSettings,
    folder: OutputFolder,
    count: int,
    arguments: Mapping[str, Any],
    *,
    workers: int | None,
    scheduler: str | None,
    report: Callable[[int, int], None],
) -> Trained:
    """Train `count` seeds from `settings.seed` on, and return the run whose table plays best.

    Each seed trains on one core of this machine, in a folder `seed-N` inside `folder`. The tables
    then play each other, on the Dask cluster at `scheduler` if given, and the best is copied to
    where a single run's would be. `arguments` are further keywords of `train_hard`. `report` is
    told the seeds done and the seeds in all.
    """
    if not 1 <= count <= MAX_SEEDS:
        raise InputError(f"--seeds must be from 1 to {MAX_SEEDS}, not {count}")
    if settings.seed + count > MAX_SEED:
        raise InputError(f"--seeds counts up from --seed, and would pass {MAX_SEED}: lower --seed")
    judging_arena = Arena(workers=workers, scheduler=scheduler)

    # Train each seed as one job.
    runs: dict[str, Trained] = {}
    train = partial(_train_one_seed, ladder, ladder.game.reference, settings, arguments)
    with Arena(workers=min(count, judging_arena.workers)) as arena:
        results = {
            str(seed): arena.pool().submit(partial(train, seed, folder.path / f"seed-{seed}"))
            for seed in range(settings.seed, settings.seed + count)
        }
        report(0, count)
        for seed, result in results.items():
            runs[seed] = result()
            report(len(runs), count)

    # Play the tables against each other, and copy the best one to where a single run's would be.
    with judging_arena:
        shares = rank_candidates(
            ladder, {seed: run.player for seed, run in runs.items()}, judging_arena
        )
    best = runs[next(iter(shares))]
    name, content = best.path.name, read_bytes(best.path)
    destination = folder_for_content(folder, name, content)
    destination.write({name: content}, players=[name])
    return replace(best, path=destination.path / name, extends=None, seeds=shares)


def _train_one_seed(
    ladder: Ladder,
    reference: GameReference | None,
    settings: HardSettings,
    arguments: Mapping[str, Any],
    seed: int,
    out: Path,
) -> Trained:
    """Run `train_hard` with this seed and these further `arguments`, in the folder `out`.

    `reference` says where the game's files are. It is put back on the ladder's game, which loses it
    on its way to a worker process.
    """
    ladder.game.reference = reference  # A game travels to workers without its paths.
    own_settings = settings.model_copy(update={"seed": seed})
    with OutputFolder(out, "train hard", history=True).locked() as folder:
        return train_hard(ladder, own_settings, folder, workers=1, **arguments)
