"""A network knows the game that it learned, and says how that has changed."""

import json
import pickle
import re
from dataclasses import replace
from pathlib import Path

import pytest
from ladders import write_ladder
from networks import random_dense, recorded_dense
from own_projects import ROOT, need_node

from ladderproof.agents import load_player
from ladderproof.agents.networks import dense_bytes
from ladderproof.agents.staleness import RecordedGames, learned_game, recording
from ladderproof.envs import InputError, make_game
from ladderproof.envs.core import behaviour_digests
from ladderproof.envs.corporate_cards.game import SHIPPED_CARDS
from ladderproof.envs.io import archive_bytes
from ladderproof.evaluation import load_ladder, run_tournament
from ladderproof.training.self_play import survey

MARKET = """
import copy, json, pathlib, random

class Market:
    luck_in_plain_view, hidden_information = True, False
    features = ("price",)
    tunables = {"purse": {"default": 9, "low": 5, "high": 20}}
    pieces = ["apple", "boot"]
    def __init__(self, purse):
        self.purse = purse
        self.prices = json.loads(pathlib.Path(__file__).with_name("prices.json").read_text())
    def new_state(self, seed):
        return Stall(self, random.Random(seed))

class Stall:
    def __init__(self, game, dice):
        self.prices, self.ply, self.points = game.prices, 0, [0, 0]
        self.gold = [game.purse] * 2
        self.wares = dice.sample(["apple", "boot", "cloak"], 2)
        if dice.random() < 0.01:
            self.wares[0] = "dragon"
    def to_move(self):
        return self.ply % 2 if self.ply < 4 else None
    def legal_actions(self):
        gold = self.gold[self.ply % 2]
        return ["pass", *(ware for ware in self.wares if self.prices[ware] <= gold)]
    def action_features(self):
        return [[self.prices.get(ware, 0)] for ware in self.legal_actions()]
    def play(self, ware):
        if ware not in self.legal_actions():
            raise ValueError(ware)
        self.gold[self.ply % 2] -= self.prices.get(ware, 0)
        self.points[self.ply % 2] += 0 if ware == "pass" else len(ware)
        self.ply += 1
    def give(self, seat, ware):
        self.points[seat] += len(ware)
    def scores(self):
        return tuple(self.points)
    def winner(self):
        first, second = self.points
        return None if self.ply < 4 or first == second else int(second > first)
    def search_copy(self, seed):
        return copy.deepcopy(self)
    def observation(self, seat):
        return {"wares": self.wares, "gold": self.gold[seat], "late": self.ply / 3}
"""
PRICES = {"apple": 2, "boot": 4, "cloak": 5, "dragon": 6}
GAME = "market.py:Market"
TOURNAMENT = "tournament ladder.toml --no-plots --workers 1"
OTHER_ORDER = '"wares": self.wares', '"wares": self.wares[::-1]'
RENAMED = '"wares":', '"goods":'
NEW_ACTION = '["pass", ', '["pass", "haggle", '
OTHER_POINTS = "else len(ware)", "else len(ware) + 1"


def write_market(folder, *edit, **prices):
    """Write the game, with the text `edit[0]` replaced by `edit[1]`, and return it."""
    assert not edit or edit[0] in MARKET
    Path(folder, "market.py").write_text(MARKET.replace(*edit) if edit else MARKET)
    Path(folder, "prices.json").write_text(json.dumps(PRICES | prices))
    return make_game(GAME, folder=Path(folder))


@pytest.fixture(scope="module")
def market_network(tmp_path_factory):
    return recorded_dense(write_market(tmp_path_factory.mktemp("market")))


@pytest.fixture
def market(ladderproof, market_network):
    """The command, in a folder with the game, its network and a ladder."""
    write_market(".")
    Path("elite.npz").write_bytes(dense_bytes(market_network))
    write_market_ladder()
    return ladderproof


def write_market_ladder(**keys):
    elite = {"name": "elite", "network": "elite.npz", **keys}
    write_ladder("ladder.toml", "random", elite, game=GAME, games=8, opening_plies=0)


def staleness(game, file="elite.npz"):
    return load_player(file, game).staleness(game)


@pytest.mark.parametrize(
    ("edit", "part", "example"),
    [
        (OTHER_ORDER, "observation has", "observation['wares'] was ["),
        (RENAMED, "observation has", "no longer has 'wares', and it now has 'goods'"),
        (NEW_ACTION, "actions have", "is offered 'haggle', which it never met"),
        (OTHER_POINTS, "rules have", "the score was"),
        (("self.ply < 4 else", "self.ply < 6 else"), "rules have", "now seat 0 is to move"),
        (("second > first", "second < first"), "rules have", "was won by seat"),
        (("[[self.prices", "[[-self.prices"), "features have", "the feature 'price' of"),
        (('("price",)', '("cost",)'), "features have", "they were price, and are now cost"),
        (("    pieces =", "    version = 2\n    pieces ="), "rules have", "version was 1"),
    ],
)
def test_a_change_is_named_with_an_example(market, edit, part, example):
    found = staleness(write_market(".", *edit))
    assert found.startswith(f"The {part} changed: ") and example in found
    assert found.count(" changed: ") == 1


def test_the_price_of_a_card_in_one_game_of_a_hundred_is_noticed_in_a_data_file(market):
    assert "(dragon) of the game" in staleness(write_market(".", dragon=7))


def test_several_new_actions_are_listed_in_words(market):
    game = write_market(".", '["pass", ', '["pass", "haggle", "beg", ')
    assert re.search("is offered '(haggle|beg)' and '(haggle|beg)', which", staleness(game))


def test_a_new_rare_card_is_noticed(market):
    rare = "        if dice.random() < 0.01:"
    edit = (
        rare,
        f"        if len(self.wares[1]) == 4 and self.wares[0] == 'apple':\n"
        f"            self.wares[0] = 'egg'\n{rare}",
    )
    assert "'egg'" in staleness(write_market(".", *edit, egg=1))


@pytest.mark.parametrize(
    "edit",
    [
        ("class Stall:", "class Stall:  # A comment."),
        ("self.ply / 3", "self.ply / 3 + 1e-12"),
        ("return tuple(self.points)", "return [point + 1e-12 for point in self.points]"),
        ('"gold": self.gold[seat], ', '"gold": float(self.gold[seat]), "sold": None, '),
        (
            '{"wares": self.wares, "gold": self.gold[seat],',
            '{"gold": self.gold[seat], "wares": (*self.wares,),',
        ),
        ("<= gold)]", "<= gold)][::-1]"),
        ('{"purse": {', '{"unused": {"default": 1, "low": 0, "high": 2}, "purse": {'),
        ("    pieces =", "    name = 'Bazaar'\n    pieces ="),
    ],
)
def test_an_edit_that_changes_no_behaviour_stops_nothing(market, edit):
    source = MARKET.replace(*edit).replace("(self, purse)", "(self, purse, **others)")
    game = write_market(".", MARKET, source)
    assert edit[0] in MARKET and staleness(game) == ""
    load_player("elite.npz", game).agent(game)


@pytest.fixture
def short_survey(monkeypatch):
    monkeypatch.setattr(survey, "_WAVES", 1)
    monkeypatch.setattr(recording, "_MOST_GAMES", 1)


def test_a_port_to_another_language_plays_until_its_rules_differ(ladderproof, short_survey):
    need_node()
    folder = ROOT / "examples" / "reversi"
    Path("net.npz").write_bytes(
        dense_bytes(recorded_dense(make_game(f"{folder}/reversi.py:Reversi")))
    )
    assert staleness(make_game(f"{folder}/reversi.mjs:Reversi"), "net.npz") == ""
    source = (folder / "reversi.mjs").read_text()
    Path("other.mjs").write_text(source.replace("winner() {", "winner() { return null;"))
    found = staleness(make_game("other.mjs:Reversi"), "net.npz")
    assert "The rules have changed" in found and "and now the game is a draw" in found


def test_any_cell_of_a_card_list_is_noticed_but_not_its_order(ladderproof, short_survey):
    game = make_game("corporate-cards")
    Path("net.npz").write_bytes(dense_bytes(recorded_dense(game)))
    header, *rows = SHIPPED_CARDS.read_text().splitlines()
    Path("sorted.csv").write_text("\n".join([header, *rows[::-1]]))
    assert staleness(make_game("corporate-cards", cards="sorted.csv"), "net.npz") == ""
    name, rest = rows[-1].split(",", 1)
    Path("more.csv").write_text("\n".join([header, *rows, f"{name} II,{rest}"]))
    assert f"{name} II: " in staleness(make_game("corporate-cards", cards="more.csv"), "net.npz")
    assert "Undercut: " in staleness(game.with_numbers({"Undercut.attack": 9}), "net.npz")


PLAYING = [
    TOURNAMENT,
    "gate ladder.toml --init --workers 1",
    "compare elite random --ladder ladder.toml --games 20 --workers 1",
    "simulate --ladder ladder.toml --games 20 --no-plots --workers 1",
]


@pytest.mark.parametrize(
    "line",
    [
        *PLAYING,
        "calibrate --ladder ladder.toml --tiers 3",
        "play --ladder ladder.toml --against elite",
        "explain --ladder ladder.toml --players random,elite --ply 2",
        "exploit elite --ladder ladder.toml",
        "export --ladder ladder.toml --out tiers.json",
        f"export elite.npz --game {GAME} --out tiers.json",
        "simulate --ladder ladder.toml --impact",
        "sweep number purse=8,9 --ladder ladder.toml",
    ],
)
def test_every_command_stops(market, line):
    write_market(".", *OTHER_ORDER)
    message = market.refusal(line)
    assert "elite.npz: this network is stale" in message and "observation['wares']" in message
    assert not Path("tiers.json").exists()


def test_python_stops_too_and_so_does_a_number_that_is_set(market):
    with pytest.raises(InputError, match="purse was 9, and is now 12"):
        run_tournament("ladder.toml", options={"purse": 12})
    assert "purse was 9" in market.refusal(
        "export --ladder ladder.toml --set purse=12 --out t.json"
    )


@pytest.mark.parametrize("line", PLAYING)
def test_the_flag_measures_the_old_network_and_the_results_say_so(market, line):
    write_market(".", *NEW_ACTION)
    out = market.output(line, "--allow-stale")
    assert "elite is a stale network" in out or "changed since Elite learned it" in out


def test_the_key_does_too_and_the_results_can_be_replayed(market):
    write_market(".", '("price",)', '("cost",)')
    write_market_ladder(allow_stale=True)
    market.output(TOURNAMENT)
    verdict = json.loads(Path("runs/tournament/verdict.json").read_text())
    assert "changed since Elite learned it" in verdict["headline"]
    assert any("they were price" in finding["text"] for finding in verdict["findings"])
    assert "other features" in market.refusal("export --ladder ladder.toml --out tiers.json")
    write_market_ladder()
    assert all(market.output("replay runs/tournament --number", number) for number in range(8))


@pytest.mark.parametrize(
    "line",
    [
        "sweep number purse=7,9 --games 20",
        "tune --target turns=4 --vary purse=7:12 --set purse=8 --games 100 --no-plots",
        "simulate --impact --set purse=7 --games 20 --no-plots",
    ],
)
def test_commands_that_vary_the_numbers_go_on_and_say_so(market, line):
    out = market.output(line, "--ladder", "ladder.toml", "--workers", 1)
    assert "elite is a stale network" in out and "purse was 9, and is now" in out


def test_so_does_a_study_of_a_card_whose_change_shows_only_in_the_observation(market):
    game = write_market(
        ".", '"gold": self.gold[seat]', '"gold": self.gold[seat] + ("dragon" in self.wares)'
    )
    assert "The observation has changed" in staleness(game)
    line = "simulate --impact --ladder ladder.toml --games 20 --workers 1"
    assert "elite is a stale network" in market.output(line)
    market.output("report runs/simulate")
    page = Path("runs/simulate/report.html").read_text(encoding="utf-8")
    assert "elite is a stale network" in page and market.output("replay runs/simulate --number 0")


def test_the_games_are_replayed_once_for_all_tiers_workers_and_numbers(market, monkeypatch):
    replays = []

    def counting(*arguments):
        replays.append(arguments)
        return recording.replay(*arguments)

    monkeypatch.setattr(learned_game, "replay", counting)
    tiers = ({"name": name, "network": "elite.npz"} for name in "ab")
    ladder = load_ladder(write_ladder("two.toml", *tiers, game=GAME))
    game, player = pickle.loads(pickle.dumps((ladder.game, ladder.player("b"))))
    player.agent(game)
    assert "purse was 9" in player.staleness(game.with_numbers({"purse": 6}))
    assert len(replays) == 1


def test_damaged_recorded_games_are_told(market, market_network):
    damaged = replace(market_network, learned={"default": RecordedGames(b"junk")})
    Path("elite.npz").write_bytes(dense_bytes(damaged))
    assert "elite.npz: is damaged" in market.refusal(TOURNAMENT)


def write_unrecorded(game, with_run):
    """A network of format 2, and perhaps the parts of its saved run that describe the game."""
    network = replace(random_dense(game), origin={"generations": 3})
    Path("elite.npz").write_bytes(dense_bytes(network))
    recipe = {
        "boards": ["default"],
        "the game's": game.identity(),
        "play": [behaviour_digests(game)],
    }
    if with_run:
        header = {"format": 1, "generations": 3, "recipe": recipe}
        Path("self-play.npz").write_bytes(archive_bytes(header, {}))


def test_a_network_without_recorded_games_is_held_to_its_encoding(market):
    write_unrecorded(write_market("."), with_run=False)
    assert staleness(write_market(".", "class Stall:", "class Stall:  # A comment.")) == ""
    assert "no longer has 'wares'" in staleness(write_market(".", *RENAMED))
    assert "offered 'haggle'" in staleness(write_market(".", *NEW_ACTION))
    longer = write_market(".", '"wares": self.wares', '"wares": [*self.wares, "boot"]')
    assert "had 2 items, and now has 3" in staleness(longer)


def test_and_to_the_digests_of_the_run_that_wrote_it(market):
    write_unrecorded(write_market("."), with_run=True)
    assert staleness(write_market(".", "self.ply / 3", "self.ply / 3 + 1e-12")) == ""
    assert "purse was at its default" in staleness(write_market(".").with_numbers({"purse": 6}))
    game = write_market(".", *OTHER_POINTS)
    assert "The rules have changed" in staleness(game)
    Path("other.npz").write_bytes(
        dense_bytes(random_dense(game, seed=1, origin={"generations": 3}))
    )
    assert staleness(game, "other.npz") == ""
