"""A user's game class behind the full interface, whether or not it inherits from ours."""

import inspect
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from ..core import Board, Engine, Game, InputError
from .blame import blame
from .code import Code
from .state import UserState, defines, owner_of

REQUIRED = ("to_move", "legal_actions", "play", "winner")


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
        # Like its engine, an inherited port of the game knows nothing of changed rules.
        if defines(inner, "export_templates") and (self.engine or not defines(inner, "engine")):
            self.export_templates = {to: Path(file) for to, file in inner.export_templates.items()}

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
        rules, engine = (owner_of(type(self.inner), name) for name in ("new_state", "engine"))
        trusted = isinstance(self.inner, Game) and rules and engine and issubclass(engine, rules)
        found = self.inner.engine if trusted else None
        return found if isinstance(found, Engine) else None

    @property
    def players_folder(self) -> Path:
        own = defines(self.inner, "players_folder")
        return Path(self.inner.players_folder) if own else super().players_folder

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
