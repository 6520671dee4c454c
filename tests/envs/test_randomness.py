import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladderproof.envs.compiling import source_digest
from ladderproof.envs.core.picking import sampling, sampling_kernels
from ladderproof.envs.core.seeding import MAX_SEED, derive, draw, draws, game_seeds


def test_draws_are_the_top_53_bits_of_splitmix64():
    assert [draw(0, 0), draw(0, 1)] == [0xE220A8397B1DCDAF >> 11, 0x6E789E6AA1B965F4 >> 11]


@given(st.integers(0, MAX_SEED), st.integers(0, 2**40))
def test_the_three_generators_agree(seed, index):
    assert draw(seed, index) == draws(seed, index)[0] == sampling_kernels.draw(seed, index)


def test_a_games_seeds_depend_on_its_number_and_not_on_the_batch():
    assert (game_seeds(42, 8, 0, 10)[7:] == game_seeds(42, 8, 7, 3)).all()
    assert game_seeds(42, 8, 5, 1)[0, 2] == draw(derive(42, 8), 22)
    everything = [game_seeds(seed, board, 0, 500) for seed in (1, 2) for board in (6, 7)]
    assert len(np.unique(everything)) == 8000


@given(
    st.lists(st.integers(-9000, 9000), min_size=1, max_size=20),
    st.integers(0, 3000),
    st.integers(0, MAX_SEED),
)
def test_the_compiled_pick_is_the_plain_one(scores, temperature, drawn):
    compiled = sampling_kernels.pick(np.array(scores), len(scores), temperature, drawn)
    assert compiled == sampling.pick(scores, temperature, drawn)


def test_sampling_is_a_softmax_and_ties_are_even():
    def frequencies(scores, temperature):
        picks = [sampling.pick(scores, temperature, draw(7, n)) for n in range(20_000)]
        return np.bincount(picks, minlength=len(scores)) / len(picks)

    odds = np.array([1, math.e, math.e**2])
    assert frequencies([0, 500, 1000], 500) == pytest.approx(odds / odds.sum(), abs=0.01)
    assert frequencies([3, 2, 3], 0) == pytest.approx([0.5, 0, 0.5], abs=0.01)


def test_a_kernels_cache_key_follows_the_files_it_calls(tmp_path):
    (tmp_path / "caller.py").write_text("from .callee import step\n")
    keys = set()
    for body in ("step = 1", "step = 2"):
        (tmp_path / "callee.py").write_text(body)
        keys.add(source_digest(tmp_path / "caller.py"))
    assert len(keys) == 2
