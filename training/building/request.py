"""What `build` is asked for, and the plan in `build.json`, from which it is resumed.

The plan keeps every choice that depended on the clock, so that a resumed build makes the same
ladder. This module loads quickly, since a build speaks before it imports torch.
"""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from ...envs.core import MAX_PLAYERS, MAX_PLIES, MAX_SECONDS, MAX_SEED
from ...envs.io import StrictModel, read_stored
from ...evaluation.calibration.ascent import GENTLE_STEP, Level
from ...evaluation.calibration.levers import Dial
from ...evaluation.ladders import Ladder, ladder_command
from ...evaluation.running import Arena, SavedProgress
from ..self_play.settings import DEFAULT_MINUTES
from ..settings import FlagSettings
from .sizes import Budget, Proof

FORMAT = 3
PLAN, BASELINE = "build.json", "baseline.json"
TRAINING, EXPORT, DRAFT_EXPORT = "training", "export", "unproved-export"
MOST_MINUTES = 7 * MAX_SECONDS // 60
_FORMAT_1_STEP = 90
"""A plan of format 1 records this as its `step` if the user gave none."""


class BuildSettings(FlagSettings):
    """The flags of `build` that decide which ladder it makes."""

    minutes: float = Field(default=DEFAULT_MINUTES, gt=0, le=MOST_MINUTES)
    tiers: int = Field(default=4, ge=2, le=MAX_PLAYERS)
    step: float = Field(default=100 * GENTLE_STEP, ge=55, le=99)
    """The largest share that a tier under Elite may take from the one below, in percent."""
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    variety: int | None = Field(default=None, ge=0, le=MAX_PLIES)
    """For how many moves each tier varies its play. By default this suits the game's length."""
    against: str | None = None
    """The stand-in for people to whom the lowest tier loses, in place of the novice."""
    one_network: bool = False
    start: str | None = None
    """The earlier build or network to go on from. Its flag is `--from`."""


class BuildPlan(StrictModel):
    """The content of `build.json`. A choice is None until the stage that makes it is reached."""

    format: int = FORMAT
    settings: dict[str, Any]
    tiers: int | None = Field(default=None, ge=2, le=MAX_PLAYERS)
    """This many were asked for. Plans before format 3 don't say."""
    budget: Budget
    survey: float = Field(default=1, gt=0, le=1)
    """The game is surveyed with this part of the usual random games."""
    earlier: str | None = None
    """If `--from` is this very folder, the build that it held was set aside into this subfolder."""
    keeps_baseline: bool = False
    """That build's baseline is still in this folder, until the user accepts the new tiers."""
    levels: dict[str, list[Level]] = Field(default_factory=dict)
    """By board, the tiers under Elite are put back at these levels of an earlier build."""
    earlier_simulations: int | None = Field(default=None, ge=0)
    """That build's Elite had this many simulations a move."""
    elite_minutes: float | None = Field(default=None, gt=0, le=MOST_MINUTES)
    proof: Proof | None = None
    is_sketch: bool = False
    """There was no time for any games after training, so the tiers are neither aimed nor proved."""
    dials: dict[str, list[Dial]] = Field(default_factory=dict)
    """By board, the tiers under Elite were found here. A later build looks here first."""
    games: int | None = Field(default=None, ge=1, le=10_000)
    """The games a matchup in the round robin."""
    variety: int | None = Field(default=None, ge=0, le=MAX_PLIES)
    """The variety that was measured to be enough, if the user gave none."""
    temperature: float | None = Field(default=None, gt=0, le=1)
    """The temperature that Elite needs besides, if variety alone leaves its games alike."""
    left_out: list[str] = Field(default_factory=list)
    """These rounds of aiming were left out for lack of time."""


def read_plan(path: Path) -> SavedProgress:
    """Read a `build.json` of any format, as the saved progress of a build."""
    plan = read_stored(path, BuildPlan, "build's plan", "leave out --resume to start again", FORMAT)
    if plan.format == 1:
        plan = _from_format_1(plan)
    return SavedProgress(path, plan.settings, 0, plan.model_copy(update={"format": FORMAT}))


def _from_format_1(plan: BuildPlan) -> BuildPlan:
    """Return a plan of format 1 with today's default step, and with games to be watched."""
    settings, proof = dict(plan.settings), plan.proof
    if settings.get("step") == _FORMAT_1_STEP:
        settings["step"] = 100 * GENTLE_STEP
    if proof:
        proof = proof.model_copy(update={"watching": max(proof.proving // 3, 1)})
    return plan.model_copy(update={"settings": settings, "proof": proof})


@dataclass(frozen=True)
class BuildRequest:
    """What `build` is asked for, with the functions through which it reports and plays games."""

    ladder: dict[str, Any]
    """The arguments of `load_ladder` that find the game and its boards."""
    settings: BuildSettings
    out: Path
    to: str
    """The export target."""
    began: float
    """When the command started, on the clock of `time.monotonic`."""
    workers: int | None
    resume: bool
    plots: bool
    max_games: int | None
    """The most that a matchup plays while a claim is open, however long that takes."""
    bot: str | None
    """The user's own bot, which the tiers are placed against."""
    say: Callable[[str], None]
    progress: Callable[[str], AbstractContextManager[Callable[[int, int], None]]]
    open_arena: Callable[..., AbstractContextManager[Arena]]

    @property
    def seconds(self) -> float:
        """Return `--minutes` in seconds."""
        return 60 * self.settings.minutes

    @property
    def seconds_left(self) -> float:
        """Return the seconds that remain of `--minutes`, which are negative once it is late."""
        return self.seconds - (time.monotonic() - self.began)

    def command(self, ladder: Ladder, **changes: Any) -> str:
        """Return the command for this build of `ladder`'s game, with `changes` to its flags."""
        given = {"game": None, "to": self.to, **self.settings.model_dump(exclude_defaults=True)}
        given["from"] = given.pop("start", None)
        return ladder_command("build", ladder.origin, ladder.origin.get("game"), **given | changes)
