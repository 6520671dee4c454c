"""The parts of a run's record that only some commands write."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Checkup:
    """The table in training, after so many steps."""

    steps: int
    win_rate: dict[str, float]
    """Against the sparring partner, by board."""
    weights: dict[str, float]


@dataclass
class LearningCurves:
    partner: str
    trials: list[Checkup]


@dataclass
class Against:
    """The new table against the player that it would replace: a row of text for each board."""

    name: str
    rows: list[list[str]]


@dataclass
class TrainingSection:
    curves: LearningCurves
    against: Against | None = None


@dataclass
class AccuracySection:
    caption: str
    rows: list[list[str]]


@dataclass
class StepShares:
    name: str
    shares: list[dict[str, Any]]
    texts: list[str]
    remainder: bool


@dataclass
class Blunder:
    cost: float
    seat: int
    played: str
    better: str
    position: str


@dataclass
class NewTier:
    name: str
    board: str
    text: str
    judge: str
    unit: str
    blunders: list[Blunder]


@dataclass
class CalibrationSection:
    boards: list[str]
    marks: tuple[float, float]
    """Of filler and wall."""
    before: list[StepShares]
    after: list[StepShares]
    tiers: list[NewTier]
    unmet: list[str]
    """Empty if the request was met."""
    notes: list[str]


@dataclass
class BatchSection:
    """Tables and cards are copied, so that a replay still works after they have been edited."""

    tables: tuple[dict[str, Any] | None, dict[str, Any] | None]
    names: tuple[str, str]
    cards: str | None
    """The name of the copy, beside the record."""
    settings: dict[str, Any]
