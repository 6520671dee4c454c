"""The `Game` for rules that run in another process, called the *host*.

A game's *traits* are what the host declares about it, such as its features and its boards.
"""

import copy
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

from ..admission import BOARDGAME_IO, CSHARP, JAVASCRIPT
from ..core import Board, Game, InputError, is_reproducible, parse_tunables, random_walk, shows_luck
from ..programs.process import printable
from ..user.actions import MoveNumbering
from ..user.game import GAMES_TO_FIND_A_ROUND, PLIES_TO_FIND_A_ROUND, REQUIRED_METHODS
from ..user.traits import UserWrittenGame
from ..user.watchdog import SET_UP_FACTOR
from .batch import HostedBatch
from .client_files import client_files
from .host import Host, host_of
from .rules import BOARDGAME, COMMAND, Rules
from .sources import Sources, camel
from .state import HostedState, with_integers

_TRAITS = (
    "features",
    "version",
    "seats",
    "teams",
    "hidden_information",
    "plays_for_score",
    "num_actions",
    "length",
    "pieces_at_once",
    "luck_in_plain_view",
    "in_plain_view",
    "partly_shown",
)
"""A host may declare these traits of a game, under their names in camel case."""
_NEWER_CSHARP_HOST = (
    "build with the LadderproofHost.cs that `ladderproof init --language csharp` now writes"
)


class HostedGame(UserWrittenGame):
    """A game whose rules run in a host.

    The object holds only plain data, so a worker starts a host only once it has a game to play.
    """

    is_hosted = True

    def __init__(self, rules: Rules, board: Board | None = None) -> None:
        """Start a host for the rules, and read the game's name, boards and traits from it."""
        greeting = (host := Host(rules)).start()
        try:
            self.rules = rules.with_files(greeting.files, greeting.extras)
        except InputError:
            host.stop()
            raise
        self.sources = host.sources = Sources(self.rules, greeting.language)
        with host_of(self.rules, host):
            self.source_digest, self.capabilities = self.rules.digest, greeting.can
        self._findings, self.numbering = {}, MoveNumbering()
        self._traits = greeting.model_extra or {}
        name = self._traits.get("name")
        self.name = name if isinstance(name, str) and name else Path(rules.words[-1]).stem
        self.boards = self._checked_boards(_board_list(self._traits.get("boards"), Game.boards))
        self._default_boards = self._checked_boards(
            _board_list(self._traits.get("defaultBoards"), self.boards)
        )
        self.tunables = parse_tunables(self.name, _without_nulls(self._traits).get("tunables", {}))
        self.wording = CSHARP if greeting.language == "csharp" else JAVASCRIPT
        if rules.kind == BOARDGAME:
            self.wording = BOARDGAME_IO
            self.export_companions = {"typescript": client_files}
        self._set_board(board)

    def _set_board(self, board: Board | None) -> None:
        """Put the game on a board, and read its traits and its states' methods there.

        Raise `InputError` if a state lacks a method that it needs.
        """
        Game.__init__(self, board)
        self.board = self.find_board(self.board)
        traits = _without_nulls(self._traits) | _without_nulls(self._board_traits())
        given = {name: traits[camel(name)] for name in _TRAITS if camel(name) in traits}
        given |= {name: with_integers(given[name]) for name in ("seats", "teams") if name in given}
        self._read_traits(SimpleNamespace(**given, tunables=self.tunables))
        self._declared_pieces = traits.get("pieces")
        self.methods, spelling = frozenset(map(str, traits["methods"])), self.sources.spelling
        needed = [*REQUIRED_METHODS, *(["action_features"] if self.features else [])]
        if missing := [f"{spelling(name)}()" for name in needed if camel(name) not in self.methods]:
            text = (
                f"the state that {spelling('new_state')}() gave lacks {', '.join(missing)}: it "
                f"needs the methods {', '.join(map(spelling, needed))}, and a getter or a field is "
                "none"
            )
            raise InputError(self.sources.locate(text, method="new_state"))
        self.has_score, self.names_moves = "scores" in self.methods, "actionName" in self.methods
        self.has_marks = "marks" in self.capabilities and "actionMark" in self.methods
        self.copies_itself = "searchCopy" in self.methods
        self.renders_for_seats = bool(traits.get("rendersForSeats"))
        self.can_be_copied = self.copies_itself or "copies" in self.capabilities
        self.shows_everything = bool(traits.get("showsEverything"))
        self.lists_slowly = traits.get("listsSlowly") is True
        """Finding the legal actions costs more than a request, so they are asked for apart."""
        self._is_declared_simultaneous = traits.get("simultaneous") is True
        if self._is_declared_simultaneous and "pendingChoices" not in self.methods:
            raise InputError(self.sources.locate(f"it is simultaneous, so {self.turn_advice()}"))
        # The adapter for boardgame.io looks for such choices itself, and declares what it finds.
        self.may_hold_choices = "pendingChoices" in self.methods and self.rules.kind != BOARDGAME
        """The host may put in turn some seats that choose at once."""

    @property
    def simultaneous(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return whether seats ever choose at once, as the game declares or random games show."""
        if self._is_declared_simultaneous:
            return True
        return self.may_hold_choices and self._run_once(HostedGame._holds_a_choice)

    def _holds_a_choice(self) -> bool:
        """Play random games, and return whether the host held a choice back in any."""
        trial, plies = copy.copy(self), 0
        trial._is_declared_simultaneous = True  # Otherwise a pending choice would be refused.
        for seed in range(GAMES_TO_FIND_A_ROUND):
            state = trial.new_state(seed)
            for _ in random_walk(state, seed, PLIES_TO_FIND_A_ROUND - plies):
                if state.pending_choices():
                    return True
                plies += 1
        return False

    def turn_advice(self) -> str:
        """Return what these rules, or their host, need before seats can choose at once."""
        if self._has_older_csharp_host():
            return _NEWER_CSHARP_HOST
        if self.rules.kind == COMMAND and self.wording is not CSHARP:
            return (
                'the host must give one seat at a time as "toMove", hold their choices back, and '
                'list "pendingChoices" in its "methods"'
            )
        seat = "int seat" if self.wording is CSHARP else "seat"
        return self.reworded(
            f"let to_move() list one or more of 0 to {self.seats - 1}, each once, and write "
            f"legal_actions({seat})"
        )

    def _has_older_csharp_host(self) -> bool:
        """Return whether the rules were built with a LadderproofHost.cs for two seats only."""
        return self.wording is CSHARP and "seats" not in self._traits

    def _board_traits(self) -> dict[str, Any]:
        """Return the host's reply to the `board` request, which is sent once for each board."""
        if (key := (self.board, "board")) not in self._findings:
            with host_of(self.rules) as host:
                traits = host.ask({"type": "board", **self.setting}, SET_UP_FACTOR)
                if not isinstance(traits.get("methods"), list):
                    raise host.protocol_error(
                        traits, '"methods" lists the methods that a state has'
                    )
            self._findings[key] = traits
        return self._findings[key]

    def on(self, board: Board) -> Self:
        """Return the same game on another board."""
        other = copy.copy(self)
        other._set_board(board)
        return other

    def _with_tuned(self, tuned: dict[str, float]) -> Self:
        """Return a copy with the tunables' values in `tuned`, and no cached experiments."""
        other = copy.copy(self)
        other.tuned, other._findings = tuned, {}
        other._set_board(self.board)
        return other

    @property
    def setting(self) -> dict[str, Any]:
        """Return a request's keys "board" and, if the game has tunables, "numbers"."""
        numbers = {name: self.value_of(name) for name in self.tunables}
        return {"board": self.board, **({"numbers": numbers} if numbers else {})}

    def offered_pieces(self) -> Sequence[str]:
        """Return the names of the pieces that the state's `give` takes, if it has that method."""
        return self._checked_pieces(self._declared_pieces) if "give" in self.methods else ()

    def new_state(self, seed: int) -> HostedState:
        """Start a game in the host, with all of its luck from `seed`."""
        return self.batch().start([seed])[0].refreshed()

    def batch(self) -> HostedBatch:
        """Return a new batch, which plays many of these games at once with one request for all."""
        return HostedBatch(self)

    def board_name(self, board: Board) -> str:
        """Return a board's name for headings, which the host may choose."""
        given = self._traits.get("boardNames")
        names = dict(zip(self.boards, given, strict=False)) if isinstance(given, list) else {}
        return str(names.get(board) or super().board_name(board))

    def reworded(self, text: str) -> str:
        """Return `text`, a message written for Python, in the terms of the rules' language."""
        return self.sources.reworded(text)

    def warnings(self) -> list[str]:
        """Return notes for `check-game` on the host's doubts, prints, and unserved parts."""
        with host_of(self.rules) as host:
            notes = [f"{host.first_print}."] if host.first_print else []
            if "notes" in self.capabilities:
                reply = host.ask({"type": "notes", **self.setting}, SET_UP_FACTOR)
                notes += [f"{printable(str(text).encode())}." for text in reply.get("notes", ())]
        if self._has_older_csharp_host() and self.sources.declaration_of("Seats|Teams"):
            notes.append(f"Seats and Teams are never read, so two play: {_NEWER_CSHARP_HOST}.")
        if "marks" in self.capabilities:
            return notes
        if self.wording is CSHARP and self.sources.definition_of("action_mark"):
            notes.append(
                "ActionMark is never called, since this LadderproofHost.cs knows nothing of marks: "
                "build with the one that `ladderproof init --language csharp` now writes."
            )
        elif "actionMark" in self.methods:
            notes.append('actionMark is never asked for: add "marks" to the host\'s "can".')
        return notes

    @property
    def has_luck(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return whether different seeds can give different games from the same moves.

        Raise `InputError` if even the same seed and moves do. The first use plays games to find
        out.
        """
        # A state is made again from its seed and moves, so nothing else may bear on it.
        if not self._run_once(is_reproducible):
            raise InputError(
                f"{self.name}: the same seed and moves gave another game: take all chance from "
                f"{self.sources.spelling('new_state')}'s seed{self.sources.dice_hint()}, and keep "
                "all that changes in the state"
            )
        return self._run_once(shows_luck)


def _board_list(given: Any, default: Any) -> Any:
    """Return `given`, a host's list of boards, or `default` if it is None.

    A value that is not a list is returned as text, which the caller's check of boards then refuses.
    """
    return default if given is None else given if isinstance(given, list) else str(given)


def _without_nulls(traits: dict[str, Any]) -> dict[str, Any]:
    """Return the traits that a host has given a value, since null stands for none."""
    return {key: value for key, value in traits.items() if value is not None}
