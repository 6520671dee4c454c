"""The loop that every trainer runs."""

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from ladderproof.training.loop import TrainingRun, train_until_finished


class Counting(TrainingRun):
    """A run in which each generation takes one second, on a clock of its own."""

    step = 0
    seconds = property(lambda self: self.step)

    def __init__(self, first, last):
        self.step, self.last, self.saved = first, last, []

    def is_finished(self):
        return self.step == self.last

    def train_generation(self, log):
        self.step += 1
        return {"last": self.last}

    def progress(self):
        return self.step, self.last

    def save_checkpoint(self):
        self.saved.append(self.step)


@pytest.mark.parametrize(
    ("first", "between", "saved"), [(0, 0, [1, 2, 3, 4, 5]), (0, 2, [1, 3, 5]), (2, 2, [2, 4])]
)
def test_checkpoints_follow_the_runs_clock(first, between, saved):
    run, reports = Counting(0, 5), []
    run.first_checkpoint_seconds, run.checkpoint_seconds = first, between
    train_until_finished(run, None, lambda *report: reports.append(report))
    assert run.saved == saved
    assert reports == [(done, 5, {"last": 5}) for done in range(1, 6)]


def test_a_resumed_runs_curves_replace_what_was_logged_after_its_checkpoint(tmp_path):
    train_until_finished(Counting(0, 4), tmp_path, None)
    (first_file,) = tmp_path.iterdir()
    first_file.rename(tmp_path / "events.out.tfevents.0")  # Files are read in order of name.
    train_until_finished(Counting(2, 3), tmp_path, None)
    points = EventAccumulator(str(tmp_path)).Reload().Scalars("last")
    assert [(point.step, point.value) for point in points] == [(1, 4), (2, 4), (3, 3)]
