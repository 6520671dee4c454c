"""What is particular to the GDScript export. Godot 3 runs it, and for Godot 4 it is read."""

import json
import random
import re
import shutil
import struct
import subprocess
import textwrap
from dataclasses import replace

import clients
import pytest
from clients import CLIENTS
from gdtoolkit.parser import parser
from networks import random_dense
from own_projects import NIM, write

from ladderproof.agents import Table
from ladderproof.agents.core import Manner
from ladderproof.agents.export import TARGETS, export
from ladderproof.agents.simple.mcts import Search
from ladderproof.envs import make_game
from ladderproof.envs.core.errors import InputError
from ladderproof.envs.core.seeding import MAX_SEED, draw
from ladderproof.envs.user.actions import action_number_of_text

# Each means the same in Godot 3 and 4. Look in both references before adding one, and mind that
# Godot 3's float(), min(), max(), clamp() and posmod() have only 32 bits.
SHARED_FUNCTIONS = """Color abs char emit_signal exp floor fmod int is_inf is_instance_valid is_nan
    log push_error push_warning range round sqrt str typeof"""
SHARED_METHODS = """append base64_to_raw begins_with bsearch call callv duplicate erase find get
    get_16 get_8 get_available_bytes get_method_list get_singleton has has_all has_method
    has_singleton hex_to_int insert is_valid_float keys length new pop_back pop_front push_front
    replace size sort split substr to_lower trim_prefix utf8_to_base64 values"""
SHARED_NAMES = """Array Color Dictionary Engine INF Marshalls OS StreamPeerBuffer String
    TYPE_ARRAY"""
YOUR_METHODS = "new_state play winner"
KEYWORDS = "and elif else if in not or return while"


@pytest.fixture(scope="module")
def hands():
    game = make_game(f"{CLIENTS}/hands.py:Hands").on("places")
    network = random_dense(game)
    table = Table(weights={"points": 0.4}, temperature=0.3)
    guided = replace(network, simulations=20)
    tiers = {"table": table, "net": network, "guided": guided, "mcts": Search(20)}
    return tiers | {"mannered": table.in_manner(Manner(noticing=0.5, marks="easy"))}, game


@pytest.fixture(scope="module")
def script(hands):
    return TARGETS["gdscript"].render(*hands)[".gd"]


@pytest.fixture
def godot(script, tmp_path):
    """Run the body of a function, and return what it printed and the errors that it pushed."""
    clients.need("gdscript")
    shutil.copy(CLIENTS / "hands.gd", tmp_path)

    def run(body, classes=""):
        head = """extends SceneTree
var tiers = preload("tiers.gd").new()
var rules = preload("hands.gd").new()
func _init():
    quit()
"""
        main = head + textwrap.indent(textwrap.dedent(body), "    ") + textwrap.dedent(classes)
        write(tmp_path, {"tiers.gd": script, "main.gd": main})
        command = "godot3-server", "--path", tmp_path, "--script", "main.gd"
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
        assert not re.search("SCRIPT ERROR|leaked|still in use", done.stderr), done.stderr
        return done.stdout.splitlines()[2:], re.findall("ERROR: call: (.*)", done.stderr)

    return run


def test_it_parses_as_godot_4(script):
    parser.parse(script)


def test_it_uses_only_what_godot_3_and_4_share(script):
    code = re.sub(r'"(\\.|[^"\\])*"|#.*', "", script)
    own = set(re.findall(r"\b(?:func|class|const|signal) (\w+)", code))

    def used(pattern):
        return set(re.findall(pattern, code)) - own

    assert used(r"(?<![.\w])(\w+) ?\(") - {*KEYWORDS.split()} == {*SHARED_FUNCTIONS.split()}
    assert used(r"\.(\w+)\(") - {*YOUR_METHODS.split()} == {*SHARED_METHODS.split()}
    assert used(r"\b[A-Z]\w+") == {*SHARED_NAMES.split()}


def test_a_name_that_godot_cannot_hold_is_refused(hands):
    with pytest.raises(InputError, match="can't hold 'a\\\\x00b'"):
        TARGETS["gdscript"].render({"a\0b": Table()}, hands[1])


def test_the_public_functions_give_pythons_numbers_and_leak_nothing(godot, hands):
    tiers, game = hands
    state, words = game.new_state(77), ["", "é五😀"]
    printed, errors = godot(f"""
        var state = rules.new_state("places", 77)
        for tier in tiers.NAMES:
            print(tiers.choose_action(tier, "places", state, {MAX_SEED}, 0))
        print(tiers.choose_index("table", "places", state.action_features(), {MAX_SEED}, 0))
        print(tiers.network_scores("net", "places", state, 0, 0))
        print(tiers.draw({MAX_SEED}, 5))
        for action in {json.dumps([-3, *words], ensure_ascii=False)}:
            print(tiers.action_number(action))
    """)
    moves = [tier.agent(game).choose_action(state, MAX_SEED, []) for tier in tiers.values()]
    agent = tiers["net"].agent(game)
    logits = agent.logits(agent.turn(state, 0, 0)).tolist()
    wanted = [*moves, moves[0], logits, draw(MAX_SEED, 5), -3, *map(action_number_of_text, words)]
    assert (printed, errors) == ([*map(str, wanted)], [])


FAULTY_STATES = """
class Bare:
    func to_move():
        return 0
    func legal_actions():
        return [0, 1]
class Blind extends Bare:
    func action_features():
        return [[0, 0, 0], [1, 1, 1]]
    func action_name(action):
        return str(action)
class Unclear extends Blind:
    func observation(_seat):
        return {"part": NAN}
class Uncopied extends Blind:
    func search_copy(_seed):
        return self
    func play(_action):
        pass
    func winner():
        return -1
class Marked extends Blind:
    func action_mark(_action):
        return null
class Mismarked extends Uncopied:
    func action_mark(_action):
        return {"Easy": 1}
    func scores():
        return [0, 0]
class Drawn extends Uncopied:
    var seat = 0
    func to_move():
        return seat
    func search_copy(_seed):
        return get_script().new()
    func play(_action):
        seat = null
"""
WRONG_CALLS = {
    'choose_action("nobody", "places", state, 0, 0)': "unknown tier nobody",
    'choose_action("net", "words", state, 0, 0)': "net has no board words: it has [places]",
    'choose_action("net", "places", state, -1, 0)': "a seed and a ply are ints",
    'choose_action("net", "places", null, 0, 0)': "needs the state's to_move()",
    'choose_action("table", "places", Bare.new(), 0, 0)': "needs the state's action_features()",
    'choose_action("net", "places", Blind.new(), 0, 0)': "needs the state's observation()",
    'choose_action("net", "places", Unclear.new(), 0, 0)': "holds NaN or infinity",
    'choose_action("guided", "places", Blind.new(), 0, 0)': "needs the state's search_copy()",
    'choose_action("mcts", "places", Uncopied.new(), 0, 0)': "must give a new state",
    'choose_action("mcts", "places", Drawn.new(), 0, 0)': "winner() must give a seat from 0 to 1",
    'choose_action("mannered", "places", Blind.new(), 0, 0)': "needs the state's action_mark()",
    'choose_action("mannered", "places", Marked.new(), 0, 0)': "needs the state's search_copy()",
    'choose_action("mannered", "places", Mismarked.new(), 0, 0)': "or those by tier, not 1",
    'network_scores("table", "places", state, 0, 0)': "table is no network",
    'choose_index("net", "places", [[0, 0, 0]], 0, 0)': "net is no table",
    'choose_index("mannered", "places", [[0, 0, 0]], 0, 0)': "play it with choose_action()",
    'choose_index("table", "places", [], 0, 0)': "there is no legal action",
    'choose_index("table", "places", [[0, 0]], 0, 0)': "a row needs 3 finite numbers",
    'choose_index("table", "places", [[0, INF, 0]], 0, 0)': "a row needs 3 finite numbers",
    "draw(0.5, 0)": "a seed and an index are ints",
}


def test_a_wrong_call_pushes_one_error_and_gives_no_move(godot):
    lines = ['var state = rules.new_state("places", 0)']
    lines += [f"print(tiers.{call})" for call in WRONG_CALLS]
    printed, errors = godot("\n".join(lines), FAULTY_STATES)
    assert printed == ["Null"] * 14 + ["-1"] * 6
    for error, wanted in zip(errors, WRONG_CALLS.values(), strict=True):
        assert wanted in error


def test_the_check_refuses_what_is_not_its_vectors(godot):
    printed, _ = godot("""
        for text in [null, "", "[1", "]", "{\\"format", "{\\"format\\": 1}", "<html>"]:
            print(tiers.check_vectors(text).error)
    """)
    assert printed == ["these are not the vectors of an export for Hands"] * 7


def test_json_numbers_are_read_to_the_last_bit(godot):
    chance = random.Random(0)
    numbers = [0.0, 0.7, 1e22, 1e23, 2.0**53, 1.7976931348623157e308, 2.2250738585072014e-308]
    numbers += [chance.uniform(-1, 1) * 10.0 ** chance.randint(-30, 30) for _ in range(500)]
    printed, _ = godot(f"""
        for number in tiers._parse_json("{json.dumps(numbers)}"):
            var bits = StreamPeerBuffer.new()
            bits.put_double(number)
            print(bits.data_array.hex_encode())
    """)
    assert printed == [struct.pack("<d", number).hex() for number in numbers]


def test_huge_numbers_integer_keys_and_pairs_match(tmp_path):
    clients.need("gdscript")
    text = f"""{NIM}
Nim.features = ("near", "far")
Pile.action_features = lambda self: [[a / 3, -1e99 * (a == 2)] for a in self.legal_actions()]
Pile.observation = lambda self, seat: {{
    7: 2**32 + self.left / 7, "pairs": {{1: [5 - self.seat, 4 + self.seat]}},
    "row": [*range(self.left)],
}}"""
    game = make_game("odd.py:Nim", folder=write(tmp_path, {"odd.py": text}))
    tiers = {
        "hot": Table(weights={"near": 100_000, "far": 1}, temperature=100_000),
        "cold": Table(weights={"near": 0.000001, "far": -100_000}),
        "net": random_dense(game),
    }
    assert tiers["net"].on(game).encoding.pairs == [["pairs", "1"]]
    export(tiers, game, "gdscript", tmp_path / "tiers.gd", 40)
    assert clients.compiled("gdscript", tmp_path)("check") == {"checked": 120, "skipped": 0}
