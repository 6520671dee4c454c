"""A game's own numbers: declared, set in every way, recorded and named."""

import json
from pathlib import Path

import hosted_games
import pytest
from ladders import write_ladder
from small_games import TUNABLE, edit, project

from ladderproof.envs import make_game
from ladderproof.envs.corporate_cards.rules import TUNABLES
from ladderproof.evaluation import load_ladder

CARDS = "simulate --game corporate-cards --no-plots --workers 1 --games 6"
OWN = "simulate --ladder ladder.toml --no-plots --workers 1 --games 20"


def metrics(ladderproof, line, *words, out="run"):
    ladderproof.output(line, *words, "--out", out)
    return json.loads(Path(out, "metrics.json").read_text())


def test_flags_ladders_and_sheets_set_the_same_game(ladderproof):
    plain = metrics(ladderproof, CARDS)
    assert metrics(ladderproof, CARDS, "--set", "actions=3") == plain
    flagged = metrics(ladderproof, CARDS, "--set", "Actions = 2.0", "--set", "undercut.cost=3")
    assert flagged["trace"] != plain["trace"]
    assert flagged["settings"]["game option"].keys() == {
        "cards",
        "actions",
        "Undercut.cost.economy",
    }
    Path("n.csv").write_text("Name;Value;Why\nactions;2,0;slower\nUndercut.cost;3;\n")
    assert metrics(ladderproof, CARDS, "--set", "n.csv") == flagged
    for options in ({"actions": 2, "Undercut": {"cost": 3}}, "n.csv"):
        write_ladder("cards.toml", "medium", game="corporate-cards", options=options)
        assert metrics(ladderproof, CARDS, "--ladder", "cards.toml") == flagged
    undone = "--ladder cards.toml --set actions=3 --set Undercut.cost=1"
    assert metrics(ladderproof, f"{CARDS} {undone}") == plain


def test_a_written_sheet_reads_back_and_a_replay_outlives_its_edit(ladderproof):
    said = ladderproof.output("options --game corporate-cards --set actions=2 --out n.xlsx")
    assert all(name in said for name in TUNABLES)
    assert load_ladder(game="corporate-cards", options=["n.xlsx"]).game.tuned == {"actions": 2}
    metrics(ladderproof, CARDS, "--set", "n.xlsx")
    before = ladderproof.output("replay run --number 1")
    Path("n.xlsx").unlink()
    assert ladderproof.output("replay run --number 1") == before


def test_every_rule_number_changes_some_game(ladderproof):
    game = make_game("corporate-cards")

    def ends(each):
        for seed in range(40):
            state = each.new_state(seed)
            while state.to_move() is not None:
                state.play(state.legal_actions()[0])
            yield state.scores(), state.metrics()["turns"]

    plain = list(ends(game))
    for name, tunable in TUNABLES.items():
        value = tunable.high if tunable.default == tunable.low else tunable.low
        pairs = zip(ends(game.with_numbers({name: value})), plain, strict=True)
        assert any(new != old for new, old in pairs), name


def test_a_cards_number_is_the_same_as_an_edit_of_its_list(ladderproof):
    ladderproof.output("convert cards cards.csv")
    edit("cards.csv", "Undercut,offense,economy,attack 2", "Undercut,offense,economy,attack 9")
    edited = metrics(ladderproof, CARDS, "--cards", "cards.csv", out="edited")
    assert metrics(ladderproof, CARDS, "--set", "Undercut.attack=9")["trace"] == edited["trace"]
    edit("cards.csv", "Boycott", "Walkout")
    metrics(ladderproof, CARDS, "--cards", "cards.csv", "--set", "actions=2", out="edited")
    metrics(ladderproof, CARDS)
    said = ladderproof.output("diff run edited")
    assert "Undercut: effect from attack 2 to attack 9." in said
    assert "actions from 3 to 2." in said and "Boycott is now called Walkout." in said


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ("action=2", "did you mean 'actions'"),
        ("actions=9", "give 1 to 5"),
        ("actions=2.5", "give 2 or 3"),
        ("actions=two", "is no number"),
        ("actions=nan", "is no number"),
        ("actions", "NAME=VALUE"),
        ("actions=2,landslide=9", "a --set of its own"),
        ("Undercut.atack=3", "'Undercut.attack'"),
        ("gone.csv", "gone.csv"),
    ],
)
def test_a_bad_number_is_refused_before_any_work(ladderproof, item, words):
    assert words in ladderproof.refusal(CARDS, "--set", item)
    assert not Path("runs").exists()


def test_a_users_game_gets_its_numbers_on_workers_and_in_what_is_made_from_it(ladderproof):
    project(TUNABLE, options={"handicap": 20})
    assert metrics(ladderproof, OWN, "--workers", 2)["first_player_win_rate"] < 0.1
    assert metrics(ladderproof, OWN, "--set", "handicap=-20")["first_player_win_rate"] == 1
    line = "calibrate --ladder ladder.toml --set handicap=6 --tiers 2 --games 20 --no-plots"
    assert ladderproof(f"{line} --workers 1 --out made").status < 2
    assert load_ladder("made/ladder.toml").game.tuned == {"handicap": 6}
    ladderproof.output("gate ladder.toml --init --force --workers 1")
    changed = ladderproof("gate ladder.toml --set handicap=19 --workers 1")
    assert changed.status and "handicap" in changed.out + changed.err


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("self, handicap, edge", "self, edge", "its constructor must take it"),
        ('"default": 0, ', "", "needs the numbers default, low and high"),
        ('"default": 0,', '"default": 99,', "its default = 99 is out of range"),
        ("tunables", "numbers", "declares no numbers"),
    ],
)
def test_a_wrong_declaration_says_how_to_mend_it(ladderproof, old, new, words):
    defaults = "handicap=0, edge=1" if old == "tunables" else "handicap, edge"
    project(TUNABLE.replace(old, new).replace("(self, handicap, edge)", f"(self, {defaults})"))
    assert words in ladderproof.refusal(OWN, "--set", "handicap=1")


HOSTED = {
    "javascript": {
        "  newState(seed) { return new Table(seed); }": """
  static tunables = { headStart: { default: 0, low: -50, high: 50 } };
  static pieces = ["crown"];
  constructor(board, { headStart }) { this.headStart = headStart; }
  newState(seed) { return Object.assign(new Table(seed), { points: [this.headStart, 0] }); }""",
        "  toMove() {": "  give(seat, piece) { this.points[seat] += 99; }\n  toMove() {",
    },
    "csharp": {
        "    public Table NewState(long seed) => new Table();": """
    public static object Tunables = new { headStart = new { Default = 0, Low = -50, High = 50 } };
    public static string[] Pieces = { "crown" };
    readonly int headStart;
    public Picks(int headStart) { this.headStart = headStart; }
    public Table NewState(long seed) => new Table { points = new[] { headStart, 0 } };""",
        "    int[] points = { 0, 0 };": """    public int[] points = { 0, 0 };
    public void Give(int seat, string piece) { points[seat] += 20 * piece.Length; }""",
    },
}


@pytest.mark.parametrize("language", HOSTED)
def test_hosted_games_have_numbers_and_pieces(ladderproof, language):
    getattr(hosted_games, language)(HOSTED[language])
    found = metrics(ladderproof, OWN, "--set", "head_start=-50", "--impact")
    assert found["first_player_win_rate"] == 0 and found["impact"]["crown"]["value"] == 0.5
    ladderproof.output("tournament ladder.toml --set headStart=50 --no-plots --workers 1 --out t")
    cells = json.loads(Path("t/results.json").read_text())["cells"]
    assert {cell["wins"] == cell["games"] for cell in cells} == {True}


def test_a_card_replay_is_short_unless_it_is_asked_for_in_full(ladderproof):
    metrics(ladderproof, CARDS)
    short, full = (ladderproof.output("replay run --number 2", *more) for more in ((), ["--full"]))

    def moves(text):
        return [line for line in text.splitlines() if line.partition(".")[0].isdecimal()]

    assert moves(short) == moves(full) and len(moves(short)) > 10
    assert 5 * short.count("\n") < full.count("\n")
