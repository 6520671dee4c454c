"""OpenSpiel's two-player, turn-based games behind the game interface."""

from collections.abc import Mapping
from typing import Any

from ..core import Admission, Batch, Board, InputError, Objection, counted, require, unknown
from ..user.blame import attempt
from ..user.watchdog import guard_process
from .library import PLAYERS_WITHOUT_COPIES, TAKES_TURNS, LibraryGame, board_parameters
from .openspiel_state import OpenSpielBatch, OpenSpielState, PythonSpielState


class OpenSpielGame(LibraryGame):
    """`spec` is OpenSpiel's own, such as `connect_four` or `connect_four(rows=5)`.

    A board other than "default" sets more parameters: "rows=5 columns=6". A game has a score
    if it pays more than a win, a draw or a loss, and then the scores are its returns.
    """

    def __init__(
        self, spec: str, board: Board | None = None, options: Mapping[str, Any] | None = None
    ) -> None:
        spiel = require("pyspiel", "openspiel", "An OpenSpiel game")
        short_name = spec.partition("(")[0].strip()
        if short_name not in spiel.registered_names() or "python_" in spec:
            # Those written in Python register when they are imported, which takes a moment.
            require("open_spiel.python.games", "openspiel", "An OpenSpiel game")
        if short_name not in spiel.registered_names():
            raise InputError(unknown("OpenSpiel game", short_name, spiel.registered_names()))
        self.name = f"openspiel:{short_name}"
        super().__init__(spec, board, options)
        guard_process()
        attempt(f"setting up {self.name}", self._set_up, spiel, short_name)

    def _set_up(self, spiel: Any, short_name: str) -> None:
        self.inner = self._load(spiel, short_name)
        self.kind, kinds = self.inner.get_type(), spiel.GameType
        if reason := _refusal(self.inner, kinds):
            raise InputError(f"{self.name} {reason}. {TAKES_TURNS}")
        self.hidden_information = self.kind.information != kinds.Information.PERFECT_INFORMATION
        self.has_luck = self.kind.chance_mode != kinds.ChanceMode.DETERMINISTIC
        self.has_score = not {self.inner.min_utility(), self.inner.max_utility()} <= {-1, 0, 1}
        self.plays_for_score = self.has_score
        self.num_actions = self.inner.num_distinct_actions()
        # Looking up a C++ method at every move shows in games as quick as Connect Four.
        states = type(self.inner.new_initial_state())
        self.calls = states.apply_action, states.current_player, states.legal_actions
        self._in_python = states.__module__.partition(".")[0] != "pyspiel"

    def _load(self, spiel: Any, short_name: str) -> Any:
        try:
            given = spiel.game_parameters_from_string(self._spec)
            given.pop("name")
            self._parameters = given | self._options
            parameters = self._parameters | board_parameters(self.board)
            game = spiel.load_game(short_name, parameters)
            if game.num_players() != 2 and (key := _count_key(game)) and key not in parameters:
                self._parameters[key] = 2
                game = spiel.load_game(short_name, parameters | {key: 2})
        except (spiel.SpielError, TypeError, IndexError, ValueError) as error:
            raise InputError(f"openspiel:{self._spec}: {str(error).strip()[:400]}") from None
        return game

    def new_state(self, seed: int) -> OpenSpielState:
        if not self._in_python:
            return OpenSpielState(self, self.inner.new_initial_state(), seed)
        inner = attempt("new_initial_state()", self.inner.new_initial_state)
        return PythonSpielState(self, inner, seed)

    def batch(self) -> Batch:
        return super().batch() if self._in_python else OpenSpielBatch(self)

    @property
    def plays_in_step(self) -> bool:
        return not self._in_python or super().plays_in_step

    def _examine(self) -> Admission:
        return self._admission_on_trust("OpenSpiel", self._find_unfair_copy())

    def _find_unfair_copy(self) -> Objection | None:
        """Only some of OpenSpiel's card games can deal the unseen cards anew."""
        start = self.new_state(0)
        try:
            start.search_copy(0)
        except (RuntimeError, InputError) as error:
            if not self.hidden_information or not isinstance(
                error.__cause__ or error, RuntimeError
            ):
                raise
            problem = f"{self.name} hides information, which OpenSpiel can't deal anew"
            return Objection(problem, PLAYERS_WITHOUT_COPIES)
        return None

    def options(self) -> Mapping[str, Any]:
        return self._parameters


def _count_key(game: Any) -> str | None:
    """The parameter that sets the number of players, if the game can be played by two."""
    kind = game.get_type()
    keys = (key for key in ("players", "num_players") if key in kind.parameter_specification)
    return next(keys, None) if kind.min_num_players <= 2 <= kind.max_num_players else None


def _refusal(game: Any, kinds: Any) -> str | None:
    kind = game.get_type()
    if game.num_players() != 2:
        players, key = counted(game.num_players(), "player"), _count_key(game)
        return f"is set up for {players}: set {key}=2" if key else f"is for {players}"
    if kind.dynamics != kinds.Dynamics.SEQUENTIAL:
        return "has simultaneous moves"
    if kind.utility == kinds.Utility.IDENTICAL:
        return "is cooperative"
    if kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC:
        return "rolls its own dice, which no seed of ours can repeat"
    return None
