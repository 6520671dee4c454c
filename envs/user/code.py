"""Users' Python, held as source so that it can travel to machines that lack their files."""

import ast
import hashlib
import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core import InputError, relative_path, unknown
from ..io import read_bytes
from .blame import attempt, is_users_file
from .data_files import forget_edited, record_for
from .importer import IMPORTER, Source
from .opened_files import watch_opened_files
from .watchdog import guard_process


@dataclass(frozen=True)
class Code:
    """A name in a module, with every file of the user's project that the module imports."""

    module: str
    attribute: str
    sources: tuple[tuple[str, Source], ...] = ()
    """These pair each module's name with its source.

    There are none for an installed module, which workers must have installed too.
    """
    roots: tuple[str, ...] = ()
    """The project's imports start from these folders."""

    @property
    def digest(self) -> str:
        """Return a hash that changes with any edit to the source, and not with the files' place."""
        texts = sorted(source.text for _, source in self.sources)
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]

    def spec_from(self, folder: Path) -> str:
        """Return the text, such as `game.py:MyGame`, that names this code from `folder`."""
        source = dict(self.sources).get(self.module)
        return f"{relative_path(source.path, folder) if source else self.module}:{self.attribute}"

    def check_name(self) -> None:
        """Raise `InputError` if the source never mentions `attribute`, without running it."""
        source, name = dict(self.sources).get(self.module), self.attribute.partition(".")[0]
        if source and not re.search(rf"\b{name}\b|import\s+\*", source.text):
            names = [node.name for node in _parse(source).body if isinstance(node, ast.FunctionDef)]
            raise InputError(f"{Path(source.path).name}: {unknown('name', name, names)}")

    def load(self) -> Any:
        """Import the module, unless this version is loaded, and return its object `attribute`.

        This also starts the watchdog on users' code, and the recording of data files that it opens.
        """
        guard_process()
        sources = dict(self.sources)
        label = Path(sources[self.module].path).name if sources else self.module
        with IMPORTER.lock:
            if sources:
                watch_opened_files()
                files = (Path(source.path) for source in sources.values())
                record_for(self.digest, Path(sources[self.module].path).parent, files)
            IMPORTER.offer(sources, self.roots)
            found = attempt(f"importing {label}", importlib.import_module, self.module)
        for name in self.attribute.split("."):
            if not hasattr(found, name):
                names = [key for key, value in vars(found).items() if callable(value)]
                raise InputError(f"{label}: {unknown('name', name, names)}")
            found = getattr(found, name)
        return found


def forget_edited_rules() -> None:
    """Unload any game's modules whose data files were edited after import, so they load afresh."""
    with IMPORTER.lock:
        for record in forget_edited():
            IMPORTER.forget({*record.code, *(record.home / name for name in record.digests)})


def find_code(spec: str, folder: Path | None, example: str) -> Code:
    """Return the code that `file.py:Name` or `module:Name` means, seen from `folder`.

    Raise `InputError` if there is none. `example` is a well-formed name for its message.
    """
    place, _, attribute = (part.strip() for part in spec.rpartition(":"))
    if not place or not all(part.isidentifier() for part in attribute.split(".")):
        raise InputError(f"{spec!r} should be a file or module, a colon and a name: {example}")
    folder = (folder or Path()).resolve()
    if place.lower().endswith(".py"):
        file = folder / place.replace("\\", "/")
        if "\0" in place or not file.is_file():
            raise InputError(f"{file}: there is no such file; check the path")
        return code_in_file(file.resolve(), attribute, folder)
    if not all(part.isidentifier() for part in place.split(".")):
        raise InputError(f"{place!r} is neither a .py file nor a module's name: {example}")
    sources: dict[str, Source] = {}
    _gather_sources(place, [folder], sources)
    if place in sources:
        return Code(place, attribute, tuple(sources.items()), (str(folder),))
    top = place.partition(".")[0]
    if top in sources or (top not in sys.modules and not importlib.util.find_spec(top)):
        raise InputError(f"there is no module {place!r}, in {folder} or installed; check the name")
    return Code(place, attribute)


def code_in_file(file: Path, attribute: str, folder: Path) -> Code:
    """Return the `Code` for `attribute` in `file`, with all of the project that the file imports.

    Imports are looked for in the root of the file's package, beside the file, and in `folder`.
    """
    source = _read_source(file)

    # Find the folder from which the file's package is imported.
    root = file.parent
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root = root.parent
    relative_levels = [n.level for n in ast.walk(_parse(source)) if isinstance(n, ast.ImportFrom)]
    if len(file.parents) > max(relative_levels, default=0) >= len(file.relative_to(root).parts):
        root = file.parents[max(relative_levels)]  # These folders have no __init__.py.

    # Name the module from there, and read all of the project that it imports.
    parts = file.relative_to(root).with_suffix("").parts
    module = ".".join(parts[:-1] if source.is_package and len(parts) > 1 else parts)
    roots = list(dict.fromkeys([root, file.parent, folder]))
    sources: dict[str, Source] = {}
    _gather_sources(module, roots, sources)
    if sources.get(module) != source:
        # The file's name is no module's name, or belongs to another module, like `select.py`.
        module = "_user_" + hashlib.sha256(bytes(file)).hexdigest()[:12]
        sources[module] = source
        for name in _imports(module, source):
            _gather_sources(name, roots, sources)
    return Code(module, attribute, tuple(sources.items()), tuple(map(str, roots)))


def _read_source(file: Path) -> Source:
    """Return a Python file's source, or raise `InputError` if it can't be decoded."""
    data = read_bytes(file)
    try:
        return Source(str(file), importlib.util.decode_source(data), file.name == "__init__.py")
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{file}: Python can't read it ({error}): save it as UTF-8") from None


def _parse(source: Source) -> ast.Module:
    """Return the source's syntax tree, or raise `InputError` with the line that is not valid."""
    try:
        return ast.parse(source.text, source.path)
    except (SyntaxError, ValueError) as error:
        line, reason = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise InputError(f"{source.path}, line {line}: is not valid Python: {reason}") from None


def _imports(module: str, source: Source) -> Iterator[str]:
    """Yield the name of every module that the source may import, inside functions too.

    `module` is the source's own name, against which relative imports are resolved.
    """
    package = module.split(".") if source.is_package else module.split(".")[:-1]
    for node in ast.walk(_parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            name = ".".join([*base, *filter(None, [node.module])])
            yield from (f"{name}.{alias.name}" for alias in node.names)


def _gather_sources(module: str, roots: Sequence[Path], found: dict[str, Source]) -> None:
    """Add to `found` the module, its packages and all that they import from under `roots`."""
    parent, _, last = module.rpartition(".")
    if parent:
        _gather_sources(parent, roots, found)
        if parent not in found or not found[parent].is_package:
            return
    if module in found or not last.isidentifier():
        return
    places = [Path(found[parent].path).parent] if parent else roots
    source = _locate_source(last, places, top=not parent)
    if source and (parent or not _is_name_taken(module, source)):
        found[module] = source
        for name in _imports(module, source):
            _gather_sources(name, roots, found)


def _locate_source(name: str, places: Sequence[Path], top: bool) -> Source | None:
    """Return the source of the module or package `name` in one of these folders, or None.

    A folder with no `__init__.py` counts as an empty package. If `top` is set, which means that
    `name` is in no package, such a folder must also hold some Python file.
    """
    for place in places:
        for file in (place / name / "__init__.py", place / f"{name}.py"):
            if file.is_file():
                return _read_source(file)
    for folder in (place / name for place in places):
        if folder.is_dir() and (not top or any(folder.rglob("*.py"))):
            return Source(str(folder / "__init__.py"), "", True)
    return None


def _is_name_taken(module: str, source: Source) -> bool:
    """Return whether the name `module` already belongs to other code than `source`.

    That is so for the standard library, Ladderproof, and a module imported from another file.
    """
    if module in sys.stdlib_module_names or module == "ladderproof":
        return True
    if module in IMPORTER.sources or module not in sys.modules:
        return False
    file = getattr(sys.modules[module], "__file__", None)
    return file is not None and Path(file).resolve() != Path(source.path).resolve()


def as_portable_code(thing: Any) -> Any:
    """Return a class or function of the user's project as `Code`, so that workers need no file.

    Anything else, such as a class from a notebook or a library, is returned unchanged.
    """
    module = sys.modules.get(getattr(thing, "__module__", ""))
    name, file = getattr(thing, "__qualname__", ""), getattr(module, "__file__", None)
    if module is None or module.__name__ == "__main__" or getattr(module, name, None) is not thing:
        return thing  # cloudpickle sends these by value.
    if not file or not file.endswith(".py") or not is_users_file(file):
        return thing
    return code_in_file(Path(file).resolve(), name, Path.cwd())
