"""The parts of a run's record that only some commands write."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from ...envs.core import Board, Game
from ..stats import Estimate

_Seconds = Annotated[float, Field(ge=0)]


@dataclass
class BoardAdmission:
    """What admission found of a game on one board, before any game was played."""

    board: Board
    checked: list[str]
    """A sentence for each thing that was found to hold."""
    declared: dict[str, Any]
    """What the game's author stated, and we took on trust."""
    look_ahead: bool
    """Whether players were allowed copies of the state."""

    @classmethod
    def of(cls, game: Game) -> Self:
        found = game.admission
        return cls(game.board, list(found.checked), dict(found.declared), not found.unfair_copy)


@dataclass
class Checkup:
    """The player in training, after so many steps."""

    steps: int
    win_rate: dict[str, float]
    """Against the sparring partner, by board."""
    weights: dict[str, float]
    old_share: dict[str, float] = field(default_factory=dict)
    """Against the table that it would replace, by board."""
    half_share: dict[str, float] = field(default_factory=dict)
    """A network's against itself after half of the training so far, by board."""


@dataclass
class LearningCurves:
    partner: str
    trials: list[Checkup]


@dataclass
class Against:
    """What version 0.1 recorded in place of a `Retrain`: a row of text for each board."""

    name: str
    rows: list[list[str]]


Outcome = Literal["stronger", "weaker", "no different", "mixed", "undecided"]


@dataclass
class BoardOutcome:
    name: str
    decides: bool
    outcome: Outcome
    share: Estimate
    games: int
    gauntlet: Estimate | None
    """The new table's share against the ladder's other tiers, less the old one's."""


@dataclass
class Retrain:
    """The new table against the player that it would replace."""

    old: str
    outcome: Outcome
    sentence: str
    boards: list[BoardOutcome]


@dataclass
class TrainingSection:
    curves: LearningCurves
    kind: str = "table"
    """What was trained: a table or a network."""
    against: Against | None = None
    retrain: Retrain | None = None
    weights: dict[str, tuple[float | None, float]] = field(default_factory=dict)
    """Old and new."""
    adopt_title: str = ""
    adopt: list[tuple[str, str]] = field(default_factory=list)
    """Steps in words, each with its command or ""."""
    seeds: dict[str, float] = field(default_factory=dict)
    """Of a run of several: each one's share against the others, best first."""
    origin: dict[str, str] = field(default_factory=dict)
    """Its date, label, commit, seed and steps."""


@dataclass
class AccuracySection:
    caption: str
    rows: list[list[str]]


@dataclass
class BatchSection:
    """Tables and cards are copied, so that a replay still works after they have been edited."""

    tables: tuple[dict[str, Any] | None, dict[str, Any] | None]
    names: tuple[str, str]
    cards: str | None
    """The name of the copy, beside the record."""
    settings: dict[str, Any]
    editables: dict[str, str] = field(default_factory=dict)
    """The game's numbers and cards in words, for `diff` and the gate to name an edit."""


@dataclass
class RealStart:
    """A tier's games in one seat, from the real start, against an opponent that repeats itself."""

    player: str
    board: Board
    seat: Literal["first", "second"]
    games: int
    different: int
    few: bool


@dataclass
class MoveTime:
    """How long a player takes over a move on one board, in seconds."""

    player: str
    board: Board
    moves: int
    mean: _Seconds
    slowest: _Seconds
