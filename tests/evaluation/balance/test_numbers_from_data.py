"""A card game whose numbers come from cards.json, and arrive as one dictionary, in each language.

Each side casts one spell, and the first side's Fireball wins if it can be paid for with 2 mana.
"""

import json
import shlex
from pathlib import Path

import hosted_games
import pytest
from ladders import write_ladder
from own_projects import need_node

from ladderproof.envs import InputError, make_game
from ladderproof.evaluation import load_ladder

CARDS = {"Fireball": {"cost": 3, "damage": 6}, "Ice Wall": {"cost": 1, "damage": 2}}
PYTHON = """
import json
from pathlib import Path

CARDS = json.loads(Path(__file__).with_name("cards.json").read_text())

class Spells:
    tunables = {
        f"{card}.{field}": {"default": value, "low": 0, "high": 9}
        for card, fields in CARDS.items() for field, value in fields.items()
    }
    def __init__(self, numbers):
        self.numbers = numbers
    def new_state(self, seed):
        return Duel(self.numbers)

class Duel:
    def __init__(self, numbers):
        self.numbers, self.dealt = numbers, []
    def to_move(self):
        return len(self.dealt) if len(self.dealt) < 2 else None
    def legal_actions(self):
        return [["Fireball", "Ice Wall"][len(self.dealt)]]
    def play(self, card):
        self.dealt.append(self.numbers[f"{card}.damage"] * (self.numbers[f"{card}.cost"] <= 2))
    def winner(self):
        return int(self.dealt[1] >= self.dealt[0])
"""
FROM_JSON = """
import { readFileSync } from "node:fs";

const cards = JSON.parse(readFileSync(new URL("cards.json", import.meta.url), "utf8"));
const tunables = Object.fromEntries(Object.entries(cards).flatMap(([card, fields]) =>
  Object.entries(fields).map(([key, n]) => [`${card}.${key}`, { default: n, low: 0, high: 9 }])));
const damage = (numbers, card) => (numbers[`${card}.cost`] <= 2 ? numbers[`${card}.damage`] : 0);
"""
JAVASCRIPT = """
export class Spells {
  static tunables = tunables;
  constructor(board, numbers) { this.numbers = numbers; }
  newState(seed) { return new Duel(this.numbers); }
}

class Duel {
  constructor(numbers) { Object.assign(this, { numbers, dealt: [] }); }
  toMove() { return this.dealt.length < 2 ? this.dealt.length : null; }
  legalActions() { return [["Fireball", "Ice Wall"][this.dealt.length]]; }
  play(card) { this.dealt.push(damage(this.numbers, card)); }
  winner() { return +(this.dealt[1] >= this.dealt[0]); }
}
"""
BOARDGAME_IO = """
export const Spells = {
  setup: (_, { board, ...numbers }) => ({ numbers, dealt: [] }),
  turn: { maxMoves: 1 },
  moves: { cast: ({ G }, card) => void G.dealt.push(damage(G.numbers, card)) },
  endIf: ({ G }) => G.dealt.length === 2 && { winner: G.dealt[1] >= G.dealt[0] ? "1" : "0" },
  ai: { enumerate: (G) => [{ move: "cast", args: [["Fireball", "Ice Wall"][G.dealt.length]] }] },
  ladderproof: { tunables },
};
"""
CSHARP = r"""
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

public class Spells
{
    public static object Tunables = (
        from Match card in Regex.Matches(File.ReadAllText("cards.json"), @"(\w[\w ]+).: {(.*?)}")
        from Match field in Regex.Matches(card.Groups[2].Value, @"(\w+).: ([\d.]+)")
        select new { name = $"{card.Groups[1]}.{field.Groups[1]}", text = field.Groups[2].Value }
    ).ToDictionary(n => n.name, n => new { Default = double.Parse(n.text), Low = 0, High = 9 });
    readonly IReadOnlyDictionary<string, int> numbers;
    public Spells(IReadOnlyDictionary<string, int> numbers) { this.numbers = numbers; }
    public Duel NewState(long seed) => new Duel { numbers = numbers };
    static void Main() => LadderproofHost.Serve(typeof(Spells));
}

public class Duel
{
    public IReadOnlyDictionary<string, int> numbers;
    List<int> dealt = new List<int>();
    public int? ToMove() => dealt.Count < 2 ? dealt.Count : (int?)null;
    public string[] LegalActions() => new[] { dealt.Count == 0 ? "Fireball" : "Ice Wall" };
    public void Play(string card) =>
        dealt.Add(numbers[card + ".cost"] <= 2 ? numbers[card + ".damage"] : 0);
    public int? Winner() => dealt[1] >= dealt[0] ? 1 : 0;
}
"""
SOURCES = {
    "python": ("spells.py", PYTHON, "spells.py:Spells"),
    "javascript": ("spells.mjs", FROM_JSON + JAVASCRIPT, "spells.mjs:Spells"),
    "boardgame.io": ("spells.mjs", FROM_JSON + BOARDGAME_IO, "boardgame.io:spells.mjs:Spells"),
    "csharp": ("Spells.cs", CSHARP, "command:mono bin/Rules.exe"),
}
RUN = "--ladder ladder.toml --no-plots --workers 1 --out run"


def spells(language, changes=None, **keys):
    """Write the game, its cards and ladder.toml, and return the game's name."""
    file, source, name = SOURCES[language]
    Path("cards.json").write_text(json.dumps(CARDS))
    Path(file).write_text(hosted_games.changed(source, changes))
    if language == "csharp":
        hosted_games.compile_csharp(file)
    elif language != "python":
        need_node(".")
    write_ladder("ladder.toml", {"name": "any", "bot": "random"}, game=name, **keys)
    return name


def winner(game):
    state = game.new_state(0)
    while state.to_move() is not None:
        state.play(state.legal_actions()[0])
    return state.winner()


@pytest.mark.parametrize("language", SOURCES)
def test_a_cards_number_reaches_the_rules(ladderproof, language):
    spells(language, options={"Fireball": {"cost": 2}})
    game = load_ladder("ladder.toml", options=["icewall.damage=5"]).game
    assert game.tuned == {"Fireball.cost": 2, "Ice Wall.damage": 5}
    assert winner(game) == 0
    assert winner(game.with_numbers({"Ice Wall.damage": 6})) == 1


def test_such_numbers_are_listed_swept_and_tuned_and_the_advice_works(ladderproof):
    spells("python")
    assert "Ice Wall.cost" in ladderproof.output("options --ladder ladder.toml")
    swept = ladderproof.output(f"sweep number Fireball.cost=2,3 --games 2 {RUN}")
    assert "100.0%" in swept and " 0.0%" in swept
    tune = "tune --target first_player_win_rate=90%: --vary Fireball.cost=2:3 --games 100"
    said = ladderproof(f"{tune} {RUN}").out
    assert "Fireball.cost from 3 to 2" in said
    flag, sheet = shlex.split(said.partition(" it, add: ")[2].splitlines()[0])
    assert flag == "--set" and winner(load_ladder("ladder.toml", options=[sheet]).game) == 0


@pytest.mark.parametrize(
    ("parameters", "kept"),
    [
        ("numbers, board", "numbers"),
        ("size, *, numbers=None", "numbers"),
        ("board, **numbers", "numbers"),
        ("board, numbers, cost", "numbers | {'cost': cost}"),
    ],
)
def test_the_dictionary_may_stand_beside_a_board_and_named_numbers(ladderproof, parameters, kept):
    more = "boards = (4, 6)\n    tunables |= {'cost': {'default': 1, 'low': 0, 'high': 2}}"
    changes = {
        "def __init__(self, numbers):\n        self.numbers = numbers": (
            f"{more}\n    def __init__(self, {parameters}):\n        self.numbers = {kept}"
        )
    }
    game = make_game(spells("python", changes)).with_numbers({"cost": 2})
    assert game.on(4).inner.numbers == {name: game.value_of(name) for name in game.tunables}
    assert len(game.tunables) == 5


def test_a_board_may_still_be_called_numbers(ladderproof):
    changes = {"    tunables = {": "    boards = (4, 6)\n    unused = {"}
    assert make_game(spells("python", changes)).inner.numbers == 6


@pytest.mark.parametrize(
    ("language", "changes", "words"),
    [
        ("python", {"(self, numbers)": "(self)"}, r"'Fireball.cost' .* __init__\(self, numbers\)"),
        ("python", {"    tunables = {": "    unused = {"}, "on the class itself"),
        ("javascript", {"= Object.fromEntries(": "= new Map("}, "Object.fromEntries"),
        (
            "csharp",
            {
                "Spells(IReadOnlyDictionary<string, int> numbers) { this.numbers = numbers; }": (
                    "Spells() { numbers = null; }"
                )
            },
            r"public Spells\(Dictionary<string, double> numbers\)",
        ),
        ("csharp", {"High = 9": "High = 9.5"}, "Fireball.cost need not be a whole number"),
        ("csharp", {"static object Tunables": "object Tunables"}, "public static Tunables"),
    ],
)
def test_a_game_that_cannot_take_its_numbers_is_told_how(ladderproof, language, changes, words):
    with pytest.raises(InputError, match=words):
        make_game(spells(language, changes))
