"""The games that `init --language` starts from, which are the examples themselves."""

from pathlib import Path
from typing import NamedTuple

from ...envs.core import InputError, unknown
from ...envs.core.commands import command_line
from ...envs.io import read_bytes, write_output

_ROOT = Path(__file__).parents[2]


class _Starter(NamedTuple):
    """An example game in one language, with what its commands need."""

    files: str
    """The paths from the package's root, with spaces between. The first holds the rules."""
    game: str
    """The name by which commands find the game."""
    export_target: str
    setup_command: str = ""
    """The command that must be run before Ladderproof can play the game."""
    page_command: str = ""
    """The command that makes the starter's page playable, once the tiers are built."""


STARTERS = {
    "python": _Starter("examples/kalah/kalah.py", "kalah.py:Kalah", "typescript"),
    "javascript": _Starter("examples/reversi/reversi.mjs", "reversi.mjs:Reversi", "typescript"),
    "typescript": _Starter(
        "examples/web/rules.ts examples/web/play.ts examples/web/board.ts examples/web/log.ts "
        "examples/web/index.html",
        "rules.ts:MyGame",
        "typescript",
        "npm install --save-dev esbuild",
        "npx esbuild play.ts --bundle --outfile=play.js",
    ),
    "boardgame.io": _Starter(
        "examples/boardgame_io/game.mjs",
        "boardgame.io:game.mjs:Harvest",
        "typescript",
        "npm install boardgame.io",
    ),
    "csharp": _Starter(
        "examples/csharp/Kalah.cs examples/csharp/Program.cs examples/csharp/Rules.csproj "
        "envs/hosted/csharp/LadderproofHost.cs",
        "command:dotnet bin/Rules.dll",
        "csharp",
        "dotnet build -c Release -o bin",
    ),
}


def write_starter_game(language: str, folder: Path, force: bool = False) -> str:
    """Copy the example game in `language` into `folder`, and return a message on what to do next.

    If a file is in the way, raise `InputError`, or with `force` move it aside.
    """
    if (language := language.lower()) not in STARTERS:
        raise InputError(f"--language: {unknown('language', language, STARTERS)}")
    starter = STARTERS[language]
    files = {folder / Path(name).name: _ROOT / name for name in starter.files.split()}
    for path in files:
        if path.exists() and not force:
            raise InputError(
                f"{path}: is already there; choose another folder with --out, or add --force to "
                "set it aside"
            )
    for path, source in files.items():
        write_output(path, read_bytes(source))
    steps = {
        starter.setup_command: "",
        command_line("check-game", starter.game): "after each change to the rules",
        command_line(
            "build", starter.game, to=starter.export_target
        ): "train, prove and export four tiers",
        starter.page_command: "then open index.html, and play them",
        command_line("init", starter.game): "or write a ladder of your own",
    }
    width = max(map(len, steps))
    lines = [
        f"  {step:{width}}  {why and '# '}{why}".rstrip() for step, why in steps.items() if step
    ]
    place = "" if folder.resolve() == Path.cwd() else f", in {folder}"
    return "\n".join([f"Wrote {', '.join(map(str, files))}. Next{place}:", *lines])
