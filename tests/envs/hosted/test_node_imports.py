"""What rules in JavaScript may import without esbuild, and the advice for the rest."""

from pathlib import Path

import pytest
from own_projects import need_node, write

from ladderproof.envs import make_game
from ladderproof.envs.core import random_walk
from ladderproof.envs.core.errors import InputError

RULES = """
class Pile {
  left = SIZE;
  toMove() { return this.left ? this.left % 2 : null; }
  legalActions() { return [1]; }
  play() { this.left--; }
  winner() { return 0; }
}
export class Game { newState() { return new Pile(); } }
"""
OTHER_FILES = {
    "cards.json": '{ "size": 4 }',
    "lib/size.js": "export default 4;",
    "lib/marked.jsx": "export default 4;",
    "jsconfig.json": '{ "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["./*"] } } }',
}


def plies_with(first_lines):
    write(Path(), {"rules.js": first_lines + RULES, **OTHER_FILES})
    return max(random_walk(make_game("rules.js:Game").new_state(0), 0))


@pytest.mark.parametrize(
    "first_lines",
    [
        'import process from "node:process"; const SIZE = process.stdin.isTTY ? 0 : 4;',
        'import cards from "./cards.json"; const SIZE = cards.size;',
    ],
)
def test_node_alone_takes_process_and_json(ladderproof, first_lines):
    need_node()
    assert plies_with(first_lines) == 4


@pytest.mark.parametrize(
    "first_lines",
    [
        'import SIZE from "@/lib/size";',
        'import { size as SIZE } from "./cards.json";',
        'import SIZE from "./lib/marked";',
    ],
)
def test_the_advice_to_install_esbuild_works(ladderproof, first_lines):
    need_node()
    with pytest.raises(InputError, match="npm install --save-dev esbuild"):
        plies_with(first_lines)
    need_node(".")
    assert plies_with(first_lines) == 4
