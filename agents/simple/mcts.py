"""Monte Carlo tree search: a tier for any game, with no features and one dial."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game, InputError, State, draw, levelled
from ...envs.io import digest
from ..core import Agent, Player, if_varied, reach_at

MAX_SIMULATIONS = 1_000_000
VERSION = 1
"""Rises if the same budget and seed would ever give another move."""
_EXPLORATION = 0.7


@dataclass(frozen=True)
class Search(Player):
    """UCT with random rollouts. Strength rises with `simulations`, the rollouts per move.

    Each simulation plays in a fresh `State.search_copy`, which redraws chance and hidden cards.
    So the tree is over actions, not positions, and search knows no more than its seat does.
    """

    simulations: int
    variety: int = 0

    adjustable = ("simulations", "variety")

    plays_on_copies = True

    def agent(self, game: Game) -> "SearchAgent":
        if game.copy_fault:
            raise InputError(f"mcts: search would cheat. {game.copy_fault}")
        return SearchAgent(self.simulations, self.variety)

    def fingerprint(self, game: Game) -> str:
        return digest(["search", VERSION, self.simulations, *if_varied(self.variety).items()])

    def describe(self) -> dict[str, Any]:
        return {"kind": "search", "simulations": self.simulations, **if_varied(self.variety)}

    def ladder_keys(self) -> dict[str, Any]:
        return {"mcts": self.simulations}


class _Node:
    """An action, as the seat that took it sees it."""

    __slots__ = ("offers", "points", "replies", "visits")

    def __init__(self) -> None:
        self.visits, self.points = 0, 0.0
        self.offers = 1
        """How often the action was legal, which under chance is less than its parent's visits."""
        self.replies: tuple[dict[int, _Node], dict[int, _Node]] = ({}, {})
        """By seat, since chance may decide who moves next."""


class SearchAgent(Agent):
    trusted = True

    def __init__(self, simulations: int, variety: int = 0) -> None:
        self.simulations, self._variety = simulations, variety

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        legal = list(state.legal_actions())
        if len(legal) == 1:
            return legal[0]
        stream = draw(seed, len(moves))
        # random() is the one method whose sequence Python promises never to change.
        uniform = random.Random(stream).random
        root = _Node()
        for number in range(self.simulations):
            _simulate(root, state.search_copy(draw(stream, number)), uniform)
        tried = root.replies[state.to_move() or 0]
        merits = [(n.visits, n.points) if (n := tried.get(a)) else (0, 0.0) for a in legal]
        if reach_at(len(moves), self._variety) is not None:
            merits = levelled([visits for visits, _ in merits])
        most = max(merits)
        best = [action for action, merit in zip(legal, merits, strict=True) if merit == most]
        return best[int(uniform() * len(best))]


def _simulate(node: _Node, state: State, uniform: Callable[[], float]) -> None:
    """Follow the tree, add one node, play on at random, and credit the result to the path."""
    to_move, legal_actions, play = state.to_move, state.legal_actions, state.play
    path: list[tuple[_Node, int]] = []
    while (seat := to_move()) is not None:
        legal, tried = legal_actions(), node.replies[seat]
        untried, action, most = [], 0, -1.0
        for option in legal:
            if (child := tried.get(option)) is None:
                untried.append(option)
                continue
            child.offers += 1
            doubt = math.sqrt(_log(child.offers) / child.visits)
            if (promise := child.points / child.visits + _EXPLORATION * doubt) > most:
                action, most = option, promise
            elif promise == most and uniform() < 0.5:
                action = option
        if untried:
            action = untried[int(uniform() * len(untried))]
            tried[action] = _Node()
        node = tried[action]
        path.append((node, seat))
        play(action)
        if untried:
            break
    state.play_at_random(uniform)
    winner = state.winner()
    for node, seat in path:
        node.visits += 1
        node.points += 0.5 if winner is None else winner == seat


def _log(number: int) -> float:
    """Near the natural logarithm, and exact on every machine, which `math.log` is not."""
    fraction, exponent = math.frexp(number)
    return 0.6931471805599453 * (exponent + 2 * fraction - 2)
