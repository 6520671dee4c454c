"""Faults where Ladderproof meets another library."""

import importlib.metadata
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import textwrap
import tomllib
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import onnx
import pytest
from gymnasium.utils.env_checker import check_env
from ladders import run_apart, write_ladder
from onnx import TensorProto, helper, numpy_helper
from own_projects import ROOT, section_player
from packaging.requirements import Requirement

from ladderproof.agents import Table, load_player
from ladderproof.agents.core.fixed_positions import fixed_positions
from ladderproof.agents.simple.mcts import Search
from ladderproof.envs import InputError, make_game
from ladderproof.envs.rl.vector_env import CompiledVectorEnv

CALLS = (ROOT / "tests/support/zoo_envs.py").read_text(encoding="utf-8")
ZOO = "pettingzoo:mine.py:Mine"


@pytest.fixture
def zoo(tmp_path, monkeypatch):
    """From the body of a subclass of `Calls` to the game."""
    monkeypatch.chdir(tmp_path)

    def make(*body, after=""):
        lines = "\n".join(textwrap.indent(line, "    ") for line in body)
        Path("mine.py").write_text(f"{CALLS}\n\nclass Mine(Calls):\n{lines}\n\n{after}")
        return make_game(ZOO)

    return make


def finish(state):
    while state.to_move() is not None:
        state.play(state.legal_actions()[0])
    return state


def calls_right(game, games=40):
    """Search's share of right calls, from the first seat."""
    agent, points = Search(8).agent(game), 0
    for seed in range(games):
        state, moves = game.new_state(seed), []
        while (seat := state.to_move()) is not None:
            moves.append(0 if seat else agent.choose_action(state, seed, moves))
            state.play(moves[-1])
        points += state.scores()[0]
    return points / (3 * games)


# Search in PettingZoo envs

DICE = {
    "numpy": ("self.rng = np.random.default_rng(seed)", "self.rng.integers(2)"),
    "python": ("self.rng = random.Random(seed)", "self.rng.randrange(2)"),
    "nested": ("self.cup = {'dice': [random.Random(seed)]}", "self.cup['dice'][0].randrange(2)"),
    "alias": ("self.rng = self.np_random = np.random.default_rng(seed)", "self.rng.integers(2)"),
    "legacy": ("self.np_random = np.random.RandomState(seed)", "self.np_random.randint(2)"),
    "space": ("self.coin = Discrete(2, seed=seed)", "self.coin.sample()"),
}
DECK = "self.deck = np.random.default_rng(seed).integers(2, size=6).tolist()"
STORED = {
    "deck": (DECK, "self.deck[self.turn]"),
    "seed": ("self.seed = seed", "random.Random(9 * self.seed + self.turn).randrange(2)"),
    "closure": ("rng = random.Random(seed); self.flip = lambda: rng.randrange(2)", "self.flip()"),
    "later": (
        "self.rng, self.next = random.Random(seed), 0",
        "(self.next, setattr(self, 'next', self.rng.randrange(2)))[0]",
    ),
}
REDRAW = f"def ladderproof_redraw(self, seed): {DECK}"


def luck(deal, toss):
    return f"def deal(self, seed): {deal}", f"def toss(self): return {toss}"


@pytest.mark.parametrize("kind", DICE)
def test_search_foresees_no_generator(zoo, kind):
    assert 0.35 < calls_right(zoo(*luck(*DICE[kind]))) < 0.65


def test_search_foresees_no_generator_of_a_wrapper(zoo):
    wrapper = """
        from pettingzoo.utils import BaseWrapper
        class Slippery(BaseWrapper):
            def reset(self, seed=None, options=None):
                self.rng = random.Random(seed)
                super().reset(seed)
            def step(self, action):
                super().step(action ^ self.rng.randrange(2))
        Heads, Mine = Mine, lambda: Slippery(Heads())
    """
    game = zoo("def toss(self): return 0", after=textwrap.dedent(wrapper))
    assert 0.35 < calls_right(game) < 0.65


@pytest.mark.parametrize("kind", STORED)
def test_search_is_refused_where_luck_is_stored(zoo, kind):
    with pytest.raises(
        InputError,
        match=r"(?s)(copies keep|changes the real game).*(ladderproof_redraw|attributes)",
    ):
        Search(8).agent(zoo(*luck(*STORED[kind])))


def test_search_is_refused_with_the_global_generator(zoo):
    with pytest.raises(InputError, match=r"(?s)global random generator.*self\.np_random"):
        Search(8).agent(zoo(*luck("np.random.seed(seed)", "np.random.randint(2)")))


@pytest.mark.parametrize("shown", [40, 3])
def test_a_random_start_suits_search_only_if_all_is_in_view(zoo, shown):
    deal = "self.deck = np.random.default_rng(seed).integers(1000, size=40).tolist()"
    seen = f"def observe(self, agent): return np.array(self.deck[:{shown}])"
    game = zoo(*luck(deal, "self.deck[self.turn] % 2"), seen)
    with pytest.raises(InputError, match="deck"):
        Search(8).agent(game)
    if shown == 40:
        declared = "metadata = Calls.metadata | {'in_plain_view': ['deck']}"
        game = zoo(*luck(deal, "self.deck[self.turn] % 2"), seen, declared)
        assert calls_right(game, 10) > 0.7


def test_points_from_past_dice_are_no_stored_luck(zoo):
    pay = """\
def pay(self, action):
    self.lead = self.turn and self.lead
    self.lead += (action == self.toss()) * (-1) ** self.turn
    return {"north": np.sign(self.lead) * (self.turn == 5)}
"""
    assert zoo(pay).copy_fault == ""


@pytest.mark.parametrize("metadata", ["{'rewards_are_points': True}", "Calls.metadata"])
def test_the_advice_on_stored_luck_can_be_followed(zoo, metadata):
    body = *luck(*STORED["deck"]), f"metadata = {metadata}"
    with pytest.raises(InputError, match=r"a method ladderproof_redraw\(self, seed\)"):
        Search(8).agent(zoo(*body))
    with pytest.raises(InputError, match="copies keep deck"):
        Search(8).agent(zoo(*body, "def ladderproof_redraw(self, seed): pass"))
    assert 0.35 < calls_right(zoo(*body, REDRAW)) < 0.65


@pytest.mark.parametrize("generator", ["default_rng", "RandomState"])
def test_copies_keep_the_stream_that_np_random_has_always_had(zoo, generator):
    game = zoo(f"def deal(self, seed): self.np_random = np.random.{generator}(seed)")
    twin = pickle.loads(pickle.dumps(game.new_state(0).search_copy(7)))
    assert twin.env.np_random.random() == np.random.default_rng(7).random()


def test_an_env_that_cannot_be_copied_says_so(zoo):
    game = zoo("def deal(self, seed): self.module = random", "def toss(self): return 0")
    with pytest.raises(InputError, match=r"(?s)can't be copied.*out of the env's attributes"):
        Search(8).agent(game)


def test_openspiel_names_the_players_that_can_play_where_search_cannot():
    with pytest.raises(InputError, match="make the tiers from python, command or onnx players"):
        Search(8).agent(make_game("openspiel:liars_dice"))


# Other PettingZoo envs

SHAPED = """\
def pay(self, action):
    return {"north": 1, "south": -1} if self.turn == 5 else {"north": -0.5}
"""


def test_shaped_rewards_are_refused_until_the_env_says_who_won(zoo, ladderproof):
    undeclared = "metadata = {'perfect_information': True}"
    assert finish(zoo(SHAPED, undeclared).new_state(0)).winner() == 1
    write_ladder("ladder.toml", "random", game=ZOO)
    said = ladderproof.refusal("tournament ladder.toml")
    assert "another result in 16 of 16 random games" in said
    assert "ladderproof_winner(self)" in said
    game = zoo(SHAPED, undeclared, "def ladderproof_winner(self): return 'north'")
    assert (finish(game.new_state(0)).winner(), game.has_score, game.copy_fault) == (0, False, "")
    at_the_end = "def pay(self, action): return {'north': int(self.turn == 5)}"
    assert zoo(at_the_end, undeclared).admission.refusal is None
    assert zoo(SHAPED).admission.declared["rewards_are_points"]


def test_go_plays_on_two_boards_in_one_process():
    def positions(in_turns):
        games = [make_game("pettingzoo:go", f"board_size={size}") for size in (5, 7)]
        states = [game.new_state(0) for game in games] if in_turns else []
        seen = [[], []]
        turns = [0, 1] * 20 if in_turns else [0] * 20 + [1] * 20
        for which in turns:
            if which == len(states):
                states.append(games[which].new_state(0))
            state = states[which]
            seen[which].append((state.legal_actions(), state.observation(0)))
            state.play(state.legal_actions()[3])
        return seen

    assert positions(in_turns=True) == positions(in_turns=False)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def toss(self): raise SystemExit", r"mine\.py, line \d+: step\(0\) tried to end"),
        ("def deal(self, seed): raise SystemExit", r"mine\.py, line \d+: reset\(\) tried to end"),
        ("def __init__(self): raise SystemExit", r"mine\.py, line \d+: setting up"),
        ("def action_space(self, agent): 1 / 0", r"mine\.py, line \d+: .*ZeroDivisionError"),
        ("def pay(self, action): return {'north': float('nan')}", "finite numbers"),
        ("def pay(self, action): return [1, 0]", "a dict from agents"),
        ("def observe(self, agent): return {'action_mask': [0, 0, 1]}", "each of its 2 actions"),
        ("def observe(self, agent): return {'action_mask': [0, -np.inf]}", "a 0 or a 1"),
        ("def deal(self, seed): self.agent_selection = 0", "agent_selection is 0"),
        ("def ladderproof_winner(self): return 0", "return 'north' or 'south'"),
    ],
)
def test_an_envs_faults_are_told_with_their_place(zoo, body, message):
    with pytest.raises(InputError, match=message):
        finish(zoo(body).new_state(0)).winner()


def test_only_real_simultaneous_moves_are_held_back(zoo):
    flag = "metadata = {'is_parallelizable': True}"
    assert not zoo(flag).simultaneous
    rounds = "def observe(self, agent): return np.array([self.turn // 2])"
    game = zoo(flag, rounds, "def pay(self, action): return {'north': self.turn % 2}")
    state = game.new_state(0)
    state.play(0)
    assert game.simultaneous and (state.to_move(), state.env.turn) == (1, 0)
    assert finish(state).returns() == (3, 0)
    both = "from pettingzoo.utils import conversions as c\n"
    both += "Turns, Mine = Mine, lambda: c.parallel_to_aec_wrapper(c.aec_to_parallel(Turns()))"
    assert zoo(flag, "render_mode = None", after=both).simultaneous


def test_pettingzoos_envs_come_from_its_registry():
    names = "connect_four_v3", "connect_four", "classic/connect_four-v3", "classic.connect_four_v3"
    script = f"""
        import sys
        from ladderproof.envs import make_game
        assert {{make_game("pettingzoo:" + n).name for n in {names}}} == {{"pettingzoo:{names[0]}"}}
        assert "pettingzoo.classic.connect_four_v3" not in sys.modules
    """
    command = [sys.executable, "-P", "-c", textwrap.dedent(script)]
    assert subprocess.run(command, capture_output=True, text=True).stderr == ""


def test_an_envs_own_deprecation_warning_is_not_hidden(zoo):
    with pytest.warns(DeprecationWarning, match="too old"):
        zoo("pass", after="import warnings\nwarnings.warn('too old', DeprecationWarning)")


# OpenSpiel


def test_a_game_for_any_number_of_players_is_played_by_two():
    game = make_game("openspiel:crazy_eights")
    assert game.identity() == make_game("openspiel:crazy_eights(players=2)").identity()
    assert make_game("openspiel:crazy_eights(players=3)").seats == game.on("players=3").seats == 3


def test_openspiels_python_games_play_as_their_twins_do(ladderproof):
    Path("bot.py").write_text("def choose(state): return state.legal_actions()[-1]")
    players = {"name": "bot", "python": "bot.py:choose"}, {"name": "search", "mcts": 6}
    write_ladder("l.toml", *players, game="openspiel:tic_tac_toe", games=4)
    ladderproof.output("tournament l.toml --no-plots --workers 1 --out compiled")
    # A game in Python has to be registered in each new process: the command's, and its workers'.
    write_ladder("l.toml", *players, game="openspiel:python_tic_tac_toe", games=4)
    ran = run_apart("tournament l.toml --no-plots --workers 2 --out python")
    assert ran.returncode == 0, ran.stderr
    python, compiled = (
        json.loads(Path(out, "results.json").read_bytes())["cells"]
        for out in ("python", "compiled")
    )
    assert python == compiled


@pytest.mark.parametrize(
    ("method", "fault", "message"),
    [
        ("_apply_action", lambda *_: sys.exit(), r"test_libraries\.py, line \d+: .*tried to end"),
        ("_legal_actions", lambda *_: [], "needs an action"),
        ("returns", lambda _: [np.nan, 0], "a finite number for each player"),
    ],
)
def test_a_python_games_faults_are_told(monkeypatch, method, fault, message):
    game = make_game("openspiel:python_tic_tac_toe")
    monkeypatch.setattr(type(game.new_state(0).inner), method, fault)
    with pytest.raises(InputError, match=message):
        finish(game.new_state(0)).winner()


# ONNX players


def model(inputs, weights, argmax=False):
    """Scores from the first input, times `weights`; or, as SB3's recipe gives, the best action."""
    first = next(iter(inputs))
    nodes = [
        helper.make_node("Reshape", [first, "flat"], ["row"]),
        helper.make_node("MatMul", ["row", "w"], ["y"]),
        helper.make_node("ArgMax", ["y"], ["action"], axis=1, keepdims=0),
        helper.make_node("Constant", [], ["flat"], value_ints=[1, -1]),
    ]
    outputs = [("action", TensorProto.INT64)] * argmax + [("y", TensorProto.FLOAT)]
    graph = helper.make_graph(
        [nodes[-1], *nodes[:-1]],
        "policy",
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in inputs.items()],
        [helper.make_tensor_value_info(name, kind, None) for name, kind in outputs],
        [numpy_helper.from_array(np.asarray(weights, np.float32), "w")],
    )
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def saved(folder, proto, side=False, **keys):
    folder.mkdir(exist_ok=True)
    (folder / "m.data").unlink(missing_ok=True)
    apart = {"save_as_external_data": side, "location": "m.data", "size_threshold": 0}
    onnx.save(proto, str(folder / "m.onnx"), **apart)
    return section_player({"onnx": "m.onnx", **keys}, folder, "mine")


def by_feature(sign=1):
    """On board 4, the weights that score each square by its first feature, and prefer none."""
    return np.kron(np.eye(16), sign * np.eye(14)[:, :1])


def test_each_model_reads_its_own_side_file_and_takes_it_along(tmp_path, monkeypatch):
    game, inputs = make_game("cell-division", 4), {"features": [1, 16, 14]}
    players = [saved(tmp_path / str(s), model(inputs, by_feature(s)), side=True) for s in (1, -1)]
    assert (tmp_path / "1/m.onnx").read_bytes() == (tmp_path / "-1/m.onnx").read_bytes()
    assert players[0].fingerprint(game) != players[1].fingerprint(game)
    monkeypatch.chdir(tmp_path / "1")
    shutil.rmtree(tmp_path / "-1")
    for player, sign in zip(players, (1, -1), strict=True):
        agent = pickle.loads(pickle.dumps(player)).agent(game)
        table = Table(weights={game.features[0]: sign}).agent(game)
        for position in fixed_positions(game):
            assert agent.choose_action(*position) == table.choose_action(*position)


@pytest.mark.parametrize(
    ("damage", "message"),
    [(os.remove, "m.data, which is missing"), (lambda p: os.truncate(p, 9), "does not hold")],
)
def test_a_damaged_side_file_is_named(tmp_path, damage, message):
    saved(tmp_path, model({"x": [1, 16, 14]}, by_feature()), side=True)
    damage(tmp_path / "m.data")
    with pytest.raises(InputError, match=message):
        section_player({"onnx": "m.onnx"}, tmp_path, "mine")


def test_the_fingerprint_of_a_model_in_one_file_stays(tmp_path):
    (tmp_path / "m.onnx").write_bytes(b"any bytes")
    player = section_player({"onnx": "m.onnx"}, tmp_path, "mine")
    assert player.fingerprint(make_game("cell-division")) == "57121bea66b634db"


@pytest.mark.parametrize("argmax", [False, True])
@pytest.mark.parametrize(
    ("name", "shape"), [("observation", [1, 16, 14]), ("input", [1, 16, 14]), ("obs", ["n", 224])]
)
def test_a_policy_from_our_gymnasium_env_plays_as_it_did_there(tmp_path, name, shape, argmax):
    weights = by_feature() * (1 + np.arange(16) / 64)
    env = gymnasium.make("ladderproof.envs:CellDivision-v0", board_size=4).unwrapped
    agent = saved(tmp_path, model({name: shape}, weights, argmax)).agent(env.game)
    (observation, _), over = env.reset(seed=0), False
    while not over:
        action = agent.choose_action(env.state, 0, [])
        assert action == (observation.ravel() @ weights).argmax()
        observation, _, over, _, _ = env.step(action)


def test_an_action_as_output_takes_no_temperature_and_must_be_legal(tmp_path, ladderproof):
    proto = model({"input": [1, 16, 14]}, np.zeros((224, 16)), argmax=True)
    with pytest.raises(InputError, match="a temperature needs scores"):
        saved(tmp_path, proto, temperature=1).agent(make_game("cell-division", 4))
    ladder = write_ladder(tmp_path / "l.toml", "easy", {"name": "m", "onnx": "m.onnx"}, boards=[4])
    said = ladderproof.refusal("tournament --games 2 --workers 1 --no-plots", ladder)
    assert re.search(r"illegal move 0: .*export its logits", said)


def test_a_dict_observation_feeds_the_inputs_named_as_its_keys(zoo, tmp_path):
    game = zoo("def observe(self, agent): return {'clock': [self.turn - 2.5], 'wind': [1, 2]}")
    with pytest.raises(InputError, match=r"named as the key \(clock, wind\)"):
        saved(tmp_path, model({"obs": [1, 3]}, np.ones((3, 2)))).agent(game)
    agent = saved(tmp_path, model({"clock": [1, 1], "wind": [1, 2]}, [[0, 1]])).agent(game)
    state, moves = game.new_state(0), []
    while state.to_move() is not None:
        moves.append(agent.choose_action(state, 0, moves))
        state.play(moves[-1])
    assert moves == [0, 0, 0, 1, 1, 1]
    game = zoo("def observe(self, agent): return {'clock': [1], 'action_mask': [1, 1]}")
    agent = saved(tmp_path, model({"obs": [1, 1]}, [[0, 1]])).agent(game)
    assert agent.choose_action(game.new_state(0), 0, []) == 1


@pytest.mark.parametrize(
    ("game", "name", "size", "tensor"),
    [
        ("kuhn_poker", "observation", 11, "information_state_tensor"),
        ("kuhn_poker", "info_state", 7, "observation_tensor"),
        ("leduc_poker", "x", 30, "information_state_tensor"),
        ("sheriff", "x", 33, "information_state_tensor"),
        ("liars_dice", "x", 21, "observation_tensor"),
        ("liars_dice", "info_state", 21, "information_state_tensor"),
    ],
)
def test_a_model_gets_the_openspiel_tensor_of_its_size(tmp_path, game, name, size, tensor):
    game = make_game(f"openspiel:{game}")
    weights = np.random.default_rng(0).integers(2**16, size=(size, game.num_actions))
    agent = saved(tmp_path, model({name: [1, size]}, weights)).agent(game)
    for state, seed, moves in fixed_positions(game):
        scores = np.array(getattr(state.inner, tensor)(state.to_move())) @ weights
        best = scores[state.legal_actions()].max()
        assert scores[agent.choose_action(state, seed, moves)] == best


def test_the_export_has_an_opset_that_sentis_takes(ladderproof):
    ladderproof.output("export elite --out elite.onnx")
    onnx.checker.check_model("elite.onnx", full_check=True)
    assert [opset.version for opset in onnx.load("elite.onnx").opset_import] == [15]


# Gymnasium and Stable-Baselines3


def test_gymnasiums_checker_passes_on_the_card_game():
    env = gymnasium.make("ladderproof.envs:CorporateCards-v0", render_mode="ansi").unwrapped
    with warnings.catch_warnings(action="ignore"):
        check_env(env)
    assert env.metadata["render_modes"] == ["ansi", "human"]


def test_the_vector_env_ends_a_game_as_gymnasiums_does():
    game = make_game("cell-division", 4)
    ours = CompiledVectorEnv(game, [load_player("hard", game).linear(game)], 2)
    theirs = gymnasium.make_vec(
        "ladderproof.envs:CellDivision-v0",
        2,
        vector_kwargs={"autoreset_mode": ours.metadata["autoreset_mode"]},
        board_size=4,
    )
    mine, stock = (
        env.step([-1, env.reset(seed=0)[1]["action_mask"][1].argmax()])[4] for env in (ours, theirs)
    )
    assert mine["_final_obs"].tolist() == mine["_final_info"].tolist() == [True, False]
    np.testing.assert_array_equal(mine["final_obs"][0], stock["final_obs"][0], strict=True)
    assert mine["final_obs"][1] is stock["final_obs"][1] is None
    assert mine["final_info"].keys() == stock["final_info"].keys()
    for key in mine["final_info"].keys() - {"seat"}:
        np.testing.assert_array_equal(mine["final_info"][key], stock["final_info"][key])


def test_a_minibatch_of_one_does_not_spoil_the_weights(ladderproof):
    write_ladder("l.toml", "medium", "hard", boards=[7], games=2)
    ladderproof.output("train hard --ladder l.toml --envs 1 --steps 50 --no-plots --out o")
    weights = tomllib.loads(Path("o/hard.toml").read_text(encoding="utf-8"))["weights"]
    assert 0 < sum(map(abs, weights.values())) < 100


# What is declared


def requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [texts for name, texts in project["optional-dependencies"].items() if name != "dev"]
    found = [Requirement(text) for texts in (project["dependencies"], *extras) for text in texts]
    return {each.name.replace("_", "-"): each.specifier for each in found}


def test_every_library_that_is_imported_is_declared():
    imports = re.compile(r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)[\w.]* import )", re.M)
    modules = {
        "".join(match)
        for top in ("agents", "cli", "envs", "evaluation", "training")
        for file in (ROOT / top).rglob("*.py")
        for match in imports.findall(file.read_text(encoding="utf-8"))
    } - {*sys.stdlib_module_names, "ladderproof"}
    homes = importlib.metadata.packages_distributions()
    needed = {homes[module][0].lower().replace("_", "-") for module in modules}
    assert needed - requirements().keys() == set()


@pytest.mark.parametrize("name", ["numba", "stable-baselines3", "sb3-contrib"])
def test_a_library_whose_private_names_we_use_has_an_upper_bound(name):
    major = importlib.metadata.version(name).partition(".")[0]
    assert f"{major}.999" not in requirements()[name]


@pytest.mark.parametrize(("name", "version"), [("filelock", "3.14.0"), ("typer", "0.17.4")])
def test_versions_that_fail_in_make_lowest_are_ruled_out(name, version):
    assert version not in requirements()[name]


def test_the_documented_cluster_listens_on_loopback_only():
    page = (ROOT / "docs/reference/outputs.md").read_text(encoding="utf-8")
    commands = re.findall(r"(?m)^dask (?:scheduler|worker) .*", page.replace("\\\n", ""))
    assert [" --host 127.0.0.1 --dashboard-address 127.0.0.1:" in line for line in commands] == [
        True,
        True,
    ]
