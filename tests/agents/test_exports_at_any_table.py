"""Exported tiers choose Python's moves at any table, in every client language.

Set EXPORT_POSITIONS=10000 to hold the exports to that many positions of a four-seat game.
"""

import json
import os
import re
from dataclasses import replace
from functools import cache

import clients
import pytest
from clients import CLIENTS, ClientError
from networks import shared_dense

from ladderproof.agents import Table
from ladderproof.agents.core import read_manner
from ladderproof.agents.export import TARGETS
from ladderproof.agents.export.tier_data import tiers_data
from ladderproof.agents.export.vectors import vectors_text
from ladderproof.agents.networks import dense_search
from ladderproof.agents.networks.payoff import Payoff
from ladderproof.agents.simple.mcts import Search
from ladderproof.agents.simple.per_seat import PerSeat
from ladderproof.envs import make_game

FOUR_SEAT_POSITIONS = int(os.environ.get("EXPORT_POSITIONS", "200"))
POSITIONS_PER_BOARD = 30
FEAST = f"{CLIENTS}/feast.py:Feast"
TABLE = Table(weights={"gain": -0.3, "again": 0.2}, temperature=0.3)
FEW_REPLIES = 3
"""In the test of four seats, search gives up after so many replies, so that it often does."""

each_language = pytest.mark.parametrize("language", clients.PROGRAMS)


def in_manner(player, **keys):
    return player.in_manner(read_manner(keys, "the test"))


def feast_network():
    """Return the game, and a network for all its boards that values both wins and leads."""
    game, network = shared_dense(FEAST)
    payoff = Payoff(win=3072, margin=1024, usual=2500)
    return game, replace(network, payoff=payoff, temperature=0.3)


def feast_tiers():
    """Return the game, and tiers of every kind."""
    game, network = feast_network()
    for_score = replace(network, payoff=Payoff(win=0, margin=4096, usual=3000), simulations=5)
    never = {"0": [3, 4], "2": ["place 0"], "4": [9, "place 1"]}
    return game, {
        "table": TABLE.varied(1),
        "network": network.varied(2),
        "guided": replace(network, simulations=9, variety=1),
        "for score": for_score,
        "playouts": Search(12, 1),
        "noticing": in_manner(TABLE, noticing=1, never=never),
        "narrow": in_manner(network, noticing=0.8, sight=2, never=["place 1"], marks="easy"),
        "careful playouts": in_manner(Search(7), noticing=1),
        "seated": PerSeat((TABLE, Table(), network, Search(3), TABLE.varied(9))),
    }


def write_exports(folder, tiers, game, positions):
    """Write the vectors, with so many `positions` for each board, and the code in each language."""
    (folder / "tiers.vectors.json").write_text(vectors_text(tiers, game, positions))
    for language in clients.PROGRAMS:
        for ending, code in TARGETS[language].render(tiers, game).items():
            (folder / f"tiers{ending}").write_text(code, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def every_table(tmp_path_factory):
    game, tiers = feast_tiers()
    return write_exports(tmp_path_factory.mktemp("feast"), tiers, game, POSITIONS_PER_BOARD)


@cache
def compiled(language, folder):
    clients.need(language)
    return clients.compiled(language, folder, checks_types=False)


@each_language
def test_every_kind_of_tier_matches_at_every_table(every_table, language):
    game, tiers = feast_tiers()
    moves = len(tiers) * len(game.boards) * POSITIONS_PER_BOARD
    assert compiled(language, every_table)("check", "feast") == {"checked": moves, "skipped": 0}


def test_the_boards_differ_in_all_that_a_port_must_handle(every_table):
    """Without this, the ports could match by never meeting a kind of table."""
    game, tiers = feast_tiers()
    data = tiers_data(tiers, game)
    guided = {entry["board"]: entry for entry in data["tiers"][2]["boards"]}

    def boards(part, key):
        return {board for board, entry in guided.items() if entry[part][key]}

    assert boards("search", "exact") == {"open"}
    assert boards("seating", "simultaneous") == {"sealed"}
    assert boards("seating", "aimsAtScore") == {"coop", "alone"}
    encodings = {board: data["networks"][e["network"]]["encoding"] for board, e in guided.items()}
    assert encodings["blind"]["observation"] is None
    assert encodings["four"]["pairs"] == [["points"]]


@pytest.fixture(scope="module")
def four_seats(tmp_path_factory):
    """Return the folder of cheap tiers for four seats with secret hands, alone and in teams."""
    game, (_, network) = make_game(f"{CLIENTS}/feast.py:FourSeats"), feast_network()
    network = replace(network, boards={board: network.boards[board] for board in game.boards})
    tiers = {"table": in_manner(TABLE, noticing=0.3), "network": network}
    tiers |= {"guided": replace(network, simulations=2), "playouts": Search(4)}
    folder = tmp_path_factory.mktemp("four")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dense_search, "MOST_REPLIES", FEW_REPLIES)
        write_exports(folder, tiers, game, FOUR_SEAT_POSITIONS // len(game.boards))
    limit = rf"(MOST_REPLIES|MostReplies) = {dense_search.MOST_REPLIES}\b"
    for language in clients.PROGRAMS:
        file = folder / f"tiers{TARGETS[language].suffix}"
        code, count = re.subn(limit, rf"\1 = {FEW_REPLIES}", file.read_text(encoding="utf-8"))
        assert count == 1
        file.write_text(code, encoding="utf-8")
    return folder


@each_language
def test_four_seats_match_on_many_positions(four_seats, language):
    counts = compiled(language, four_seats)("check", "feast")
    assert counts == {"checked": 4 * FOUR_SEAT_POSITIONS, "skipped": 0}


@each_language
def test_a_client_asks_each_chooser_with_one_state_and_one_ply(every_table, language):
    """Python holds the earlier seats' choices, and counts each as a ply. The client has none."""
    game, tiers = feast_tiers()
    game, games, chance = game.on("sealed"), [], 987_654_321_987
    for tier in tiers.values():
        agent, state, moves = tier.agent(game), game.new_state(chance), []
        while (seat := state.to_move()) is not None:
            moves.append(agent.choose_action(state, seat, moves))
            state.play(moves[-1])
        games.append(moves)
    assert compiled(language, every_table)("play", chance) == {"games": games}


@each_language
def test_a_missing_or_idle_seat_is_refused(every_table, language):
    run = compiled(language, every_table)
    with pytest.raises(ClientError, match=r"0, 1, 2\]? choose at once: give the seat"):
        run("ask", "none")
    with pytest.raises(ClientError, match="seat 3 is not to move"):
        run("ask", 3)


def test_the_vectors_ask_every_seat_of_a_round(every_table):
    vectors = json.loads((every_table / "tiers.vectors.json").read_text())
    first_round = [c for c in vectors["positions"] if c["board"] == "sealed" and c["ply"] < 3]
    assert {(case["seat"], case["ply"]) for case in first_round} == {(0, 0), (1, 1), (2, 2)}
    assert vectors["format"] == 2


def test_json_carries_each_boards_seating_and_only_its_seats():
    game = make_game(FEAST)
    tiers = {"seated": PerSeat((in_manner(TABLE, never=[3]), *[Table()] * 4))}
    data = json.loads(TARGETS["json"].render(tiers, game)[".json"])
    entries = {entry["board"]: entry for entry in data["tiers"][0]["boards"]}
    assert data["format"] == 4
    assert entries["blind, seat 4"]["seating"] == {
        "sides": [[0, 3], [1], [2, 4]],
        "sideOf": [0, 1, 2, 0, 2],
        "pot": 6,
        "simultaneous": False,
        "aimsAtScore": False,
    }
    assert entries["four"]["manner"]["never"] == [[3]] * 4
    assert {"four, seat 3", "four, seat 4", "alone, seat 1"} & entries.keys() == {"four, seat 3"}
