"""Where a hosted game's rules are, and the command that serves them."""

import os
import shlex
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomlkit

from ..core import InputError, relative
from ..io import Strict, digest, validate
from ..programs.command import Command, split_command, with_local_paths
from ..programs.listed_files import ListedFiles, common_folder, pack

MODULE, BOARDGAME, COMMAND = "module", "boardgame.io", "command"
_ENDINGS = ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"
_NODE_HOST = Path(__file__).with_name("node") / "host.mjs"
_EXAMPLE = '{ command = ["dotnet", "bin/MyGame.dll"] }'


class _Table(Strict):
    command: Command
    files: list[str] = []  # noqa: RUF012


@dataclass(frozen=True)
class Rules:
    kind: str
    words: tuple[str, ...]
    """The command; or a module's path from `home`, and the name that it exports."""
    home: Path
    listed: tuple[str, ...] = ()
    """Files of the rules that the user has named."""
    files: ListedFiles = field(default_factory=ListedFiles, compare=False)
    """All of the project's, once the host has said which they are."""
    digest: str = ""

    def __hash__(self) -> int:
        return hash(self.digest)  # A path's is slow, and each request looks its host up.

    @property
    def label(self) -> str:
        return shlex.join(self.words) if self.kind == COMMAND else self.words[0]

    def spec_from(self, folder: Path) -> str:
        """What names it in `folder`. A command would then run there, on the same files."""

        def moved(word: str) -> str:
            return relative(self.home / word, folder)

        if self.kind != COMMAND:
            module = f"{moved(self.words[0])}:{self.words[1]}"
            return f"{BOARDGAME}:{module}" if self.kind == BOARDGAME else module
        words = [moved(w) if self._is_file(w) and not Path(w).anchor else w for w in self.words]
        return table_spec({COMMAND: words, "files": [*map(moved, self.listed)]})

    def launch(self) -> tuple[list[str], Path, Path | None]:
        """The command, its folder, and what to remove afterwards."""
        folder, scratch = self.home, None
        if self.files.packed and (scratch := self.files.unpack()[1]):
            folder = scratch / self.home.relative_to(self.files.folder)
            folder.mkdir(parents=True, exist_ok=True)
        if self.kind == COMMAND:
            return list(self.words), folder, scratch
        # A copy of the project has no packages, so they come from the original, or the worker's.
        places = (self.home / self.words[0]).parent, Path.cwd()
        return ["node", str(_NODE_HOST), self.kind, *self.words, *map(str, places)], folder, scratch

    def made_of(self, reported: Sequence[str], extras: Sequence[str]) -> "Rules":
        """`reported` are the rules' files. `extras` must go with them, and don't count as rules."""
        named = [word for word in self.words[self.kind == COMMAND :] if self._is_file(word)]
        named += [word for word in self.words[:1] if self._is_file(word) and not Path(word).anchor]
        files = [os.path.normpath(self.home / name) for name in (*reported, *named)]
        packages = [name for name in files if "node_modules" in Path(name).parts]
        own = [name for name in files if name not in packages]
        root = common_folder(self.home, map(Path, own))
        listed = [str(self.home / pattern) for pattern in self.listed]
        packed = pack(root, [*own, *listed], [str(self.home / name) for name in extras])
        whole = digest([packed.listed, pack(root, packages).listed])
        return replace(self, files=packed, digest=whole)

    def _is_file(self, word: str) -> bool:
        return os.path.isfile(self.home / word)  # noqa: PTH113


def table_spec(keys: Any) -> str:
    """A ladder's `game = { command = … }` as a name. With `files`, that is this very text."""
    given = validate(_Table, keys, "")
    if not given.files:
        return f"{COMMAND}:{shlex.join(given.command)}"
    table = tomlkit.inline_table()
    table.update(given.model_dump())
    return table.as_string()


def find_rules(spec: str, folder: Path) -> Rules | None:
    """The rules that `spec` names from `folder`, or None if it is no hosted game's name."""
    kind, _, rest = (part.strip() for part in spec.partition(":"))
    if kind == COMMAND or spec.lstrip().startswith("{"):
        try:
            keys = (
                {COMMAND: split_command(rest)}
                if kind == COMMAND
                else tomllib.loads(f"_ = {spec}")["_"]
            )
        except ValueError as error:
            raise InputError(f"{spec}: {error}: write it like {_EXAMPLE}") from None
        table = validate(_Table, keys, "")
        return Rules(
            COMMAND, tuple(with_local_paths(table.command, folder)), folder, tuple(table.files)
        )
    kind, rest = (BOARDGAME, rest) if kind == BOARDGAME else (MODULE, spec)
    place, _, name = (part.strip() for part in rest.rpartition(":"))
    if place.lower().endswith(".cs") or name.lower().endswith(".cs"):
        raise InputError(
            f"{spec}: C# is compiled first, and named by its command, as in {_EXAMPLE}: "
            "`ladderproof init --language csharp` writes such a project"
        )
    if name.lower().endswith(_ENDINGS) or (
        kind == BOARDGAME and not place.lower().endswith(_ENDINGS)
    ):
        example = "boardgame.io:game.mjs:MyGame" if kind == BOARDGAME else f"{name}:MyGame"
        raise InputError(
            f"{spec!r} should be a file, a colon and the name that it exports: {example}"
        )
    if not place.lower().endswith(_ENDINGS):
        return None
    file = folder / place.replace("\\", "/")
    if "\0" in spec or not file.is_file():
        language = "typescript" if "ts" in file.suffix.lower() else "javascript"
        raise InputError(
            f"{file}: there is no such file; check the path, or start from a game that works with "
            f"`ladderproof init --language {kind if kind == BOARDGAME else language}`"
        )
    return Rules(kind, (relative(file, folder), name), folder)
