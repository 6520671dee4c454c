"""What a build promises its client, measured again on games that the build never saw.

Usage: python -m benchmarks.dial BUILD [size] [chances] [order] [people] [--games N]

BUILD is a build's folder, and its first board is measured. By default all four parts run:

- size: the gzipped TypeScript export, and Elite's share against its own full-width weights;
- chances: the predicted chance of winning beside the outcome, in each band of 20 points;
- order: the share of each of ten levels against the one below;
- people: the share that six simulated people come to after 15 games. Each first plays the ten
  levels, and the results of many careers are then drawn from those shares.
"""

import argparse
import gzip
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.optimize import isotonic_regression

from ladderproof.agents.core import Player
from ladderproof.agents.export import TARGETS, Extras
from ladderproof.agents.levels import levels_beside, next_level, player_at
from ladderproof.agents.networks import DenseNetwork, load_network
from ladderproof.agents.simple.reference import REFERENCE_BOTS
from ladderproof.envs.core import derive
from ladderproof.evaluation.calibration.measuring import Referee
from ladderproof.evaluation.ladders import load_ladder
from ladderproof.evaluation.levels.chances import bands_of, chances_of, play_samples
from ladderproof.evaluation.levels.measuring import equal_players
from ladderproof.evaluation.presentation.wording import percent, share_text
from ladderproof.evaluation.running import Arena

_LEVELS, _CHANCE_GAMES_FACTOR = 10, 20
_CAREERS, _CAREER_GAMES, _SHARES = 300, 15, (0.5, 0.6)
_TRAINING_PARTS = (0.02, 0.1, 0.3, 1)
"""Besides two reference bots, the people are Elite, with no search, at these parts of training."""
_PERSONS_TEMPERATURE = 0.5
_OUT_OF_REACH = 0.1
"""A person who takes less than this from one level plays no higher one."""


class _Build:
    """A build's ladder and levels on its first board."""

    def __init__(self, folder: Path, games: int, arena: Arena) -> None:
        """Load the build in `folder`. A match has so many `games` in each seat."""
        self.folder, self.ladder = folder, load_ladder(folder / "ladder.toml")
        self.game, self.measured = self.ladder.games[0], levels_beside(folder / "ladder.toml")
        assert self.measured
        self.levels = self.measured.boards[str(self.game.board)]
        self.tiers = {name: self.ladder.player(name) for name in self.ladder.tiers}
        deal = replace(self.ladder.deal, games=games, seed=derive(0, "the dial's benchmark"))
        self.referee = Referee(self.game, deal, arena)
        self.dial = np.linspace(1, len(self.tiers), _LEVELS)
        self.players = [player_at(each, [*self.tiers.values()], self.levels) for each in self.dial]

    def size(self) -> None:
        """Print the export's size, and what the narrow weights cost Elite."""
        text = TARGETS["typescript"].render(self.tiers, self.game, Extras(self.measured))[".ts"]
        assert isinstance(text, str)
        print(f"tiers.ts: {len(text):,} bytes, {len(gzip.compress(text.encode())):,} gzipped")
        elite, full = self.tiers["elite"], load_network(self.folder / "training/elite/elite.npz")
        assert isinstance(elite, DenseNetwork) and isinstance(full, DenseNetwork)
        largest = max(np.abs(layer.weights).max() for layer in elite.on(self.game).layers.all)
        share = self.referee.measure(elite, replace(elite, boards=full.boards))
        print(f"with {int(largest).bit_length() + 1} bits, Elite takes {share_text(share)}")

    def chances(self) -> None:
        """Print each band's predicted chance and outcome."""
        analyst, name = self.levels.analyst, equal_players(self.tiers, self.game)
        assert analyst and analyst.measured
        deal = replace(self.referee.deal, games=_CHANCE_GAMES_FACTOR * self.referee.deal.games)
        players = self.tiers[name], self.tiers[analyst.tier]
        samples = play_samples(self.game, *players, analyst, deal, self.referee.arena)
        for band in bands_of(chances_of(analyst.curve, samples), samples):
            gap = 100 * (band.outcome.value - band.predicted)
            print(
                f"{name}, {band.positions:,} positions: predicted {percent(band.predicted)}, "
                f"won {share_text(band.outcome)}, {gap:+.1f}"
            )

    def order(self) -> None:
        """Print each level's share against the one below."""
        for level, (lower, upper) in zip(self.dial[1:], pairwise(self.players), strict=True):
            print(
                f"level {level:.2f}: {share_text(self.referee.measure(upper, lower))}", flush=True
            )

    def people(self) -> None:
        """Print, for each person and each chosen share, what they take after a career's games."""
        final = load_network(self.folder / "training/elite/elite.npz")
        files = [*final.earlier_files(), self.folder / "training/elite/elite.npz"]
        generations = [int(file.stem) for file in files[:-1]]
        people = {name: REFERENCE_BOTS[name] for name in ("novice", "greedy")}
        for part in _TRAINING_PARTS:
            file = files[np.searchsorted(generations, part * generations[-1], "right")]
            people[f"network {file.stem}"] = load_network(file).adjusted(
                "temperature", _PERSONS_TEMPERATURE
            )
        for name, person in people.items():
            shares = self._shares_of(person)
            print(f"{name} takes {', '.join(map(percent, shares))}")
            for share in _SHARES:
                reached = self._careers(shares, share)
                print(
                    f"  aiming at {percent(share)}: {100 * reached.mean():.1f} on average, and a "
                    f"career is {100 * np.abs(reached - share).mean():.1f} points off",
                    flush=True,
                )

    def _shares_of(self, person: Player) -> np.ndarray:
        """Return the person's share against each of the ten levels, made to fall."""
        shares, games = [], self.referee.deal.games // 2
        for level in self.players:
            is_beyond = shares and shares[-1] < _OUT_OF_REACH
            shares.append(
                0 if is_beyond else self.referee.measure(person, level, games=games).value
            )
        return isotonic_regression(shares, increasing=False).x

    def _careers(self, shares: np.ndarray, share: float) -> np.ndarray:
        """Return what each career of a person with these `shares` is to take in its next game."""
        random, reached = np.random.default_rng(0), []
        for _ in range(_CAREERS):
            games, expected = [], 0.0
            for _ in range(_CAREER_GAMES + 1):
                level = next_level(games, share, self.levels)
                expected = np.interp(level, self.dial, shares)
                games.append((level, float(random.random() < expected)))
            reached.append(expected)
        return np.array(reached)


def main() -> None:
    """Run the parts that the command line names."""
    parts = ("size", "chances", "order", "people")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    with Arena() as arena:
        build = _Build(options.build, options.games, arena)
        for part in options.parts or parts:
            getattr(build, part)()


if __name__ == "__main__":
    main()
