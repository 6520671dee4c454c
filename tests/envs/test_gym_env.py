import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from ladderproof.agents import load_player
from ladderproof.envs import InputError, make_game
from ladderproof.envs.rl.gym_env import ILLEGAL_REWARD
from ladderproof.envs.rl.vector_env import CompiledVectorEnv


def make(name="CellDivision-v0", **options):
    return gymnasium.make(f"ladderproof.envs:{name}", **options)


@pytest.mark.filterwarnings("ignore:.*unconventional shape", "ignore:.*infinity")
@pytest.mark.parametrize(
    ("name", "options"), [("CellDivision-v0", {"board_size": 5}), ("CorporateCards-v0", {})]
)
def test_both_checkers_pass(name, options):
    from stable_baselines3.common.env_checker import check_env as check_for_sb3

    check_env(make(name, **options).unwrapped)
    check_for_sb3(make(name, **options).unwrapped)


@pytest.mark.parametrize("seat", [0, 1])
def test_rewards_add_up_to_my_lead_in_either_seat(seat):
    env = make(board_size=6, opponent="hard", seat=seat, opening_plies=2)
    (_, info), total, over = env.reset(seed=1), 0, False
    env.action_space.seed(1)
    while not over:
        assert env.unwrapped.state.to_move() == seat
        _, reward, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        total += reward
    scores = env.unwrapped.state.scores()
    assert total == scores[seat] - scores[1 - seat] < 0


def test_an_illegal_action_forfeits():
    env = make(board_size=4, seat=1)
    env.reset(seed=0)
    taken = np.flatnonzero(~env.unwrapped.action_masks())[0]
    _, reward, over, _, info = env.step(taken)
    assert (reward, over, info["illegal"]) == (ILLEGAL_REWARD, True, True)


def test_rendering_shows_the_opponents_first_move():
    text, image = (make(board_size=3, seat=1, render_mode=mode) for mode in ("ansi", "rgb_array"))
    text.reset(seed=0), image.reset(seed=0)
    assert "2 . X ." in text.render()
    assert image.render()[72, 72].tolist() == [0, 114, 178]


def test_an_unknown_opponent_is_named():
    with pytest.raises(InputError, match="did you mean 'medium'"):
        make(opponent="meduim")


@pytest.mark.parametrize(("board", "opening"), [(4, 2), (5, 0), (5, 3)])
def test_the_vector_env_plays_real_games_from_both_seats(board, opening):
    game = make_game("cell-division", board)
    env = CompiledVectorEnv(game, [load_player("hard", game).linear(game)], 200, opening)
    features, info = env.reset(seed=3)
    returns, finished = np.zeros(200), [[], []]
    for _ in range(40):
        seats, mask = info["seat"], info["action_mask"].astype(bool)
        assert ((board**2 - mask.sum(axis=1)) % 2 == seats).all()
        assert ((features[..., 0] > 0) == mask).all()
        features, rewards, over, _, info = env.step(mask.argmax(axis=1))
        returns += rewards
        assert (returns[~over] == info["lead"][~over]).all()
        for index in np.flatnonzero(over):
            finished[seats[index]].append(returns[index])
        returns[over] = 0
    assert np.mean(finished[0]) < 0 > np.mean(finished[1])
    _, rewards, over, _, _ = env.step(np.full(200, -1))
    assert over.all()
    assert (rewards == ILLEGAL_REWARD).all()
