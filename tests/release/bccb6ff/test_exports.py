"""Clients written against the exports of release bccb6ff work with today's.

An export may gain parts. It must still offer what it offered, and give the same answers.
"""

import lzma
import re
from pathlib import Path

import pytest
from clients import need

from ..test_files import assert_holds, read
from . import toolchains
from .pinned import RECORD, unpack

OFFERS = {
    ".ts": r"(?m)^export (?:function|const|type|interface|class) (\w+)",
    ".mjs": r"(?m)^export (?:function|const|class) (\w+)",
    # Public types, and their public members. Those of private classes stand further in.
    ".cs": r"(?m)^(?: {4}| {8})public (?:[^=({\n]*? )?(\w+)(?:<[\w, ]+>)?(?: *[({;=]|$| where)",
    ".gd": r"(?m)^(?:func|const) ([A-Za-z]\w*)",
}
"""By a file's ending, what finds the names that a client may use."""


@pytest.fixture
def export_again(ladderproof):
    """Run the release's export commands for a language, into the folder `new`."""

    def export(language):
        unpack(f"exports/{language}", "done/build/*.*", "clients")
        Path("cells.npz").write_bytes(lzma.decompress(toolchains.CELLS_ELITE.read_bytes()))
        if language == "typescript":
            need(language)
            toolchains.link_node_packages()
        for name, line in RECORD["exports"][language].items():
            ladderproof.output(f"{line} --out new/{name}")
        return sorted(Path("exports", language).glob("[!.]*"))

    return export


def offered(path):
    return set(re.findall(OFFERS[path.suffix], path.read_text(encoding="utf-8")))


@pytest.mark.parametrize("language", toolchains.ENDINGS)
def test_a_client_finds_the_same_names_and_gets_the_same_answers(export_again, language):
    for pinned in export_again(language):
        if pinned.suffix in OFFERS:
            assert offered(pinned), pinned
            assert offered(pinned) - offered(Path("new", pinned.name)) == set(), pinned
        else:
            assert_holds(read("new", pinned.name), read(pinned), but={"format"})
    need(language)
    assert toolchains.client_answers(language, "new") == RECORD["answers"][language]


def test_a_port_of_the_users_own_reads_the_same_json_and_vectors(export_again):
    files = export_again("json")
    assert len(files) == 6
    for pinned in files:
        assert_holds(read("new", pinned.name), read(pinned), but={"format"})


def test_an_unedited_export_is_replaced_and_not_set_aside(ladderproof):
    unpack("done/build/*.*", "done/build/export")
    ladderproof.output(
        "export --ladder done/build/ladder.toml --positions 1 --out done/build/export"
    )
    assert list(Path("done/build/export").glob("earlier-*")) == []
    assert len(read("done/build/export/tiers.vectors.json")["positions"]) == 2  # One a board.
