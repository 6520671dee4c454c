"""A run of self-play on disk: plain arrays and JSON, so loading it can run no code."""

from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from ...envs.io import OutputFolder, Strict, archive_bytes, as_json, read_archive, restoring, stored
from ...evaluation.ladders import Checkup
from ...evaluation.running import Saved, furthest
from ..candidates import saved_runs
from .plan import Plan
from .trainer import SelfPlay

FORMAT = 1
PROGRESS = "self-play.npz"
_WHAT = "saved training run"


class _Header(Strict):
    format: int = FORMAT
    recipe: dict[str, Any]
    generations: int = Field(ge=1)
    seconds: float = Field(ge=0)
    games: int = Field(ge=1, le=100_000)
    reuse: float = Field(ge=1, le=1000)
    settle_from: int | None = Field(ge=1)
    trials: list[Checkup]
    finished: bool


class Progress(NamedTuple):
    seconds: float
    trials: list[Checkup]
    finished: bool
    path: Path
    """The file that it was read from."""


def progress_bytes(
    trainer: SelfPlay, recipe: dict[str, Any], seconds: float, trials: list[Checkup], finished: bool
) -> bytes:
    done = {"generations": trainer.done, "seconds": seconds, "trials": trials, "finished": finished}
    return archive_bytes(
        as_json(_Header(recipe=recipe, **done, **vars(trainer.plan))), trainer.arrays()
    )


def _read(path: Path) -> Saved:
    data, arrays = read_archive(path, _WHAT, FORMAT, 1 << 32)
    header = stored(_Header, data, path, _WHAT, "leave out --resume to start again")
    return Saved(path, header.recipe, header.generations, (header, arrays))


def resumed(trainer: SelfPlay, folder: OutputFolder, recipe: dict[str, Any]) -> Progress | None:
    """Restore `trainer` from the run with this recipe that got furthest, if there is one."""
    if not (saved := furthest(saved_runs(folder, PROGRESS), _read, recipe)):
        return None
    header, arrays = saved.content
    with restoring(saved.path):
        trainer.restore(arrays)
    trainer.plan = Plan(header.games, header.reuse, header.settle_from)
    return Progress(header.seconds, header.trials, header.finished, saved.path)
