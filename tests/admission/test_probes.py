"""Probing goes on after the rules fail on a mixture of two games, but not after they stall."""

import pytest

from ladderproof.envs.admission.parts import varying_parts
from ladderproof.envs.admission.probes import Prober
from ladderproof.envs.admission.sample import GameSample
from ladderproof.envs.user.blame import STALL_ADVICE, StallInterrupt
from ladderproof.envs.user.game import UserGame


class Coins:
    """It keeps one number twice, and fails in a mixture, where the two differ."""

    def __init__(self, seed, failure, failures):
        self.number = self.again = seed % 1000
        self.ply, self.fail = 0, lambda: failures.append(failure) or failure

    def to_move(self):
        if self.number != self.again:
            raise self.fail()
        return self.ply % 2 if self.ply < 4 else None

    def legal_actions(self):
        return [0, 1]

    def play(self, action):
        self.ply += 1

    def winner(self):
        return None


@pytest.mark.parametrize(
    ("failure", "gives_up"), [(StallInterrupt(), True), (ValueError(STALL_ADVICE), False)]
)
def test_a_stall_is_known_by_its_type_and_not_by_its_words(failure, gives_up):
    failures = []

    class Game:
        def new_state(self, seed):
            return Coins(seed, failure, failures)

    sample = GameSample(UserGame(Game))
    [number] = [part for part in varying_parts(sample, False) if part.name == "number"]
    assert list(Prober(sample, render_counts_as_seen=False).probes(number, sample.starts)) == []
    assert failures and (len(failures) == 1) == gives_up
