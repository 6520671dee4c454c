"""No ladder passes that should not, and none that should is beyond proof."""

import json
from pathlib import Path

import pytest
import small_games as games
from ladders import run_apart, write_ladder
from small_games import edit, line_of, project

from ladderproof.envs import InputError, make_game
from ladderproof.evaluation import judge, load_results, run_tournament

TOURNAMENT = "tournament ladder.toml --no-plots --workers 1 --out run"
GATE = "gate ladder.toml --workers 1"
STEADY = {"name": "a", "weights": {"gain": -1}}, {"name": "b", "weights": {"gain": 1}}


def share(upper="hard", lower="easy"):
    return load_results("run").share("default", upper, lower)


def ending_with(statement):
    return f"""
import ctypes, os, signal, sys
class Table(Scored):
    def gain(self, action):
        {statement}
"""


@pytest.mark.parametrize("command", [f"{TOURNAMENT} --check", GATE])
@pytest.mark.parametrize("statement", ["sys.exit()", "raise GeneratorExit"])
def test_a_game_that_exits_is_an_error_at_its_line(ladderproof, command, statement):
    project()
    ladderproof.output(GATE, "--init")
    project(ending_with(statement))
    assert line_of(statement) in ladderproof.refusal(command)


@pytest.mark.parametrize(
    ("statement", "workers"),
    [("os._exit(0)", 1), ("os._exit(0)", 2), ("os.execv(sys.executable, ['python', '-V'])", 1)],
)
def test_so_is_one_that_ends_the_process(ladderproof, statement, workers):
    project(ending_with(statement))
    ran = run_apart(TOURNAMENT, "--check", "--workers", workers)
    assert ran.returncode == 2 and line_of(statement) in ran.stderr


def test_an_exit_from_a_c_library_is_no_success(ladderproof):
    project(ending_with("ctypes.CDLL(None).exit(0)"))
    ran = run_apart(TOURNAMENT, "--check")
    assert ran.returncode != 0 and "picks.py" in ran.stderr


def test_games_with_other_luck_are_other_games(ladderproof):
    project(games.LUCK.replace("Scored", "Base"), STEADY, games=200)
    ladderproof.output(TOURNAMENT, "--check")
    assert load_results("run").cell("default", "b", "a")["distinct_games"] == 200


def test_so_are_other_deals_of_an_openspiel_game(ladderproof):
    write_ladder("ladder.toml", "random", game="openspiel:kuhn_poker", games=100, opening_plies=0)
    ladderproof.output(TOURNAMENT)
    assert load_results("run").cell("default", "random", "random")["distinct_games"] == 100


def test_compare_takes_no_repeated_game_as_proof(ladderproof):
    project(players=STEADY, opening_plies=0)
    ran = ladderproof("compare b a --ladder ladder.toml --games 1200 --check --workers 1")
    assert ran.status == 1 and ran.out.startswith("Undecided") and "--opening-plies" in ran.out


def test_nor_does_calibrate(ladderproof):
    project(players=STEADY, opening_plies=0)
    line = "calibrate --ladder ladder.toml --from a --to b --tiers 3 --no-plots --workers 1"
    ran = ladderproof(line, "--games", 100)
    assert ran.status == 1 and "not proved" in ran.out and "only 1 of" in ran.out


def test_nor_does_exploit(ladderproof):
    project(players=STEADY, opening_plies=0)
    out = ladderproof.output("exploit b --ladder ladder.toml --generations 1 --workers 1")
    assert "--opening-plies" in out and "(0 to 100)" not in out


def test_unseeded_dice_are_drift(ladderproof):
    project(games.LUCK.replace("Random(seed)", "Random()").replace("Scored", "Base"), STEADY)
    assert ladderproof(TOURNAMENT).status == 1
    assert load_results("run").data["drift"]


def with_bot(rules, body, **keys):
    Path("bot.py").write_text(f"def choose(state, seed):\n    {body}\n")
    return project(rules, ["random", {"name": "bot", "python": "bot.py:choose"}], **keys)


@pytest.mark.parametrize(
    "body", ["return state.trump", "return state.observation(1 - state.to_move())['ply'] % 2"]
)
def test_a_bot_cannot_read_hidden_cards(ladderproof, body):
    with_bot(games.HIDDEN_CARDS, body)
    message = ladderproof.refusal(TOURNAMENT)
    assert "bot.py, line 2" in message and "can see" in message


def test_where_the_game_redraws_them_it_reads_a_guess(ladderproof):
    rules = f"""{games.HIDDEN_CARDS}
    def gain(self, action):
        return int(action == self.trump)
    def search_copy(self, seed):
        twin = Table(seed)
        twin.ply, twin.points = self.ply, [0, 0]
        return twin
"""
    with_bot(rules, "return state.trump", games=300)
    assert ladderproof(TOURNAMENT, "--check").status == 1
    assert abs(share("bot", "random").value - 0.5) < 0.08


def test_nor_the_other_hand_in_an_openspiel_game(ladderproof):
    body = "state.observation(1 - state.to_move()); return state.legal_actions()[0]"
    with_bot("", body, game="openspiel:liars_dice", opening_plies=0)
    assert "can see" in ladderproof.refusal(TOURNAMENT)


def test_a_bot_cannot_roll_the_real_dice_ahead(ladderproof):
    body = "import copy; return copy.deepcopy(state.pocket['coin']).randrange(2)"
    with_bot(games.GUESSING, body, games=200)
    assert ladderproof(TOURNAMENT, "--check").status == 1
    assert abs(share("bot", "random").value - 0.5) < 0.1


def test_search_foresees_no_coin_however_deep_it_lies(ladderproof):
    project(games.GUESSING, [{"name": "easy", "mcts": 1}, {"name": "hard", "mcts": 8}], games=60)
    assert ladderproof(TOURNAMENT, "--check").status == 1
    assert abs(share().value - 0.5) < 0.15


def test_luck_that_no_copy_redraws_is_refused_and_check_game_says_so(ladderproof):
    rules = games.GUESSING.replace("random.Random(seed)", "random.Random(seed).getrandbits(20)")
    rules = rules.replace(".randrange(2)", " >> self.ply & 1")
    project(rules, [{"name": "easy", "mcts": 1}, {"name": "hard", "mcts": 8}])
    assert "search_copy" in ladderproof.refusal(TOURNAMENT)
    assert "foresee" in ladderproof("check-game picks.py:Picks --games 3").out


def test_a_score_edge_with_no_spread_is_not_trusted(ladderproof):
    rules = """
class Table(Scored):
    plies = 4
    def __init__(self, seed):
        super().__init__(seed)
        self.dice = random.Random(seed)
    def legal_actions(self):
        return [0, 1]
    def gain(self, action):
        unlucky = self.dice.random() < 0.02
        return action * (self.ply > 1) * (-49 if unlucky else 1)
"""
    ladder = project(rules, STEADY, games=50)
    runs = [run_tournament(ladder, seed=seed, workers=1).results for seed in range(40)]
    assert sum(judge(results).graduated for results in runs) <= 1
    intervals = [results.diff("default", "b", "a") for results in runs]
    assert sum(each.low <= 0 <= each.high for each in intervals) >= 36
    lucky = next(seed for seed, each in enumerate(intervals) if each.value == 1)
    assert "too little spread" in ladderproof.output(TOURNAMENT, "--seed", lucky)


def test_bots_that_differ_only_in_real_games_are_not_the_same_player(ladderproof):
    rules = """
class Table(Base):
    plies = 40
    def __init__(self, seed):
        super().__init__(seed)
        self.lows = 0
    def gain(self, action):
        self.lows = self.lows + 1 if action == 0 else 0
        return action
"""
    Path("bots.py").write_text(
        "def meek(state, seed): return 0\n"
        "def sly(state, seed): return 5 if state.lows > 12 else 0\n"
    )
    bots = [{"name": name, "python": f"bots.py:{name}"} for name in ("meek", "sly")]
    project(rules, bots, games=10)
    out = ladderproof.output(TOURNAMENT)
    assert share("sly", "meek").value > 0.7 and "same player" not in out


def test_a_change_of_rules_is_not_blamed_on_python_players(ladderproof):
    Path("bots.py").write_text(
        "def low(state, seed): return state.points[0] % 3\n"
        "def high(state, seed): return 3 + state.points[0] % 3\n"
    )
    bots = [{"name": name, "python": f"bots.py:{name}"} for name in ("low", "high")]
    project(players=bots, games=12)
    ladderproof.output(GATE, "--init")
    baseline = Path("baseline.json").read_bytes()
    edit("picks.py", "return action\n", "return 2 * action\n")
    ran = ladderproof(GATE)
    assert ran.status == 1 and "egression" in ran.out and "--accept low" not in ran.out
    assert ladderproof(GATE, "--accept", "low,high").status != 0
    assert Path("baseline.json").read_bytes() == baseline


def test_a_version_may_be_a_tuple(ladderproof):
    project(games.PLAIN + "Picks.version = (1, 2)\n")
    ladderproof.output(GATE, "--init")
    assert ladderproof(GATE).status == 0


def test_a_baseline_with_nan_is_refused(ladderproof):
    project()
    ladderproof.output(GATE, "--init")
    data = json.loads(Path("baseline.json").read_text())
    data["cells"][1][-1] = float("nan")
    Path("baseline.json").write_text(json.dumps(data))
    assert "baseline.json" in ladderproof.refusal(GATE)


def test_scores_by_seat_are_read_by_their_values(ladderproof):
    plain = run_tournament(project(folder="plain"), workers=1).results
    rules = "class Table(Base):\n    def scores(self): return dict(enumerate(self.points))\n"
    assert run_tournament(project(rules), workers=1).results.data["cells"] == plain.data["cells"]


def test_resume_notices_a_change_that_no_file_shows(ladderproof, monkeypatch):
    rules = """
import os
class Table(Scored):
    def gain(self, action):
        return action * int(os.environ["WORTH"])
"""
    project(rules, games=10)
    monkeypatch.setenv("WORTH", "1")
    ladderproof.output(TOURNAMENT)
    assert "resumed 40 games" in ladderproof.output(TOURNAMENT, "--resume")
    monkeypatch.setenv("WORTH", "2")
    assert "go differently" in ladderproof.refusal(TOURNAMENT, "--resume")


def test_a_board_too_large_for_the_engine_is_refused(ladderproof):
    Path("nine.py").write_text(
        "from ladderproof.envs.cell_division.game import CellDivision\n"
        "class Nine(CellDivision):\n    boards = (8, 9)\n"
    )
    with pytest.raises(InputError, match="8×8"):
        make_game("nine.py:Nine", board=9).new_state(0)


SEARCHERS = [{"name": "easy", "mcts": 1}, {"name": "hard", "mcts": 4}]


def test_a_copy_that_shares_a_list_with_the_real_game_is_refused(ladderproof):
    copying = "    def search_copy(self, seed): import copy; return copy.copy(self)\n"
    project(games.PLAIN + copying, SEARCHERS)
    assert "changes the real game" in ladderproof.refusal(TOURNAMENT)
    assert ladderproof("check-game picks.py:Picks --games 2").status == 1


@pytest.mark.parametrize("declared", [False, True])
def test_luck_that_a_copy_keeps_is_refused_until_it_is_declared_plain(ladderproof, declared):
    rules = games.HIDDEN_CARDS.replace(
        "hidden_information = True", f"luck_in_plain_view = {declared}"
    )
    copying = "    def search_copy(self, seed): import copy; return copy.deepcopy(self)\n"
    project(rules + copying, SEARCHERS, games=2)
    ran = ladderproof(TOURNAMENT)
    assert ran.status == (0 if declared else 2)
    assert ("put  luck_in_plain_view = True  on the game" in ran.err) != declared


def test_replay_notices_a_change_that_no_file_shows(ladderproof, monkeypatch):
    monkeypatch.setenv("WORTH", "1")
    gain = "    def gain(self, action): import os; return action or int(os.environ['WORTH'])\n"
    project(games.PLAIN + gain, [{"name": "top", "weights": {"gain": 1}}], games=2, opening_plies=0)
    ladderproof.output(TOURNAMENT)
    ladderproof.output("replay run")
    monkeypatch.setenv("WORTH", "2")
    assert "plays differently" in ladderproof.refusal("replay run")
