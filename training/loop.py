"""The one loop that every trainer runs: train a generation, log it, and save a checkpoint.

An algorithm is a subclass of `TrainingRun`, which says what one generation is, when the run is
finished and what a checkpoint holds. A trainer then takes these steps:

1. With `--resume`, it restores the checkpoint that `run_to_resume` picks among `saved_runs`.
2. `open_run_folder` gives it the folder to write into.
3. `train_until_finished` runs the generations.
4. It writes the finished player.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..envs.io import OutputFolder
from .candidates import training_folder

CURVES = "tensorboard"
"""The name of the folder, inside a run's own, that holds its learning curves for TensorBoard."""

Metrics = Mapping[str, float]
"""Measurements of one generation, by names such as `loss/policy`."""
LogMetrics = Callable[[Metrics, int], None]
"""A function that adds metrics to the learning curves, at a given step of their x axis."""
Report = Callable[[int, int, Metrics], None]
"""A function that shows the user the work done, the work in all, and the latest metrics."""


class TrainingRun(ABC):
    """One run of an algorithm, as `train_until_finished` drives it.

    A generation is one round of playing games and then learning from them.
    """

    first_checkpoint_seconds: float = 0
    """The first checkpoint is saved once the loop has run for this long."""
    checkpoint_seconds: float = 0
    """Later checkpoints are at least this far apart. With 0, every generation is saved."""

    def __init__(self, began: float | None = None) -> None:
        """Start the run's clock at `began`, a reading of `time.monotonic`, or else now."""
        self._began = time.monotonic() if began is None else began

    @property
    def seconds(self) -> float:
        """Return the wall-clock time that the run has taken so far."""
        return time.monotonic() - self._began

    @property
    @abstractmethod
    def step(self) -> int:
        """Return how much training has been done, as the learning curves' x axis counts it."""

    @abstractmethod
    def is_finished(self) -> bool:
        """Return whether the run should stop before another generation."""

    @abstractmethod
    def train_generation(self, log: LogMetrics) -> Metrics:
        """Play one generation's games, learn from them, and return its metrics.

        The loop logs those metrics. `log` is for results that belong to an earlier step.
        """

    @abstractmethod
    def progress(self) -> tuple[int, int]:
        """Return the work done and the work in all, in any one unit, for a progress bar."""

    def save_checkpoint(self) -> None:  # noqa: B027
        """Write all that `--resume` needs. A run that can't be resumed writes nothing."""

    def finish(self, log: LogMetrics) -> None:  # noqa: B027
        """Do any work that follows the last generation, while the learning curves are open."""


def open_run_folder(
    out: OutputFolder,
    player_file: str,
    subfolders: Sequence[str],
    resumed: Path | None,
    *,
    extends: bool = False,
) -> OutputFolder:
    """Return the folder that a run writes into: `out`, or a `candidate-N` folder inside it.

    `training_folder` chooses it, so as not to replace an existing `player_file`. `resumed` is the
    checkpoint that the run has restored, if any, and `extends` says that it had already finished. A
    run that stays in that checkpoint's folder adds to the files there. Any other run starts with
    empty `subfolders`.
    """
    folder = training_folder(out, player_file, resumed, extends=extends)
    if resumed and resumed.parent == folder.path:
        folder.continue_run(resumed.name)
    else:
        folder.write(dict.fromkeys(subfolders), players=subfolders)
    return folder


def train_until_finished(run: TrainingRun, curves: Path | None, report: Report | None) -> None:
    """Train generations until `run` is finished, with checkpoints on the way.

    The learning curves go into the folder `curves`. With None there are none, and torch is not
    imported.
    """
    with _open_curves(curves, run.step) as log:
        next_checkpoint = run.seconds + run.first_checkpoint_seconds
        while not run.is_finished():
            metrics = run.train_generation(log)
            log(metrics, run.step)
            if run.seconds >= next_checkpoint:
                run.save_checkpoint()
                next_checkpoint = run.seconds + run.checkpoint_seconds
            if report:
                report(*run.progress(), metrics)
        run.finish(log)


@contextmanager
def _open_curves(folder: Path | None, last_step: int) -> Iterator[LogMetrics]:
    """Yield a function that writes metrics to TensorBoard's files in `folder`, if there is one.

    Points after `last_step` are discarded, since a stopped run may have logged past its checkpoint.
    """
    if folder is None:
        yield lambda metrics, step: None
        return
    from torch.utils.tensorboard import SummaryWriter

    with SummaryWriter(str(folder), purge_step=last_step + 1) as writer:

        def log(metrics: Metrics, step: int) -> None:
            """Add one point to the curve of each metric."""
            for name, value in metrics.items():
                writer.add_scalar(name, value, step)

        yield log
