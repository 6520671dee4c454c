"""A user's game class behind the full interface, whether or not it inherits from ours."""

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
    declared,
    shows_luck,
)
from ..io import digest, read_bytes
from .actions import Numbering
from .batch import UserBatch
from .blame import attempt
from .code import Code
from .state import UserState, defines, owner_of
from .traits import OwnGame
from .watchdog import guard_process

REQUIRED = ("to_move", "legal_actions", "play", "winner")


class UserGame(OwnGame):
    """`maker` is a class or function that gives the game, or the code that holds one."""

    def __init__(
        self, maker: Any, board: Board | None = None, options: Mapping[str, Any] | None = None,
        tuned: Mapping[str, float] | None = None,
    ) -> None:  # fmt: skip
        self._maker, self._options, self.tuned = maker, dict(options or {}), dict(tuned or {})
        self.source_digest = maker.digest if isinstance(maker, Code) else ""
        """Changes with any edit to the game's files, so that saved progress is not mixed up."""
        make = maker.load() if isinstance(maker, Code) else maker
        self.name = getattr(make, "__name__", type(make).__name__)
        self._tried, self.numbering = {}, Numbering()
        guard_process()
        attempt(f"setting up {self.name}", self._set_up, make, board)

    def _set_up(self, make: Any, board: Board | None) -> None:
        if isinstance(make, type) and not hasattr(make, "new_state"):
            _refuse_other_frameworks(make)
        # A function's boards, or those set in __init__, are only known once it has been called.
        has_boards = isinstance(getattr(make, "boards", None), Sequence | range | Mapping)
        has_boards = has_boards and make.boards is not Game.boards
        described = make if has_boards else self._build(make, None)
        name = getattr(described, "name", None)
        self.name = name if isinstance(name, str) and name else self.name
        self.boards = self._boards(getattr(described, "boards", Game.boards))
        played = getattr(described, "default_boards", None)
        self._played = self._boards(played) if isinstance(played, Sequence) else self.boards
        super().__init__(board)
        varies = self.boards != Game.boards
        self.inner = inner = self._build(make, self.board) if varies or has_boards else described
        if defines(inner, "default_boards"):
            self._played = self._boards(inner.default_boards)
        if isinstance(getattr(inner, "name", None), str) and inner.name:
            self.name = inner.name

        self._read_traits(inner)
        self.face_down = tuple(self.declared.get("face_down", ()))
        """The lists that the default copy shuffles."""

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
        self.names_moves = defines(state, "action_name")
        self.has_own_tensor = defines(state, "tensor")
        self.copies_itself = defines(state, "search_copy") or bool(self.face_down)
        if self.face_down and defines(state, "search_copy"):
            raise InputError(
                f"{self.name} has both face_down and a search_copy(seed), which would be used in "
                "its place: remove one of them"
            )
        self.has_news = getattr(inner, "has_news", False) is True
        # Like its engine, an inherited port of the game knows nothing of changed rules.
        if defines(inner, "export_templates") and (self.engine or not defines(inner, "engine")):
            self.export_templates = {to: Path(file) for to, file in inner.export_templates.items()}

    def _build(self, make: Any, board: Board | None) -> Any:
        if self.tuned and not isinstance(make, type) and hasattr(make, "new_state"):
            make = type(make)
        if not isinstance(make, type) and hasattr(make, "new_state"):
            if board is None or board == getattr(make, "board", None) or len(self.boards) < 2:
                return make
            if hasattr(make, "on"):
                return make.on(board)
            make = type(make)
        if not callable(make):
            raise InputError(f"{self.name} is no game: name a class with a new_state(seed) method")
        parameters = inspect.signature(make).parameters
        options = self._arguments(make, parameters)
        first = next((p for p in parameters.values() if p.name not in options), None)
        first = parameters.get("board", first)
        if board is not None and first is None and len(self.boards) > 1:
            raise InputError(f"{self.name} has boards, so needs  def __init__(self, board)")
        needed = first and first.default is first.empty and first.kind <= first.KEYWORD_ONLY
        if first and first.kind == first.VAR_POSITIONAL:
            needed = False
        if first is None or (board is None and not needed):
            game = make(**options)
        else:
            by_name = first.kind in (first.KEYWORD_ONLY, first.POSITIONAL_OR_KEYWORD)
            value = "default" if board is None else board
            name = "board" if first.kind == first.VAR_KEYWORD else first.name if by_name else None
            game = make(**{name: value}, **options) if name else make(value, **options)
        if not callable(getattr(game, "new_state", None)):
            raise InputError(
                f"{self.name} has no new_state(seed) method: name the game's class, whose "
                "new_state returns the state"
            )
        return game

    def _arguments(self, make: Any, parameters: Mapping[str, inspect.Parameter]) -> dict[str, Any]:
        """Defaults are passed too, so that the declared ones are the ones that are played."""
        given = getattr(make, "tunables", None)
        tunables = declared(self.name, given) if isinstance(given, Mapping) else {}
        numbers = {name: tunable.default for name, tunable in tunables.items()}
        takes_any = any(each.kind == each.VAR_KEYWORD for each in parameters.values())
        for name in () if takes_any else sorted({*numbers, *self.tuned} - {*parameters}):
            raise InputError(
                f"{self.name} declares {name!r} in tunables, so its constructor must take it: "
                f"def __init__(self, {name})"
            )
        return {**numbers, **self._options, **self.tuned}

    def __reduce__(self) -> tuple[Any, ...]:
        made_of = self._maker, self.board, self._options, self.tuned
        return UserGame, made_of, {"_tried": self._tried}

    def _retuned(self, tuned: dict[str, float]) -> Self:
        return type(self)(self._maker, self.board, self._options, tuned)

    def offered_pieces(self) -> Sequence[str]:
        if not defines(self.new_state(0).inner, "give"):
            return ()
        if defines(self.inner, "offered_pieces"):
            return self._ask("offered_pieces", ())
        return self._pieces(getattr(self.inner, "pieces", None))

    def new_state(self, seed: int) -> UserState:
        inner = attempt(f"{self.name}.new_state(seed)", self.inner.new_state, int(seed))
        return self.state_holding(inner)

    def state_holding(self, inner: Any) -> UserState:
        """The user's own state object, behind the full interface."""
        return UserState(inner, self.hidden_information, self.numbering, self.face_down)

    def batch(self) -> Batch:
        return super().batch() if self.engine else UserBatch(self, self.numbering)

    @property
    def has_luck(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.engine is None and self._once(shows_luck)

    @property
    def engine(self) -> Engine | None:
        # A subclass that changes the rules inherits a compiled path that knows nothing of it.
        engine, *rules = (
            owner_of(type(self.inner), n) for n in ("engine", "new_state", "features")
        )
        trusted = (
            isinstance(self.inner, Game)
            and engine
            and all(r and issubclass(engine, r) for r in rules)
        )
        found = self.inner.engine if trusted else None
        return found if isinstance(found, Engine) else None

    @property
    def players_folder(self) -> Path:
        own = defines(self.inner, "players_folder")
        return Path(self.inner.players_folder) if own else super().players_folder

    def on(self, board: Board) -> Self:
        return self._same_as_me(type(self)(self._maker, board, self._options, self.tuned))

    def options(self) -> Mapping[str, Any]:
        # A file counts by its content, as it does in a built-in game.
        given = {
            k: digest(read_bytes(v)) if isinstance(v, Path) else v for k, v in self._options.items()
        }
        options = self._ask("options", given) if defines(self.inner, "options") else given
        if not isinstance(options, Mapping):
            raise InputError(f"{self.name}.options() must give a dict, not {options!r}")
        return self._json("options()", {**options, **self.tuned})

    def symmetries(self) -> Mapping[str, Sequence[int]]:
        return self._ask("symmetries", {})

    def board_name(self, board: Board) -> str:
        return str(self._ask("board_name", super().board_name(board), board))

    def _ask(self, name: str, default: Any, *args: Any) -> Any:
        method = getattr(self.inner, name, None)
        return attempt(f"{self.name}.{name}()", method, *args) if callable(method) else default


def _refuse_other_frameworks(cls: type) -> None:
    """Before it is constructed, which would fail in some less helpful way."""
    libraries = {base.__module__.partition(".")[0] for base in cls.__mro__}
    if "pettingzoo" in libraries:
        fix = f"it is a PettingZoo env, so name it as pettingzoo:FILE.py:{cls.__name__}"
    elif "gymnasium" in libraries:
        fix = "a Gymnasium env has one seat, so write the rules as a game with two"
    elif "pyspiel" in libraries:
        fix = "it is an OpenSpiel game, so name it as openspiel:NAME"
    else:
        fix = "name the game's class, whose new_state returns the state"
    raise InputError(f"{cls.__name__} has no new_state(seed) method: {fix}")
