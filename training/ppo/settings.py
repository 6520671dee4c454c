"""The settings of `train hard`."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ...envs.core import MAX_SEED, InputError
from ...envs.io import Strict, check_format, read_toml, validate

Proportion = Annotated[float, Field(ge=0, le=1)]


class HardSettings(Strict):
    """None means that the game decides; docs/guides/training.md says how."""

    format: int = 1
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    steps: int | None = Field(default=None, ge=1)
    """The learner's moves, rounded up to whole rounds."""
    boards: list[int | str] | None = Field(default=None, min_length=1)
    opening_plies: int = Field(default=2, ge=0)
    self_play: Proportion = 0.65
    """The part of games against the learner's earlier selves, not the sparring partner."""
    pool: int = Field(default=16, ge=1, le=1000)
    """How many earlier selves, spread evenly over the run so far."""
    win_bonus: float = Field(default=2.0, ge=0)
    """The reward for winning, in typical final score differences."""
    envs: int | None = Field(default=None, ge=1, le=10_000)
    """Games in progress per board."""
    learning_rate: float = Field(default=0.06, gt=0)
    """Of the weights, in logits per typical gap between two moves' features."""
    critic_learning_rate: float = Field(default=0.003, gt=0)
    halving_rounds: int = Field(default=100, ge=1)
    """Both rates have halved after this many rounds, whatever `steps` is."""
    epochs: int = Field(default=2, ge=1)
    minibatches: int = Field(default=8, ge=1, le=64)
    gae_lambda: Proportion = 1.0
    entropy: float = Field(default=0.0, ge=0)


def usual_steps(is_compiled: bool) -> int:
    """The default of `steps`, by whether the game has a compiled engine."""
    return 3_500_000 if is_compiled else 400_000


def load_settings(path: Path | None, flags: dict[str, Any]) -> HardSettings:
    """Settings from a file, if any, under the flags that were given."""
    data = read_toml(path) if path else {}
    if path and not data:
        raise InputError(f"{path}: is empty: add a setting such as seed = 1, or drop --settings")
    check_format(data, path, 1)
    validate(HardSettings, data, path)
    given = {key: flags[key] for key in HardSettings.model_fields if flags.get(key) is not None}
    return validate(HardSettings, data | given, "the command line")
