"""`--help` follows the user's road, and the commands that play games take the same options."""

import dataclasses
import re

import pytest
import typer.main

from ladderproof.cli.app import HELP_SECTIONS, app
from ladderproof.cli.option_groups import ComputeOptions, JudgingOptions, PlayOptions

ROOT = typer.main.get_command(app)


def leaves(command, words=()):
    """Each command that can be run, by its words."""
    if not hasattr(command, "commands"):
        return {" ".join(words): command}
    return {
        name: leaf
        for word, child in command.commands.items()
        for name, leaf in leaves(child, (*words, word)).items()
    }


COMMANDS = leaves(ROOT)
JUDGING = ["tournament", "gate", "compare", "calibrate", "people"]
PLAYING = [*JUDGING, "exploit", "simulate", "tune", "sweep blend", "sweep weight", "sweep number"]
PLAYING += ["train hard", "train elite"]


def test_help_lists_every_command_once_under_a_heading(ladderproof):
    assert sorted(name for names in HELP_SECTIONS.values() for name in names) == sorted(
        ROOT.commands
    )
    text = ladderproof.output("--help")
    assert re.findall(r"(?m)^(\w[\w ]*):$", text) == ["Options", *HELP_SECTIONS]
    assert "..." not in text.partition("\n")[2]


def test_every_option_is_shown_and_its_help_is_a_sentence():
    def is_sentence(text):
        first = re.split(r"\. (?=[A-Z])", text)[0]
        return text[:1].isupper() and text.endswith(".") and len(first.split()) >= 4

    unhelpful = [
        (name, parameter.name)
        for name, command in COMMANDS.items()
        for parameter in command.params
        if parameter.hidden or not is_sentence(parameter.help or "")
    ]
    assert unhelpful == []


@pytest.mark.parametrize(
    ("commands", "group"),
    [(PLAYING, PlayOptions), ([*PLAYING, "build"], ComputeOptions), (JUDGING, JudgingOptions)],
)
def test_commands_of_one_kind_take_the_same_options(commands, group):
    wanted = {field.name for field in dataclasses.fields(group)}
    for name in commands:
        assert wanted - {parameter.name for parameter in COMMANDS[name].params} == set(), name


def test_a_ladder_may_be_named_either_way_but_not_twice(ladderproof):
    for line in (
        "tournament gone.toml",
        "tournament --ladder gone.toml",
        "gate --ladder gone.toml",
    ):
        assert "gone.toml: there is no such file" in ladderproof.refusal(line)
    assert "name the ladder once" in ladderproof.refusal("tournament a.toml --ladder b.toml")


def test_a_simulation_keeps_to_the_move_cap(ladderproof):
    ladderproof.output("simulate --board 8 --games 2 --move-cap 5 --no-plots --out run")
    moves = re.findall(r"(?m)^\d+\. ", ladderproof.output("replay run --number 0"))
    assert len(moves) == 5
