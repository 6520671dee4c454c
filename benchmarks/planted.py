"""How often `simulate --impact` finds a planted card, and how often it flags a fair one.

`python -m benchmarks.planted [GAMES]` runs ten seeds of each trial.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from ladderproof.envs import make_game
from ladderproof.envs.corporate_cards.card_file import cards_bytes
from ladderproof.envs.corporate_cards.cards import PUBLIC, Card, Effect
from ladderproof.evaluation.balance.batch import Simulation
from ladderproof.evaluation.balance.metrics import Worth, summarise
from ladderproof.evaluation.balance.pieces.impact import ImpactExperiment
from ladderproof.evaluation.balance.setup import load_setup
from ladderproof.evaluation.running.arena import Arena

SEEDS = range(10)


def _measure_worths(cards: list[Card], games: int, seed: int, arena: Arena) -> dict[str, Worth]:
    """Run the impact experiment on a deck of `cards`, and return their worths, strongest first."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cards.csv")
        path.write_bytes(cards_bytes(cards, path))
        setup = load_setup("corporate-cards", cards=path, games=games, seed=seed)
    batch, experiment = Simulation(setup), ImpactExperiment(setup)
    arena.run([batch, experiment])
    return experiment.worths(summarise(setup, batch.tally), arena)


def main(games: int) -> None:
    """Print the trials' results, with each card dealt `games` times.

    One deck has a strong card and a junk card planted among the usual ones. In the other, all cards
    of a kind are equal.
    """
    cards = {card.name: card for card in make_game("corporate-cards").cards}
    plain = cards["Undercut"]
    strong = replace(plain, name="Strong", effects=(Effect("steal", 9),))
    junk = replace(plain, name="Junk", effects=(Effect("attack", 1),), cost=(4, 0, 0, 0))
    public = next(card for card in cards.values() if card.kind == PUBLIC)
    # A deck of attacks alone would empty the pools and stall. With a gain, games end.
    equal_card = replace(plain, effects=(Effect("attack", 3), Effect("gain", 3)))
    equal_cards = [replace(public if n < 12 else equal_card, name=f"Card {n}") for n in range(84)]
    ranked_first = called_strong = flagged = 0
    with Arena() as arena:
        for seed in SEEDS:
            planted = _measure_worths([*cards.values(), strong, junk], games, seed, arena)
            ranked_first += next(iter(planted)) == "Strong"
            called_strong += planted["Junk"].low > 0
            equal_worths = _measure_worths(equal_cards, games, seed, arena).values()
            flagged += any(worth.verdict not in ("fair", "not shown") for worth in equal_worths)
            worths = (
                planted["Strong"].value,
                planted["Junk"].value,
                max(w.value for w in equal_worths),
            )
            print(
                f"seed {seed}: strong, junk and the highest of the equal cards", worths, flush=True
            )
    print(f"The strong card came first in {ranked_first} of {len(SEEDS)}.")
    print(f"The junk card was called strong in {called_strong}.")
    print(f"Some card of 84 equal ones was flagged in {flagged}.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
