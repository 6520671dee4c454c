"""Players that run in a process of their own: any program, or a Python function."""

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
from ...envs.programs.process import LineProcess, ProcessFailure, Silence, is_on_path
from ...envs.user.answers import move_text
from ...envs.user.code import Code
from ..core import Agent, Player, PlayerFailure, fair_state, moves_on_fixed_positions
from .protocol import encode, move_request, read_reply

_IMPORT_SECONDS = 120.0
"""For a Python player's imports and its game's set-up, which are not its thinking."""
_HUNG = "hung"


class _Hang(PlayerFailure):
    """No answer came in time."""


@dataclass(frozen=True, kw_only=True)
class _Outside(Player):
    fingerprint_is_sampled = True
    adjustable = ("lever",)

    timeout: float = DEFAULT_TIMEOUT
    """Seconds for each reply."""
    startup: float = 0.0
    """More seconds for a new process's first reply."""
    files: ListedFiles = field(default_factory=ListedFiles)
    lever: tuple[str, float] | None = None
    """The name and the value of its own number, such as its depth. More is stronger."""
    source: str = "the player"
    """What to call the player in an error. Players of different sources share no process."""
    _asked: dict[str, list[int]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @abstractmethod
    def _argv(self) -> Sequence[str]: ...

    @abstractmethod
    def _request(
        self, session: "_Session", game: Game, state: State, seed: int, moves: Sequence[int]
    ) -> bytes: ...

    def agent(self, game: Game) -> Agent:
        return _OutsideAgent(self, game)

    def adjusted(self, setting: str, value: Any) -> Player:
        return replace(self, lever=next(iter(value.items())))

    def _lever_now(self, seed: int, ply: int) -> dict[str, int]:
        """A whole number for each move. At 2.25, it is 3 for one move in four, and else 2."""
        if not self.lever:
            return {}
        name, value = self.lever
        return {name: (round(100 * value) + derive(draw(seed, ply), "lever") % 100) // 100}

    def _described(self, **facts: Any) -> dict[str, Any]:
        return facts | ({"lever": "{} {:g}".format(*self.lever)} if self.lever else {})

    def fingerprint(self, game: Game) -> str:
        key = digest([game.identity(), game.board])
        # Waiting out a hang once per board would only delay the news of it.
        if key not in self._asked and _HUNG not in self._asked:
            self._asked[key], failure = moves_on_fixed_positions(self, game)
            if isinstance(failure, _Hang):
                self._asked[_HUNG] = []
        return digest([self._asked.get(key, []), self.files.listed, *(self.lever or ())])


@dataclass(frozen=True)
class Program(_Outside):
    """Any program that speaks the line protocol. It is started without a shell."""

    command: tuple[str, ...]
    features: bool = False
    """Send each legal action's features."""

    def agent(self, game: Game) -> Agent:
        if self.features and not game.features:
            raise InputError(f"{self.source}: features: {game.name} has none; remove this key")
        return super().agent(game)

    def describe(self) -> dict[str, Any]:
        return self._described(kind="program")

    def _argv(self) -> Sequence[str]:
        return self.command

    def _request(
        self, session: "_Session", game: Game, state: State, seed: int, moves: Sequence[int]
    ) -> bytes:
        request = move_request(game, state, seed, moves, self.features)
        lever = self._lever_now(seed, len(moves))
        return encode(request | ({"lever": lever} if lever else {}))


@dataclass(frozen=True)
class Function(_Outside):
    """`function(state, seed)` gives the move, from a copy of the state and a seed for this move.

    It runs in a process of its own, since nothing else can stop a function that hangs.
    """

    function: Code
    plays_on_copies = True

    def describe(self) -> dict[str, Any]:
        return self._described(kind="python", function=self.function.attribute)

    def _argv(self) -> Sequence[str]:
        # -P: the project's own folder must not come before the standard library and ourselves.
        return sys.executable, "-P", "-m", f"{__package__}.python_host"

    def _request(
        self, session: "_Session", game: Game, state: State, seed: int, moves: Sequence[int]
    ) -> bytes:
        if session.prepared.get(game.board) is not game:
            path = _pickled(sys.path)
            set_up = b" ".join([b"load", path, _pickled(game), _pickled(self.function)])
            read_reply(session.ask(set_up, _IMPORT_SECONDS + self.startup), [0])
            session.prepared[game.board] = game
        shown = _pickled(fair_state(game, state, seed, len(moves)))
        lever = _pickled(self._lever_now(seed, len(moves)))
        return b"move %d %s %s" % (draw(seed, len(moves)), shown, lever)


def _pickled(thing: Any) -> bytes:
    try:
        return base64.b64encode(cloudpickle.dumps(thing))
    except Exception as error:
        raise InputError(
            f"a Python player, its game and the game's states must survive pickling ({error}): "
            "keep open files, locks and generator expressions out of them"
        ) from None


class _Session:
    """One player's process, which its agents for every board share."""

    def __init__(self, player: _Outside) -> None:
        self.player, self.users, self.lock = player, 0, threading.Lock()
        self.process: LineProcess | None = None
        self.prepared: dict[Any, Game] = {}

    def ask(self, request: bytes, seconds: float) -> bytes:
        if self.process is None:
            folder, scratch = self.player.files.unpack()
            self.process = LineProcess(self.player._argv(), folder, scratch)
            seconds += self.player.startup
        return self.process.ask(request, seconds)

    def stop(self) -> None:
        if process := self._take():
            process.stop(politely=True)

    def abandon(self) -> str:
        process = self._take()
        return process.abandon() if process else ""

    def _take(self) -> LineProcess | None:
        process, self.process, self.prepared = self.process, None, {}
        return process


_sessions: dict[Hashable, _Session] = {}
_sessions_lock = threading.Lock()


class _OutsideAgent(Agent):
    trusted = True

    def __init__(self, player: _Outside, game: Game) -> None:
        self._player, self._game = player, game
        self._key: Hashable | None = None

    def _session(self) -> _Session:
        if self._key is None:
            player = self._player
            # A worker may be one thread of several, and threads must not wait for each other.
            self._key = threading.get_ident(), replace(player, lever=None)
            with _sessions_lock:
                self._shared = _sessions.setdefault(self._key, _Session(player))
                self._shared.users += 1
        return self._shared

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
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
                kind = _Hang if isinstance(error, Silence) else PlayerFailure
                raise kind(f"{error}{_advice(player, error)}{stderr}") from None

    def close(self) -> None:
        with _sessions_lock:
            key, self._key = self._key, None
            if key is None:
                return
            self._shared.users -= 1
            if self._shared.users:
                return
            del _sessions[key]
        self._shared.stop()


def _advice(player: _Outside, error: InputError) -> str:
    if isinstance(error, Silence):
        return ". Flush after each reply, or give the player a longer timeout"
    if str(error).startswith("could not be started") and isinstance(player, Program):
        return f". {is_on_path(player.command, player.files.folder)}"
    return ""
