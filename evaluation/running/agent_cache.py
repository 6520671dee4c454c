"""Agents kept ready between jobs, so that an outside program starts once per worker."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...agents.core import Agent, Player
from ...envs.core import Game
from ...envs.hosted.host import stop_hosts

RUN_ID = uuid.uuid4().hex
"""Jobs carry this, so that a lasting worker can tell one run's agents from the next's."""

_lock = threading.Lock()
_idle: dict[str, list[Agent]] = {}
_run = ""


@contextmanager
def lent_agent(run: str, key: str, player: Player, game: Game, role: str = "") -> Iterator[Agent]:
    """An agent that no other thread is using. Those of any earlier `run` are closed.

    So are those that had its `role`, since a search goes through hundreds of them.
    """
    global _run
    key = role + key
    if run != _run:
        _close_idle()
    elif role:
        _close_idle(lambda other: other != key and other.startswith(role))
    with _lock:
        _run = run
        agent = _idle[key].pop() if _idle.get(key) else None
    agent = agent or player.agent(game)
    try:
        yield agent
    finally:
        with _lock:
            _idle.setdefault(key, []).append(agent)


def close_agents() -> None:
    """At the end of a run: leave none of its programs running, a game's host included."""
    _close_idle()
    stop_hosts()


def _close_idle(is_spent: Callable[[str], bool] = lambda key: True) -> None:
    with _lock:
        agents = [agent for key in list(_idle) if is_spent(key) for agent in _idle.pop(key)]
    for agent in agents:
        agent.close()
