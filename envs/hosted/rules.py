"""Where a hosted game's rules are, and the command that serves them.

A *hosted* game's rules run in another process, its *host*. A *spec* is a game's name as a user
types it, such as `game.mjs:MyGame` or `command:dotnet bin/MyGame.dll`.
"""

import os
import shlex
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomlkit

from ..core import InputError, relative_path
from ..io import StrictModel, digest, validate
from ..programs.command import Command, split_command, with_local_paths
from ..programs.listed_files import ListedFiles, common_folder, pack

MODULE, BOARDGAME, COMMAND = "module", "boardgame.io", "command"
"""Rules are a module for our Node host, a boardgame.io game, or a command that is its own host."""
SURVEY = "survey"
"""A host of this kind plays with a boardgame.io game, to write its glue."""
SCRIPT_ENDINGS = ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"
_NODE_HOST = Path(__file__).with_name("node") / "host.mjs"
_EXAMPLE = '{ command = ["dotnet", "bin/MyGame.dll"] }'


class _CommandTable(StrictModel):
    """A ladder file's `game = { command = [...], files = [...] }`."""

    command: Command
    files: list[str] = []  # noqa: RUF012


@dataclass(frozen=True)
class Rules:
    """Where a hosted game's rules are, and how to start a host for them."""

    kind: str
    """This is `MODULE`, `BOARDGAME`, `COMMAND` or `SURVEY`."""
    words: tuple[str, ...]
    """These are the command's words, or else a module's path and the name that it exports."""
    home: Path
    """Paths start from this folder, and a command runs in it."""
    listed: tuple[str, ...] = ()
    """The user has named these files, or patterns, as parts of the rules."""
    files: ListedFiles = field(default_factory=ListedFiles, compare=False)
    """These are all of the project's files, once the host has said which they are."""
    digest: str = ""
    """This hash of the rules' files is empty until `with_files` has been called."""

    def __hash__(self) -> int:
        """Hash only the digest, since a path is slow to hash and each request looks its host up."""
        return hash(self.digest)

    @property
    def label(self) -> str:
        """Return the command, or the module's path, by which messages name the rules."""
        return shlex.join(self.words) if self.kind == COMMAND else self.words[0]

    def spec_from(self, folder: Path) -> str:
        """Return the spec that names these rules, with its paths relative to `folder`."""

        def from_folder(word: str) -> str:
            """Return `word`, which is a path relative to `home`, as a path relative to `folder`."""
            return relative_path(self.home / word, folder)

        if self.kind != COMMAND:
            module = f"{from_folder(self.words[0])}:{self.words[1]}"
            return f"{BOARDGAME}:{module}" if self.kind == BOARDGAME else module
        words = [
            from_folder(w) if self._is_file(w) and not Path(w).anchor else w for w in self.words
        ]
        return command_table_spec({COMMAND: words, "files": [*map(from_folder, self.listed)]})

    def launch(self) -> tuple[list[str], Path, Path | None]:
        """Return the host's command, the folder to run it in, and any folder to remove afterwards.

        This starts nothing. If the rules' files are missing or have changed on disk, it unpacks the
        stored ones into a scratch folder, which is the one to remove.
        """
        folder, scratch = self.home, None
        if self.files.packed and (scratch := self.files.unpack()[1]):
            folder = scratch / self.home.relative_to(self.files.folder)
            folder.mkdir(parents=True, exist_ok=True)
        if self.kind == COMMAND:
            return list(self.words), folder, scratch
        # A copy of the project has no packages, so they come from the original, or the worker's.
        places = (self.home / self.words[0]).parent, Path.cwd()
        return ["node", str(_NODE_HOST), self.kind, *self.words, *map(str, places)], folder, scratch

    def with_files(self, reported: Sequence[str], extras: Sequence[str]) -> "Rules":
        """Return a copy that holds the contents of the rules' files, for workers, and their digest.

        `reported` are the files that the host says make up the rules. `extras` are stored too, but
        don't count towards the digest.
        """
        arguments = self.words[1:] if self.kind == COMMAND else self.words
        named = [word for word in arguments if self._is_file(word)]
        # A program counts only if it is the project's own, and so has a relative path.
        named += [word for word in self.words[:1] if self._is_file(word) and not Path(word).anchor]
        files = [os.path.normpath(self.home / name) for name in (*reported, *named)]
        packages = [name for name in files if "node_modules" in Path(name).parts]
        own = [name for name in files if name not in packages]
        root = common_folder(self.home, map(Path, own))
        listed = [str(self.home / pattern) for pattern in self.listed]
        packed = pack(root, [*own, *listed], [str(self.home / name) for name in extras])
        rules_digest = digest([packed.content_digest, pack(root, packages).content_digest])
        return replace(self, files=packed, digest=rules_digest)

    def _is_file(self, word: str) -> bool:
        """Return whether a word of the command names a file, seen from `home`."""
        return os.path.isfile(self.home / word)  # noqa: PTH113


def command_table_spec(keys: Any) -> str:
    """Return the spec for a ladder file's `game = { command = … }`, given that table as `keys`.

    That is `command:WORDS`, or, if the table lists `files`, the table's own text in TOML.
    """
    given = validate(_CommandTable, keys, "")
    if not given.files:
        return f"{COMMAND}:{shlex.join(given.command)}"
    table = tomlkit.inline_table()
    table.update(given.model_dump())
    return table.as_string()


def find_rules(spec: str, folder: Path) -> Rules | None:
    """Return the rules that `spec` names from `folder`, or None if it names no hosted game."""
    kind, _, rest = (part.strip() for part in spec.partition(":"))
    if kind == COMMAND or spec.lstrip().startswith("{"):
        return _command_rules(spec, rest if kind == COMMAND else None, folder)
    kind, rest = (BOARDGAME, rest) if kind == BOARDGAME else (MODULE, spec)
    place, _, name = (part.strip() for part in rest.rpartition(":"))
    if place.lower().endswith(".cs") or name.lower().endswith(".cs"):
        raise InputError(
            f"{spec}: C# is compiled first, and named by its command, as in {_EXAMPLE}: "
            "`ladderproof init --language csharp` writes such a project"
        )
    is_script = place.lower().endswith(SCRIPT_ENDINGS)
    if name.lower().endswith(SCRIPT_ENDINGS) or (kind == BOARDGAME and not is_script):
        example = "boardgame.io:game.mjs:MyGame" if kind == BOARDGAME else f"{name}:MyGame"
        raise InputError(
            f"{spec!r} should be a file, a colon and the name that it exports: {example}"
        )
    if not is_script:
        return None
    file = folder / place.replace("\\", "/")
    if "\0" in spec or not file.is_file():
        language = "typescript" if "ts" in file.suffix.lower() else "javascript"
        raise InputError(
            f"{file}: there is no such file; check the path, or start from a game that works with "
            f"`ladderproof init --language {kind if kind == BOARDGAME else language}`"
        )
    return Rules(kind, (relative_path(file, folder), name), folder)


def _command_rules(spec: str, command: str | None, folder: Path) -> Rules:
    """Return the rules that a command serves, when it is run in `folder`.

    `command` is the text after "command:" in `spec`, or None if `spec` is an inline TOML table.
    """
    try:
        if command is None:
            keys = tomllib.loads(f"_ = {spec}")["_"]
        else:
            keys = {COMMAND: split_command(command)}
    except ValueError as error:
        raise InputError(f"{spec}: {error}: write it like {_EXAMPLE}") from None
    table = validate(_CommandTable, keys, "")
    words = tuple(with_local_paths(table.command, folder))
    return Rules(COMMAND, words, folder, tuple(table.files))
