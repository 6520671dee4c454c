"""Players that run in a process of their own: any program, or a Python function.

Such a player may have a lever: a named number of its own, such as a search depth, that sets its
strength and is sent with each request. A `seed` is the mover's random seed for the whole game, and
`moves` are the actions played so far.
"""

import base64
import sys
import threading
from abc import abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import cloudpickle

from ...envs.core import DEFAULT_TIMEOUT, Game, InputError, State, derive, draw
from ...envs.io import digest
from ...envs.programs.listed_files import ListedFiles
from ...envs.programs.process import LineProcess, NoAnswer, ProcessFailure, path_hint
from ...envs.user.answers import move_text
from ...envs.user.code import Code
from ..core import Agent, Player, PlayerFailure, fair_state, moves_on_fixed_positions
from .protocol import encode, move_request, read_reply

_IMPORT_SECONDS = 120.0
"""A Python player has this long for its imports and its game's set-up, which are not thinking."""
_HUNG = "hung"
"""This key among a player's sampled moves records that it hung."""


class _Hang(PlayerFailure):
    """The failure of a player that gave no answer in time."""


@dataclass(frozen=True, kw_only=True)
class _ProcessPlayer(Player):
    """The base of players that answer each move from a process of their own."""

    fingerprint_is_sampled = True
    adjustable = ("lever",)

    timeout: float = DEFAULT_TIMEOUT
    """Each reply may take this many seconds."""
    startup: float = 0.0
    """A new process's first reply may take this many seconds more."""
    files: ListedFiles = field(default_factory=ListedFiles)
    lever: tuple[str, float] | None = None
    """This names and sets a number of the player's own, such as its depth. More is stronger."""
    source: str = "the player"
    """Errors call the player this. Players of different sources share no process."""
    _sampled_moves: dict[str, list[int]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @abstractmethod
    def _argv(self) -> Sequence[str]:
        """Return the command line that starts the player's process."""
        ...

    @abstractmethod
    def _request(
        self, session: "_Session", game: Game, state: State, seed: int, moves: Sequence[int]
    ) -> bytes:
        """Return the line that asks the process for its move in `state`."""
        ...

    def agent(self, game: Game) -> Agent:
        """Return an agent, which starts the process when it is first asked for a move."""
        return _ProcessAgent(self, game)

    def adjusted(self, setting: str, value: Any) -> Player:
        """Return a copy with the lever `value`, given as {name: number}. `setting` is ignored."""
        return replace(self, lever=next(iter(value.items())))

    def _lever_for_move(self, seed: int, ply: int) -> dict[str, int]:
        """Return {name: whole number} for the lever on this move, or {} without a lever.

        A fraction is rounded at random, by `seed` and `ply`: 2.25 gives 3 one time in four, or else
        2.
        """
        if not self.lever:
            return {}
        name, value = self.lever
        return {name: (round(100 * value) + derive(draw(seed, ply), "lever") % 100) // 100}

    def _with_lever(self, **facts: Any) -> dict[str, Any]:
        """Return `facts`, plus an entry such as "lever": "depth 3" if there is a lever."""
        return facts | ({"lever": "{} {:g}".format(*self.lever)} if self.lever else {})

    def fingerprint(self, game: Game) -> str:
        """Return a hash of the player's moves in fixed sample positions, its files and its lever.

        The first call for each game and board runs the player's process, to get those moves.
        """
        key = digest([game.identity(), game.board])
        # Waiting out a hang once per board would only delay the news of it.
        if key not in self._sampled_moves and _HUNG not in self._sampled_moves:
            self._sampled_moves[key], failure = moves_on_fixed_positions(self, game)
            if isinstance(failure, _Hang):
                self._sampled_moves[_HUNG] = []
        return digest(
            [self._sampled_moves.get(key, []), self.files.content_digest, *(self.lever or ())]
        )


@dataclass(frozen=True)
class Program(_ProcessPlayer):
    """Any program that answers each line of JSON with another. It is run without a shell."""

    command: tuple[str, ...]
    features: bool = False
    """If this is true, each request includes the legal actions' features."""

    def agent(self, game: Game) -> Agent:
        """Return an agent, or raise `InputError` if it wants features that `game` lacks."""
        if self.features and not game.features:
            raise InputError(f"{self.source}: features: {game.name} has none; remove this key")
        return super().agent(game)

    def describe(self) -> dict[str, Any]:
        """Return the kind and any lever, for results and reports."""
        return self._with_lever(kind="program")

    def _argv(self) -> Sequence[str]:
        """Return the user's command."""
        return self.command

    def _request(
        self, session: "_Session", game: Game, state: State, seed: int, moves: Sequence[int]
    ) -> bytes:
        """Return the line protocol's request for a move, as JSON."""
        request = move_request(game, state, seed, moves, self.features)
        lever = self._lever_for_move(seed, len(moves))
        return encode(request | ({"lever": lever} if lever else {}))


@dataclass(frozen=True)
class Function(_ProcessPlayer):
    """A user's Python `function(state, seed)`, which gets a state with no secrets in it.

    It runs in a process of its own, since nothing else can stop a function that hangs.
    """

    function: Code
    plays_on_copies = True

    def describe(self) -> dict[str, Any]:
        """Return the kind, the function's name and any lever, for results and reports."""
        return self._with_lever(kind="python", function=self.function.attribute)

    def _argv(self) -> Sequence[str]:
        """Return the command that runs `python_host`."""
        # -P: the project's own folder must not come before the standard library and ourselves.
        return sys.executable, "-P", "-m", f"{__package__}.python_host"

    def _request(
        self, session: "_Session", game: Game, state: State, seed: int, moves: Sequence[int]
    ) -> bytes:
        """Return the line that asks the `python_host` process for a move.

        If that process does not have `game` yet, first send it the game and the function to load.
        """
        if session.prepared.get(game.board) is not game:
            path = _pickled(sys.path)
            set_up = b" ".join([b"load", path, _pickled(game), _pickled(self.function)])
            read_reply(session.ask(set_up, _IMPORT_SECONDS + self.startup), [0])
            session.prepared[game.board] = game
        copy = _pickled(fair_state(game, state, seed, len(moves)))
        lever = _pickled(self._lever_for_move(seed, len(moves)))
        return b"move %d %s %s" % (draw(seed, len(moves)), copy, lever)


def _pickled(thing: Any) -> bytes:
    """Return `thing` pickled and in base 64, or raise `InputError` if it can't be pickled."""
    try:
        return base64.b64encode(cloudpickle.dumps(thing))
    except Exception as error:
        raise InputError(
            f"a Python player, its game and the game's states must survive pickling ({error}): "
            "keep open files, locks and generator expressions out of them"
        ) from None


class _Session:
    """One player's process, which its agents for every board share."""

    def __init__(self, player: _ProcessPlayer) -> None:
        """Start with no process, and no agents that use the session."""
        self.player, self.users, self.lock = player, 0, threading.Lock()
        self.process: LineProcess | None = None
        self.prepared: dict[Any, Game] = {}

    def ask(self, request: bytes, seconds: float) -> bytes:
        """Send the line `request` and return the reply, or raise if that takes over `seconds`.

        If no process is running, one is started, and gets the player's `startup` seconds more.
        """
        if self.process is None:
            folder, scratch = self.player.files.unpack()
            self.process = LineProcess(self.player._argv(), folder, scratch)
            seconds += self.player.startup
        return self.process.ask(request, seconds)

    def stop(self) -> None:
        """Stop the process politely, if it is running."""
        if process := self._detach():
            process.stop(politely=True)

    def abandon(self) -> str:
        """Kill the process after a failure, and return a text on what it wrote to stderr."""
        process = self._detach()
        return process.stop_with_report() if process else ""

    def _detach(self) -> LineProcess | None:
        """Forget the process and the games loaded in it, and return the process if there was
        one.
        """
        process, self.process, self.prepared = self.process, None, {}
        return process


_sessions: dict[Hashable, _Session] = {}
_sessions_lock = threading.Lock()


class _ProcessAgent(Agent):
    """The agent of a `Program` or a `Function`, which asks its process for each move."""

    trusted = True

    def __init__(self, player: _ProcessPlayer, game: Game) -> None:
        """Keep the player and the game, without starting a process yet."""
        self._player, self._game = player, game
        self._key: Hashable | None = None

    def _session(self) -> _Session:
        """Return the session that this thread shares for the player, joining it on first use."""
        if self._key is None:
            player = self._player
            # A worker may be one thread of several, and threads must not wait for each other.
            self._key = threading.get_ident(), replace(player, lever=None)
            with _sessions_lock:
                self._shared = _sessions.setdefault(self._key, _Session(player))
                self._shared.users += 1
        return self._shared

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Ask the process for its move. On any failure, kill the process and raise."""
        session, player = self._session(), self._player
        with session.lock:
            try:
                request = player._request(session, self._game, state, seed, moves)
                reply = session.ask(request, player.timeout)
                return read_reply(reply, state.legal_actions(), partial(move_text, state))
            except BaseException as error:
                # Whatever went wrong, a reply may still come, and must not answer another request.
                stderr = session.abandon()
                if not isinstance(error, PlayerFailure | ProcessFailure):
                    raise
                kind = _Hang if isinstance(error, NoAnswer) else PlayerFailure
                raise kind(f"{error}{_advice_for(player, error)}{stderr}") from None

    def close(self) -> None:
        """Leave the shared session, and stop its process if no other agent uses it."""
        with _sessions_lock:
            key, self._key = self._key, None
            if key is None:
                return
            self._shared.users -= 1
            if self._shared.users:
                return
            del _sessions[key]
        self._shared.stop()


def _advice_for(player: _ProcessPlayer, error: InputError) -> str:
    """Return advice to add to the message of a player's failure, or "" if there is none."""
    if isinstance(error, NoAnswer):
        return ". Flush after each reply, or give the player a longer timeout"
    if str(error).startswith("could not be started") and isinstance(player, Program):
        return f". {path_hint(player.command, player.files.folder)}"
    return ""
