"""What Ladderproof costs on top of a plain Python game, against the time of the game's methods.

To find that time, a sample of a run's calls into Kalah is recorded, and made again in a bare loop.
"""

import runpy
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ladderproof.agents import Table
from ladderproof.envs.core.errors import InputError
from ladderproof.envs.io.output_folder import OutputFolder
from ladderproof.evaluation.ladders.ladder import Ladder
from ladderproof.evaluation.ladders.ladder_file import load_ladder
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.verdicts.tournament import play_tournament
from ladderproof.training.ppo.run import train_hard
from ladderproof.training.ppo.settings import HardSettings

RULES = Path(__file__).parents[1] / "examples/kalah/kalah.py"
_METHODS = ("to_move", "legal_actions", "action_features", "play", "scores", "winner")
_SAMPLE_EVERY = 17
"""One call in this many is recorded."""
_STEPS = 400_000
_TEMPERATURES = {"low": 1, "middle": 0.3, "high": 0}


def _ladder(game: Any) -> Ladder:
    """Return a ladder of three tables for `game`, which is Kalah's name or its class."""
    weights = {"banked": 1, "extra_turn": 0.5, "their_best_capture": -0.5}
    tiers = {
        name: Table(weights=weights, temperature=temperature)
        for name, temperature in _TEMPERATURES.items()
    }
    return load_ladder(game=game, players=list(tiers), replace_players=tiers, games=400)


def _play_tournament(game: Any, workers: int = 1) -> None:
    """Play the ladder's tournament."""
    with Arena(workers=workers) as arena:
        play_tournament(_ladder(game), arena)


def _train(game: Any, workers: int = 1, steps: int = _STEPS) -> None:
    """Train Hard for so many `steps`, in a temporary folder."""
    with (
        tempfile.TemporaryDirectory() as out,
        OutputFolder(Path(out), "train hard").locked() as folder,
    ):
        train_hard(_ladder(game), HardSettings(steps=steps), folder, workers=workers)


def _seconds_in_rules(run: Callable[[Any], None]) -> float:
    """Estimate the CPU time that `run` spends in Kalah's own methods, from a sample of its
    calls.
    """
    rules = runpy.run_path(str(RULES))
    position_class, calls, count = rules["Position"], [], [0]
    methods = {name: vars(position_class)[name] for name in _METHODS}

    def with_recording(method: Callable[..., Any]) -> Callable[..., Any]:
        """Return a wrapper of `method` that records a sample of its calls."""

        def record(state: Any, *arguments: Any) -> Any:
            """Call the method, and now and then keep the call with a copy of its state."""
            count[0] += 1
            if count[0] % _SAMPLE_EVERY == 0:
                calls.append((method, state.search_copy(0), arguments))
            state.__class__ = position_class  # The game's calls to itself are part of this one.
            try:
                return method(state, *arguments)
            finally:
                state.__class__ = recorded_class

        return record

    recorded_class = type(
        "Recorded",
        (position_class,),
        {name: with_recording(method) for name, method in methods.items()},
    )

    class RecordedKalah(rules["FeaturedKalah"]):
        """Kalah, with states whose calls are recorded."""

        def new_state(self, seed: int) -> Any:
            """Return a new game's state, changed to the recording class."""
            state = super().new_state(seed)
            state.__class__ = recorded_class
            return state

    with suppress(InputError):  # Training ends by finding its game by name, and this one has none.
        run(RecordedKalah)
    began = time.process_time()
    for method, state, arguments in calls:
        method(state, *arguments)
    return (time.process_time() - began) * _SAMPLE_EVERY


def _wall_seconds(job: Callable[[], None]) -> float:
    """Return the wall-clock time that `job` takes."""
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def measure() -> dict[str, float]:
    """Return the time of a tournament and of training, as multiples of the time in the rules."""
    game = f"{RULES}:FeaturedKalah"
    _train(game, steps=1)  # This loads torch's optimiser and the kernels.
    one_core, two_cores = (_wall_seconds(partial(_train, game, workers)) for workers in (1, 2))
    tournament = _wall_seconds(partial(_play_tournament, game))
    tournament_rules = _seconds_in_rules(_play_tournament)
    # Recording is slow, so it is done on a quarter of the training.
    training_rules = 4 * _seconds_in_rules(partial(_train, steps=_STEPS // 4))
    return {
        "table_tournament_over_the_games_own_time": tournament / tournament_rules,
        "train_hard_over_the_games_own_time": one_core / training_rules,
        "train_hard_speedup_on_two_cores": one_core / two_cores,
    }
