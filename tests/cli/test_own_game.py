import json
import re
import tomllib

import pytest
from own_projects import NIM, write

from ladderproof.agents import load_player, load_table
from ladderproof.envs import make_game
from ladderproof.evaluation.ladders.ladder_file import load_ladder

LADDER = """
    [[player]]
    name = "easy"
    [[player]]
    name = "between"
    blend = { from = "easy", to = "medium", amount = 0.5 }
    board.6 = { temperature = 0.25 }
    [[player]]
    name = "medium"
    probe = true
    [[player]]
    name = "thinker"
    mcts = 5
"""


@pytest.fixture(autouse=True)
def project(tmp_path):
    write(tmp_path, {"games/nim.py": NIM, "mixed.toml": LADDER})


def test_check_game_exits_1_with_the_place_and_the_fix(ladderproof, tmp_path):
    write(tmp_path, {"twice.py": NIM.replace("(1, 2, 3)", "(1, 1)")})
    result = ladderproof("check-game twice.py:Nim")
    assert result.status == 1
    assert "twice.py, line 11: default, new_state(0)\n  fix: list each action once" in result.out


@pytest.mark.parametrize(
    "game", ["games/nim.py:Nim", "games.nim:Nim", "openspiel:othello", "openspiel:liars_dice"]
)
def test_init_writes_a_ladder_that_loads_from_any_folder(ladderproof, game):
    ladderproof.output(f"init {game} --out balance/ladder.toml")
    assert load_ladder("balance/ladder.toml").game.name == make_game(game).name
    assert re.search("--force", ladderproof.refusal(f"init {game} --out balance"))


def test_init_starts_from_the_shipped_ladder_where_there_is_one(ladderproof, tmp_path):
    ladderproof.output("init")
    players = tomllib.loads((tmp_path / "ladder.toml").read_text(encoding="utf-8"))["player"]
    assert {"easy", "medium", "hard"} <= {player["name"] for player in players}


def test_export_takes_the_tiers_that_are_named(ladderproof, tmp_path):
    line = "export --ladder mixed.toml --out out/tiers.json"
    assert "thinker" in ladderproof.refusal(line)
    ladderproof.output(line, "--players", "easy,between")
    easy, between = json.loads((tmp_path / "out/tiers.json").read_text())["tiers"]
    assert (easy["name"], between["name"]) == ("easy", "between")
    temperatures = {table["board"]: table["opening"]["temperature"] for table in between["boards"]}
    assert temperatures[6] == 250_000 != temperatures[7]
    assert (tmp_path / "out/tiers.vectors.json").is_file()


def test_a_blend_exports_as_a_table_that_plays_the_same(ladderproof):
    ladderproof.output("export blended-hard --to toml --out out")
    ladderproof.output("export out/blended-hard.toml --out again.toml")
    game = make_game("cell-division")
    expected = load_player("blended-hard", game).fingerprint(game)
    assert load_table("again.toml").fingerprint(game) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("export hrad --out x.ts", "did you mean 'hard'"),
        ("export hard --to typscript --out x", "did you mean 'typescript'"),
        ("export hard --to json --out x.ts", "end it in .json"),
        ("export hard --out x.onnx", "holds networks"),
        ("export thinker --ladder mixed.toml --out x.json", "is a search player"),
        ("export --ladder mixed.toml --players easy,between --out x.toml", "a file per tier"),
        ("export theirs.toml --out x.ts", "say where that is"),
    ],
)
def test_bad_exports_write_nothing(ladderproof, tmp_path, line, message):
    write(tmp_path, {"theirs.toml": 'game = "games/nim.py:Nim"'})
    assert re.search(message, ladderproof.refusal(line))
    assert not list(tmp_path.glob("x*"))


def test_init_proposes_less_play_for_a_slow_game(ladderproof, monkeypatch):
    monkeypatch.setattr("ladderproof.evaluation.ladders.starter._search_seconds", lambda _: 5)
    out = ladderproof.output("init openspiel:chess")
    assert "takes about" in out and "ladderproof build" in out
    ladder = load_ladder("ladder.toml")
    assert (ladder.deal.games, ladder.max_games, ladder.player("hard").simulations) == (10, None, 6)
