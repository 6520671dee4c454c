"""Monte Carlo tree search, a player for any game that needs neither features nor training.

A player's variety is the number of its first moves that it draws from the near-best ones.
"""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...envs.core import Game, InputError, State, draw, level_near_best, pick
from ...envs.io import digest
from ..core import (
    MANNER_SETTINGS,
    Agent,
    Manner,
    Player,
    ScoringAgent,
    Turns,
    variety_reach,
    with_manner,
)

MAX_SIMULATIONS = 1_000_000
VERSION = 1
"""This must rise if the same budget and seed would ever give another move."""
_EXPLORATION = 0.7
_LN_2 = 0.6931471805599453


@dataclass(frozen=True)
class Search(Player):
    """UCT with random rollouts. Strength rises with `simulations`, the rollouts per move.

    Each simulation plays in a fresh `State.search_copy`, which redraws chance and hidden cards.
    So the tree is over actions, not positions, and search knows no more than its seat does.
    """

    simulations: int
    variety: int = 0
    manner: Manner = field(default_factory=Manner)

    adjustable = ("simulations", "variety", *MANNER_SETTINGS)

    plays_on_copies = True

    def agent(self, game: Game) -> Agent:
        """Return a searching agent, or raise `InputError` if the game's copies leak secrets."""
        if game.copy_fault:
            raise InputError(f"mcts: search would cheat. {game.copy_fault}")
        return with_manner(SearchAgent(game, self.simulations, self.variety), self.manner, game)

    def fingerprint(self, game: Game) -> str:
        """Return a hash of the algorithm's version, the budget, the variety and the manner."""
        return digest(["search", VERSION, self.simulations, *self.habit_keys().items()])

    def describe(self) -> dict[str, Any]:
        """Return the kind, the budget and any variety or manner, for results and reports."""
        return {"kind": "search", "simulations": self.simulations, **self.habit_keys()}

    def ladder_keys(self) -> dict[str, Any]:
        """Return {"mcts": simulations}, which names this player in a ladder file."""
        return {"mcts": self.simulations}


class _Node:
    """The statistics of one action in the tree, from the point of view of the seat that took it."""

    __slots__ = ("availability", "children", "points", "visits")

    def __init__(self) -> None:
        """Start with no visits, and with the action counted as having been legal once."""
        self.visits = self.points = 0
        """`points` sums that seat's part of each game's pot."""
        self.availability = 1
        """The action was legal this often. Under chance, that is less than its parent's visits."""
        self.children: defaultdict[int, dict[int, _Node]] = defaultdict(dict)
        """The next actions are kept by seat, since chance may decide who moves next."""


class SearchAgent(ScoringAgent):
    """The agent of a `Search`, which builds a new tree for every move."""

    trusted = True

    def __init__(self, game: Game, simulations: int, variety: int = 0) -> None:
        """Prepare to play `game`, with this number of simulations a move, and this variety."""
        self.simulations, self._variety, self._seating = simulations, variety, game.seating
        self._aims_at_score = game.has_score and game.seating.side_count == 1

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Search `state`, and return the most visited action, or under variety a near-best one.

        Ties go to the better results in the rollouts, and then to chance from `seed`.
        """
        legal = list(state.legal_actions())
        if len(legal) == 1:
            return legal[0]
        merits, uniform = self._search(state, legal, draw(seed, len(moves)))
        if variety_reach(len(moves), self._variety) is not None:
            merits = level_near_best([visits for visits, _ in merits])
        best_merit = max(merits)
        best = [action for action, merit in zip(legal, merits, strict=True) if merit == best_merit]
        return best[int(uniform() * len(best))]

    def move_scores(self, turns: Turns) -> list[list[int]]:
        """Search each game, and score each action by its visits, and then by its points."""
        scores, per_visit = [], self._seating.pot * self.simulations + 1
        for position, legal, seed in zip(turns.positions, turns.legal, turns.seeds, strict=True):
            merits, _ = self._search(turns.batch.state(position), legal, draw(seed, turns.ply))
            scores.append([visits * per_visit + points for visits, points in merits])
        return scores

    def scores_at_a_glance(self, turn: Turns) -> list[int]:
        """Return equal scores, since the player knows nothing of a move until it has searched."""
        return [0] * len(turn.legal[0])

    def pick_index(self, scores: list[int], seed: int, ply: int) -> int:
        """Return the index of a best score, or under variety of a near-best one."""
        if variety_reach(ply, self._variety) is not None:
            scores = level_near_best(scores)
        return pick(scores, 0, draw(seed, ply))

    def _search(
        self, state: State, legal: Sequence[int], stream: int
    ) -> tuple[list[tuple[int, int]], Callable[[], float]]:
        """Return each legal action's visits and points, and the random numbers that come next.

        `stream` is the seed of this move.
        """
        # random() is the one method whose sequence Python promises never to change.
        uniform = random.Random(stream).random
        root, seating, total_score = _Node(), self._seating, 0.0
        for number in range(self.simulations):
            played_out = state.search_copy(draw(stream, number))
            path = _simulate(root, played_out, uniform, seating.pot)

            # With no rival, failures differ too: one that scores above the mean gets half the pot.
            winner, consolation = played_out.winner(), 0
            if self._aims_at_score:
                score = seating.lead(played_out.scores(), 0)
                consolation = seating.pot // 2 if score * number > total_score else 0
                total_score += score

            # Back the result up.
            for node, seat in path:
                node.visits += 1
                node.points += seating.points(winner, seat) or consolation
        tried = root.children[state.to_move() or 0]
        return [(n.visits, n.points) if (n := tried.get(a)) else (0, 0) for a in legal], uniform


def _simulate(
    node: _Node, state: State, uniform: Callable[[], float], pot: int
) -> list[tuple[_Node, int]]:
    """Run one simulation from the root `node`, and return its nodes, each with the seat that chose.

    `state` is played to its end in place. `uniform` draws a random number from 0 to 1, and `pot` is
    the points for a win.
    """
    to_move, legal_actions, play = state.to_move, state.legal_actions, state.play
    path: list[tuple[_Node, int]] = []
    # Select by UCB1 until a node has an untried action, and expand one of those.
    while (seat := to_move()) is not None:
        legal, tried = legal_actions(), node.children[seat]
        untried, action, best_bound = [], 0, -1.0
        for option in legal:
            if (child := tried.get(option)) is None:
                untried.append(option)
                continue
            child.availability += 1
            uncertainty = math.sqrt(_portable_log(child.availability) / child.visits)
            mean = child.points / (pot * child.visits)
            if (bound := mean + _EXPLORATION * uncertainty) > best_bound:
                action, best_bound = option, bound
            elif bound == best_bound and uniform() < 0.5:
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
    return path


def _portable_log(number: int) -> float:
    """Return an approximate natural logarithm, which unlike `math.log` is the same everywhere."""
    fraction, exponent = math.frexp(number)
    return _LN_2 * (exponent + 2 * fraction - 2)
