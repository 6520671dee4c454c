"""The part of a run's record that `calibrate` and `build` write."""

from dataclasses import dataclass, field
from typing import Any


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
class Standing:
    """A new tier on one board, against the tiers that the ladder had before."""

    name: str
    board: str
    shares: dict[str, str]
    place: str
    warning: str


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
    standings: list[Standing] = field(default_factory=list)
    felt: list[StepShares] = field(default_factory=list)
    """The steps as a panel of other styles feels them."""
    aimed: list[StepShares] = field(default_factory=list)
    """A stand-in's shares against the tiers that were aimed at it."""
    next_steps: list[tuple[str, str]] = field(default_factory=list)
    """If the ladder is not proved, what to do about that: each step in words, with its command."""
