"""The interface of a game's rules, and the records that a game gives about itself.

Everything above `envs` is written against `Game`.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np

from .batch import Batch
from .engine import Engine, EngineBatch
from .errors import InputError, unknown
from .reference import GameReference
from .seating import DUEL, Seating
from .state import State
from .tunables import Tunable, find_tunable, unknown_number

Board = int | str
CHECKPOINTS = Path(__file__).parents[2] / "checkpoints"
_VERSUS = re.compile(r"[ _-]vs\.?[ _-]", re.IGNORECASE)
"""This stands between the two sides in a board's name, as in "aggro vs control"."""


class Objection(NamedTuple):
    """One reason to distrust a game, written for its author."""

    problem: str
    remedy: str
    """This says what to write, in the words of the game's own language or framework."""
    evidence: str = ""
    """This is a position that shows the problem, with the seed and the moves that lead to it."""

    def __str__(self) -> str:
        """Return the problem, with the evidence and the fix on indented lines below it."""
        details = {"evidence": self.evidence, "fix": self.remedy}
        lines = (f"  {label}: {text}" for label, text in details.items() if text)
        return "\n".join([self.problem, *lines])


@dataclass(frozen=True)
class Admission:
    """The finding on whether a game may be played at all, and whether players may search in it.

    The experiments that make such a finding are in `envs/admission`.
    """

    checked: tuple[str, ...]
    """Each sentence names one thing that was found to hold. The verdict records them."""
    declared: Mapping[str, Any] = field(default_factory=dict)
    """The game's author stated these, and we took them on trust. The verdict records them too."""
    refusal: Objection | None = None
    """If this is set, it says why no player may play the game."""
    unfair_copy: Objection | None = None
    """If this is set, it says why no player may copy a state. Only search needs a copy."""
    render_shows_secrets: bool = False
    """If so, `render(seat)` may show what that seat can't know, and is kept from players."""


BUILT_IN_ADMISSION = Admission(("The game is built in, and Ladderproof's own tests check it.",))


class FileOption(NamedTuple):
    """An option whose value is a file that designers edit, such as a card list."""

    shipped: Path
    """This file is used when the option is not given."""
    load: Callable[[Path], Sequence[Any]]
    """This reads such a file into a list of items."""
    to_bytes: Callable[[Any, Path], bytes]
    """This turns those items into the kind of file that the path's suffix asks for."""


class Game(ABC):
    """The rules on one board. A game must survive pickling, since workers get a copy."""

    name: str = ""
    version: int = 1
    """The version rises whenever the same seeds and players would give other results."""
    boards: tuple[Board, ...] = ("default",)
    """This lists every size, map or rule set that the game can be played on."""
    seats: int = DUEL.seats
    """This many play on this board."""
    teams: Sequence[Sequence[int]] | None = None
    """These groups of seats win together. With None, each seat plays for itself."""
    _seating: Seating | None = None
    simultaneous: bool = False
    """At some point of the game, several seats choose at once."""
    features: tuple[str, ...] = ()
    """These name the columns of `State.action_features`, which are a weights table's rows."""
    feature_notes: Mapping[str, str] = MappingProxyType({})
    """Each feature may have a line for designers, which is written into exported tables."""
    feature_range: tuple[float, float] = (-np.inf, np.inf)
    """No feature is below the first of these bounds or above the second."""
    has_score: bool = True
    """The game counts points, besides having a winner."""
    hidden_information: bool = False
    """A seat cannot see all of the position."""
    has_luck: bool = False
    """The seed affects play. For a user's game, an experiment finds this out."""
    plays_for_score: bool = False
    """The score is what the players are after, as chips are in poker, more than the win."""
    names_moves: bool = True
    """An action's name may say more about the action than its number does."""
    has_marks: bool = False
    """The rules may say, in `State.action_mark`, that a tier must never or always play a move."""
    num_actions: int | None = None
    """Every action is below this number, if the game knows one."""
    length: int | None = None
    """Every game lasts this many plies, if that is fixed. A table's switch is a fraction of it."""
    is_hosted: bool = False
    """The rules run in another process, which has a time limit of its own for each call."""
    source_digest: str = ""
    """This is a digest of a user's code, so that a run is not resumed across an edit."""
    reference: GameReference | None = None
    """`make_game` sets this, unless no name leads to the game, as with a class in a notebook."""
    file_options: Mapping[str, FileOption] = MappingProxyType({})
    """These arguments of the constructor name a file."""
    tunables: Mapping[str, Tunable] = MappingProxyType({})
    """A designer may set these numbers."""
    tuned: Mapping[str, float] = MappingProxyType({})
    """These are the values of the tunables that are not at their defaults."""
    pieces_at_once: int = 1
    """A side may be given this many pieces in one game."""
    has_news: bool = False
    """Rendered positions are long, so a replay prints each move's `State.news` instead."""
    export_templates: Mapping[str, Path] = MappingProxyType({})
    """An export target may have a port of the game's features, which goes into the export."""
    export_companions: Mapping[str, Callable[[str], Mapping[str, str]]] = MappingProxyType({})
    """For an export target, this may give a client more files by ending, from the tiers' stem."""

    def __init__(self, board: Board | None = None) -> None:
        self.board: Board = self.default_boards[-1] if board is None else self.find_board(board)

    @abstractmethod
    def new_state(self, seed: int) -> State:
        """Start a game. All of its chance must come from `seed`."""

    @property
    def seating(self) -> Seating:
        """Return the `seats`, grouped into sides by the `teams`."""
        if self._seating is None:
            self._seating = Seating.of(self.seats, self.teams)
        return self._seating

    @property
    def keeps_secrets(self) -> bool:
        """Return whether a seat may not know a part of the position, or another's choice."""
        return self.hidden_information or self.simultaneous

    def require_duel(self, what: str) -> None:
        """Raise `InputError` unless two seats take turns against each other, as `what` needs."""
        if not self.seating.is_duel or self.simultaneous:
            has = "simultaneous moves" if self.seating.is_duel else self.seating
            raise InputError(
                f"{what} is only for two opponents who take turns, and {self.name} has {has}"
            )

    @property
    def default_boards(self) -> tuple[Board, ...]:
        """Return the boards that are played when none are named."""
        return tuple(self.boards)

    @property
    def engine(self) -> Engine | None:
        """Return the game's compiled rules, or None if it has none."""
        return None

    def batch(self) -> Batch:
        """Return a batch, which plays many games on this board in lockstep."""
        return EngineBatch(self, self.engine) if self.engine else Batch(self)

    @property
    def plays_in_step(self) -> bool:
        """Return whether several games may be played in lockstep, as their states share nothing."""
        return True

    @property
    def admission(self) -> Admission:
        """Return the finding on whether the game may be played, and whether search may copy its
        states.
        """
        return BUILT_IN_ADMISSION

    @property
    def copy_fault(self) -> str:
        """Return why search may not play this game, or "" if it may.

        The reason is that a `search_copy` holds more than the mover can know, or that the whole
        game is refused. The text ends in a fix that works for this kind of game.
        """
        return str(self.admission.unfair_copy or self.admission.refusal or "")

    def reworded(self, text: str) -> str:
        """Return advice that was written for Python in the terms of the rules' own language."""
        return text

    def warnings(self) -> list[str]:
        """Return the warnings for `check-game` that only this kind of game can know of."""
        return []

    @property
    def players_folder(self) -> Path:
        """Return the folder of the players and the ladder that come with the game, if any do."""
        return CHECKPOINTS / self.name

    def on(self, board: Board) -> Self:
        """Return the same game, with the same options, on another board."""
        return self._copy_settings_to(type(self)(board))

    def _copy_settings_to(self, twin: Self) -> Self:
        """Give `twin`, a new game on another board, what was set on this one, and return `twin`."""
        twin.reference = self.reference
        return twin

    def options(self) -> Mapping[str, Any]:
        """Return JSON data that tells this game from others of its name, such as tuned numbers."""
        return dict(self.tuned)

    def find_number(self, typed: str) -> str:
        """Return the name of the tunable that a user means by `typed`, or raise `InputError`."""
        if name := find_tunable(self.tunables, typed):
            return name
        raise InputError(unknown_number(self.name, [*self.tunables], typed))

    def value_of(self, name: str) -> float:
        """Return the value that a tunable has in this game."""
        return self.tuned.get(name, self.tunables[name].default)

    def with_numbers(self, values: Mapping[str, float]) -> Self:
        """Return the same game with these tunables set, on top of those that are set already."""
        tuned, tunables = dict(self.tuned), self.tunables
        for typed, value in values.items():
            name = self.find_number(typed)
            tuned[name] = tunables[name].checked(name, value)
        tuned = {name: v for name, v in sorted(tuned.items()) if v != tunables[name].default}
        if tuned == self.tuned:
            return self
        twin = self._with_tuned(tuned)
        twin.reference = self.reference and replace(self.reference, numbers=tuned)
        return twin

    def _with_tuned(self, tuned: dict[str, float]) -> Self:
        """Return a copy of the game in which exactly the tunables in `tuned` are changed."""
        raise NotImplementedError

    def editables(self) -> dict[str, str]:
        """Return the value, as text, of each number or cell that a designer can edit, by its name.

        Saved runs keep these, so that a later one can say what was edited.
        """
        return {name: f"{self.value_of(name):g}" for name in self.tunables}

    def tuned_files(self) -> Mapping[str, Sequence[Any]]:
        """Return the new items of each of `file_options` in which a number has been tuned."""
        return {}

    def offered_pieces(self) -> Sequence[str]:
        """Return the cards, units or powers that `State.give` takes, to measure their worth."""
        return ()

    def identity(self) -> dict[str, Any]:
        """Return JSON data that tells these rules from all others, whatever the board."""
        rules = {"rules version": self.version, "source": self.source_digest}
        return {"name": self.name, **rules, "option": dict(self.options())}

    def symmetries(self) -> Mapping[str, Sequence[int]]:
        """Return the board's symmetries by name, each as the image of every action."""
        return {}

    def find_board(self, board: Board) -> Board:
        """Return the board that a user means, such as 6 for "6", or raise `InputError`."""
        for known in self.boards:
            if str(known) == str(board).strip():
                return known
        if all(isinstance(known, int) for known in self.boards):
            choices = ", ".join(map(str, self.boards))
            raise InputError(f"board {board} is out of range: {self.name} has boards {choices}")
        raise InputError(unknown(f"{self.name} board", board, self.boards))

    def board_name(self, board: Board) -> str:
        """Return the name by which headings and sentences call a board."""
        return f"board {board}" if isinstance(board, int) else board

    def sides_of(self, board: Board) -> tuple[str, str] | None:
        """Return the sides, such as decks, that a board gives the first seat and the second.

        Its heading, or else its own name, says so as "A vs B". Return None for any other board.
        """
        for name in (self.board_name(board), str(board)):
            match [side.strip() for side in _VERSUS.split(name)]:
                case [first, second] if first and second:
                    return first, second
        return None
