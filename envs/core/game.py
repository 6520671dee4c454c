"""The game interface. Everything above `envs` is written against this."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np

from .admission import BUILT_IN_ADMISSION, Admission
from .batch import Batch
from .engine import Engine, EngineBatch
from .errors import InputError, unknown
from .limits import MAX_PLIES
from .reference import GameReference
from .tunables import Tunable, number_named, unknown_number

Board = int | str
CHECKPOINTS = Path(__file__).parents[2] / "checkpoints"


class State(ABC):
    """One game in progress. Only the four abstract methods are required."""

    @abstractmethod
    def to_move(self) -> int | None:
        """The seat to move, 0 or 1, or None once the game is over. A seat may move twice."""

    @abstractmethod
    def legal_actions(self) -> Sequence[int]:
        """The actions open to the seat to move, in an order that is the same on every run."""

    @abstractmethod
    def play(self, action: int) -> None:
        """Play in place. An illegal action raises ValueError and changes nothing."""

    @abstractmethod
    def winner(self) -> int | None:
        """The seat that won, or None for a draw or an unfinished game."""

    def scores(self) -> tuple[float, float]:
        """Points of the first and the second player. They count to three decimals."""
        return 0, 0

    def action_features(self) -> np.ndarray:
        """One row per legal action, one column per name in `Game.features`."""
        return np.zeros((len(self.legal_actions()), 0))

    def action_name(self, action: int) -> str:
        """What a person would call a legal action here."""
        return str(action)

    def observation(self, seat: int) -> Any:
        """What `seat` can see, as JSON data. Required of games with hidden information."""
        return None

    def tensor(self, seat: int) -> Any:
        """What `seat` can see, as the array that an ONNX model reads."""
        return self.observation(seat)

    def information_state(self, seat: int) -> Any:
        """All that `seat` has seen so far, as an array, if the game keeps one besides `tensor`."""
        return None

    def network_view(self, seat: int) -> Any:
        """What `train elite` learns from: the observation, or else the grid."""
        seen = self.observation(seat)
        return self.grid() if seen is None else seen

    def render(self, seat: int | None = None) -> str:
        """The position as text: as `seat` sees it, or with nothing hidden."""
        return ""

    def grid(self) -> list[list[int]] | None:
        """For games that can be drawn as a board: rows of 0, 1 (the owner) or -1 (empty)."""
        return None

    def metrics(self) -> Mapping[str, float]:
        """The game's own figures for a finished game."""
        return {}

    def news(self) -> Sequence[str]:
        """What the last move set off, for a game that `has_news`."""
        return ()

    def give(self, seat: int, piece: str) -> None:
        """Before the first move, let `seat` have one of the game's `pieces`."""
        raise NotImplementedError

    def search_copy(self, seed: int) -> "State":
        """A copy for the seat to move to search in.

        A game with chance or hidden information must override this and redraw, from `seed`,
        all that the seat cannot know, so that search can't peek.
        """
        return copy.deepcopy(self)

    def stored_data(self) -> Any:
        """All that the state holds, as a tree for admission, or None if it can't be read."""
        return None

    def with_part_of(self, donor: "State", path: tuple[str | int, ...]) -> "State":
        """An exact copy, dice and all, with the donor's part at this path of `stored_data`."""
        raise NotImplementedError

    def play_at_random(self, uniform: Callable[[], float]) -> None:
        """Finish the game, as search does. An override must make the same moves, only faster."""
        to_move, legal_actions, play = self.to_move, self.legal_actions, self.play
        for _ in range(MAX_PLIES):
            if to_move() is None:
                return
            legal = legal_actions()
            play(legal[int(uniform() * len(legal))])
        raise InputError(
            f"a random game did not end within {MAX_PLIES:,} moves: add a turn limit to the rules"
        )


class FileOption(NamedTuple):
    """An option whose value is a file that designers edit, such as a card list."""

    shipped: Path
    load: Callable[[Path], Sequence[Any]]
    to_bytes: Callable[[Any, Path], bytes]
    """What `load` gave, as the kind of file that the path's suffix asks for."""


class Game(ABC):
    """The rules on one board. A game must survive pickling, since workers get a copy."""

    name: str = ""
    version: int = 1
    """Rises whenever the same seeds and players would give other results."""
    boards: tuple[Board, ...] = ("default",)
    """Every size, map or rule set that the game can be played on."""
    features: tuple[str, ...] = ()
    """The rows of a weights table."""
    feature_notes: Mapping[str, str] = MappingProxyType({})
    """A line for designers on each feature, written into exported tables."""
    feature_range: tuple[float, float] = (-np.inf, np.inf)
    has_score: bool = True
    hidden_information: bool = False
    has_luck: bool = False
    """Whether the seed bears on play. For a user's game, an experiment finds out."""
    plays_for_score: bool = False
    """The score is what the players are after, as chips are in poker, more than the win."""
    names_moves: bool = True
    """An action's name may say more of it than its number does."""
    num_actions: int | None = None
    """Every action is below this number, if the game knows one."""
    length: int | None = None
    """The plies in a whole game, if fixed. A table's switch point is a part of it."""
    is_hosted: bool = False
    """Its rules run in another process, which has a time limit of its own for each call."""
    source_digest: str = ""
    """Of a user's code, so that a run is not resumed across an edit to it."""
    reference: GameReference | None = None
    """Set by `make_game`. None for a game that no name leads to, such as a class in a notebook."""
    file_options: Mapping[str, FileOption] = MappingProxyType({})
    """The constructor's arguments, besides the board, that name a file."""
    tunables: Mapping[str, Tunable] = MappingProxyType({})
    """The numbers that a designer may set."""
    tuned: Mapping[str, float] = MappingProxyType({})
    """Those of them that are not at their defaults."""
    pieces_at_once: int = 1
    """How many pieces a side may be given in one game."""
    has_news: bool = False
    """Its positions are long, so a replay tells each move's `news` in their place."""
    export_templates: Mapping[str, Path] = MappingProxyType({})
    """By export target: a port of the game's features, which goes into the exported code."""
    export_companions: Mapping[str, Mapping[str, Path]] = MappingProxyType({})
    """By export target: files that a client needs beside the tiers, by their endings."""

    def __init__(self, board: Board | None = None) -> None:
        self.board: Board = self.default_boards[-1] if board is None else self.find_board(board)

    @abstractmethod
    def new_state(self, seed: int) -> State:
        """Start a game. All of its chance must come from `seed`."""

    @property
    def default_boards(self) -> tuple[Board, ...]:
        """The boards that are played when none are named."""
        return tuple(self.boards)

    @property
    def engine(self) -> Engine | None:
        """The compiled path, if the game has one."""
        return None

    def batch(self) -> Batch:
        """What plays many of its games in step."""
        return EngineBatch(self, self.engine) if self.engine else Batch(self)

    @property
    def plays_in_step(self) -> bool:
        """Whether games that are under way at the same time leave each other alone."""
        return True

    @property
    def admission(self) -> Admission:
        """Whether the game is fair to play, and its copies fair to search in."""
        return BUILT_IN_ADMISSION

    @property
    def copy_fault(self) -> str:
        """Why a `search_copy` may hold more than the seat to move can know, or "" if it never does.

        It ends in a fix that works for this kind of game.
        """
        return str(self.admission.unfair_copy or self.admission.refusal or "")

    def reworded(self, text: str) -> str:
        """Advice that speaks of Python, in the words of the language that the rules are in."""
        return text

    def warnings(self) -> list[str]:
        """What `check-game` should say that only this kind of game can know."""
        return []

    @property
    def players_folder(self) -> Path:
        """Where the players and the ladder that come with the game are, if it has any."""
        return CHECKPOINTS / self.name

    def on(self, board: Board) -> Self:
        """The same game, with the same options, on another board."""
        return self._same_as_me(type(self)(board))

    def _same_as_me(self, twin: Self) -> Self:
        twin.reference = self.reference
        return twin

    def options(self) -> Mapping[str, Any]:
        """JSON data that tells this game from another of its name, such as a card list's digest."""
        return dict(self.tuned)

    def find_number(self, typed: str) -> str:
        """The name of the tunable that a user means."""
        if name := number_named(self.tunables, typed):
            return name
        raise InputError(unknown_number(self.name, [*self.tunables], typed))

    def value_of(self, name: str) -> float:
        return self.tuned.get(name, self.tunables[name].default)

    def with_numbers(self, values: Mapping[str, float]) -> Self:
        """The same game, with these tunables set as well."""
        tuned, tunables = dict(self.tuned), self.tunables
        for typed, value in values.items():
            name = self.find_number(typed)
            tuned[name] = tunables[name].checked(name, value)
        tuned = {name: v for name, v in sorted(tuned.items()) if v != tunables[name].default}
        if tuned == self.tuned:
            return self
        twin = self._retuned(tuned)
        twin.reference = self.reference and replace(self.reference, numbers=tuned)
        return twin

    def _retuned(self, tuned: dict[str, float]) -> Self:
        raise NotImplementedError

    def editables(self) -> dict[str, str]:
        """All that a designer can edit outside the code, in words, so that an edit has a name."""
        return {name: f"{self.value_of(name):g}" for name in self.tunables}

    def tuned_files(self) -> Mapping[str, Sequence[Any]]:
        """What those of `file_options` hold whose numbers have been set."""
        return {}

    def offered_pieces(self) -> Sequence[str]:
        """What `State.give` takes: cards, units or powers, whose worth can then be measured."""
        return ()

    def identity(self) -> dict[str, Any]:
        """All that tells these rules from others, the board aside."""
        rules = {"rules version": self.version, "source": self.source_digest}
        return {"name": self.name, **rules, "option": dict(self.options())}

    def symmetries(self) -> Mapping[str, Sequence[int]]:
        """The board's symmetries by name, each as the image of every action."""
        return {}

    def find_board(self, board: Board) -> Board:
        """The board that a user means, who may have typed 6 as "6"."""
        for known in self.boards:
            if str(known) == str(board).strip():
                return known
        if all(isinstance(known, int) for known in self.boards):
            choices = ", ".join(map(str, self.boards))
            raise InputError(f"board {board} is out of range: {self.name} has boards {choices}")
        raise InputError(unknown(f"{self.name} board", board, self.boards))

    def board_name(self, board: Board) -> str:
        """A board as headings and sentences name it."""
        return f"board {board}" if isinstance(board, int) else board
