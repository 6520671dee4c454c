"""Commands and paths as Windows has them mean the same on every system."""

from pathlib import Path, PureWindowsPath

import pytest

from ladderproof.envs.hosted.rules import command_table_spec, find_rules
from ladderproof.envs.programs.listed_files import common_folder, pack


@pytest.mark.parametrize(
    "words",
    [
        ("mono", r"bin\Rules.exe"),
        (r"C:\Program Files\Mono\bin\mono.exe", r"\\server\games\Rules.exe", "--data=D:\\"),
        ("lua", "Ann's #1.lua", 'say "hi"', ""),
    ],
)
def test_a_command_keeps_its_words_through_its_name(tmp_path, words):
    assert find_rules(command_table_spec({"command": words}), tmp_path).words == words


def test_a_typed_command_keeps_its_backslashes(tmp_path):
    line = r'command:"C:\Program Files\Mono\mono.exe" --debug bin\Rules.exe'
    words = (r"C:\Program Files\Mono\mono.exe", "--debug", r"bin\Rules.exe")
    assert find_rules(line, tmp_path).words == words


def test_a_project_from_windows_finds_its_files_here(tmp_path):
    (rules := tmp_path / "bin" / "Rules.exe").parent.mkdir()
    rules.write_text("rules")
    _, program, pattern = find_rules(r"command:mono bin\Rules.exe \d+", tmp_path).words
    assert (tmp_path / program, pattern) == (rules, r"\d+")
    assert [Path(file.name) for file in pack(tmp_path, [r"bin\*.exe"]).packed] == [
        Path("bin/Rules.exe")
    ]


def test_files_on_another_drive_have_no_say_in_the_projects_folder():
    home = PureWindowsPath(r"D:\games\duel\ladders")
    files = [r"d:\Games\duel\bin\Rules.dll", r"C:\dotnet\System.dll", r"\\server\share\Cards.dll"]
    assert common_folder(home, map(PureWindowsPath, files)) == PureWindowsPath(r"D:\games\duel")
    assert common_folder(home, map(PureWindowsPath, files[1:])) == home
