"""Today's Elite against the one that an earlier release trains in ten minutes.

Usage: python -m benchmarks.against_release NAME [--minutes M] [--simulations N] [--games N]

It needs a git checkout. The networks go into runs/against-release/NAME, and one that is already
there is not trained again.
"""

import argparse
import io
import subprocess
import sys
import tarfile
from pathlib import Path

from ladderproof.agents import Player, load_player
from ladderproof.envs import Game, make_game
from ladderproof.evaluation.play import Deal, duel
from ladderproof.evaluation.presentation.wording import share_text
from ladderproof.evaluation.running import Arena
from ladderproof.evaluation.stats import Estimate

from .timing import run_watched

ROOT = Path(__file__).parents[1]
RELEASE, RELEASE_MINUTES = "bccb6ff", 10
DUEL = ROOT / "examples/duel/duel.py"
GAMES = {
    "connect_four": "openspiel:connect_four",
    "othello": "openspiel:othello",
    "duel": f"{DUEL}:Duel",
    "breakthrough": "openspiel:breakthrough",
}
_RUNS = Path("runs/against-release")
_OPENING_PLIES = 4
"""Without luck, this many random moves give enough different games."""


def trained(game: str, minutes: float, out: Path, **environment: str) -> Path:
    """Return the file of the Elite in `out`, after training it for so many minutes if need be."""
    if not (out / "elite.npz").exists():
        words = ["train", "elite", "--game", game, "--minutes", minutes, "--no-tournament"]
        cost, status, output = run_watched([*words, "--out", out], **environment)
        if status:
            sys.exit(output)
        print(f"{out}: trained in {cost.seconds:.0f} s and {cost.megabytes:,.0f} MB", flush=True)
    return out / "elite.npz"


def match(game: Game, player: Player, opponent: Player, games: int) -> Estimate:
    """Return `player`'s share of so many games against `opponent`."""
    deal = Deal(games // 2, opening_plies=0 if game.has_luck else _OPENING_PLIES)
    with Arena() as arena:
        arena.run([played := duel(game, player, opponent, deal)])
    return played.share("a", "b")


def release_code() -> Path:
    """Unpack the release, and return the folder from which Python would import it."""
    folder = (_RUNS / RELEASE).resolve()
    if not folder.exists():
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True
        )
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder / "ladderproof", filter="data")
    return folder


def main() -> None:
    """Train both networks for the game that the command line names, and play them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=GAMES)
    parser.add_argument("--minutes", type=float, default=RELEASE_MINUTES)
    parser.add_argument("--simulations", type=int, default=100)
    parser.add_argument("--games", type=int, default=600)
    options = parser.parse_args()
    spec, runs = GAMES[options.name], _RUNS / options.name
    files = (
        trained(spec, options.minutes, runs / f"{options.minutes:g}-minutes"),
        trained(spec, RELEASE_MINUTES, runs / RELEASE, PYTHONPATH=str(release_code())),
    )
    game = make_game(spec)
    new, old = (load_player(file, game) for file in files)
    for simulations in dict.fromkeys((0, options.simulations)):
        players = (each.adjusted("simulations", simulations) for each in (new, old))
        share = share_text(match(game, *players, options.games))
        print(f"{options.name}, {options.minutes:g} minutes, {simulations} simulations: {share}")


if __name__ == "__main__":
    main()
