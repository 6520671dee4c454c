"""How strong `train elite` is with its default settings, against players that we did not train.

Usage: python -m benchmarks.strength NAME [--games N] [--workers N] [--network FILE]

It trains for ten minutes into runs/strength/NAME, unless it is given a network.
"""

import argparse
import math
import runpy
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyspiel

from ladderproof.agents import Player, load_player
from ladderproof.agents.core.player import Agent
from ladderproof.agents.core.turns import Turns
from ladderproof.envs import Game, State, make_game
from ladderproof.envs.adapters.openspiel_state import OpenSpielState
from ladderproof.envs.core.seeding import draw
from ladderproof.evaluation.play.deal import Deal
from ladderproof.evaluation.play.playing import play_pair
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.stats.intervals import share_interval

from .timing import run_watched

KALAH = Path(__file__).parents[1] / "examples/kalah"
GAMES = {
    "kalah": f"{KALAH / 'kalah.py'}:Kalah",
    "connect_four": "openspiel:connect_four",
    "othello": "openspiel:othello",
    "backgammon": "openspiel:backgammon",
    "cards": "corporate-cards",
    "leduc": "openspiel:leduc_poker",
}
_ALPHA_BETA_DEPTH = 6
_UCT_CONSTANT, _MCTS_MEGABYTES = 2, 1000
_ELITE_SIMULATIONS = 100
_MAX_OPENINGS_PER_JOB = 50
_LOGIT_SCALE = 4096
"""A network's integer logits are multiplied by this."""


class _Rival(Agent):
    """The opponent: alpha-beta search in Kalah, or else OpenSpiel's MCTS with its usual
    settings.
    """

    trusted = True

    def __init__(self, game: Any, simulations: int) -> None:
        self.game, self.simulations = game, simulations
        self.alpha_beta = runpy.run_path(str(KALAH / "alpha_beta.py"))["choose"]

    def choose_action(self, state: Any, seed: int, moves: Sequence[int]) -> int:
        """Return the move that the rival's search prefers."""
        if self.game.name == "kalah":
            return self.alpha_beta(state.inner, seed, _ALPHA_BETA_DEPTH)
        seed = draw(seed, len(moves)) % 2**31
        bot = pyspiel.MCTSBot(
            game=self.game.inner,
            evaluator=pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
            uct_c=_UCT_CONSTANT,
            max_simulations=self.simulations,
            max_memory_mb=_MCTS_MEGABYTES,
            solve=True,
            seed=seed,
            verbose=False,
        )
        return bot.step(state.inner)


class _TimedAgent(Agent):
    """A wrapper that counts an agent's moves, and the CPU time that it spends on them."""

    trusted = True

    def __init__(self, agent: Agent) -> None:
        self.agent, self.seconds, self.moves = agent, 0.0, 0
        self.in_step, self.prefers_lockstep = agent.in_step, agent.prefers_lockstep

    def _timed(self, count: int, choose: Any, *arguments: Any) -> Any:
        """Return `choose(*arguments)`, and add its time and its `count` of moves to the totals."""
        began, chosen = time.process_time(), choose(*arguments)
        self.seconds, self.moves = self.seconds + time.process_time() - began, self.moves + count
        return chosen

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the agent's move in one game."""
        return self._timed(1, self.agent.choose_action, state, seed, moves)

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the agent's moves in many games at once."""
        return self._timed(len(turns.seeds), self.agent.choose_actions, turns)


class _MatchTotals(NamedTuple):
    """The totals of some openings that Elite and its rival played in both seats."""

    points: np.ndarray
    """This counts the openings in which Elite took 0, 1, 2, 3 and 4 half points."""
    seconds: np.ndarray
    moves: np.ndarray
    """Both `seconds` and `moves` have Elite's total, and then the rival's."""


def _play_match(game: Game, elite: Player, rival_simulations: int, deal: Deal) -> _MatchTotals:
    """Play the openings of `deal` in both seats. In the card game, the rival is Hard."""
    is_cards = game.name == GAMES["cards"]
    rival = load_player("hard", game).agent(game) if is_cards else _Rival(game, rival_simulations)
    elite_agent = elite.agent(game)
    elite_agent.choose_action(game.new_state(0), 0, [])  # This loads the kernels.
    sides = _TimedAgent(elite_agent), _TimedAgent(rival)
    elite_first, rival_first = play_pair(game, sides, deal)
    return _MatchTotals(
        points=np.bincount(elite_first.results + 2 - rival_first.results, minlength=5),
        seconds=np.array([side.seconds for side in sides]),
        moves=np.array([side.moves for side in sides]),
    )


def play_rival(
    game: Game, elite: Player, games: int, rival_simulations: int, workers: int | None
) -> str:
    """Play `games` against the rival, and return Elite's share and both sides' times in words."""
    openings = games // 2
    with Arena(workers=workers) as arena:
        size = min(math.ceil(math.ceil(games / 2) / arena.workers), _MAX_OPENINGS_PER_JOB)
        deals = [Deal(min(size, openings - at), start=at) for at in range(0, openings, size)]
        play = partial(_play_match, game, elite, rival_simulations)
        jobs = [arena.pool().submit(partial(play, deal)) for deal in deals]
        totals = _MatchTotals(*map(sum, zip(*(job() for job in jobs), strict=True)))
    share = share_interval(totals.points.tolist(), openings)
    elite_ms, rival_ms = 1000 * totals.seconds / totals.moves
    return (
        f"takes {share.value:.1%} ({share.low:.0%} to {share.high:.0%}) of {games} games, at "
        f"{elite_ms:.3g} ms a move against {rival_ms:.3g} ms"
    )


def exploitability(game: Any, elite: Player) -> float:
    """Return how much a best response wins from Elite's policy, by OpenSpiel's exact measure."""
    agent: Any = elite.agent(game)
    policy, states = {}, [game.inner.new_initial_state()]
    for state in states:  # The list grows as it is read, until it holds the whole game tree.
        states += [] if state.is_terminal() else map(state.child, state.legal_actions())
        if state.is_player_node() and (key := state.information_state_string()) not in policy:
            logits = agent.logits(agent.turn(OpenSpielState(game, state, 0), 0, 0)) / _LOGIT_SCALE
            odds = np.exp((logits - logits.max()) / elite.describe()["temperature"])
            policy[key] = list(zip(state.legal_actions(), odds / odds.sum(), strict=True))
    return pyspiel.exploitability(game.inner, policy)


def train(name: str, workers: int | None) -> Path:
    """Train an Elite for the game `name`, print its time and memory, and return its file."""
    out = Path("runs/strength", name)
    words = ["train", "elite", "--game", GAMES[name], "--no-tournament", "--out", str(out)]
    words += ["--workers", str(workers)] if workers else []
    cost, status, output = run_watched(words)
    if status:
        sys.exit(output)
    print(f"{name}: trained in {cost.seconds:.0f} s and {cost.megabytes:,.0f} MB")
    return out / "elite.npz"


def main() -> None:
    """Train or load the Elite that the command line names, and print how strong it is."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=GAMES)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--rival-simulations", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--network", type=Path)
    options = parser.parse_args()
    game = make_game(GAMES[options.name])
    elite: Any = load_player(options.network or train(options.name, options.workers), game)
    print(f"{options.name}: {elite.origin['steps']:,} positions; {elite.origin['command']}")
    if options.name == "leduc":
        print(f"leduc: exploitability {exploitability(game, elite):.3f}")
    elif options.games:
        elite = (
            elite if options.name == "cards" else elite.adjusted("simulations", _ELITE_SIMULATIONS)
        )
        result = play_rival(game, elite, options.games, options.rival_simulations, options.workers)
        print(f"{options.name}: {result}")


if __name__ == "__main__":
    main()
