import json
import pickle
import shutil
import subprocess
import sys
import uuid

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from own_projects import NIM, eventually, processes_marked, section_player, tournament, write

from ladderproof.agents.core.player import PlayerFailure
from ladderproof.agents.external.protocol import encode, move_request, read_reply
from ladderproof.envs import InputError, make_game

BOT = """
import json, os, random, subprocess, sys, time
mark = sys.argv[1]
def spawn():
    '''A child, and one that leaves the process group and loses its parent, as a daemon does.'''
    sleeper = [sys.executable, "-ISc", "import time; time.sleep(600)", mark + "-child"]
    subprocess.Popen(sleeper)
    if not os.fork():
        subprocess.Popen(sleeper, start_new_session=True)
        os._exit(0)
    os.wait()
for count, line in enumerate(sys.stdin):
    request = json.loads(line)
    move = request["legal"][0]
    {act}
    print(json.dumps({{"move": move}}), flush=True)
"""
MISBEHAVIOURS = {
    "crash": ("raise KeyError('oops')", "exited with status 1 before it answered(?s:.*)'oops'"),
    "signal": ("os.abort()", "killed by signal 6"),
    "quit": ("sys.exit()", "exited with status 0"),
    "hang": ("time.sleep(600)", "did not answer within 1 seconds"),
    "late": ("time.sleep(5)", "did not answer within 1 seconds"),
    "unfinished": ("os.write(1, b'{'); time.sleep(600)", "no line end"),
    "endless line": ("any(print('x' * 9999, end='') for _ in iter(int, 1))", "flooded its output"),
    "endless lines": ("any(print('{\"move\": 1}') for _ in iter(int, 1))", "flooded its output"),
    "endless blanks": ("any(print('\\n' * 999) for _ in iter(int, 1))", "flooded its output"),
    "garbage": ("print('thinking', flush=True); continue", "garbage: 'thinking'"),
    "binary": ("os.write(1, b'\\xff\\x1b[2J\\n'); continue", "garbage"),
    "illegal": ("move = 99", r"illegal move 99 \(legal: 1, 2, 3\)"),
}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the bots fork daemons")


@pytest.fixture
def mark():
    """A word on the command line of every process that the test starts."""
    mark = f"mark-{uuid.uuid4().hex}"
    yield mark
    for process in processes_marked(mark):
        process.kill()


@pytest.fixture
def nim(tmp_path):
    return make_game("nim.py:Nim", folder=write(tmp_path, {"nim.py": NIM}))


def program(folder, mark, act="pass", **keys):
    write(folder, {"bot.py": BOT.format(act=act)})
    entry = {"command": [sys.executable, "-IS", "bot.py", mark], **keys}
    return section_player(entry, folder, "ladder.toml: player 'mine'")


def ladder(folder, mark, act, keys="", words=None):
    words = json.dumps(words or [sys.executable, "-IS", "bot.py", mark])
    text = f"""
        game = "nim.py:Nim"
        games = 6
        [[player]]
        name = "random"
        [[player]]
        name = "mine"
        command = {words}
        {keys}
    """
    write(folder, {"nim.py": NIM, "bot.py": BOT.format(act=act), "ladder.toml": text})
    return folder / "ladder.toml"


@linux_only
@pytest.mark.parametrize("kind", MISBEHAVIOURS)
def test_misbehaviour_is_told_leaves_no_process_and_is_forgotten(tmp_path, nim, mark, kind):
    act, message = MISBEHAVIOURS[kind]
    act = f"if request['seed'] == 13: spawn(); print('last words', file=sys.stderr); {act}"
    timeout = 1 if "answer within" in message or "line end" in message else 60
    agent = program(tmp_path, mark, act, timeout=timeout, startup=60).agent(nim)
    state = nim.new_state(0)
    assert agent.choose_action(state, 0, []) == 1
    with pytest.raises(PlayerFailure, match=message) as failure:
        agent.choose_action(state, 13, [])
    assert "last words" in str(failure.value)
    assert "\x1b" not in str(failure.value)
    assert not processes_marked(mark)
    assert agent.choose_action(state, 0, []) == 1
    agent.close()
    assert not processes_marked(mark)


def test_a_flood_of_stderr_blocks_nothing_and_only_its_end_is_kept(tmp_path, nim, mark):
    act = "sys.stderr.write('noise\\n' * 500_000 + 'the end'); sys.exit(3)"
    with pytest.raises(PlayerFailure, match=r"status 3(?s:.*)the end") as failure:
        program(tmp_path, mark, act, timeout=60).agent(nim).choose_action(nim.new_state(0), 0, [])
    assert len(str(failure.value)) < 1000


def test_a_program_that_never_reads_cannot_block_a_long_request(tmp_path, nim, mark):
    words = [sys.executable, "-ISc", "import time; time.sleep(600)", mark]
    agent = section_player({"command": words, "timeout": 0.3}, tmp_path, "mine").agent(nim)
    with pytest.raises(PlayerFailure, match="did not answer"):
        agent.choose_action(nim.new_state(0), 0, [1] * 500_000)
    assert not processes_marked(mark)


def test_a_program_that_cannot_start_stops_the_run_by_name(tmp_path, mark):
    with pytest.raises(PlayerFailure, match=r"'mine'.*could not be started(?s:.*)Position"):
        tournament(ladder(tmp_path, mark, "pass", words=["./absent", mark]))
    assert not processes_marked(mark)


def test_no_shell_reads_the_command(tmp_path, nim):
    word = "a b; touch x $HOME"
    agent = program(tmp_path, word, f"move = 2 if mark == {word!r} else 1").agent(nim)
    assert agent.choose_action(nim.new_state(0), 0, []) == 2
    agent.close()


def test_a_failure_names_the_player_and_position_and_keeps_finished_games(tmp_path, mark):
    path = ladder(tmp_path, mark, "if count == 60: sys.exit('out of ideas')")
    with pytest.raises(PlayerFailure, match=r"'mine'(?s:.*)out of ideas(?s:.*)after moves \["):
        tournament(path, folder=tmp_path / "out")
    assert any('"done"' in file.read_text() for file in (tmp_path / "out").rglob("*.json"))
    assert not processes_marked(mark)


def test_forfeits_are_shown_apart_and_the_next_game_starts_clean(tmp_path, mark):
    path = ladder(tmp_path, mark, "if request['seed'] % 2: move = 99")
    cell = tournament(path, forfeit=True).cell("default", "mine", "random")
    assert 0 < cell["forfeits"][0] < 6
    assert cell["forfeits"][1] == cell["draws"] == 0
    assert cell["losses"] >= cell["forfeits"][0]


@pytest.mark.parametrize(
    ("seeding", "named"), [("time.time_ns()", ["mine"]), ("request['seed'] + request['ply']", [])]
)
def test_the_diagonal_check_names_a_bot_seeded_from_the_clock(tmp_path, mark, seeding, named):
    act = f"move = random.Random({seeding}).choice(request['legal'])"
    results = tournament(ladder(tmp_path, mark, act))
    assert [drift["player"] for drift in results.data["drift"]] == named


@linux_only
@pytest.mark.parametrize("workers", [1, 2])
def test_nothing_outlives_a_run_that_is_killed_outright(tmp_path, mark, workers):
    # The fingerprint asks fewer than 50 moves, so it is a game that hangs.
    path = ladder(tmp_path, mark, "if count == 50: spawn(); time.sleep(600)", "timeout = 600")
    words = "tournament", path, "--games", 50, "--workers", workers, "--out", tmp_path / "out"
    run = subprocess.Popen([sys.executable, "-Pm", "ladderproof.cli", *map(str, words)])
    try:
        eventually(
            lambda: run.poll() is not None or len(processes_marked(f"{mark}-child")) > 1, 200
        )
        assert run.poll() is None
    finally:
        run.kill()
        run.wait()
    eventually(lambda: not processes_marked(mark))


def test_one_process_serves_every_board_and_starts_at_the_first_move(tmp_path, mark):
    player = program(tmp_path, mark, "move = request['legal'][count]")
    games = [make_game("cell-division", board) for board in (4, 5, 6)]
    agents = [pickle.loads(pickle.dumps(player)).agent(game) for game in games]
    assert not processes_marked(mark)
    moves = [a.choose_action(g.new_state(0), 0, []) for a, g in zip(agents, games, strict=True)]
    assert moves == [0, 1, 2]
    for agent in agents:
        assert processes_marked(mark)
        agent.close()
    assert not processes_marked(mark)


def test_the_fingerprint_follows_moves_and_listed_files_only(tmp_path, nim, mark):
    def fingerprint(act="pass", book=None, folder=tmp_path):
        folder.mkdir(exist_ok=True)
        (folder / "book.txt").write_bytes(book or b"")
        return program(folder, mark, act, files=["*.txt"] if book else []).fingerprint(nim)

    assert fingerprint() == fingerprint("pass  # a comment", folder=tmp_path / "elsewhere")
    assert fingerprint() != fingerprint("move = request['legal'][-1]")
    assert fingerprint(book=b"a\nb") == fingerprint(book=b"a\r\nb") != fingerprint(book=b"a\nc")


def test_files_travel_to_a_worker_that_lacks_them(tmp_path, nim, mark):
    home = write(tmp_path / "home", {"data/book.txt": "3"})
    act = "move = int(open('data/book.txt').read())"
    parcel = pickle.dumps(program(home, mark, act, files=["data"]))
    shutil.rmtree(home)
    agent = pickle.loads(parcel).agent(nim)
    assert agent.choose_action(nim.new_state(0), 0, []) == 3
    scratch = processes_marked(mark)[0].cwd()
    agent.close()
    assert not (tmp_path / scratch).exists()


def test_the_request_is_as_documented():
    game = make_game("cell-division", 3)
    state = game.new_state(0)
    state.play(4)
    assert json.loads(encode(move_request(game, state, 1234, [4]))) == {
        "type": "move",
        "protocol": 1,
        "game": "cell-division",
        "board": 3,
        "seat": 1,
        "ply": 1,
        "seed": 1234,
        "moves": [4],
        "legal": [0, 1, 2, 3, 5, 6, 7, 8],
    }


def test_hidden_information_sends_the_observation_in_place_of_the_moves():
    game = make_game("corporate-cards")
    state = game.new_state(5)
    request = json.loads(encode(move_request(game, state, 1, [], features=True)))
    assert "moves" not in request
    assert request["observation"] == json.loads(json.dumps(state.observation(request["seat"])))
    assert np.array_equal(request["features"], state.action_features())


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["move", "error"]), inner),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.binary(max_size=30) | _JSON.map(lambda data: json.dumps(data).encode()))
def test_any_reply_is_a_legal_move_or_a_failure(line):
    try:
        move = read_reply(line, [0, 1])
    except PlayerFailure as failure:
        assert str(failure).replace("\n", "").isprintable()
    else:
        assert type(move) is int
        assert move == json.loads(line)["move"]


@pytest.mark.parametrize(
    "line", [b"[" * 99_999, b'{"move": true}', b'{"move": 1%s}' % (b"0" * 9999)]
)
def test_extreme_replies_are_garbage(line):
    with pytest.raises(PlayerFailure, match="garbage"):
        read_reply(line, [0, 1])


def test_replies_from_other_languages_are_read():
    assert read_reply(b'\xef\xbb\xbf{"move": 1.0, "depth": 3}\r', [0, 1]) == 1


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"command": "node bot.js"}, "command: should be a list"),
        ({"command": []}, "command: should be a program"),
        ({"command": ["x"], "timout": 1}, "did you mean 'timeout'"),
        ({"command": ["x"], "timeout": 0}, "timeout: should be greater than 0"),
        ({"command": ["x"], "files": ["absent.*"]}, "nothing matches 'absent"),
        ({"command": ["x"], "features": True}, "Nim has none"),
        ({"command": ["x"], "onnx": "x"}, "has both command and onnx"),
        ({"python": "absent.py:choose"}, "no such file"),
        ({"python": "nim.py:choose"}, "unknown name 'choose'"),
        ({"python": 3}, "python: should be a valid string"),
        ({"onnx": "absent.onnx"}, "no such file"),
        ({"onnx": "nim.py"}, "is no model"),
    ],
)
def test_bad_sections_are_refused_with_their_place(tmp_path, nim, entry, message):
    with pytest.raises(InputError, match=f"^the place: .*{message}"):
        section_player(entry, tmp_path, "the place").agent(nim)


PYTHON_BOT = """
import time
from nim import Pile

def choose(state, seed):
    print("a debugging line")
    assert isinstance(state, Pile)
    left, state.left = state.left, 0
    if left == 1:
        return 1 // 0
    if left == 2:
        return "two"
    if left == 3:
        time.sleep(600)
    return left % 4 or 1
"""


def test_a_python_function_gets_a_copy_and_can_be_stopped(tmp_path, nim):
    write(tmp_path, {"agents/bot.py": PYTHON_BOT})
    entry = {"python": "agents/bot.py:choose", "timeout": 2}
    agent, state = section_player(entry, tmp_path, "mine").agent(nim), nim.new_state(0)
    assert (agent.choose_action(state, 0, []), state.left) == (1, 13)
    failures = ["bot.py, line 10: .*ZeroDivisionError", "garbage: 'two'", "did not answer"]
    for state.inner.left, message in enumerate(failures, 1):
        with pytest.raises(PlayerFailure, match=f"{message}(?s:.*)a debugging line"):
            agent.choose_action(state, 0, [])
