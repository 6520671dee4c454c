"""OpenSpiel's games behind the game interface."""

from collections.abc import Mapping
from typing import Any

from ..core import MAX_SEATS, Admission, Batch, Board, InputError, Objection, import_extra, unknown
from ..user.blame import attempt
from ..user.watchdog import guard_process
from .library import PLAYERS_WITHOUT_COPIES, LibraryGame, board_parameters
from .openspiel_state import OpenSpielBatch, OpenSpielState, PythonSpielState

_TRICK_GAMES = ("euchre", "hearts", "oh_hell")
_PARTNERSHIPS = ("bridge", "cribbage", "euchre", "python_team_dominoes", "spades", "tiny_bridge_4p")
"""With four players, those who sit opposite are partners. OpenSpiel has no way to say so."""


class OpenSpielGame(LibraryGame):
    """One of OpenSpiel's games. `inner` is OpenSpiel's own game object.

    A board other than "default" sets more parameters: "rows=5 columns=6". A game has a score if it
    pays more than a win, a draw or a loss, and then the scores are its returns.
    """

    def __init__(
        self, spec: str, board: Board | None = None, options: Mapping[str, Any] | None = None
    ) -> None:
        """Load the game that `spec` names as OpenSpiel does, such as `connect_four(rows=5)`."""
        spiel = import_extra("pyspiel", "openspiel", "An OpenSpiel game")
        short_name = spec.partition("(")[0].strip()
        if short_name not in spiel.registered_names() or "python_" in spec:
            # Those written in Python register when they are imported, which takes a moment.
            import_extra("open_spiel.python.games", "openspiel", "An OpenSpiel game")
        if short_name not in spiel.registered_names():
            raise InputError(unknown("OpenSpiel game", short_name, spiel.registered_names()))
        self.name = f"openspiel:{short_name}"
        super().__init__(spec, board, options)
        guard_process()
        attempt(f"setting up {self.name}", self._set_up, spiel, short_name)

    def _set_up(self, spiel: Any, short_name: str) -> None:
        """Load the game and store its traits, or raise `InputError` if Ladderproof can't play it.

        `spiel` is the `pyspiel` module, and `short_name` is the game's name without parameters.
        """
        self.inner = self._load(spiel, short_name)
        self.game_type, game_types = self.inner.get_type(), spiel.GameType
        if reason := _reason_to_refuse(self.inner, game_types):
            raise InputError(f"{self.name} {reason}")
        self.seats = self.inner.num_players()
        if self.game_type.utility == game_types.Utility.IDENTICAL:
            self.teams = [range(self.seats)]
        elif short_name in _PARTNERSHIPS and self.seats == 4:
            self.teams = [(0, 2), (1, 3)]
        self.success_return = self.inner.max_utility()
        self.simultaneous = self.game_type.dynamics == game_types.Dynamics.SIMULTANEOUS
        information, kinds = self.game_type.information, game_types.Information
        self.hidden_information = information != kinds.PERFECT_INFORMATION and not (
            self.simultaneous and information == kinds.ONE_SHOT
        )
        self.has_luck = self.game_type.chance_mode != game_types.ChanceMode.DETERMINISTIC
        self.has_score = not {self.inner.min_utility(), self.inner.max_utility()} <= {-1, 0, 1}
        self.plays_for_score = self.has_score
        self.num_actions = self.inner.num_distinct_actions()
        self._state_class, self._batch_class = OpenSpielState, OpenSpielBatch
        if short_name in _TRICK_GAMES:
            self._set_up_tricks(short_name)
        # Looking up a C++ method at every move shows in games as quick as Connect Four.
        state_class = type(self.inner.new_initial_state())
        self.state_methods = (
            state_class.apply_action,
            state_class.current_player,
            state_class.legal_actions,
        )
        self._is_in_python = state_class.__module__.partition(".")[0] != "pyspiel"

    def _set_up_tricks(self, short_name: str) -> None:
        """Give a trick-taking game its summaries and features, which alone need the compiler."""
        from .openspiel_hearts import HeartsState
        from .openspiel_tricks import FEATURES, TrickBatch, TrickState, trick_layout

        self.trick_layout = trick_layout(short_name, self.inner)
        self.features, self.feature_notes = tuple(FEATURES), FEATURES
        self._state_class = HeartsState if short_name == "hearts" else TrickState
        self._batch_class = TrickBatch

    def _load(self, spiel: Any, short_name: str) -> Any:
        """Return OpenSpiel's game with all of its parameters, and for two if they take turns.

        A game that two can't play, or whose number of players is given, keeps that number. The
        parameters that are not the board's are also stored, for `options`.
        """
        try:
            given = spiel.game_parameters_from_string(self._spec)
            given.pop("name")
            self._parameters = given | self._options
            parameters = self._parameters | board_parameters(self.board)
            game = spiel.load_game(short_name, parameters)
            if (
                game.num_players() != 2
                and game.get_type().dynamics == spiel.GameType.Dynamics.SEQUENTIAL
                and (key := _player_count_parameter(game))
                and key not in parameters
            ):
                self._parameters[key] = 2
                game = spiel.load_game(short_name, parameters | {key: 2})
        except (spiel.SpielError, TypeError, IndexError, ValueError) as error:
            raise InputError(f"openspiel:{self._spec}: {str(error).strip()[:400]}") from None
        return game

    def new_state(self, seed: int) -> OpenSpielState:
        """Start a game whose chance nodes are all decided by `seed`."""
        if not self._is_in_python:
            return self._state_class(self, self.inner.new_initial_state(), seed)
        inner = attempt("new_initial_state()", self.inner.new_initial_state)
        return PythonSpielState(self, inner, seed)

    def batch(self) -> Batch:
        """Return a `Batch`, which reads and plays many of these games at once."""
        if self._is_in_python:
            return super().batch()
        return self._batch_class(self)

    @property
    def plays_in_step(self) -> bool:
        """Return whether several games can be in progress at once without disturbing each other.

        That always holds for a game written in C++.
        """
        return not self._is_in_python or super().plays_in_step

    def _examine(self) -> Admission:
        """Return whether the game may be played, and whether players may have copies of its states.

        OpenSpiel is trusted on what each seat observes.
        """
        return self._admission_on_trust("OpenSpiel", self._find_unfair_copy())

    def _find_unfair_copy(self) -> Objection | None:
        """Return an objection if OpenSpiel can't resample the game's secrets, or else None."""
        start = self.new_state(0)
        try:
            start.search_copy(0)
        except (RuntimeError, InputError) as error:
            is_unimplemented = isinstance(error.__cause__ or error, RuntimeError)
            if not (self.hidden_information and is_unimplemented):
                raise
            problem = f"{self.name} hides information, which OpenSpiel can't deal anew"
            return Objection(problem, PLAYERS_WITHOUT_COPIES)
        return None

    def options(self) -> Mapping[str, Any]:
        """Return the game's parameters, besides those that its board sets."""
        return self._parameters


def _player_count_parameter(game: Any) -> str | None:
    """Return the parameter that sets the number of players, if two can play the game, or None."""
    game_type = game.get_type()
    keys = (key for key in ("players", "num_players") if key in game_type.parameter_specification)
    return next(keys, None) if game_type.min_num_players <= 2 <= game_type.max_num_players else None


def _reason_to_refuse(game: Any, game_types: Any) -> str | None:
    """Return a phrase that says why Ladderproof can't play an OpenSpiel game, or None if it can.

    `game_types` is `pyspiel.GameType`.
    """
    game_type = game.get_type()
    if game_type.dynamics == game_types.Dynamics.MEAN_FIELD:
        return "is a mean-field game, which models a whole population and has no games to play"
    if not 1 <= game.num_players() <= MAX_SEATS:
        return f"is set up for {game.num_players()} players: give it from 1 to {MAX_SEATS}"
    if getattr(game_type, "action_structs_only", False):  # Older versions have no such games.
        return "takes moves that can't be listed, such as any word, so nobody could choose one"
    if game_type.chance_mode == game_types.ChanceMode.SAMPLED_STOCHASTIC:
        return "rolls its own dice, which no seed of ours can repeat"
    return None
