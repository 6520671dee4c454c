"""Agents kept ready between jobs, so that an outside program starts once per worker."""

import threading
import uuid
from collections.abc import Iterator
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
def lent_agent(run: str, key: str, player: Player, game: Game) -> Iterator[Agent]:
    """An agent that no other thread is using. Those of any earlier `run` are closed."""
    global _run
    if run != _run:
        _close_idle()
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


def _close_idle() -> None:
    with _lock:
        agents = [agent for idle in _idle.values() for agent in idle]
        _idle.clear()
    for agent in agents:
        agent.close()
