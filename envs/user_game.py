"""A user's game class behind the full interface, whether or not it inherits from ours."""

import copy
import inspect
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from operator import index
from pathlib import Path
from typing import Any, Self

import numpy as np

from .engine import Engine
from .errors import InputError
from .game import Board, Game, State
from .seeding import draw
from .user_code import Code, blame, code_in_file, is_users_file

REQUIRED = ("to_move", "legal_actions", "play", "winner")
_CHECK = "run `ladderproof check-game`"


def defines(thing: Any, name: str) -> bool:
    """Whether `thing` has a `name` of its own, rather than none or our default."""
    if name in getattr(thing, "__dict__", ()):
        return True
    owner = _owner(type(thing), name)
    return hasattr(thing, name) if owner is None else owner not in (Game, State)


def _owner(cls: type, name: str) -> type | None:
    return next((base for base in cls.__mro__ if name in vars(base)), None)


def _optional(name: str) -> Callable[..., Any]:
    """The user's method of this name, or the interface's default."""
    default = getattr(State, name)

    def method(self: "UserState", *args: Any, **options: Any) -> Any:
        own = getattr(self.inner, name, None)
        try:
            if own is None:
                return default(self, *args, **options)
            return own(*args, **options) if callable(own) else own
        except Exception as error:
            raise blame(error, f"{name}()") from error

    return method


class UserState(State):
    """Forwards to the user's state, and tells errors there by file and line."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    def __getattr__(self, name: str) -> Any:
        if name == "inner" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.inner, name)

    def to_move(self) -> int | None:
        try:
            seat = self.inner.to_move()
        except Exception as error:
            raise blame(error, "to_move()") from error
        return None if seat is None else _seat(seat, "to_move()", "once the game is over")

    def legal_actions(self) -> list[int]:
        try:
            given = list(self.inner.legal_actions())
        except Exception as error:
            raise blame(error, "legal_actions()") from error
        try:
            actions = list(map(index, given))
        except TypeError:
            raise InputError(
                f"legal_actions() gave {str(given)[:60]}, and actions must be integers: "
                "number the moves, such as row * size + column"
            ) from None
        if not actions and self.to_move() is not None:
            raise InputError(
                f"legal_actions() is empty while to_move() is {self.to_move()}: return None from "
                "to_move() when the game is over, or give the turn away, or add a pass action"
            )
        return actions

    def play(self, action: int) -> None:
        try:
            self.inner.play(action)
        except Exception as error:
            raise blame(error, f"play({action})") from error

    def winner(self) -> int | None:
        try:
            seat = self.inner.winner()
        except Exception as error:
            raise blame(error, "winner()") from error
        return None if seat is None else _seat(seat, "winner()", "for a draw")

    def scores(self) -> tuple[float, float]:
        given = self._scores()
        if given is None:
            return 0, 0
        try:
            first, second = (s if isinstance(s, int) else float(s) for s in given)
        except (TypeError, ValueError):
            raise InputError(
                f"scores() gave {str(given)[:60]}: return two numbers, the first player's first"
            ) from None
        if not (abs(first) < 1e12 and abs(second) < 1e12):
            raise InputError(f"scores() gave {given}: return finite numbers, below 10^12")
        return first, second

    def action_features(self) -> np.ndarray:
        given = self._action_features()
        try:
            return np.asarray(given, float)
        except (TypeError, ValueError):
            raise InputError(
                "action_features() must give numbers in rows of one length, one row per legal "
                f"action and one column per feature: {_CHECK}"
            ) from None

    def render(self, seat: int | None = None) -> str:
        # Most games hide nothing, and write a render() that takes no seat.
        own = getattr(self.inner, "render", None)
        takes_seat = callable(own) and inspect.signature(own).parameters
        return str((self._render(seat) if takes_seat else self._render()) or "")

    def search_copy(self, seed: int) -> "UserState":
        try:
            own = self.inner.search_copy if defines(self.inner, "search_copy") else None
            twin = own(seed) if own else _copy_with_new_dice(self.inner, seed)
        except Exception as error:
            raise blame(error, "search_copy()") from error
        if twin is None or twin is self.inner:
            raise InputError("search_copy() must return a new state, and leave this one alone")
        return UserState(twin)

    _scores = _optional("scores")
    _action_features = _optional("action_features")
    _render = _optional("render")
    action_name = _optional("action_name")
    observation = _optional("observation")
    grid = _optional("grid")
    metrics = _optional("metrics")


def generators(state: Any) -> list[Any]:
    """The random generators among a state's own attributes."""
    kinds = random.Random, np.random.Generator, np.random.RandomState
    return [value for value in getattr(state, "__dict__", {}).values() if isinstance(value, kinds)]


def _copy_with_new_dice(state: Any, seed: int) -> Any:
    """A deep copy whose generators start afresh, so that search can't foresee the rolls."""
    fresh: dict[int, Any] = {}
    for number, generator in enumerate(generators(state)):
        own = draw(seed, number)
        if isinstance(generator, np.random.Generator):
            fresh[id(generator)] = np.random.default_rng(own)
        else:
            fresh[id(generator)] = type(generator)(own % 2**32)
    return copy.deepcopy(state, fresh)


def _seat(seat: Any, method: str, when_none: str) -> int:
    if not isinstance(seat, int | np.integer | np.bool_) or seat not in (0, 1):
        raise InputError(
            f"{method} gave {seat!r}: return 0 for the first player, 1 for the second, "
            f"and None {when_none}"
        )
    return int(seat)


class UserGame(Game):
    """`maker` is a class or function that gives the game, or the code that holds one."""

    def __init__(
        self, maker: Any, board: Board | None = None, options: Mapping[str, Any] | None = None
    ) -> None:
        self._maker, self._options = maker, dict(options or {})
        self.source_digest = maker.digest if isinstance(maker, Code) else ""
        """Changes with any edit to the game's files, so that saved progress is not mixed up."""
        make = maker.load() if isinstance(maker, Code) else maker
        self.name = getattr(make, "__name__", type(make).__name__)
        try:
            self._set_up(make, board)
        except Exception as error:
            raise blame(error, f"setting up {self.name}") from error

    def _set_up(self, make: Any, board: Board | None) -> None:
        # A function's boards, or those set in __init__, are only known once it has been called.
        declared = isinstance(getattr(make, "boards", None), Sequence | range | Mapping)
        declared = declared and make.boards is not Game.boards
        described = make if declared else self._build(make, None)
        name = getattr(described, "name", None)
        self.name = name if isinstance(name, str) and name else self.name
        self.boards = self._boards(getattr(described, "boards", Game.boards))
        played = getattr(described, "default_boards", None)
        self._played = self._boards(played) if isinstance(played, Sequence) else self.boards
        super().__init__(board)
        varies = self.boards != Game.boards
        self.inner = inner = self._build(make, self.board) if varies or declared else described
        if defines(inner, "default_boards"):
            self._played = self._boards(inner.default_boards)
        if isinstance(getattr(inner, "name", None), str) and inner.name:
            self.name = inner.name

        features = getattr(inner, "features", None) or ()
        if isinstance(features, str) or callable(features):
            raise InputError(f"{self.name}.features must be a tuple of names: ('gain', 'risk')")
        self.features = tuple(features)
        named = all(isinstance(name, str) and name for name in self.features)
        if not named or len(set(self.features)) < len(self.features):
            raise InputError(f"{self.name}.features must be names, each once, not {features}")
        notes = features if isinstance(features, Mapping) else {}
        self.feature_notes = {**notes, **getattr(inner, "feature_notes", {})}
        self.feature_range = getattr(inner, "feature_range", Game.feature_range)
        self.version = getattr(inner, "version", 1)
        self.hidden_information = bool(getattr(inner, "hidden_information", False))
        self.num_actions = getattr(inner, "num_actions", None)
        self.length = getattr(inner, "length", None)

        state = self.new_state(0).inner
        if missing := [name for name in REQUIRED if not callable(getattr(state, name, None))]:
            raise InputError(
                f"{self.name}.new_state() gave a {type(state).__name__}, which lacks "
                f"{', '.join(f'{name}()' for name in missing)}: a state needs the methods "
                f"{', '.join(REQUIRED)}"
            )
        if self.features and not defines(state, "action_features"):
            raise InputError(f"{self.name} names features, so its state needs action_features()")
        self.has_score = defines(state, "scores") and bool(getattr(inner, "has_score", True))
        self.searchable = not self.hidden_information or defines(state, "search_copy")

    def _boards(self, given: Any) -> tuple[Board, ...]:
        boards = () if isinstance(given, str | int) else tuple(given)
        plain = all(isinstance(b, int | str) and not isinstance(b, bool) for b in boards)
        if not boards or not plain or len(set(map(str, boards))) < len(boards):
            raise InputError(
                f"{self.name}.boards must be whole numbers or names, each once, such as (6, 8) "
                f"or ('plains', 'islands'), not {given!r}"
            )
        return boards

    def _build(self, make: Any, board: Board | None) -> Any:
        if not isinstance(make, type) and hasattr(make, "new_state"):
            if board is None or board == getattr(make, "board", None) or len(self.boards) < 2:
                return make
            if hasattr(make, "on"):
                return make.on(board)
            make = type(make)
        if not callable(make):
            raise InputError(f"{self.name} is no game: name a class with a new_state(seed) method")
        parameters = inspect.signature(make).parameters
        first = next((p for p in parameters.values() if p.name not in self._options), None)
        first = parameters.get("board", first)
        if board is not None and first is None and len(self.boards) > 1:
            raise InputError(f"{self.name} has boards, so needs  def __init__(self, board)")
        needed = first and first.default is first.empty and first.kind <= first.KEYWORD_ONLY
        if first and first.kind == first.VAR_POSITIONAL:
            needed = False
        if first is None or (board is None and not needed):
            game = make(**self._options)
        else:
            by_name = first.kind in (first.KEYWORD_ONLY, first.POSITIONAL_OR_KEYWORD)
            value = "default" if board is None else board
            name = "board" if first.kind == first.VAR_KEYWORD else first.name if by_name else None
            game = make(**{name: value}, **self._options) if name else make(value, **self._options)
        if not callable(getattr(game, "new_state", None)):
            raise InputError(
                f"{self.name} has no new_state(seed) method: name the game's class, whose "
                "new_state returns the state"
            )
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        return UserGame, (self._maker, self.board, self._options)

    def new_state(self, seed: int) -> UserState:
        try:
            return UserState(self.inner.new_state(int(seed)))
        except Exception as error:
            raise blame(error, f"{self.name}.new_state(seed)") from error

    @property
    def default_boards(self) -> tuple[Board, ...]:
        return self._played

    @property
    def engine(self) -> Engine | None:
        # A subclass that changes the rules inherits a compiled path that knows nothing of it.
        rules, engine = (_owner(type(self.inner), name) for name in ("new_state", "engine"))
        trusted = isinstance(self.inner, Game) and rules and engine and issubclass(engine, rules)
        found = self.inner.engine if trusted else None
        return found if isinstance(found, Engine) else None

    def on(self, board: Board) -> Self:
        return type(self)(self._maker, board, self._options)

    def options(self) -> Mapping[str, Any]:
        return self._ask("options", self._options)

    def symmetries(self) -> Mapping[str, Sequence[int]]:
        return self._ask("symmetries", {})

    def board_name(self, board: Board) -> str:
        return str(self._ask("board_name", super().board_name(board), board))

    def _ask(self, name: str, default: Any, *args: Any) -> Any:
        method = getattr(self.inner, name, None)
        try:
            return method(*args) if callable(method) else default
        except Exception as error:
            raise blame(error, f"{self.name}.{name}()") from error


def portable(thing: Any) -> Any:
    """A class or function from the user's project as `Code`, so that workers need no file."""
    module = sys.modules.get(getattr(thing, "__module__", ""))
    name, file = getattr(thing, "__qualname__", ""), getattr(module, "__file__", None)
    if module is None or module.__name__ == "__main__" or getattr(module, name, None) is not thing:
        return thing  # cloudpickle sends these by value.
    if not file or not file.endswith(".py") or not is_users_file(file):
        return thing
    return code_in_file(Path(file).resolve(), name, Path.cwd())
