"""A command is written so that a shell, and then the command itself, read back what was meant."""

import shlex
import sys
from pathlib import Path

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from ladderproof.cli.app import app
from ladderproof.envs.core.commands import command_line, join_items, shell_line, split_items
from ladderproof.evaluation.ladders import ladder_command
from ladderproof.evaluation.ladders.commands import NOT_TAKEN, ONE_RUNS_OWN
from ladderproof.evaluation.ladders.ladder import Arguments

NAMES = st.text("ab ,\"'-\\=é", min_size=1, max_size=8).filter(lambda name: name == name.strip())


@given(st.lists(NAMES, min_size=1, max_size=4))
def test_a_list_keeps_its_items(names):
    assert split_items(join_items(names)) == names


def test_a_typed_list_may_be_loose():
    assert split_items(' 6, 8,,"Forest, night", 5" tall') == ["6", "8", "Forest, night", '5" tall']


def test_an_argument_that_begins_with_a_dash_is_not_taken_for_a_flag():
    assert command_line("exploit", "-Boss", seed=1) == "ladderproof exploit --seed 1 -- -Boss"
    assert command_line("replay", Path("-a"), first="-b") == "ladderproof replay ./-a --first=-b"


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"runs\hard\hard.toml", r"runs\hard\hard.toml"),
        ("game.py:Nim", "game.py:Nim"),
        ("--first=easy", "--first=easy"),
        ("T=1 (easy)", '"T=1 (easy)"'),
        ("it's", '"it\'s"'),
        ("6,8", '"6,8"'),
        ("R&D", '"R&D"'),
        ("-a.b", '"-a.b"'),
        ("", '""'),
        ('"Forest, night",Desert', '"""Forest, night"",Desert"'),
        ("my runs\\", r'"my runs\\"'),
    ],
)
def test_windows_gets_double_quotes(monkeypatch, word, written):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = shell_line([word])
    assert line == written


@pytest.mark.parametrize("words", NOT_TAKEN)
def test_a_suggestion_carries_every_argument_of_the_ladder_that_its_command_takes(words):
    command = typer.main.get_command(app)
    for word in words.split():
        command = command.commands[word]
    taken = {flag for parameter in command.params for flag in parameter.opts}
    for key in Arguments.__annotations__.keys() - {"path", *ONE_RUNS_OWN}:
        flag = "--set" if key == "options" else f"--{key.replace('_', '-')}"
        written = shlex.split(ladder_command(words, {key: ["value"]}))
        assert (flag in written) == (flag in taken), key
    assert ("a.toml" in ladder_command(words, {"path": "a.toml"})) == bool(
        taken & {"--ladder", "ladder_file"}
    )
