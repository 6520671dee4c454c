"""What is particular to the C# export. test_client_exports.py holds its moves to Python's."""

import json
import random
import struct
import subprocess

import clients
import pytest
from clients import CLIENTS, output
from networks import random_dense
from own_projects import NIM, write

from ladderproof.agents import Table
from ladderproof.agents.core import Manner
from ladderproof.agents.export import export
from ladderproof.agents.simple.mcts import Search
from ladderproof.envs import make_game
from ladderproof.envs.user.actions import action_number_of_text

# As a part of the class, a probe reaches what is private to it.
PROBE = """
namespace Ladderproof {
    using System; using System.Collections.Generic; using System.Globalization; using System.Linq;
    enum Suit { Hearts }
    class Card {
        public int rank = 3; public Suit Suit => Suit.Hearts;
        public static int Count = 1; internal int hidden = 2;
        public int this[int k] => k; public int Sealed { private get; set; }
    }
    class Loop { public Loop Next => this; }
    public static partial class Tiers {
        static void Try(Func<object> task) {
            try { Console.WriteLine(task()); } catch (Exception e) { Console.WriteLine(e.Message); }
        }
        static void Main() {
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = ",";
            culture.NumberFormat.NegativeSign = "~";
            CultureInfo.CurrentCulture = culture;
            BODY
        }
    }
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    clients.need("csharp")
    made, game = tmp_path_factory.mktemp("csharp"), make_game(f"{CLIENTS}/hands.py:Hands")
    network = random_dense(game, boards=["places"])
    tiers = {"table": Table(weights={"points": 1}), "net": network, "search": Search(2)}
    tiers["mannered"] = Table().in_manner(Manner(noticing=0.5, marks="easy"))
    export(tiers, game, "csharp", made / "tiers.cs", 4)
    return made


def probe(folder, body):
    (folder / "Probe.cs").write_text(PROBE.replace("BODY", body))
    output("mcs", "-checked", "-out:probe.exe", "tiers.cs", "Probe.cs", folder=folder)
    return output("mono", "probe.exe", folder=folder).splitlines()


def own_check(folder):
    """What runs the export's own Main on some file."""
    flags = "-langversion:7", "-warnaserror", "-define:LADDERPROOF_CHECK"
    output("mcs", *flags, "tiers.cs", folder=folder)

    def run(name):
        done = subprocess.run(["mono", "tiers.exe", name], cwd=folder, capture_output=True)
        return done.returncode, (done.stdout + done.stderr).decode()

    return run


def test_the_file_checks_itself(folder):
    run = own_check(folder)
    note = "the scores of mannered were checked, but not the moves: a manner needs your rules"
    assert run("tiers.vectors.json") == (0, f"16 moves checked, 24 skipped; {note}\n")
    vectors = json.loads((folder / "tiers.vectors.json").read_text())
    vectors["positions"][0]["tiers"][0]["move"] = 9
    for text, complaint in {
        json.dumps(vectors): "table's move on board places",
        "[]": "these are not the vectors of an export for",
        '{"format": ': "this is not JSON",
    }.items():
        (folder / "other.json").write_text(text)
        status, said = run("other.json")
        assert status == 1
        assert said.startswith(complaint)


def test_the_largest_features_and_weights_stay_exact(tmp_path):
    clients.need("csharp")
    text = f"""{NIM}
Nim.features = ("vast", "large", "small")
Pile.action_features = lambda self: [
    [-1e100 * (a == 3), self.left * 1e12 / 7, a / 3] for a in self.legal_actions()
]"""
    game = make_game("vast.py:Nim", folder=write(tmp_path, {"vast.py": text}))
    table = Table(weights={"vast": 100_000, "large": -3.3, "small": 100_000}, temperature=100_000)
    export({"table": table}, game, "csharp", tmp_path / "tiers.cs", 30)
    assert own_check(tmp_path)("tiers.vectors.json") == (0, "30 moves checked, 0 skipped\n")


def test_observations_and_actions_convert_as_in_the_host(folder):
    cases = {
        "new object[] { null, true, 'x', Suit.Hearts }": [None, 1, "x", "Hearts"],
        "new object[] { (byte)1, -2L, 0.1f, 1.5m }": [1, -2, 0.10000000149011612, 1.5],
        "new[,,] { { { 1, 2 } }, { { 3, 4 } } }": [[[1, 2]], [[3, 4]]],
        "new SortedDictionary<double, int> { [-0.5] = 1 }": {"-0.5": 1},
        "new { card = new Card() }": {"card": {"rank": 3, "Suit": "Hearts"}},
        '(1, Enumerable.Repeat("a", 2))': {"Item1": 1, "Item2": ["a", "a"]},
        "ActionNumber((short)-3)": -3,
        'ActionNumber(Suit.Hearts) == ActionNumber("Hearts")': 1,
        "ActionNumber('1') == ActionNumber(\"1\")": 1,
        'ActionNumber(-0.5) == ActionNumber("-0.5")': 1,
    }
    lines = probe(folder, "".join(f"Try(() => Shown(Plain.Of({code})));" for code in cases))
    assert [*map(json.loads, lines)] == [*cases.values()]


def test_numbers_are_read_to_the_last_bit(folder):
    chance = random.Random(0)
    numbers = [0.3494803466523905, 5.480710455441718e-11, 1e23, -1e100, 2.0**-30, 2.0**53, 0.5]
    numbers += [chance.uniform(-1, 1) * 10 ** chance.randint(-30, 30) for _ in range(5000)]
    (folder / "numbers.json").write_text(json.dumps(numbers))
    body = """foreach (double x in Json.Parse(System.IO.File.ReadAllText("numbers.json")).Items)
        Console.WriteLine(BitConverter.DoubleToInt64Bits(x).ToString("x16"));"""
    assert probe(folder, body) == [struct.pack(">d", number).hex() for number in numbers]


def test_mistakes_get_clear_errors(folder):
    def move(tier, board="places", more=""):
        rules = f"ToMove = s => 0, LegalActions = s => new[] {{ 0, 1 }}, {more}"
        return f'ChooseAction("{tier}", "{board}", new Rules<string, int> {{ {rules} }}, "", 0, 0)'

    features = "ActionFeatures = s => new float[2, 3], "
    copies = "Play = (s, a) => { }, Winner = s => 0, SearchCopy = (s, seed) => s, "
    mismarked = features + copies + "ActionMark = (s, a) => new { Easy = 1 }, "
    cases = {
        move("hard"): "unknown tier hard: there are table, net, search, mannered",
        move("net", "words"): "net has no board words: it has places",
        move("table"): "this tier needs Rules.ActionFeatures",
        move("table", more="ActionFeatures = s => new int[1, 3]"): "gave 1 rows, not 2",
        move("search"): "this tier needs Rules.SearchCopy",
        move("search", more="SearchCopy = (s, seed) => s"): "gave the state itself",
        move("net", more=features): "this tier needs Rules.Observation or Rules.Grid",
        move("net", more=features + "Observation = (s, seat) => new Loop()"): "never ends",
        move("mannered"): "this tier needs Rules.ActionMark",
        move("mannered", more=mismarked): "this tier needs Rules.Scores",
        move("mannered", more=mismarked + "Scores = s => new int[2]"): "or those by tier, not 1",
        'ChooseIndex("mannered", "places", new int[1, 3], 0, 0)': "play it with ChooseAction()",
        'ChooseIndex("net", "places", new int[1, 3], 0, 0)': "net is no table",
        'ChooseIndex("table", "places", new int[1, 2], 0, 0)': "a row needs 3 finite features",
        'ChooseIndex("table", "places", new int[0, 3], 0, 0)': "there is no legal action",
        "Draw(-1, 0)": "a seed is a whole number from 0",
    }
    lines = probe(folder, "".join(f"Try(() => {code});" for code in cases))
    for line, wanted in zip(lines, cases.values(), strict=True):
        assert wanted in line


def test_no_text_depends_on_the_culture(folder):
    """The probe's culture writes -0.5 as ~0,5."""
    rules = """new Rules<string, int> { ToMove = s => 0,
        ActionName = (s, action) => $"bet {-0.5}", Observation = (s, seat) => $"pot {1.5}" }"""
    position = f'new Position<string, int>({rules}, "", Seating.Duel)'
    cases = {
        "ActionNumber((1, -1))": action_number_of_text("(1, -1)"),
        "ActionNumber((1, 0.5))": action_number_of_text("(1, 0.5)"),
        "ActionNumber(new { X = -1 })": action_number_of_text("{ X = -1 }"),
        "Shown(Plain.Of(new Dictionary<(int, int), int> { [(0, -1)] = 1 }))": '{"(0, -1)":1}',
        f"{position}.Name(0)": "bet -0.5",
        f"{position}.View(0)": "pot 1.5",
        '$"{-0.5}"': "~0,5",  # The client's own culture is as it was.
    }
    lines = probe(folder, "".join(f"Try(() => {code});" for code in cases))
    assert lines == [*map(str, cases.values())]
