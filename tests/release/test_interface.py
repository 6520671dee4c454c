"""Programs written against release 0.1.0 keep working: its commands, exit codes and imports.

`interface.toml` lists the commands and the signatures. A later release may add to either.
These tests use the command and the documented imports alone.
"""

import importlib
import inspect
import io
import json
import signal
import subprocess
import sys
import time
import tomllib
import typing
from functools import reduce
from importlib.metadata import entry_points
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import typer.main

from ladderproof.agents import Agent, Player, Table, TableAgent, blend, load_player, save_table
from ladderproof.cli.app import app
from ladderproof.envs import Game, InputError, State, make_game
from ladderproof.evaluation import (
    Results,
    Verdict,
    assert_graduated,
    judge,
    load_ladder,
    load_results,
    run_tournament,
)

HERE = Path(__file__).parent
PINNED = tomllib.loads((HERE / "interface.toml").read_text(encoding="utf-8"))
COINS = (HERE / "files/code/coins.py").read_text(encoding="utf-8")
MODULE = [sys.executable, "-m", "ladderproof.cli"]
QUICK = "--no-plots --workers 1"
TYPES = {"text": "str", "integer": "int", "path": "Path", "file": "Path", "directory": "Path"}


def type_name(parameter):
    """Older typers give click's type, and newer ones the annotation."""
    if not hasattr(parameter, "type_descriptor"):
        return TYPES.get(parameter.type.name, parameter.type.name)
    annotation = parameter.type_descriptor.annotation
    return (*typing.get_args(annotation), annotation)[0].__name__


def describe(parameter):
    default = parameter.default
    if getattr(parameter, "is_flag", False):
        return f"switch = {default}"
    kind = type_name(parameter)
    if default is not None and kind in ("Path", "float"):
        default = Path(default).as_posix() if kind == "Path" else float(default)
    kind += "..." * (parameter.multiple or parameter.nargs != 1)
    return f"{kind}, required" if parameter.required else f"{kind} = {default!r}"


def parameters(name):
    """A command's parameters by each spelling, and its arguments by their place."""
    root = typer.main.get_command(app)
    command = reduce(lambda group, word: group.commands[word], name.split(), root)
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    found = {str(place): p for place, p in enumerate(arguments, 1)}
    options = [p for p in command.params if p not in arguments]
    return found | {word: p for p in options for word in (*p.opts, *p.secondary_opts)}


@pytest.mark.parametrize("name", PINNED["commands"])
def test_a_command_keeps_its_arguments_and_flags(name):
    found, pinned = parameters(name), PINNED["commands"][name]
    for spellings, description in pinned.items():
        first, *others = (found[word] for word in spellings.split())
        # What was required may have become optional, which breaks no program.
        assert describe(first) in (description, description.replace(", required", " = None")), (
            spellings
        )
        assert all(other is first for other in others), spellings
    added = found.keys() - " ".join(pinned).split()
    assert [word for word in added if found[word].required] == []


def test_flags_that_are_left_out_mean_the_same(ladderproof):
    """Their default is None, so the list of flags does not show these."""
    assert ladderproof(f"tournament --players easy,medium {QUICK}").status == 0
    data = load_results("runs/tournament").data
    settings = [data[key] for key in ("game", "boards", "games", "seed", "opening_plies")]
    assert settings == ["cell-division", [4, 5, 6, 7, 8], 50, 42, 2]
    assert ladderproof(f"simulate --games 1 {QUICK}").status == 0
    data = json.loads(Path("runs/simulate/metrics.json").read_text(encoding="utf-8"))
    settings = [data["settings"][key] for key in ("game", "board", "opening plies")]
    assert (data["players"], settings) == (["medium"] * 2, ["cell-division", 8, 2])


SMALL = "--boards 4 --games 20 --workers 1"
TINY = "--boards 3 --generations 1 --games 2"
HARD = f"train hard --ladder backwards.toml --steps 1 --envs 2 {QUICK}"
TOURNAMENT = f"tournament --players easy,hard {SMALL} --no-plots --out t"
BACKWARDS = f"tournament backwards.toml {QUICK} --out t"
SIMULATE = f"simulate --board 4 --games 4 {QUICK} --out s"
GATE = f"gate --players easy,hard {SMALL}"

# Each row is run in order in one folder.
STATUSES = {
    "help": [("--help", 0), ("train hard --help", 0), ("nothing", 2), ("solve --nothing", 2)],
    "tournament": [
        (f"{TOURNAMENT} --games 200 --check", 0),
        (BACKWARDS, 0),
        (f"{BACKWARDS} --check", 1),
        (f"{BACKWARDS} --resume --seed 1", 2),
        ("tournament missing.toml", 2),
        ("tournament --games many", 2),
    ],
    "report": [(BACKWARDS, 0), ("report t --check", 1), ("report missing", 2)],
    "replay": [(TOURNAMENT, 0), ("replay t", 0), ("replay t --first nobody", 2)],
    "diff": [(SIMULATE, 0), ("diff s s", 0), ("diff s missing", 2)],
    "gate": [
        (GATE, 1),
        (f"{GATE} --init", 0),
        (GATE, 0),
        (f"{GATE} --seed 1", 1),
        (f"{GATE} --accept nobody", 2),
    ],
    "gate --metrics": [
        (SIMULATE, 0),
        ("gate --metrics s", 1),
        ("gate --metrics s --init", 0),
        ("gate --metrics s", 0),
        ("gate --metrics missing", 2),
    ],
    "compare": [
        ("compare hard easy --boards 5 --workers 1 --check", 0),
        ("compare easy hard --boards 5 --workers 1", 0),
        ("compare easy hard --boards 5 --workers 1 --check", 1),
        ("compare nobody hard", 2),
    ],
    "calibrate": [
        (f"calibrate --tiers 2 --boards 4 --games 100 {QUICK}", 0),
        (f"calibrate --from medium --step 90 --boards 4 --games 100 {QUICK} --out c", 1),
        ("calibrate --step 50", 2),
    ],
    "exploit": [(f"exploit easy {SMALL} --generations 1", 0), ("exploit nobody", 2)],
    "simulate": [(SIMULATE, 0), ("simulate --games 0", 2)],
    "explain": [("explain --board 4 --moves a1", 0), ("explain --board 4 --moves a1,a1", 2)],
    "play": [("play --board 4 --second", 0), ("play --against nobody", 2)],
    "convert": [
        ("convert medium m.csv", 0),
        ("convert medium m.csv", 2),
        ("convert medium m.csv --force", 0),
    ],
    "solve": [("solve --board 3", 0), ("solve --board 8 --budget 100", 2), ("solve", 2)],
    "check-game": [
        ("check-game games.py:Coins --games 2", 0),
        ("check-game games.py:Unseeded --games 2", 1),
        ("check-game missing.py:Coins", 2),
    ],
    "init": [("init games.py:Coins", 0), ("init games.py:Coins", 2), ("init --force", 0)],
    "export": [("export elite --out e.onnx", 0), ("export elite --out e.json", 2)],
    "sweep blend": [
        (f"sweep blend --points 2 {SMALL} --no-plots", 0),
        ("sweep blend --amounts 2", 2),
    ],
    "sweep weight": [
        ("sweep weight edge --board 3 --values 1 --games 2 --workers 1", 0),
        ("sweep weight nothing", 2),
    ],
    "train hard": [(HARD, 0), (f"{HARD} --check --out o", 1), ("train hard --steps 0", 2)],
    "train teacher": [
        (f"train teacher {TINY} --blocks 1", 0),
        ("train teacher --generations 0", 2),
    ],
    "train elite": [
        (f"train elite {TINY} --blocks 1 --simulations 2", 0),
        ("train elite --teacher missing.npz", 2),
    ],
    "train elite-linear": [
        (f"train elite-linear {TINY}", 0),
        ("train elite-linear --start nobody", 2),
    ],
}
GAMES = f"""{COINS}
import random


class Unseeded(Coins):
    def new_state(self, seed):
        return Row([random.randint(1, 9) for _ in range(self.size)])


class InterruptedRow(Row):
    def play(self, action):
        raise KeyboardInterrupt


class Interrupted(Coins):
    def new_state(self, seed):
        return InterruptedRow([1, 2, 3, 4])
"""


def write_ladder(path, heading, **players):
    sections = (f'[[player]]\nname = "{name}"\n{keys}\n' for name, keys in players.items())
    Path(path).write_text(f"{heading}\n{''.join(sections)}", encoding="utf-8")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
    Path("games.py").write_text(GAMES, encoding="utf-8")
    write_ladder("backwards.toml", "boards = [4]\ngames = 20", hard="", random="")
    tables = {"easy": "weights = { uncovers = 1 }", "medium": "weights = { value = 1 }"}
    write_ladder("interrupted.toml", 'game = "games.py:Interrupted"', **tables)


@pytest.mark.parametrize("name", STATUSES)
def test_a_command_keeps_its_exit_statuses(ladderproof, project, name):
    for line, status in STATUSES[name]:
        ran = ladderproof(line)
        assert ran.status == status, (line, ran.out, ran.err)
        assert status != 2 or "error" in ran.err.lower()


@pytest.mark.parametrize(
    "line",
    [
        "tournament",
        "gate --init",
        "compare medium easy --ladder",
        "sweep blend --ladder",
        "sweep weight value --ladder",
        "simulate --ladder",
        "calibrate --ladder",
        "exploit easy --ladder",
        "train hard --ladder",
    ],
)
def test_ctrl_c_exits_with_130(ladderproof, project, line):
    try:
        ran = ladderproof(f"{line} interrupted.toml --workers 1")
    except KeyboardInterrupt:
        pytest.fail("Ctrl-C came out of the command as an exception")
    assert ran.status == 130, ran.err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_the_module_runs_as_the_command_and_a_signal_stops_it(project, stop):
    Path("waiting.py").write_text(
        f"{COINS}\nimport time\n\n"
        "def wait(self, action):\n    open('playing', 'w').close()\n    time.sleep(120)\n\n"
        "Row.play = wait\n"
    )
    line = f"simulate --game waiting.py:Coins {QUICK}"
    with subprocess.Popen(
        [*MODULE, *line.split()],
        # A test run in the background ignores Ctrl-C, and its children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while process.poll() is None and not Path("playing").exists():
                time.sleep(0.02)
            process.send_signal(stop)
            assert process.wait(60) == 130
        finally:
            process.kill()


def test_the_installed_script_is_the_command(monkeypatch, capsys):
    script = entry_points(group="console_scripts")["ladderproof"]
    monkeypatch.setattr(sys, "argv", ["ladderproof", "solve", "--board", "3"])
    with pytest.raises(SystemExit) as stop:
        script.load()()
    assert (stop.value.code or 0, capsys.readouterr().out.splitlines()[-1]) == (0, "15")


BOT = """
import json, sys
for line in sys.stdin:
    with open("requests.jsonl", "a") as log:
        log.write(line)
    print(json.dumps({"move": json.loads(line)["legal"][0]}), flush=True)
"""


def requests(ladderproof, heading, features):
    """What a program is sent in one game, as the second player."""
    Path("bot.py").write_text(BOT)
    keys = f"command = {json.dumps([sys.executable, 'bot.py'])}\nfeatures = {features}\n"
    write_ladder("l.toml", heading, medium="", bot=f"{keys}startup = 60")
    assert (
        ladderproof(f"simulate --ladder l.toml --players medium,bot --games 1 {QUICK}").status == 0
    )
    return [json.loads(line) for line in Path("requests.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("name", PINNED["requests"])
def test_a_program_is_sent_the_same_request(ladderproof, name):
    pinned = PINNED["requests"][name]
    wanted = json.loads(pinned["request"])
    sent = requests(ladderproof, pinned["ladder"], str("features" in wanted).lower())
    found = next(r for r in sent if (r["seed"], r["ply"]) == (wanted["seed"], wanted["ply"]))
    assert {key: found[key] for key in wanted} == wanted
    assert ("moves" in found, "features" in found) == ("moves" in wanted, "features" in wanted)


def imported(name):
    module, _, attribute = name.partition(":")
    return reduce(getattr, attribute.split("."), importlib.import_module(module))


@pytest.mark.parametrize("name", PINNED["signatures"])
def test_a_function_takes_the_same_calls(name):
    pinned = inspect.signature(eval(f"lambda {PINNED['signatures'][name]}: None")).parameters
    found = inspect.signature(imported(name)).parameters
    for place, old in enumerate(pinned.values()):
        if old.kind == old.VAR_KEYWORD:
            assert old.kind in [new.kind for new in found.values()]
            continue
        new = found[old.name]
        assert new.kind in (old.kind, old.POSITIONAL_OR_KEYWORD), old.name
        assert old.kind == old.KEYWORD_ONLY or list(found).index(old.name) == place, old.name
        if old.default is not old.empty:
            assert new.default is not new.empty, old.name
            assert old.default in (..., new.default), old.name
    added = [p for p in found.values() if p.name not in pinned]
    named = [p for p in added if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    assert [p.name for p in named if p.default is p.empty] == []


def test_a_tournament_from_python(project):
    verdict = run_tournament(players=["easy", "medium", "hard"], boards=[6, 8], games=100)
    results = verdict.results
    assert (isinstance(verdict, Verdict), isinstance(results, Results)) == (True, True)
    assert (verdict.graduated, verdict.status, judge(results).status) == (True, "holds", "holds")
    assert list(results.players) == list(results.tiers) == ["easy", "medium", "hard"]
    assert (list(results.boards), results.data["games"]) == ([6, 8], 100)
    there, back = results.cell(6, "medium", "easy"), results.cell(6, "easy", "medium")
    share, diff = results.share(6, "medium", "easy"), results.diff(6, "medium", "easy")
    points = there["wins"] + back["losses"] + (there["draws"] + back["draws"]) / 2
    assert share.low < share.value == pytest.approx(points / 200)
    assert diff.high > diff.value == pytest.approx((there["mean_diff"] - back["mean_diff"]) / 2)

    assert_graduated(players=["easy", "hard"], boards=[6])
    with pytest.raises(AssertionError, match="random"):
        assert_graduated("backwards.toml")
    assert run_tournament(load_ladder("backwards.toml"), out="o", workers=1).status == "fails"
    assert judge(load_results("o")).status == "fails"
    assert Path("o/report.html").is_file()


def test_bad_input_raises_input_error(project):
    assert issubclass(InputError, ValueError)
    for call in (make_game, load_ladder, load_results):
        with pytest.raises(InputError):
            call("missing")


def test_a_table_from_python():
    game = make_game("cell-division", board=6)
    table = blend(Table(weights={"immediate_ai": 1}), Table(None, {"openness": 2}, 1), 0.25)
    weights = {name: weight for name, weight in table.weights.items() if weight}
    assert (weights, table.temperature) == ({"immediate_ai": 0.75, "openness": 0.5}, 0.25)
    agent, state = table.agent(game), game.new_state(seed=1)
    assert (isinstance(table, Player), table.describe()["kind"]) == (True, "table")
    assert (isinstance(agent, TableAgent), isinstance(agent, Agent)) == (True, True)
    assert (isinstance(game, Game), isinstance(state, State)) == (True, True)
    row = dict(zip(game.features, state.action_features()[14], strict=True))
    score = 0.75 * row["immediate_ai"] + 0.5 * row["openness"]
    assert agent.score_action(state, 14) == pytest.approx(score)
    assert agent.choose_action(state, seed=7, moves=[]) == PINNED["values"]["first_move"]
    agent.close()


def test_the_solver_from_python():
    from ladderproof.evaluation.accuracy import points_lost

    game, cards = make_game("cell-division", board=3), make_game("corporate-cards")
    assert game.engine.solve(game.engine.start(2)).tolist() == [15, 15]
    assert game.engine.solvable_plies > 0
    lost, pinned = points_lost(game, load_player("easy", game)), PINNED["values"]["points_lost"]
    assert {key: lost[key] for key in pinned} == pytest.approx(pinned)
    assert points_lost(cards, load_player("hard", cards)) is None


def test_kernel_compiles_a_users_function(tmp_path, monkeypatch):
    from ladderproof.envs.compiling import kernel

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    @kernel
    def square(numbers):
        for index in range(len(numbers)):
            numbers[index] *= numbers[index]

    numbers = np.arange(4)
    square(numbers)
    assert (numbers.tolist(), len(square.signatures)) == ([0, 1, 4, 9], 1)


def episode(env):
    """Play the first legal action to the end, and return the rewards."""
    (observation, info), rewards, over = env.reset(seed=0), [], False
    while not over:
        mask = np.asarray(info["action_mask"], bool)
        assert observation.dtype == np.float32
        assert not observation[~mask].any()
        assert env.unwrapped.action_masks().tolist() == mask.tolist()
        observation, reward, over, truncated, info = env.step(mask.argmax())
        assert not truncated
        rewards.append(reward)
    return rewards


def test_the_cell_division_env(tmp_path):
    def make(**options):
        return gymnasium.make("ladderproof.envs:CellDivision-v0", **options)

    assert make().observation_space.shape == (64, 14)
    plain = episode(make(board_size=4, seat=1))
    assert plain == PINNED["values"]["rewards"]
    game = make_game("cell-division", 4)
    easy = load_player("easy", game)
    save_table(easy, tmp_path / "easy.toml", game)
    opponents = "easy", tmp_path / "easy.toml", easy, easy.agent(game).choose_action
    first, *others = (episode(make(board_size=4, seat=1, opponent=each)) for each in opponents)
    assert others == [first] * 3
    assert first != plain
    assert sum(episode(make(board_size=4, seat=1, win_bonus=10))) == sum(plain) - 10
    assert len(episode(make(board_size=4, seat=0, opening_plies=4))) == 6

    for mode, kind in (("ansi", str), ("rgb_array", np.ndarray), ("human", type(None))):
        env = make(board_size=4, seat=1, render_mode=mode)
        _, info = env.reset(seed=0)
        assert isinstance(env.render(), kind)
    _, reward, over, _, info = env.step(np.argmin(info["action_mask"]))
    assert (reward, over, info["illegal"]) == (-1000, True, True)


def test_the_card_env():
    options = {"opponent": "hard", "seat": 0, "opening_plies": 0, "render_mode": "ansi"}
    shipped, own = (
        gymnasium.make("ladderproof.envs:CorporateCards-v0", **options, **cards)
        for cards in ({}, {"cards": HERE / "files/cards.csv", "win_bonus": 1})
    )
    assert shipped.action_space.n == 33
    assert [sum(episode(env)) for env in (shipped, own)] == PINNED["values"]["card_returns"]


def test_the_pettingzoo_env():
    from ladderproof.envs import pettingzoo_env

    assert pettingzoo_env.env("corporate-cards").action_space("player_0").n == 33
    env, paid = pettingzoo_env.env("cell-division", board=3), {}
    env.reset(seed=0)
    for agent in env.agent_iter():
        seen, paid[agent], over, _, info = env.last()
        assert seen["observation"].shape == (9, 14)
        env.step(None if over else seen["action_mask"].argmax())
    assert paid == {"player_0": -1, "player_1": 1}
    assert list(info["scores"]) == PINNED["values"]["scores"]


def test_a_package_offers_a_game_by_name(ladderproof, tmp_path, monkeypatch):
    info = tmp_path / "site" / "pinned_coins-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: pinned-coins\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[ladderproof.games]\ncoins = pinned_coins:Coins\n")
    (info.parent / "pinned_coins.py").write_text(COINS)
    monkeypatch.syspath_prepend(info.parent)
    for name in ("coins", "pinned_coins:Coins"):
        assert make_game(name).features == ("value", "uncovers")
        assert ladderproof(f"simulate --game {name} --games 2 {QUICK}").status == 0


@pytest.mark.parametrize("name", ["openspiel:connect_four", "pettingzoo:connect_four_v3"])
def test_other_libraries_games_are_named_the_same(name):
    assert list(make_game(name).new_state(0).legal_actions()) == list(range(7))


SUBCLASSES = """
from ladderproof.agents import Agent, Player
from ladderproof.envs import Game, State


class Pile(State):
    def __init__(self, stones):
        self.stones, self.seat = stones, 0

    def to_move(self):
        return self.seat if self.stones else None

    def legal_actions(self):
        return [1, 2][: self.stones]

    def play(self, action):
        self.stones, self.seat = self.stones - action, 1 - self.seat

    def winner(self):
        return None if self.stones else 1 - self.seat


class Nim(Game):
    name, boards = "nim", (4, 6)

    def new_state(self, seed):
        return Pile(self.board)


class Counting(Agent):
    def __init__(self, stones):
        self.stones = stones

    def choose_action(self, state, seed, moves):
        return (self.stones - sum(moves)) % 3 or 1


class Perfect(Player):
    def agent(self, game):
        return Counting(game.board)

    def fingerprint(self, game):
        return "perfect"

    def describe(self):
        return {"kind": "perfect"}
"""


@pytest.mark.parametrize("workers", [1, 2])
def test_a_users_subclasses_need_only_the_documented_methods(
    project, tmp_path, monkeypatch, workers
):
    Path(f"pinned_nim_{workers}.py").write_text(SUBCLASSES)
    monkeypatch.syspath_prepend(tmp_path)
    own = importlib.import_module(f"pinned_nim_{workers}")
    results = run_tournament(
        game=own.Nim,
        replace_players={"perfect": own.Perfect()},
        games=10,
        opening_plies=0,
        workers=workers,
    ).results
    assert list(results.players) == ["random", "perfect"]
    assert results.cell(4, "perfect", "random")["wins"] == 10
    assert results.cell(6, "random", "perfect")["losses"] == 10
