"""The part of a run's record that `calibrate` and `build` write."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class StepShares:
    """One step's share on each board."""

    name: str
    shares: list[dict[str, Any]]
    """For each board, the share as `estimate_data` gives it."""
    texts: list[str]
    """For each board, the share as the report writes it."""
    remainder: bool
    """Whether the step was not aimed, but takes whatever the other steps leave."""


@dataclass
class Blunder:
    """A poor move by a new tier, which shows designers what kind of mistake the tier makes."""

    cost: float
    """How much worse the move is than the better one, in the `unit` of its `NewTier`."""
    seat: int
    played: str
    better: str
    position: str
    """The position before the move, as the game draws it."""


@dataclass
class NewTier:
    """A tier that calibration made, on one board."""

    name: str
    board: str
    text: str
    """How the tier was made, in words."""
    judge: str
    """The player whose judgement found the blunders."""
    unit: str
    blunders: list[Blunder] | None
    """This is None if there was no time to look for any."""


@dataclass
class Standing:
    """Where a new tier stands on one board, among the tiers that the ladder had before."""

    name: str
    board: str
    shares: dict[str, str]
    """The new tier's share against each old tier, as text."""
    place: str
    """Its place in words, such as "above easy, below medium"."""
    warning: str


@dataclass
class CalibrationSection:
    """What a calibration found, as its report shows it."""

    boards: list[str]
    """The names of the boards."""
    marks: tuple[float, float]
    """The shares, in percent, below which a step is filler and above which it is a wall."""
    before: list[StepShares]
    after: list[StepShares]
    tiers: list[NewTier]
    unmet: list[str]
    """A sentence for each part of the request that was not met."""
    notes: list[str]
    standings: list[Standing] = field(default_factory=list)
    felt: list[StepShares] = field(default_factory=list)
    """The steps as a panel of other styles feels them."""
    aimed: list[StepShares] = field(default_factory=list)
    """A stand-in's shares against the tiers that were aimed at it."""
    next_steps: list[tuple[str, str]] = field(default_factory=list)
    """What to do next: each step in words, with its command."""
