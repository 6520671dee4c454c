"""How strong `train elite` is with its default settings, against players that we did not train.

Usage: python -m benchmarks.strength NAME [--games N] [--workers N] [--network FILE]

It trains for ten minutes into runs/strength/NAME, unless it is given a network.
"""

import argparse
import runpy
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pyspiel

from ladderproof.agents import Player, load_player
from ladderproof.agents.core.player import Agent
from ladderproof.agents.core.turns import Turns
from ladderproof.envs import Game, State, make_game
from ladderproof.envs.adapters.openspiel_state import OpenSpielState
from ladderproof.envs.core.seeding import draw
from ladderproof.evaluation.play.deal import Deal
from ladderproof.evaluation.play.playing import play_both_seats
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.stats.intervals import share_interval

KALAH = Path(__file__).parents[1] / "examples/kalah"
GAMES = {
    "kalah": f"{KALAH / 'kalah.py'}:Kalah",
    "connect_four": "openspiel:connect_four",
    "othello": "openspiel:othello",
    "backgammon": "openspiel:backgammon",
    "cards": "corporate-cards",
    "leduc": "openspiel:leduc_poker",
}


class _Rival(Agent):
    """Alpha-beta of depth 6 in Kalah, or else OpenSpiel's own MCTS with its usual settings."""

    trusted = True

    def __init__(self, game: Any, simulations: int) -> None:
        self.game, self.simulations = game, simulations
        self.alpha_beta = runpy.run_path(str(KALAH / "alpha_beta.py"))["choose"]

    def choose_action(self, state: Any, seed: int, moves: Sequence[int]) -> int:
        if self.game.name == "kalah":
            return self.alpha_beta(state.inner, seed, 6)
        seed = draw(seed, len(moves)) % 2**31
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(
            self.game.inner, rollouts, 2, self.simulations, 1000, True, seed, False
        )
        return bot.step(state.inner)


class _Timed(Agent):
    trusted = True

    def __init__(self, agent: Agent) -> None:
        self.agent, self.seconds, self.moves = agent, 0.0, 0
        self.in_step, self.needs_company = agent.in_step, agent.needs_company

    def _timed(self, count: int, choose: Any, *arguments: Any) -> Any:
        began, chosen = time.process_time(), choose(*arguments)
        self.seconds, self.moves = self.seconds + time.process_time() - began, self.moves + count
        return chosen

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        return self._timed(1, self.agent.choose_action, state, seed, moves)

    def choose_actions(self, turns: Turns) -> list[int]:
        return self._timed(len(turns.seeds), self.agent.choose_actions, turns)


def _match(game: Game, elite: Player, simulations: int, deal: Deal) -> tuple[Any, ...]:
    is_cards = game.name == GAMES["cards"]
    rival = load_player("hard", game).agent(game) if is_cards else _Rival(game, simulations)
    sides = _Timed(elite.agent(game)), _Timed(rival)
    sides[0].agent.choose_action(game.new_state(0), 0, [])  # This loads the kernels.
    there, back = play_both_seats(game, sides, deal)
    points = np.bincount(there.results + 2 - back.results, minlength=5)
    return points, np.array([(side.seconds, side.moves) for side in sides])


def against_rival(
    game: Game, elite: Player, games: int, simulations: int, workers: int | None
) -> str:
    with Arena(workers=workers) as arena:
        size = min(-(-games // 2 // arena.workers), 50)
        deals = [Deal(min(size, games // 2 - s), start=s) for s in range(0, games // 2, size)]
        jobs = [arena.pool().submit(partial(_match, game, elite, simulations, d)) for d in deals]
        points, times = (sum(parts) for parts in zip(*(job() for job in jobs), strict=True))
    share, (ours, theirs) = (
        share_interval(points.tolist(), games // 2),
        1000 * times[:, 0] / times[:, 1],
    )
    return (
        f"takes {share.value:.1%} ({share.low:.0%} to {share.high:.0%}) of {games} games, at "
        f"{ours:.3g} ms a move against {theirs:.3g} ms"
    )


def exploitability(game: Any, elite: Player) -> float:
    agent: Any = elite.agent(game)
    policy, states = {}, [game.inner.new_initial_state()]
    for state in states:
        states += [] if state.is_terminal() else map(state.child, state.legal_actions())
        if state.is_player_node() and (key := state.information_state_string()) not in policy:
            logits = agent.logits(agent.turn(OpenSpielState(game, state, 0), 0, 0)) / 4096
            odds = np.exp((logits - logits.max()) / elite.describe()["temperature"])
            policy[key] = list(zip(state.legal_actions(), odds / odds.sum(), strict=True))
    return pyspiel.exploitability(game.inner, policy)


def train(name: str, workers: int | None) -> Path:
    out, began, peak = Path("runs/strength", name), time.monotonic(), 0
    words = ["train", "elite", "--game", GAMES[name], "--no-tournament", "--out", str(out)]
    words += ["--workers", str(workers)] if workers else []
    process = psutil.Popen(
        [sys.executable, "-m", "ladderproof.cli", *words], stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.5)
    if process.returncode:
        sys.exit("training failed")
    print(f"{name}: trained in {time.monotonic() - began:.0f} s and {peak / 2**20:,.0f} MB")
    return out / "elite.npz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=GAMES)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--rival-simulations", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--network", type=Path)
    given = parser.parse_args()
    game = make_game(GAMES[given.name])
    elite: Any = load_player(given.network or train(given.name, given.workers), game)
    print(f"{given.name}: {elite.origin['steps']:,} positions; {elite.origin['command']}")
    if given.name == "leduc":
        print(f"leduc: exploitability {exploitability(game, elite):.3f}")
    elif given.games:
        elite = elite if given.name == "cards" else elite.adjusted("simulations", 100)
        found = against_rival(game, elite, given.games, given.rival_simulations, given.workers)
        print(f"{given.name}: {found}")


if __name__ == "__main__":
    main()
