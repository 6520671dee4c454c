"""The *host*: the process that runs a game's rules, and answers requests in lines of JSON.

docs/reference/game-protocol.md is the specification.
"""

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

from ..admission import StallError
from ..core import MAX_SECONDS, InputError
from ..programs.process import LineProcess, NoAnswer, ProcessFailure, path_hint, printable, quoted
from ..user.blame import STALL_ADVICE
from ..user.watchdog import SET_UP_FACTOR, stall_seconds
from .opened_files import Opened, note_opened
from .rules import COMMAND, Rules
from .sources import Sources

PROTOCOL = 1
_LONGEST_REPLY = 256 << 20
"""A reply may have this many bytes."""
_LONGEST_ERROR = 2000
"""The rules' own error message is cut to this many characters."""
_GRACE_SECONDS = 5
"""A request may take this much longer than the calls in it."""
_MOST_HOSTS = 3
"""One thread keeps at most this many hosts running."""
_encode = json.JSONEncoder(separators=(",", ":")).encode


class _Reply(BaseModel):
    """A reply from a host, or a part of one. Keys that we don't know are allowed."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class _Report(_Reply):
    """An error, a stall or a print that a host reports, with its place in the rules if known."""

    file: str | None = None
    line: int | None = None
    method: str | None = None
    text: str = ""
    error: str | None = None
    stalled: str | None = None


class Greeting(_Reply):
    """A host's reply to `hello`. The keys that are not listed here are the game's traits."""

    protocol: int
    language: str = ""
    can: list[str] = []
    """These are the optional parts of the protocol that the host has."""
    files: list[str] = []
    """These files make up the rules."""
    extras: list[str] = []
    """A copy of the project needs these files too, though they are no part of the rules."""


class HostFailure(InputError):
    """A host, or the rules in it, failed."""

    def __init__(self, text: str, reply: dict[str, Any] | None = None) -> None:
        """Keep the message, and the host's `reply`, which may hold games that it had finished."""
        super().__init__(text)
        self.reply = reply or {}


class HostStall(HostFailure, StallError):
    """A host's watchdog interrupted a call of the rules that ran past the time limit."""


class Slots:
    """The numbers by which we refer to the states in one host process. Freed numbers are reused."""

    def __init__(self) -> None:
        """Begin with no slot in use."""
        self.free: list[int] = []
        self.used = 0
        self.pending: list[list[Any]] = []
        """The host is to do these operations before it next answers."""

    def take(self, count: int) -> list[int]:
        """Reserve `count` unused slots, the freed ones first, and return their numbers."""
        taken = [self.free.pop() for _ in range(min(count, len(self.free)))]
        first, self.used = self.used, self.used + count - len(taken)
        return [*taken, *range(first, self.used)]


class Host:
    """The process that runs some rules. It starts when it is needed, and again after a failure."""

    def __init__(self, rules: Rules) -> None:
        """Prepare a host for the rules, without starting its process."""
        self.sources, self.slots, self.lock = Sources(rules), Slots(), threading.RLock()
        self.greeting = Greeting(protocol=PROTOCOL)
        self.first_print = ""
        """This says where the rules first printed. It is empty until they do."""
        self._process: LineProcess | None = None

    def start(self) -> Greeting:
        """Start the process unless it is running, and return its reply to `hello`."""
        if self._process:
            return self.greeting
        rules, seconds = self.sources.rules, stall_seconds()
        command, folder, scratch = rules.launch()
        try:
            self._process = LineProcess(command, folder, scratch, _LONGEST_REPLY)
        except ProcessFailure as error:
            raise HostFailure(
                f"{rules.label}: its host {error}. {self._how_to_install()}"
            ) from None
        self._finaliser = weakref.finalize(self, self._process.stop)
        hello = {
            "type": "hello",
            "protocol": PROTOCOL,
            "seconds": seconds if seconds < math.inf else None,
        }
        reply = self.ask(hello, SET_UP_FACTOR)
        if reply.get("protocol") != PROTOCOL:
            raise self.protocol_error(
                reply, f'start with {{"protocol": {PROTOCOL}}}, the one version that we speak'
            )
        self.greeting = self.parsed(Greeting, reply)
        self.sources = Sources(rules, self.greeting.language)
        return self.greeting

    def stop(self) -> None:
        """End the process, if there is one, after giving it a moment to finish."""
        with self.lock:
            if process := self._detach_process():
                process.stop(politely=True)

    def _detach_process(self) -> LineProcess | None:
        """Forget the process and its slots, and return the process for the caller to end."""
        process, self._process, self.slots = self._process, None, Slots()
        if process:
            self._finaliser.detach()
        return process

    def ask(
        self, request: dict[str, Any], calls: int = 1, may_fail: bool = False
    ) -> dict[str, Any]:
        """Start the process if need be, and return its reply to `request` or raise `HostFailure`.

        `calls` is how many slow calls of the rules the request may hold, which sets its time limit.
        A failure ends the process, with one exception. If `may_fail` is set and the rules merely
        raise an error, the process lives on, and we only forget the states that it holds.
        """
        self.start()
        assert self._process
        # A host with a watchdog times each call, and can say where it is stuck.
        scale = (
            2 * SET_UP_FACTOR + calls
            if "watchdog" in self.greeting.can
            else min(calls, SET_UP_FACTOR)
        )
        seconds = min(stall_seconds() * scale + _GRACE_SECONDS, MAX_SECONDS)
        try:
            line = self._process.ask(_encode(request).encode(), seconds)
        except BaseException as error:
            # Whatever went wrong, a reply may still come, and must not answer another request.
            raise self._error_after(error) from None
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            reply = line
        if type(reply) is not dict:
            raise self.protocol_error(
                reply, "answer with one line of JSON, and write logs to stderr"
            )
        if "opened" in reply:
            note_opened(self.sources.rules, self.parsed(Opened, reply["opened"]))
        if "printed" in reply:
            self._show_print(self.parsed(_Report, reply["printed"]))
        if "error" in reply or "stalled" in reply:
            report = self.parsed(_Report, reply)
            if may_fail and not report.stalled:
                self.slots = Slots()
            else:
                self.stop()
            if report.stalled:
                raise HostStall(self._located(f"{report.stalled} {STALL_ADVICE}", report), reply)
            raise HostFailure(self._located(str(report.error)[:_LONGEST_ERROR], report), reply)
        return reply

    def _located(self, text: str, report: _Report) -> str:
        """Return `text`, made safe to print, with the place in the rules that the host reported."""
        text = printable(text.encode(errors="replace"))
        return self.sources.locate(text, report.file, report.line, report.method)

    def parsed(self, model: Any, reply: Any) -> Any:
        """Return a reply as an instance of the pydantic `model`.

        If it does not fit, end the process and raise `HostFailure`.
        """
        try:
            return model.model_validate(reply)
        except ValidationError as error:
            first = error.errors()[0]
            raise self.protocol_error(
                reply, f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
            ) from None

    def protocol_error(self, reply: Any, fix: str) -> HostFailure:
        """End the process, and return the error for a reply that breaks the protocol."""
        shown = quoted(reply if isinstance(reply, bytes) else json.dumps(reply).encode())
        return self._abandon(f"answered with garbage: {shown}. In the game protocol, {fix}")

    def _error_after(self, error: BaseException) -> BaseException:
        """End the process after a request raised `error`, and return the exception to raise.

        A failure of the process becomes a `HostFailure`. Anything else, such as Ctrl-C, stays as it
        is.
        """
        text = str(error)
        if isinstance(error, NoAnswer):
            text += ". Flush after each reply, or if it is only slow, "
            text += "set LADDERPROOF_STALL_SECONDS higher"
        elif text.startswith("could not be started"):
            text += f". {self._how_to_install()}"
        failure = self._abandon(text)
        return failure if isinstance(error, ProcessFailure) else error

    def _abandon(self, text: str) -> HostFailure:
        """End the process, and return an error with `text` and the end of the host's stderr."""
        stderr = process.stop_with_report() if (process := self._detach_process()) else ""
        return HostFailure(f"{self.sources.rules.label}: its host {text}{stderr}")

    def _how_to_install(self) -> str:
        """Return advice for a host that could not be started."""
        rules = self.sources.rules
        if rules.kind == COMMAND:
            return path_hint(rules.words, rules.home)
        return (
            "These rules need Node, version 20.6 or later: install it, and put `node` on the PATH"
        )

    def _show_print(self, printed: _Report) -> None:
        """Write the rules' printed text to stderr, and the first time, where it came from."""
        if not self.first_print:
            text = "the rules print. That goes to stderr, and slows them down"
            self.first_print = self._located(text, printed).partition("\n")[0]
            print(f"note: {self.first_print}", file=sys.stderr)
        print(printable(printed.text.encode(errors="replace")).rstrip("\n"), file=sys.stderr)


_hosts: OrderedDict[tuple[int, Rules], Host] = OrderedDict()
"""These are the hosts by thread and rules, the one that was least recently used first."""
_hosts_lock = threading.Lock()


@contextmanager
def host_of(rules: Rules, fresh: Host | None = None) -> Iterator[Host]:
    """Yield this thread's host for the rules, which no other thread can stop inside the block.

    A `fresh` host takes the place of any that the thread had for these rules.

    A thread keeps at most `_MOST_HOSTS` hosts, so this may stop the one that it used least
    recently.
    """
    thread = threading.get_ident()
    key, stale = (thread, rules), []
    with _hosts_lock:
        if fresh or key not in _hosts:
            stale = [_hosts.pop(key)] if key in _hosts else []
            _hosts[key] = fresh or Host(rules)
            own = [(owner, served) for owner, served in _hosts if owner == thread]
            stale += map(_hosts.pop, own[:-_MOST_HOSTS])
        _hosts.move_to_end(key)
        host = _hosts[key]
    for each in stale:
        each.stop()
    with host.lock:
        yield host


def stop_hosts() -> None:
    """End every host's process. Their states live on, and are rebuilt in a new host when needed."""
    with _hosts_lock:
        hosts = list(_hosts.values())
    for host in hosts:
        host.stop()
