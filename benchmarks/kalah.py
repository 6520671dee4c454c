"""What Ladderproof costs on top of a plain Python game, against the game's own methods.

Every call that a run makes into Kalah is recorded, and then made again in a bare loop.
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
from ladderproof.evaluation.ladders.ladder_file import load_ladder
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.verdicts.tournament import play_tournament
from ladderproof.training.ppo.run import train_hard
from ladderproof.training.ppo.settings import HardSettings

RULES = Path(__file__).parents[1] / "examples/kalah/kalah.py"
_METHODS = ("to_move", "legal_actions", "action_features", "play", "scores", "winner")
_EVERY = 17
_STEPS = 400_000
_HEATS = {"low": 1, "middle": 0.3, "high": 0}


def _ladder(game: Any) -> Any:
    weights = {"banked": 1, "extra_turn": 0.5, "their_best_capture": -0.5}
    tiers = {name: Table(weights=weights, temperature=heat) for name, heat in _HEATS.items()}
    return load_ladder(game=game, players=list(tiers), replace_players=tiers, games=400)


def _tournament(game: Any, workers: int = 1) -> None:
    with Arena(workers=workers) as arena:
        play_tournament(_ladder(game), arena)


def _training(game: Any, workers: int = 1, steps: int = _STEPS) -> None:
    with (
        tempfile.TemporaryDirectory() as out,
        OutputFolder(Path(out), "train hard").held() as folder,
    ):
        train_hard(_ladder(game), HardSettings(steps=steps), folder, workers=workers)


def _own_seconds(run: Callable[[Any], None]) -> float:
    """Of the calls that `run` makes, going by every seventeenth."""
    rules = runpy.run_path(str(RULES))
    position, calls, count = rules["Position"], [], [0]
    plain = {name: vars(position)[name] for name in _METHODS}

    def recording(method: Callable[..., Any]) -> Callable[..., Any]:
        def record(state: Any, *arguments: Any) -> Any:
            count[0] += 1
            if count[0] % _EVERY == 0:
                calls.append((method, state.search_copy(0), arguments))
            state.__class__ = position  # The game's calls to itself are part of this one.
            try:
                return method(state, *arguments)
            finally:
                state.__class__ = recorded

        return record

    recorded = type("Recorded", (position,), {name: recording(m) for name, m in plain.items()})

    class Recording(rules["FeaturedKalah"]):
        def new_state(self, seed: int) -> Any:
            state = super().new_state(seed)
            state.__class__ = recorded
            return state

    with suppress(InputError):  # Training ends by finding its game by name, and this one has none.
        run(Recording)
    began = time.process_time()
    for method, state, arguments in calls:
        method(state, *arguments)
    return (time.process_time() - began) * _EVERY


def _seconds(job: Callable[[], None]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def measure() -> dict[str, float]:
    game = f"{RULES}:FeaturedKalah"
    _training(game, steps=1)  # This loads torch's optimiser and the kernels.
    one, two = (_seconds(lambda w=w: _training(game, w)) for w in (1, 2))
    return {
        "table_tournament_over_the_games_own_time": _seconds(lambda: _tournament(game))
        / _own_seconds(_tournament),
        "train_hard_over_the_games_own_time": one
        / (4 * _own_seconds(partial(_training, steps=_STEPS // 4))),
        "train_hard_speedup_on_two_cores": one / two,
    }
