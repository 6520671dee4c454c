"""The process that runs a game's rules. docs/reference/game-protocol.md is the specification."""

import json
import math
import sys
import threading
import weakref
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from ..core import MAX_SECONDS, InputError
from ..programs.process import LineProcess, ProcessFailure, Silence, is_on_path, printable, quoted
from ..user.blame import STALLED
from ..user.watchdog import SET_UP, stall_seconds
from .opened_files import Opened, note_opened
from .rules import COMMAND, Rules
from .sources import Sources

PROTOCOL = 1
_LONGEST_REPLY = 256 << 20
_GRACE_SECONDS = 5
_MOST_HOSTS = 3
"""That one thread keeps running."""
_encode = json.JSONEncoder(separators=(",", ":")).encode


class _Reply(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class _Place(_Reply):
    file: str | None = None
    line: int | None = None
    method: str | None = None
    text: str = ""
    error: str | None = None
    stalled: str | None = None


class Greeting(_Reply):
    """Its other keys are the game's traits."""

    protocol: int
    language: str = ""
    can: list[str] = []
    files: list[str] = []
    extras: list[str] = []


class HostFailure(InputError):
    """`reply` may hold what the host had finished."""

    def __init__(self, text: str, reply: dict[str, Any] | None = None) -> None:
        super().__init__(text)
        self.reply = reply or {}


class Slots:
    """The numbers under which one run of a host keeps its states. A free one is used again."""

    def __init__(self) -> None:
        self.free: list[int] = []
        self.used = 0
        self.deeds: list[list[Any]] = []
        """What the host is to do before it next answers."""

    def take(self, count: int) -> list[int]:
        taken = [self.free.pop() for _ in range(min(count, len(self.free)))]
        first, self.used = self.used, self.used + count - len(taken)
        return [*taken, *range(first, self.used)]


class Host:
    """It starts when it is needed, and again after any failure."""

    def __init__(self, rules: Rules) -> None:
        self.sources, self.slots, self.lock = Sources(rules), Slots(), threading.RLock()
        self.greeting = Greeting(protocol=PROTOCOL)
        self.first_print = ""
        """A note on where the rules first printed."""
        self._process: LineProcess | None = None

    def start(self) -> Greeting:
        if self._process:
            return self.greeting
        rules, seconds = self.sources.rules, stall_seconds()
        command, folder, scratch = rules.launch()
        try:
            self._process = LineProcess(command, folder, scratch, _LONGEST_REPLY)
        except ProcessFailure as error:
            raise HostFailure(f"{rules.label}: its host {error}. {self._missing()}") from None
        self._finaliser = weakref.finalize(self, self._process.stop)
        hello = {
            "type": "hello",
            "protocol": PROTOCOL,
            "seconds": seconds if seconds < math.inf else None,
        }
        reply = self.ask(hello, SET_UP)
        if reply.get("protocol") != PROTOCOL:
            raise self.garbage(
                reply, f'start with {{"protocol": {PROTOCOL}}}, the one version that we speak'
            )
        self.greeting = self.parsed(Greeting, reply)
        self.sources = Sources(rules, self.greeting.language)
        return self.greeting

    def stop(self) -> None:
        with self.lock:
            if process := self._take():
                process.stop(politely=True)

    def _take(self) -> LineProcess | None:
        process, self._process, self.slots = self._process, None, Slots()
        if process:
            self._finaliser.detach()
        return process

    def ask(
        self, request: dict[str, Any], calls: int = 1, may_fail: bool = False
    ) -> dict[str, Any]:
        """`calls` is how many slow calls of the rules the request may hold.

        An error ends the process, unless it `may_fail`, which only makes us forget its slots.
        """
        self.start()
        assert self._process
        # A host with a watchdog times each call, and can say where it is stuck.
        scale = 2 * SET_UP + calls if "watchdog" in self.greeting.can else min(calls, SET_UP)
        seconds = min(stall_seconds() * scale + _GRACE_SECONDS, MAX_SECONDS)
        try:
            line = self._process.ask(_encode(request).encode(), seconds)
        except BaseException as error:
            # Whatever went wrong, a reply may still come, and must not answer another request.
            raise self._failure(error) from None
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            reply = line
        if type(reply) is not dict:
            raise self.garbage(reply, "answer with one line of JSON, and write logs to stderr")
        if "opened" in reply:
            note_opened(self.sources.rules, self.parsed(Opened, reply["opened"]))
        if "printed" in reply:
            self._pass_on(self.parsed(_Place, reply["printed"]))
        if "error" in reply or "stalled" in reply:
            place = self.parsed(_Place, reply)
            if may_fail and not place.stalled:
                self.slots = Slots()
            else:
                self.stop()
            text = f"{place.stalled} {STALLED}" if place.stalled else str(place.error)[:2000]
            text = self.sources.at(printable(text.encode(errors="replace")), *_where(place))
            raise HostFailure(text, reply)
        return reply

    def parsed(self, model: Any, reply: Any) -> Any:
        try:
            return model.model_validate(reply)
        except ValidationError as error:
            first = error.errors()[0]
            raise self.garbage(
                reply, f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
            ) from None

    def garbage(self, reply: Any, fix: str) -> HostFailure:
        shown = quoted(reply if isinstance(reply, bytes) else json.dumps(reply).encode())
        return self._abandon(f"answered with garbage: {shown}. In the game protocol, {fix}")

    def _failure(self, error: BaseException) -> BaseException:
        text = str(error)
        if isinstance(error, Silence):
            text += ". Flush after each reply, or if it is only slow, "
            text += "set LADDERPROOF_STALL_SECONDS higher"
        elif text.startswith("could not be started"):
            text += f". {self._missing()}"
        failure = self._abandon(text)
        return failure if isinstance(error, ProcessFailure) else error

    def _abandon(self, text: str) -> HostFailure:
        stderr = process.abandon() if (process := self._take()) else ""
        return HostFailure(f"{self.sources.rules.label}: its host {text}{stderr}")

    def _missing(self) -> str:
        rules = self.sources.rules
        if rules.kind == COMMAND:
            return is_on_path(rules.words, rules.home)
        return (
            "These rules need Node, version 20.6 or later: install it, and put `node` on the PATH"
        )

    def _pass_on(self, printed: _Place) -> None:
        if not self.first_print:
            text = "the rules print. That goes to stderr, and slows them down"
            self.first_print = self.sources.at(text, *_where(printed)).partition("\n")[0]
            print(f"note: {self.first_print}", file=sys.stderr)
        print(printable(printed.text.encode(errors="replace")).rstrip("\n"), file=sys.stderr)


def _where(place: _Place) -> tuple[str | None, int | None, str | None]:
    return place.file, place.line, place.method


_hosts: OrderedDict[tuple[int, Rules], Host] = OrderedDict()
_hosts_lock = threading.Lock()


@contextmanager
def host_of(rules: Rules, fresh: Host | None = None) -> Iterator[Host]:
    """This thread's host for the rules, or from now on `fresh`. No one else can stop it inside."""
    key, stale = (threading.get_ident(), rules), []
    with _hosts_lock:
        if fresh or key not in _hosts:
            stale = [_hosts.pop(key)] if key in _hosts else []
            _hosts[key] = fresh or Host(rules)
            own = [other for other in _hosts if other[0] == key[0]]
            stale += map(_hosts.pop, own[:-_MOST_HOSTS])
        _hosts.move_to_end(key)
        host = _hosts[key]
    for each in stale:
        each.stop()
    with host.lock:
        yield host


def stop_hosts() -> None:
    """Their states live on, and are played again in a new host if they are needed."""
    with _hosts_lock:
        hosts = list(_hosts.values())
    for host in hosts:
        host.stop()
