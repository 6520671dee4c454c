"""The settings of `train hard`."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ...envs.core import MAX_SEED, InputError
from ...envs.io import StrictModel, check_format, read_toml, validate

Proportion = Annotated[float, Field(ge=0, le=1)]


class HardSettings(StrictModel):
    """The settings of `train hard`, which are also the keys of its `--settings` file."""

    format: int = 1
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    """All of the run's randomness is drawn from this seed."""
    steps: int | None = Field(default=None, ge=1)
    """The learner makes this many moves, rounded up to whole rounds, or else `default_steps`."""
    boards: list[int | str] | None = Field(default=None, min_length=1)
    """The run trains on these boards, or with None, on the ladder's."""
    opening_plies: int = Field(default=2, ge=0)
    """Each training game opens with this many random moves."""
    self_play: Proportion = 0.65
    """This fraction of the games is against earlier selves, and the rest against the partner."""
    pool: int = Field(default=16, ge=1, le=1000)
    """This many earlier selves are opponents, spread evenly over the run so far."""
    win_bonus: float = Field(default=2.0, ge=0)
    """A win is rewarded as much as this many typical final score differences."""
    envs: int | None = Field(default=None, ge=1, le=10_000)
    """This many games are in progress on each board, or else a share of `default_envs`."""
    learning_rate: float = Field(default=0.06, gt=0)
    """The weights start at this rate, in logits for a typical gap between two moves' features."""
    critic_learning_rate: float = Field(default=0.003, gt=0)
    """PPO's value network starts at this learning rate."""
    halving_rounds: int = Field(default=100, ge=1)
    """Both rates have halved after this many rounds, whatever `steps` is."""
    epochs: int = Field(default=2, ge=1)
    """PPO passes over each rollout this many times."""
    minibatches: int = Field(default=8, ge=1, le=64)
    """Each pass is split into this many updates."""
    gae_lambda: Proportion = 1.0
    """This is the λ of generalised advantage estimation. Below 1, the critic has more say."""
    entropy: float = Field(default=0.0, ge=0)
    """The policy's entropy has this weight in the loss, which rewards varied moves."""


def default_steps(has_engine: bool) -> int:
    """Return the default of `steps`, which is far larger for a game with a compiled engine."""
    return 3_500_000 if has_engine else 400_000


def default_envs(has_engine: bool) -> int:
    """Return the default number of games that PPO plays side by side, on all boards together.

    It is larger for a game with a compiled engine.
    """
    return 640 if has_engine else 32


def load_settings(path: Path | None, flags: dict[str, Any]) -> HardSettings:
    """Return the settings in the TOML file `path`, if one is given, overridden by the flags.

    A flag that is None was not given.
    """
    data = read_toml(path) if path else {}
    if path and not data:
        raise InputError(f"{path}: is empty: add a setting such as seed = 1, or drop --settings")
    check_format(data, path, 1)
    validate(HardSettings, data, path)
    given = {key: flags[key] for key in HardSettings.model_fields if flags.get(key) is not None}
    return validate(HardSettings, data | given, "the command line")
