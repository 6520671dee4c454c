"""`train hard --seeds N`: several seeds side by side, of which the best is kept."""

from collections.abc import Mapping
from concurrent.futures import as_completed
from dataclasses import replace
from pathlib import Path
from typing import Any

import loky

from ...envs.core import MAX_SEED, GameReference, InputError
from ...envs.io import OutputFolder, read_bytes
from ...evaluation.comparing.retraining import pick_best
from ...evaluation.ladders import Ladder
from ...evaluation.running import Arena
from ..candidates import folder_for
from ..trained import Trained
from .run import train_hard
from .settings import HardSettings

MAX_SEEDS = 64


def train_seeds(
    ladder: Ladder, settings: HardSettings, folder: OutputFolder, count: int, workers: int | None,
    training: Mapping[str, Any],
) -> Trained:  # fmt: skip
    """Each trains in a folder of its own. Returns the best."""
    if not 1 <= count <= MAX_SEEDS or settings.seed + count > MAX_SEED:
        raise InputError(f"--seeds must be from 1 to {MAX_SEEDS}, not {count}")
    options = {key: value for key, value in training.items() if key not in ("report", "say")}
    seeds, arena = range(settings.seed, settings.seed + count), Arena(workers=workers)
    pool = loky.ProcessPoolExecutor(min(count, arena.workers))
    try:
        jobs = {
            str(seed): pool.submit(
                _train, ladder, ladder.game.reference, settings.model_copy(update={"seed": seed}),
                folder.path / f"seed-{seed}", options,
            )
            for seed in seeds
        }  # fmt: skip
        training["report"](0, count)
        for done, job in enumerate(as_completed(jobs.values()), 1):
            job.result()
            training["report"](done, count)
    except loky.BrokenProcessPool:
        raise InputError("a training process died: train one seed alone to see why") from None
    finally:
        pool.shutdown(kill_workers=True)
    runs = {seed: job.result() for seed, job in jobs.items()}
    with arena:
        shares = pick_best(ladder, {seed: run.player for seed, run in runs.items()}, arena)
    best = runs[next(iter(shares))]
    name, content = best.path.name, read_bytes(best.path)
    place = folder_for(folder, name, content)
    place.write({name: content}, players=[name])
    return replace(best, path=place.path / name, extends=None, seeds=shares)


def _train(
    ladder: Ladder,
    reference: GameReference | None,
    settings: HardSettings,
    out: Path,
    options: Mapping[str, Any],
) -> Trained:
    ladder.game.reference = reference  # A game travels to workers without its paths.
    with OutputFolder(out, "train hard", history=True).held() as folder:
        return train_hard(ladder, settings, folder, workers=1, **options)
