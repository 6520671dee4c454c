"""Exported tiers choose Python's moves in every client language."""

import json
from dataclasses import replace

import clients
import pytest
from clients import CLIENTS, ROOT, SWITCHING, ClientError
from networks import random_network, shared_dense
from own_projects import NIM, write

from ladderproof.agents import Table, load_player
from ladderproof.agents.export import TARGETS, export
from ladderproof.agents.export.vectors import vectors_text
from ladderproof.agents.simple.mcts import Search
from ladderproof.agents.simple.per_board import PerBoard
from ladderproof.agents.simple.per_seat import PerSeat
from ladderproof.envs import make_game


@pytest.fixture(params=clients.PROGRAMS)
def language(request):
    clients.need(request.param)
    return request.param


def hands():
    return shared_dense(f"{CLIENTS}/hands.py:Hands")


def kalah():
    return shared_dense(f"{ROOT}/examples/kalah/kalah.py:Kalah")


def test_tables_and_networks_match_on_10000_positions(tmp_path):
    """All languages are in one test, since most of its time goes into making the vectors."""
    game, network = hands()
    table = Table(weights={"points": 0.4, "half": 90_000, "king": -0.2}, temperature=0.3)
    tiers = {"table": table.varied(2), "network": replace(network, temperature=0.4, variety=2)}
    counts = in_every_language(tmp_path, tiers, game, 3334, "hands")
    assert counts == {"checked": 2 * 10_002, "skipped": 0}


@pytest.mark.parametrize(("rules", "positions"), [(hands, 334), (kalah, 100)])
def test_search_matches_on_1000_positions(tmp_path, rules, positions):
    game, network = rules()
    tiers = {"guided": replace(network, simulations=8, temperature=0.2, variety=2)}
    tiers["playouts"] = Search(6, variety=1)
    counts = in_every_language(tmp_path, tiers, game, positions, rules.__name__)
    assert counts == {"checked": 2 * positions * len(game.boards), "skipped": 0}


@pytest.mark.parametrize("rules", [hands, kalah])
def test_deep_search_matches(tmp_path, rules):
    game, network = rules()
    mixed = PerBoard(Table(), {str(game.board): PerSeat((Table(), network.varied(50)))})
    tiers = {"guided": replace(network, simulations=150, variety=9), "playouts": Search(150, 9)}
    tiers["mixed"] = mixed
    counts = in_every_language(tmp_path, tiers, game, 4, rules.__name__)
    assert counts == {"checked": 12 * len(game.boards), "skipped": 0}


def in_every_language(folder, tiers, game, positions, rules):
    """A language that this machine lacks skips the test, once the others have passed."""
    (folder / "tiers.vectors.json").write_text(vectors_text(tiers, game, positions))
    found = []
    for language in clients.PROGRAMS:
        if not clients.missing(language):
            for ending, text in TARGETS[language].render(tiers, game).items():
                (folder / f"tiers{ending}").write_text(text, encoding="utf-8")
            run = clients.compiled(language, folder)
            found.append(run("check", rules))
            if language == "typescript":
                assert run("check", rules, clients.WITHOUT_WEBASSEMBLY) == found[-1]
    for language in clients.PROGRAMS:
        clients.need(language)
    assert found[:1] * len(clients.PROGRAMS) == found
    return found[0]


def client(language, folder, tiers, game, positions=None):
    export(tiers, game, language, folder / f"tiers{TARGETS[language].suffix}", positions)
    return clients.compiled(language, folder)


def test_cell_divisions_tables_and_convolutions_match(language, tmp_path):
    game = make_game("cell-division")
    tiers = {name: load_player(name, game) for name in ("easy", "hard")} | {"switch": SWITCHING}
    tiers["net"] = PerBoard(Table(), {"4": replace(random_network(gain=3), temperature=0.5)})
    tiers["seats"] = PerSeat((tiers["hard"], SWITCHING.adjusted("temperature", 0))).varied(20)
    assert client(language, tmp_path, tiers, game)("check") == {"checked": 5 * 96, "skipped": 0}


def test_without_rules_the_check_skips_search_and_with_other_rules_it_fails(language, tmp_path):
    game, network = hands()
    run = client(language, tmp_path, {"net": network, "search": Search(2)}, game, 10)
    assert run("check") == {"checked": 30, "skipped": 30}
    vectors = json.loads((file := tmp_path / "tiers.vectors.json").read_text())

    def complaint(change, rules):
        changed = json.loads(json.dumps(vectors))
        change(changed["positions"][1])
        file.write_text(json.dumps(changed))
        with pytest.raises(ClientError) as error:
            run("check", rules)
        return str(error.value).casefold().replace("_", "")

    assert "net's move on board places" in complaint(lambda p: p["tiers"][0].update(move=9), "none")
    assert "net's scores" in complaint(lambda p: p["tiers"][0]["scores"].reverse(), "none")
    assert "your legalactions()" in complaint(lambda p: p["legal"].pop(), "hands")
    assert "your observation()" in complaint(lambda p: p["observation"].update(marks=""), "hands")


def test_any_game_exports_and_its_names_stay_text(language, tmp_path):
    name = '*/"`${x}\u2028\\ %s 難😀\n'
    text = f"""{NIM}
Nim.name, Nim.features = {name!r}, ({name!r}, "half", "huge")
Pile.action_features = lambda self: [
    [a / 7, (self.left - a - 4.5) / 5644800, -1e13 * (a == 2)] for a in self.legal_actions()
]"""
    game = make_game("odd.py:Nim", folder=write(tmp_path, {"odd.py": text}))
    table = Table(weights={name: 0.3, "half": 50_000, "huge": 0.000003}, temperature=0.1)
    run = client(language, tmp_path, {name: table, "__proto__": table.varied(9)}, game, 20)
    assert run("check") == {"checked": 40, "skipped": 0}
