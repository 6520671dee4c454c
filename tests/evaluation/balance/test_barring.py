"""A card that both decks hold is judged by what a side loses without it."""

import json
from pathlib import Path

import pytest
from ladders import write_ladder

DUEL = """
import copy, random

# By name: mana and damage. Each turn also does 0 to 6 damage by luck.
# The Titan is far too good.
CARDS = {"Rat": (1, 1), "Wolf": (2, 2), "Bear": (3, 3), "Ogre": (4, 4), "Ogre King": (5, 5)}
CARDS["Titan"] = (8, 30)

class Duel:
    features = ("damage",)
    pieces = ["Rat", "Ogre", "Ogre King", "Titan"]
    hidden_information = True
    def new_state(self, seed):
        return Fight(random.Random(seed))

class Fight:
    def __init__(self, dice):
        self.decks = [dice.sample(2 * list(CARDS), 12) for _ in range(2)]
        self.hands = [[deck.pop() for _ in range(4)] for deck in self.decks]
        self.dealt, self.played, self.turn, self.dice = [0, 0], [[], []], 0, dice
    def give(self, seat, piece):
        self.hands[seat].append(piece)
    def to_move(self):
        return self.turn % 2 if self.turn < 16 else None
    def legal_actions(self):
        hand, mana = self.hands[self.turn % 2], self.turn // 2 + 1
        return [-1, *(at for at, card in enumerate(hand) if CARDS[card][0] <= mana)]
    def action_features(self):
        hand = self.hands[self.turn % 2]
        return [[CARDS[hand[at]][1] / 30 if at >= 0 else 0] for at in self.legal_actions()]
    def play(self, at):
        if at not in self.legal_actions():
            raise ValueError(at)
        seat = self.turn % 2
        if at >= 0:
            self.played[seat].append(self.hands[seat].pop(at))
            self.dealt[seat] += CARDS[self.played[seat][-1]][1]
        self.hands[seat].append(self.decks[seat].pop())
        self.dealt[seat] += self.dice.randint(0, 6)
        self.turn += 1
    def winner(self):
        first, second = self.dealt
        return None if self.turn < 16 or first == second else int(second > first)
    def observation(self, seat):
        return {"hand": self.hands[seat], "dealt": self.dealt, "turn": self.turn}
    def search_copy(self, seed):
        twin, dice, other = copy.copy(self), random.Random(seed), 1 - self.turn % 2
        twin.dealt, twin.dice = [*self.dealt], dice
        twin.played, twin.hands = ([[*pile] for pile in two] for two in (self.played, self.hands))
        unseen = [sorted(deck + self.hands[s] * (s == other)) for s, deck in enumerate(self.decks)]
        twin.decks = [dice.sample(cards, len(cards)) for cards in unseen]
        twin.hands[other] = [twin.decks[other].pop() for _ in self.hands[other]]
        return twin
"""
COUNTS = """
    def metrics(self):
        return {f"played/{card}": sum(self.played, []).count(card) for card in CARDS}
"""
COUNTS_AT_THE_END = COUNTS.replace(
    "        return", "        assert self.turn == 16\n        return"
)
NAMES = """
    def action_name(self, at):
        return f"play {self.hands[self.turn % 2][at]}" if at >= 0 else "pass"
"""


def impact(ladderproof, rules, games=60):
    Path("duel.py").write_text(rules)
    write_ladder("l.toml", {"name": "greedy", "weights": {"damage": 1}}, game="duel.py:Duel")
    line = f"simulate --ladder l.toml --impact --games {games} --workers 1 --out run"
    said = ladderproof.output(line, "--no-plots")
    return json.loads(Path("run/metrics.json").read_text())["impact"], said


@pytest.mark.parametrize(
    "methods", [COUNTS, NAMES, COUNTS_AT_THE_END + NAMES], ids=["counts", "names", "late counts"]
)
def test_a_card_that_decides_most_games_is_overpowered(ladderproof, methods):
    found, said = impact(ladderproof, DUEL + methods)
    assert found["Titan"]["verdict"] == "overpowered"
    assert found["Titan"]["value"] < 0.08 < found["Titan"]["barred"]["value"]
    assert found["Rat"]["barred"]["value"] < 0
    assert found["Ogre"]["barred"]["high"] < found["Titan"]["barred"]["high"]
    assert "by barring" in said


def test_a_common_card_that_cannot_be_barred_is_never_called_fair(ladderproof):
    found, said = impact(ladderproof, DUEL + COUNTS_AT_THE_END, 100)
    titan = found["Titan"]
    assert -0.08 < titan["low"] < titan["high"] < 0.08
    assert titan["verdict"] != "fair" and titan["barred"] is None
    assert "Not shown to be fair" in said


def test_a_wide_interval_is_not_fair(ladderproof):
    found, _ = impact(ladderproof, DUEL, 20)
    wide = [worth for worth in found.values() if worth["low"] <= 0 and worth["high"] >= 0.08]
    assert {worth["verdict"] for worth in wide} == {"not shown"}
