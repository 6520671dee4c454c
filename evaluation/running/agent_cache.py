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
"""The agents that no job is using, by key."""
_current_run = ""


@contextmanager
def lent_agent(run: str, key: str, player: Player, game: Game, role: str = "") -> Iterator[Agent]:
    """Lend an agent for `player` that no other thread is using, and keep it afterwards under `key`.

    `key` must identify the player and the game. `run` is the caller's `RUN_ID`, and if that is new,
    all idle agents are closed first. `role` names a slot, such as "seat 0/", that keeps the idle
    agents of only one key, so that trying hundreds of players does not keep them all open.
    """
    global _current_run
    key = role + key
    if run != _current_run:
        _close_idle()
    elif role:
        _close_idle(lambda other: other != key and other.startswith(role))
    with _lock:
        _current_run = run
        agent = _idle[key].pop() if _idle.get(key) else None
    agent = agent or player.agent(game)
    try:
        yield agent
    finally:
        with _lock:
            _idle.setdefault(key, []).append(agent)


def close_agents() -> None:
    """Close the idle agents, and stop the processes that run games' rules in other languages."""
    _close_idle()
    stop_hosts()


def _close_idle(should_close: Callable[[str], bool] = lambda key: True) -> None:
    """Close and forget the idle agents whose keys pass `should_close`."""
    with _lock:
        agents = [agent for key in list(_idle) if should_close(key) for agent in _idle.pop(key)]
    for agent in agents:
        agent.close()
