"""Finding the game in a boardgame.io project, and writing its glue.

The *glue* is a file beside the author's, which exports their game with a `ladderproof` key.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..core import InputError, relative_path
from ..core.commands import command_line
from ..heartbeat import heartbeat
from ..io import read_bytes, write_output
from .host import Host
from .rules import BOARDGAME, SCRIPT_ENDINGS, SURVEY, Rules, find_rules

_GLUE_MARK = ".ladderproof"
_NOT_SOURCES = re.compile(r"node_modules|build|dist|out|public|coverage|runs|__\w+__|\..*")
"""No folder with such a name holds an author's own source."""
_NOT_RULES = re.compile(r"\.(test|spec|stories|d|min|ladderproof|boardgame|bots)\.")
_DEFINES_MOVES = re.compile(rb"(?m)[{,]\s*(//.*\s*|/\*.*\*/\s*)*(moves|phases)\s*[:,}]")
_DEFINES_GAME = re.compile(rb"\b(setup|endIf)\b")
_PLAYER_LIMIT = re.compile(rb"\b(m(?:in|ax)Players)\W{1,4}(\d+)")
_MOST_FILES_LOADED = 6
"""With more files than this that seem to define games, the author is asked to name one."""
_SURVEY_CALLS = 20
"""Playing with a game may take as long as this many calls of the rules are allowed."""
_GLUE = """\
// This file tells Ladderproof how to play the game in {file}, and is yours to edit.
// `ladderproof init` guessed it by playing. See docs/guides/boardgame-io.md for the keys.{no_check}
import {imported} from {path};
{helpers}
const ladderproof = {{
{lines}}};

// boardgame.io's Local() makes bots only for a game that has an `ai`.
export const {name} = {{ ...game, ai: {{ ...game.ai }}, ladderproof }};
"""
_RANGE = "\nconst range = (length) => Array.from({ length }, (_, index) => index);\n"


@dataclass(frozen=True)
class WebGame:
    """A boardgame.io game as its author wrote it."""

    file: Path
    export: str
    has_key: bool
    """Whether it has a `ladderproof` key of its own."""
    lists_moves: bool

    @property
    def spec(self) -> str:
        """The name by which commands find it."""
        return _spec(self.file, self.export)

    @property
    def glue_file(self) -> Path:
        """The file for its glue, which is in its own language, so that its bundler takes it."""
        ending = self.file.suffix.lower().removesuffix("x").replace(".cjs", ".mjs")
        return self.file.with_name(f"{self.file.stem}{_GLUE_MARK}{ending}")


def find_web_game(name: str | None) -> WebGame | None:
    """Return the boardgame.io game that `init` was asked for, or None if it is another kind.

    `name` may be a game's full name, or only its file. Without one, the game is sought in the
    current folder, if that is a project that uses boardgame.io.
    """
    if name is None:
        package = Path("package.json")
        is_project = package.is_file() and b'"boardgame.io"' in read_bytes(package)
        return _only_game_in([*_likely_files(Path())], "this project") if is_project else None
    file = Path(name.removeprefix(f"{BOARDGAME}:"))
    if file.suffix.lower() in SCRIPT_ENDINGS and file.is_file():
        return _only_game_in([file], str(file))
    rules = find_rules(name, Path.cwd()) if name.startswith(f"{BOARDGAME}:") else None
    return rules and _described(Path(rules.words[0]), rules.words[1])


def _likely_files(project: Path) -> Iterator[Path]:
    """Yield the project's source files that seem to define a game."""
    for folder, inner, names in os.walk(project):
        inner[:] = sorted(name for name in inner if not _NOT_SOURCES.fullmatch(name))
        for file in (Path(folder, name) for name in sorted(names) if not _NOT_RULES.search(name)):
            source = read_bytes(file) if file.suffix.lower() in SCRIPT_ENDINGS else b""
            if _DEFINES_GAME.search(source) and _DEFINES_MOVES.search(source):
                yield file


def _only_game_in(files: list[Path], place: str) -> WebGame:
    """Return the one game that these files export, or raise `InputError`. `place` names them."""
    if len(files) > _MOST_FILES_LOADED:
        raise _several_games(place, files)
    found, failure = [], None
    for file in files:
        try:
            with _survey(file, "") as host:
                found += [(file, name) for name in (host.start().model_extra or {})["games"]]
        except InputError as error:
            failure = failure or error
    if len(found) == 1:
        return _described(*found[0])
    if found:
        raise _several_games(place, [_spec(*each) for each in found])
    example = command_line("init", f"{BOARDGAME}:src/Game.js:MyGame")
    raise failure or InputError(
        f"{place} exports no boardgame.io game that we can find: name the file and what it "
        f"exports, as in  {example}"
    )


def _several_games(place: str, choices: Sequence[str | Path]) -> InputError:
    """Return the error that gives a command for each of the games, or files, to choose from."""
    commands = "".join(f"\n  {command_line('init', choice)}" for choice in choices)
    return InputError(f"{place} has several games, so choose one:{commands}")


def _described(file: Path, export: str) -> WebGame:
    """Load the game that `file` exports under this name, and return what it is like."""
    with _survey(file, export) as host:
        traits = host.start().model_extra or {}
    return WebGame(file, export, traits["hasKey"], traits["listsMoves"])


@contextmanager
def _survey(file: Path, export: str) -> Iterator[Host]:
    """Give a host that surveys what `file` exports under this name, or with "" lists its games."""
    host = Host(Rules(SURVEY, (relative_path(file, Path.cwd()), export), Path.cwd()))
    try:
        yield host
    finally:
        host.stop()


def write_glue(game: WebGame, force: bool) -> tuple[str, int]:
    """Play with `game`, and write its glue. Return that one's name, and its number of doubts.

    If the file is there already, raise `InputError`, or with `force` move it aside.
    """
    path = game.glue_file
    name = "Game" if game.export in ("default", "game", "range") else game.export
    if path.exists() and not force:
        raise InputError(
            f"{path}: is already there; add --force to guess it anew, or write a ladder for it "
            f"with  {command_line('init', _spec(path, name))}"
        )
    with heartbeat(f"Playing with {game.export}"), _survey(game.file, game.export) as host:
        guess = host.ask({"type": "glue", "players": _stated_players(game.file)}, _SURVEY_CALLS)
    lines, is_typed = "".join(f"{line}\n" for line in guess["lines"]), "ts" in path.suffix
    text = _GLUE.format(
        file=json.dumps(game.file.name)[1:-1],
        no_check="\n// @ts-nocheck" * is_typed,
        imported="game" if game.export == "default" else _named_import(game.export),
        path=json.dumps(f"./{game.file.stem if is_typed else game.file.name}"),
        helpers=_RANGE * ("range(" in lines),
        lines=lines,
        name=name,
    )
    write_output(path, text)
    return _spec(path, name), guess["doubts"]


def _named_import(export: str) -> str:
    """Return the part of an import statement that takes `export` under the name `game`."""
    return "{ game }" if export == "game" else f"{{ {export} as game }}"


def _stated_players(file: Path) -> dict[str, int]:
    """Return any `minPlayers` and `maxPlayers` in the files beside `file`, as a lobby has them."""
    beside = [each for each in sorted(file.parent.iterdir()) if each.suffix in SCRIPT_ENDINGS]
    sources = (read_bytes(each) for each in beside if not _NOT_RULES.search(each.name))
    limits = (limit for source in sources for limit in _PLAYER_LIMIT.findall(source))
    return {key.decode(): int(count) for key, count in limits}


def _spec(file: Path, export: str) -> str:
    """Return the name by which commands find the game that `file` exports."""
    return f"{BOARDGAME}:{file.as_posix()}:{export}"
