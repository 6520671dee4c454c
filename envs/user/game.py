"""An adapter that gives a user's Python game class the whole of the `Game` interface.

The user's class need not inherit from `Game`. A *board* is a variant of the game, such as a size or
a map, and its *tunables* are the numbers that it lets a designer vary. An *experiment* plays trial
games to learn something about the rules, and its result is cached.
"""

import inspect
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from ..core import (
    Batch,
    Board,
    Engine,
    Game,
    InputError,
    parse_tunables,
    random_walk,
    shows_luck,
)
from ..io import digest, read_bytes
from .actions import MoveNumbering
from .batch import UserBatch
from .blame import attempt
from .code import Code
from .in_turn import InTurn, seat_parameter
from .state import UserState, class_defining, has_own
from .traits import UserWrittenGame
from .watchdog import guard_process

REQUIRED_METHODS = ("to_move", "legal_actions", "play", "winner")
_NUMBERS = "numbers"
"""A constructor's parameter of this name takes all the tunables, as one dict by name."""
GAMES_TO_FIND_A_ROUND, PLIES_TO_FIND_A_ROUND = 50, 3000
"""The search for simultaneous moves stops at either of these limits."""


class UserGame(UserWrittenGame):
    """A game that a user wrote in Python. `inner` is the user's own game object."""

    def __init__(
        self,
        maker: Any,
        board: Board | None = None,
        options: Mapping[str, Any] | None = None,
        tuned: Mapping[str, float] | None = None,
    ) -> None:
        """Make the user's game on a board, and raise `InputError` if it lacks something.

        `maker` is a class or function that gives the game, a game object, or the `Code` that holds
        one of those. `options` and the `tuned` numbers become its keyword arguments.
        """
        self._maker, self._options, self.tuned = maker, dict(options or {}), dict(tuned or {})
        self.source_digest = maker.digest if isinstance(maker, Code) else ""
        make = maker.load() if isinstance(maker, Code) else maker
        self.name = getattr(make, "__name__", type(make).__name__)
        self._findings, self.numbering = {}, MoveNumbering()
        guard_process()
        attempt(f"setting up {self.name}", self._set_up, make, board)

    def _set_up(self, make: Any, board: Board | None) -> None:
        """Construct the user's game as `inner`, and read its name, its boards and what it can do.

        `make` is the user's class, function or game object. A `board` of None is the default one.
        """
        if isinstance(make, type) and not hasattr(make, "new_state"):
            _refuse_other_frameworks(make)
        # A function's boards, or those set in __init__, are only known once it has been called.
        declares_boards = isinstance(getattr(make, "boards", None), Sequence | range | Mapping)
        declares_boards = declares_boards and make.boards is not Game.boards
        described = make if declares_boards else self._construct(make, None)
        name = getattr(described, "name", None)
        self.name = name if isinstance(name, str) and name else self.name
        self.boards = self._checked_boards(getattr(described, "boards", Game.boards))
        default_boards = getattr(described, "default_boards", None)
        self._default_boards = (
            self._checked_boards(default_boards)
            if isinstance(default_boards, Sequence)
            else self.boards
        )

        # Choose the board, and make the game on it unless the one that was made above will do.
        super().__init__(board)
        has_own_boards = self.boards != Game.boards
        self.inner = inner = (
            self._construct(make, self.board) if has_own_boards or declares_boards else described
        )
        if has_own(inner, "default_boards"):
            self._default_boards = self._checked_boards(inner.default_boards)
        if isinstance(getattr(inner, "name", None), str) and inner.name:
            self.name = inner.name

        self._read_traits(inner)
        self.face_down = tuple(self.declared.get("face_down", ()))
        """The default search copy shuffles the lists with these names."""
        self._inspect_state(self._own_state(0))
        self.has_news = getattr(inner, "has_news", False) is True
        # Like its engine, an inherited port of the game knows nothing of changed rules.
        if has_own(inner, "export_templates") and (self.engine or not has_own(inner, "engine")):
            self.export_templates = {to: Path(file) for to, file in inner.export_templates.items()}

    def _inspect_state(self, state: Any) -> None:
        """Note which optional methods the user's state has, and insist on those that it needs."""
        if missing := [
            name for name in REQUIRED_METHODS if not callable(getattr(state, name, None))
        ]:
            raise InputError(
                f"{self.name}.new_state() gave a {type(state).__name__}, which lacks "
                f"{', '.join(f'{name}()' for name in missing)}: a state needs the methods "
                f"{', '.join(REQUIRED_METHODS)}"
            )
        if self.features and not has_own(state, "action_features"):
            raise InputError(f"{self.name} names features, so its state needs action_features()")
        self._takes_seat, self._needs_seat = seat_parameter(state.legal_actions, "legal_actions")
        self.has_score = has_own(state, "scores") and bool(getattr(self.inner, "has_score", True))
        self.names_moves = has_own(state, "action_name")
        self.has_marks = has_own(state, "action_mark")
        self.has_own_tensor = has_own(state, "tensor")
        self.copies_itself = has_own(state, "search_copy") or bool(self.face_down)
        if self.face_down and has_own(state, "search_copy"):
            raise InputError(
                f"{self.name} has both face_down and a search_copy(seed), which would be used in "
                "its place: remove one of them"
            )

    def _construct(self, make: Any, board: Board | None) -> Any:
        """Return the user's game object on `board`, or on its own default board for None.

        `make` is the user's class, function or game object. Raise `InputError` if it gives no game.
        """
        # A game that is already made is used as it is, unless it needs other numbers or a board.
        if not isinstance(make, type) and hasattr(make, "new_state"):
            if not self.tuned:
                if board is None or board == getattr(make, "board", None) or len(self.boards) < 2:
                    return make
                if hasattr(make, "on"):
                    return make.on(board)
            make = type(make)
        if not callable(make):
            raise InputError(f"{self.name} is no game: name a class with a new_state(seed) method")
        game = self._call_with_board(make, board)
        if not callable(getattr(game, "new_state", None)):
            raise InputError(
                f"{self.name} has no new_state(seed) method: name the game's class, whose "
                "new_state returns the state"
            )
        return game

    def _call_with_board(self, make: Any, board: Board | None) -> Any:
        """Call the user's class or function, and pass the board in whatever way it takes one.

        The board goes to the parameter `board`, or else to the first that no option fills.
        """
        parameters = inspect.signature(make).parameters
        options = self._keyword_arguments(make, parameters)
        unfilled = next((each for each in parameters.values() if each.name not in options), None)
        parameter = parameters.get("board", unfilled)
        if parameter is None:
            if board is not None and len(self.boards) > 1:
                raise InputError(f"{self.name} has boards, so needs  def __init__(self, board)")
            return make(**options)
        is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if board is None and (is_variadic or parameter.default is not parameter.empty):
            return make(**options)
        value = "default" if board is None else board
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            return make(value, **options)
        name = "board" if is_variadic else parameter.name
        return make(**{name: value}, **options)

    def _keyword_arguments(
        self, make: Any, parameters: Mapping[str, inspect.Parameter]
    ) -> dict[str, Any]:
        """Return the options and tunable numbers with which to call `make`.

        A tunable that was not tuned is passed too, at its declared default. If some tunable has no
        parameter of its own, a parameter called `numbers` gets them all. Raise `InputError` if
        `parameters`, which are those of `make`, can't take some tunable.
        """
        given = getattr(make, "tunables", None)
        tunables = parse_tunables(self.name, given) if isinstance(given, Mapping) else {}
        defaults = {name: tunable.default for name, tunable in tunables.items()}
        arguments = {**defaults, **self._options, **self.tuned}
        untaken = sorted({*defaults, *self.tuned} - {*parameters})
        holder = None if _NUMBERS in arguments else parameters.get(_NUMBERS)
        takes_any = any(each.kind == each.VAR_KEYWORD for each in parameters.values())

        if holder and holder.kind in (holder.POSITIONAL_OR_KEYWORD, holder.KEYWORD_ONLY):
            if tunables and untaken:
                named = {name: value for name, value in arguments.items() if name not in untaken}
                return named | {_NUMBERS: {name: arguments[name] for name in tunables}}
            # A game with boards may call its board anything, even `numbers`.
            may_be_board = hasattr(make, "boards") and "board" not in parameters
            is_required = holder.default is holder.empty and not may_be_board
            if not tunables and (is_required or (untaken and not takes_any)):
                raise InputError(
                    f"{self.name} takes {_NUMBERS}, but has no tunables until it is made: put  "
                    "tunables = {...}  on the class itself, and not in __init__ or a method"
                )
        if untaken and not takes_any:
            board = "board, " if "board" in parameters or hasattr(make, "boards") else ""
            own = "as a parameter of that name, or else " if untaken[0].isidentifier() else ""
            raise InputError(
                f"{self.name} declares {untaken[0]!r} in tunables, so its constructor must take it "
                f"{own}in a dict of them all:  def __init__(self, {board}{_NUMBERS})"
            )
        return arguments

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the constructor's arguments and the cached results of experiments."""
        made_of = self._maker, self.board, self._options, self.tuned
        return UserGame, made_of, {"_findings": self._findings}

    def _with_tuned(self, tuned: dict[str, float]) -> Self:
        """Return a new game with these tunable numbers, on which no experiment has been run."""
        return type(self)(self._maker, self.board, self._options, tuned)

    def offered_pieces(self) -> Sequence[str]:
        """Return the names of the pieces, such as cards, that a seat can be given at the start.

        There are none unless the user's state has a `give` method.
        """
        if not has_own(self.new_state(0).inner, "give"):
            return ()
        if has_own(self.inner, "offered_pieces"):
            return self._call_optional("offered_pieces", ())
        return self._checked_pieces(getattr(self.inner, "pieces", None))

    def new_state(self, seed: int) -> UserState:
        """Start one of the user's games, with all of its luck from `seed`."""
        state = self._own_state(seed)
        is_asked_by_seat = self._needs_seat or (self._takes_seat and self.simultaneous)
        return self.wrap_state(InTurn(state, self.seats) if is_asked_by_seat else state)

    def _own_state(self, seed: int) -> Any:
        """Return the user's own object for a new game."""
        return attempt(f"{self.name}.new_state(seed)", self.inner.new_state, int(seed))

    @property
    def simultaneous(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return whether seats ever choose at once, as the game declares or random games show."""
        if not self._takes_seat:
            return False
        is_declared = getattr(self.inner, "simultaneous", False) is True
        return is_declared or self._run_once(UserGame._lists_seats_to_move)

    def _lists_seats_to_move(self) -> bool:
        """Play random games, and return whether the user's `to_move` gave a list in any."""
        plies = 0
        for seed in range(GAMES_TO_FIND_A_ROUND):
            in_turn = InTurn(self._own_state(seed), self.seats)
            for _ in random_walk(self.wrap_state(in_turn), seed, PLIES_TO_FIND_A_ROUND - plies):
                if attempt("to_move()", in_turn.choosers):
                    return True
                plies += 1
        return False

    def wrap_state(self, inner: Any) -> UserState:
        """Return the user's own state object, wrapped in the full interface."""
        return UserState(
            inner, self.hidden_information, self.numbering, self.face_down, self.seating
        )

    def batch(self) -> Batch:
        """Return a `Batch`, which plays many of these games in lockstep."""
        return super().batch() if self.engine else UserBatch(self, self.numbering)

    @property
    def has_luck(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return whether the seed affects play, which it never does in a game with an engine.

        For any other, an experiment finds this out on first use.
        """
        return self.engine is None and self._run_once(shows_luck)

    @property
    def engine(self) -> Engine | None:
        """Return the game's compiled engine, if it has one that was written for these rules.

        An engine plays two seats, so a board with any other seating has none.
        """
        # A subclass that changes the rules inherits an engine that knows nothing of the change.
        engine_class, *rules_classes = (
            class_defining(type(self.inner), name) for name in ("engine", "new_state", "features")
        )
        is_trusted = (
            isinstance(self.inner, Game)
            and engine_class
            and all(cls and issubclass(engine_class, cls) for cls in rules_classes)
        )
        found = self.inner.engine if is_trusted else None
        return found if isinstance(found, Engine) and self.seating.is_duel else None

    @property
    def players_folder(self) -> Path:
        """Return the folder of the players that come with the game, which its class may choose."""
        own = has_own(self.inner, "players_folder")
        return Path(self.inner.players_folder) if own else super().players_folder

    def on(self, board: Board) -> Self:
        """Return the same game, with the same options and numbers, on another board."""
        return self._copy_settings_to(type(self)(self._maker, board, self._options, self.tuned))

    def options(self) -> Mapping[str, Any]:
        """Return the options and tuned numbers that tell this game from others of its name."""
        # A file counts by its content, as it does in a built-in game.
        given = {
            k: digest(read_bytes(v)) if isinstance(v, Path) else v for k, v in self._options.items()
        }
        options = self._call_optional("options", given) if has_own(self.inner, "options") else given
        if not isinstance(options, Mapping):
            raise InputError(f"{self.name}.options() must give a dict, not {options!r}")
        return self._as_json("options()", {**options, **self.tuned})

    def symmetries(self) -> Mapping[str, Sequence[int]]:
        """Return the game's symmetries by name. In each, item `a` is the action that `a` maps
        to.
        """
        return self._call_optional("symmetries", {})

    def board_name(self, board: Board) -> str:
        """Return a board's name for headings, which the user's game may choose."""
        return str(self._call_optional("board_name", super().board_name(board), board))

    def warnings(self) -> list[str]:
        """Return a note for `check-game` if the marks are on the game, where nobody reads them."""
        if self.has_marks or not has_own(self.inner, "action_mark"):
            return []
        return [f"{self.name}.action_mark is never called: move it to the state's class."]

    def _call_optional(self, name: str, default: Any, *args: Any) -> Any:
        """Return the result of an optional method of the user's game, or else `default`."""
        method = getattr(self.inner, name, None)
        return attempt(f"{self.name}.{name}()", method, *args) if callable(method) else default


def _refuse_other_frameworks(cls: type) -> None:
    """Raise `InputError` for a class with no `new_state`, with advice to suit its framework.

    Constructing such a class would fail in some less helpful way.
    """
    libraries = {base.__module__.partition(".")[0] for base in cls.__mro__}
    if "pettingzoo" in libraries:
        fix = f"it is a PettingZoo env, so name it as pettingzoo:FILE.py:{cls.__name__}"
    elif "gymnasium" in libraries:
        fix = "it is a Gymnasium env, so write its rules as a game with  seats = 1"
    elif "pyspiel" in libraries:
        fix = "it is an OpenSpiel game, so name it as openspiel:NAME"
    else:
        fix = "name the game's class, whose new_state returns the state"
    raise InputError(f"{cls.__name__} has no new_state(seed) method: {fix}")
