"""The rules of docs/developing.md that the import contracts can't express."""

import re
from collections import Counter

from own_projects import ROOT

from ladderproof.envs.registry import BUILT_IN

ABOVE_ENVS = ("agents", "evaluation", "training", "cli")
SOURCE = [file for top in ("envs", *ABOVE_ENVS) for file in (ROOT / top).rglob("*.py")]


def test_no_folder_lists_more_than_15_modules():
    counts = Counter(file.parent for file in SOURCE if file.name != "__init__.py")
    assert {folder: count for folder, count in counts.items() if count > 15} == {}


def test_nothing_above_envs_names_a_game():
    game = re.compile("|".join(name.replace("-", ".?") for name in BUILT_IN), re.IGNORECASE)
    files = [
        file for top in ABOVE_ENVS for file in (ROOT / top).rglob("*.*") if file.suffix != ".pyc"
    ]
    assert [file for file in files if game.search(file.read_text(encoding="utf-8"))] == []
