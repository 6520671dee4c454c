"""The parts of a run's record that only some commands write.

A *table* is a player made of feature weights. A *share* is the fraction of games won, with draws
counted as half.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from ...envs.core import Board, Game
from ..stats import Estimate, Moments

_Seconds = Annotated[float, Field(ge=0)]


@dataclass
class BoardAdmission:
    """What admission, the check that no player could cheat, found of a game on one board."""

    board: Board
    checked: list[str]
    """A sentence for each thing that was found to hold."""
    declared: dict[str, Any]
    """What the game's author stated, and we took on trust."""
    look_ahead: bool
    """Whether players were allowed copies of the state."""

    @classmethod
    def of(cls, game: Game) -> Self:
        """Return what admission found of `game` on its board."""
        found = game.admission
        return cls(game.board, list(found.checked), dict(found.declared), not found.unfair_copy)


@dataclass
class Checkup:
    """A measurement of the player in training, after `steps` steps."""

    steps: int
    win_rate: dict[str, float]
    """The win rate against the sparring partner, by board."""
    weights: dict[str, float]
    old_share: dict[str, float] = field(default_factory=dict)
    """The share against the table that the player would replace, by board."""
    half_share: dict[str, float] = field(default_factory=dict)
    """A network's share against itself as it was after half of the training so far, by board."""


@dataclass
class LearningCurves:
    """The measurements taken during training, in order, and the name of the sparring partner."""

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
    """How a newly trained player did against the old one, on the board called `name`."""

    name: str
    decides: bool
    outcome: Outcome
    share: Estimate
    games: int
    """The number of games in each seat."""
    gauntlet: Estimate | None
    """The new table's share against the ladder's other tiers, less the old one's."""


@dataclass
class Retrain:
    """The result of playing a newly trained player against the one that it would replace."""

    old: str
    """The name of the player that would be replaced."""
    outcome: Outcome
    sentence: str
    boards: list[BoardOutcome]


@dataclass
class TrainingSection:
    """What a training run found, as its report shows it."""

    curves: LearningCurves
    kind: str = "table"
    """What was trained: a table or a network."""
    against: Against | None = None
    retrain: Retrain | None = None
    weights: dict[str, tuple[float | None, float]] = field(default_factory=dict)
    """Each row's old weight, if it had one, and its new weight."""
    adopt_title: str = ""
    adopt: list[tuple[str, str]] = field(default_factory=list)
    """The steps that adopt the new player, each in words and with its command or ""."""
    seeds: dict[str, float] = field(default_factory=dict)
    """If several seeds were trained, each one's share against the others, best first."""
    origin: dict[str, str] = field(default_factory=dict)
    """The run's date, label, commit, seed and steps."""


@dataclass
class AccuracySection:
    """The table of `--accuracy`. A row has a player's name, and then a text for each board."""

    caption: str
    rows: list[list[str]]


@dataclass
class BatchSection:
    """What a batch was played with.

    Tables and cards are copied, so that a replay still works after they have been edited.
    """

    tables: tuple[dict[str, Any] | None, ...]
    """The table in each seat, or None for another kind of player."""
    names: tuple[str, ...]
    cards: str | None
    """The file name of the copy of the card list, which lies beside the record."""
    settings: dict[str, Any]
    editables: dict[str, str] = field(default_factory=dict)
    """The game's numbers and cards in words, for `diff` and the gate to name an edit."""


@dataclass
class RealStart:
    """A tier's games in one seat, from the real start, against an opponent that repeats itself."""

    player: str
    board: Board
    seat: str
    games: int
    different: int
    """How many of the games differed from one another."""
    few: bool
    """Whether so few differed that a person could learn them by heart."""


@dataclass
class Landmark:
    """An opponent that a designer knows, such as the greedy bot, and how the tiers fare with it."""

    board: Board
    name: str
    """Sentences call it this."""
    shares: dict[str, Estimate]
    """These are the tiers' shares, weakest first. Tiers above a clear winner may be left out."""
    stands_for_people: bool = False
    """The lowest tier is meant to lose to such an opponent."""


@dataclass
class PlayProfile:
    """How a build's Elite played against itself on one board, with no search."""

    board: Board
    different_games: int
    results: Annotated[list[int], Field(min_length=3, max_length=3)]
    """These count the first player's losses, draws and wins."""
    plies: Moments
    moves: dict[str, Moments]
    """By name, this is how often each of the commonest moves was made in a game, by either seat."""


@dataclass
class PatchBoard:
    """How a build differs from an earlier one on the board called `name`, in rows of text."""

    name: str
    tiers: list[list[str]]
    """Each row has a tier, its shares against the novice before and now, and the change."""
    against_earlier: Estimate | None
    """This is Elite's share against the earlier Elite, under today's rules and with no search."""
    play: list[list[str]]
    """Each row has a figure of Elite's games, before and now, with the change and a verdict."""
    moves: list[list[str]]
    """Each row has a move, how often Elite made it in a game before and now, and the change."""


@dataclass
class Patch:
    """How a build differs from the one that it went on from."""

    earlier: str
    """This is the path of that one."""
    changes: list[str]
    """These sentences say how the game has changed, if it has."""
    boards: list[PatchBoard]


@dataclass
class LevelsBoard:
    """What was measured for the client on the board called `name`. A table begins with its head."""

    name: str
    dial: list[list[str]]
    """Each row has a level, and its shares against the tiers below and above it."""
    about_chances: str
    bands: list[list[str]]
    """Each row has a band of the predicted chance of winning, and how its positions ended."""


@dataclass
class BuildSection:
    """What a build made, and where it put it."""

    files: list[tuple[str, str]]
    """Each of these is a path within the build's folder, and what it is for."""
    landmarks: list[Landmark]
    profiles: list[PlayProfile] = field(default_factory=list)
    patch: Patch | None = None
    levels: list[LevelsBoard] = field(default_factory=list)


@dataclass
class MoveTime:
    """How long a player takes over a move on one board, in seconds."""

    player: str
    board: Board
    moves: int
    mean: _Seconds
    slowest: _Seconds
