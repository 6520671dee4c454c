"""The TypeScript export's WebAssembly is its readable source, and changes no integer."""

import base64
import re
from dataclasses import replace

import clients
import pytest
from clients import CLIENTS, MODULES
from networks import random_network, shared_dense

from ladderproof.agents import Table
from ladderproof.agents.export import export, templates
from ladderproof.agents.networks.narrowing import narrowed
from ladderproof.agents.simple.per_board import PerBoard
from ladderproof.envs import make_game

COUNT_INSTANCES = """
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct: (made, given) => (globalThis.instance = new made(...given)),
});
process.on("exit", () => console.log(globalThis.instance ? "compiled" : "plain"));
"""
FORBID = 'WebAssembly.Module = function () { throw new Error("a content security policy"); };'


def test_the_compiled_module_is_what_its_source_gives(tmp_path):
    clients.need("typescript")
    (tmp_path / "layers.wat").write_text(templates("typescript", "layers.wat"))
    clients.output(MODULES / ".bin/wat2wasm", "layers.wat", folder=tmp_path)
    wanted = base64.b64encode((tmp_path / "layers.wasm").read_bytes()).decode()
    held = re.search(r"KERNELS_IN_WEBASSEMBLY =([^;]*);", templates("typescript", "layers.ts"))[1]
    assert re.sub(r'" \+|[\s"]', "", held) == wanted, f"put this in layers.ts: {wanted}"


def dense_tiers():
    game, network = shared_dense(f"{CLIENTS}/hands.py:Hands")
    narrow = {board: narrowed(dense, 8) for board, dense in network.boards.items()}
    return (
        game,
        {"wide": network, "narrow": replace(network, boards=narrow, simulations=4)},
        "hands",
    )


def convolutional_tiers():
    tier = PerBoard(Table(), {"4": random_network(gain=3)})
    return make_game("cell-division"), {"net": tier}, "none"


@pytest.mark.parametrize("tiers_of", [dense_tiers, convolutional_tiers])
def test_the_same_integers_come_with_and_without_it(tmp_path, tiers_of):
    clients.need("typescript")
    game, tiers, rules = tiers_of()
    export(tiers, game, "typescript", tmp_path / "tiers.ts", 40)
    node, program = clients.program("typescript", tmp_path, checks_types=False)
    found = []
    for before in ("", FORBID, "delete globalThis.WebAssembly;"):
        (tmp_path / "before.cjs").write_text(COUNT_INSTANCES + before)
        words = node, "-r", tmp_path / "before.cjs", program, "check", tmp_path, rules
        found.append(clients.output(*words).splitlines())
    counts = f'{{"checked":{40 * len(tiers) * len(game.boards)},"skipped":0}}'
    assert found == [[counts, "compiled"], [counts, "plain"], [counts, "plain"]]
