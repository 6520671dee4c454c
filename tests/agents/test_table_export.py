import json
import subprocess

import clients
import pytest
from clients import SWITCHING
from own_projects import ROOT, section_player

from ladderproof.agents import load_player
from ladderproof.agents.core import Manner
from ladderproof.agents.core.fixed_positions import fixed_positions
from ladderproof.agents.export import export
from ladderproof.agents.simple.mcts import Search
from ladderproof.envs import make_game
from ladderproof.envs.io.validation import as_json
from ladderproof.evaluation.play.deal import Deal
from ladderproof.evaluation.play.matches import Matches
from ladderproof.evaluation.running.arena import Arena

SHIPPED = ["easy", "medium", "hard", "elite-linear"]


def build(folder, tiers, game):
    clients.need("typescript")
    module, vectors = export(tiers, game, "typescript", folder / "tiers.ts")
    clients.compiled("typescript", folder)
    return module.with_suffix(".js"), vectors


def node(*words):
    done = subprocess.run(["node", *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    game = make_game("cell-division")
    tiers = {name: load_player(name, game) for name in SHIPPED} | {"switching": SWITCHING}
    never = ("a1", "b2", "c2", 0), ("b3", 6)
    tiers["mannered"] = tiers["easy"].in_manner(Manner(noticing=0.8, sight=3, never=never))
    return tiers, *build(tmp_path_factory.mktemp("export"), tiers, game)


@pytest.mark.parametrize("name", [*SHIPPED, "switching", "mannered"])
def test_under_node_a_tier_gives_the_same_cells_as_its_twin(exported, name):
    tiers, module, _ = exported
    words = ["node", str(ROOT / "examples/node-bot/exported.mjs"), str(module), name]
    players = {"node": section_player({"command": words, "timeout": 60}, module.parent, name)}
    players |= {"twin": tiers[name], "rival": tiers["easy"]}
    cells = [(a, b) for own in ("node", "twin") for a, b in ((own, "rival"), ("rival", own))]
    games = [make_game("cell-division", board) for board in (4, 5, 6, 7, 8)]
    boards = [Matches(game, players, cells, Deal(games=3, opening_plies=0)) for game in games]
    with Arena(workers=1) as arena:
        arena.run(boards)
    for matches in boards:
        totals = [as_json(cell) for cell in matches.cells.values()]
        assert totals[:2] == totals[2:]


def test_the_module_plays_every_shipped_tier_from_the_cells_alone(tmp_path):
    game = make_game("cell-division")
    tiers = {name: load_player(name, game) for name in ("hard", "elite")} | {"mcts": Search(5)}
    script = """const m = require(process.argv[1]), { positions } = require(process.argv[2]);
        for (const { board, moves, seed, tiers } of positions) for (const { name, move } of tiers)
            console.log(m.chooseMove(name, m.cellsAfter(board, moves), seed) === move)"""
    assert node("-e", script, *build(tmp_path, tiers, game)).split() == ["true"] * 3 * 96


def test_the_module_counts_points_as_the_game_does(exported):
    game = make_game("cell-division", 7)
    cases = [(moves, list(state.scores())) for state, _, moves in fixed_positions(game)]
    script = """const m = require(process.argv[1]), lines = JSON.parse(process.argv[2]);
        console.log(JSON.stringify(lines.map((moves) => m.points(m.cellsAfter(7, moves)))))"""
    points = node("-e", script, exported[1], json.dumps([moves for moves, _ in cases]))
    assert json.loads(points) == [scores for _, scores in cases]


def test_a_port_written_from_the_docs_meets_the_vectors(tmp_path):
    page = (ROOT / "docs/reference/ports.md").read_text(encoding="utf-8")
    port = {}
    exec(page.split("```python\n")[1].split("```")[0], port)
    game = make_game("cell-division")
    files = export({"easy": load_player("easy", game), "x": SWITCHING}, game, "json", tmp_path)
    data, vectors = (json.loads(file.read_text()) for file in files)
    assert all(port["draw"](c["seed"], c["index"]) == c["value"] for c in vectors["draws"])
    assert all(port["ODDS"][c["step"]] == c["value"] for c in vectors["odds"])
    for c in vectors["picks"]:
        scores = list(map(int, c["scores"]))
        assert port["pick"](scores, int(c["temperature"]), c["drawn"]) == c["index"]
    for c in vectors["positions"]:
        for tier, expected in zip(data["tiers"], c["tiers"], strict=True):
            table = next(table for table in tier["boards"] if table["board"] == c["board"])
            index = port["choose"](table, c["features"], c["seed"], c["ply"])
            assert c["legal"][index] == expected["move"]
