"""Users' Python, held as source so that it can travel to machines that lack their files."""

import ast
import hashlib
import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import re
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from .errors import InputError, unknown
from .limits import MAX_FILE_BYTES
from .text import decode

_OURS = Path(__file__).parents[1]
_NOT_THE_USERS = (
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    *(str(_OURS / package) for package in ("agents", "cli", "envs", "evaluation", "training")),
    "<",
)


class _Source(NamedTuple):
    path: str
    text: str
    is_package: bool


@dataclass(frozen=True)
class Code:
    """A name in a module, with every file of the user's project that the module imports."""

    module: str
    attribute: str
    sources: tuple[tuple[str, _Source], ...] = ()
    """By module name. Empty for an installed module, which workers must have too."""
    roots: tuple[str, ...] = ()

    @property
    def digest(self) -> str:
        """Changes with any edit to the source, and not with its place."""
        texts = sorted(source.text for _, source in self.sources)
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]

    def check_name(self) -> None:
        """Catch a misspelt name without running any of the code."""
        source, name = dict(self.sources).get(self.module), self.attribute.partition(".")[0]
        if source and not re.search(rf"\b{name}\b|import\s+\*", source.text):
            names = [node.name for node in _parse(source).body if isinstance(node, ast.FunctionDef)]
            raise InputError(f"{Path(source.path).name}: {unknown('name', name, names)}")

    def load(self) -> Any:
        """Import the module, once per process and version of the source, and find the name."""
        sources = dict(self.sources)
        label = Path(sources[self.module].path).name if sources else self.module
        with _IMPORTER.lock:
            _IMPORTER.offer(sources, self.roots)
            try:
                found = importlib.import_module(self.module)
            except (Exception, SystemExit) as error:
                raise blame(error, f"importing {label}") from error
        for name in self.attribute.split("."):
            if not hasattr(found, name):
                names = [key for key, value in vars(found).items() if callable(value)]
                raise InputError(f"{label}: {unknown('name', name, names)}")
            found = getattr(found, name)
        return found


def find_code(spec: str, folder: Path | None, example: str) -> Code:
    """The code that `file.py:Name` or `module:Name` means, seen from `folder`."""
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
    sources: dict[str, _Source] = {}
    _gather(place, [folder], sources)
    if place in sources:
        return Code(place, attribute, tuple(sources.items()), (str(folder),))
    top = place.partition(".")[0]
    if top in sources or (top not in sys.modules and not importlib.util.find_spec(top)):
        raise InputError(f"there is no module {place!r}, in {folder} or installed; check the name")
    return Code(place, attribute)


def code_in_file(file: Path, attribute: str, folder: Path) -> Code:
    """A name in a file, whose imports work as they would in a script or in its package."""
    source = _read(file)
    root = file.parent
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root = root.parent
    climbs = [n.level for n in ast.walk(_parse(source)) if isinstance(n, ast.ImportFrom)]
    if len(file.parents) > max(climbs, default=0) >= len(file.relative_to(root).parts):
        root = file.parents[max(climbs)]  # Relative imports in folders with no __init__.py.
    parts = file.relative_to(root).with_suffix("").parts
    module = ".".join(parts[:-1] if source.is_package and len(parts) > 1 else parts)
    roots = list(dict.fromkeys([root, file.parent, folder]))
    sources: dict[str, _Source] = {}
    _gather(module, roots, sources)
    if sources.get(module) != source:
        # The file's name is no module's name, or belongs to another module, like `select.py`.
        module = "_user_" + hashlib.sha256(bytes(file)).hexdigest()[:12]
        sources[module] = source
        for name in _imports(module, source):
            _gather(name, roots, sources)
    return Code(module, attribute, tuple(sources.items()), tuple(map(str, roots)))


def is_users_file(path: str) -> bool:
    return not path.startswith(_NOT_THE_USERS)


def blame(error: BaseException, doing: str) -> InputError:
    """An error in a user's code as one message, with the innermost line that is theirs."""
    if isinstance(error, InputError):
        return error
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if is_users_file(frame.filename)] or frames[1:]
    text = f"{doing} raised {type(error).__name__}" + (f": {error}" if str(error) else "")
    if not theirs:
        return InputError(text)
    frame = theirs[-1]
    line = f"\n    {frame.line}" if frame.line else ""
    return InputError(f"{frame.filename}, line {frame.lineno}: {text}{line}")


def _read(file: Path) -> _Source:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{file}: is over the limit of {MAX_FILE_BYTES >> 20} MB")
        return _Source(str(file), decode(file.read_bytes()), file.name == "__init__.py")
    except OSError as error:
        raise InputError(f"{file}: can't be read ({error.strerror})") from None


def _parse(source: _Source) -> ast.Module:
    try:
        return ast.parse(source.text, source.path)
    except (SyntaxError, ValueError) as error:
        line, reason = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise InputError(f"{source.path}, line {line}: is not valid Python: {reason}") from None


def _imports(module: str, source: _Source) -> Iterator[str]:
    """Every module that the source may import, inside functions too."""
    package = module.split(".") if source.is_package else module.split(".")[:-1]
    for node in ast.walk(_parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            name = ".".join([*base, *filter(None, [node.module])])
            yield from (f"{name}.{alias.name}" for alias in node.names)


def _gather(module: str, roots: Sequence[Path], found: dict[str, _Source]) -> None:
    """Add `module`, its packages and all that they import, as far as they lie under `roots`."""
    parent, _, last = module.rpartition(".")
    if parent:
        _gather(parent, roots, found)
        if parent not in found or not found[parent].is_package:
            return
    if module in found or not last.isidentifier():
        return
    places = [Path(found[parent].path).parent] if parent else roots
    source = _locate(last, places, top=not parent)
    if source and (parent or not _is_taken(module, source)):
        found[module] = source
        for name in _imports(module, source):
            _gather(name, roots, found)


def _locate(name: str, places: Sequence[Path], top: bool) -> _Source | None:
    for place in places:
        for file in (place / name / "__init__.py", place / f"{name}.py"):
            if file.is_file():
                return _read(file)
    for folder in (place / name for place in places):
        if folder.is_dir() and (not top or any(folder.rglob("*.py"))):
            return _Source(str(folder / "__init__.py"), "", True)
    return None


def _is_taken(module: str, source: _Source) -> bool:
    """Whether Python itself would give this name to another module than the project's."""
    if module in sys.stdlib_module_names or module == "ladderproof":
        return True
    if module in _IMPORTER.sources or module not in sys.modules:
        return False
    file = getattr(sys.modules[module], "__file__", None)
    return file is not None and Path(file).resolve() != Path(source.path).resolve()


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Serves users' modules under their own names, so a game and a bot share their classes."""

    def __init__(self) -> None:
        self.sources: dict[str, _Source] = {}
        self.lock = threading.RLock()
        self._loaded: dict[str, str] = {}

    def offer(self, sources: dict[str, _Source], roots: Sequence[str]) -> None:
        if sources and self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        # For what reading the source can't find: compiled modules and imports by computed name.
        sys.path += [root for root in roots if root not in sys.path]
        if any(self.sources.get(name, source) != source for name, source in sources.items()):
            # A file was edited, or another project uses the name. Any module may hold the old one.
            for name in self.sources:
                sys.modules.pop(name, None)
            self._loaded.clear()
        self.sources |= sources

    def find_spec(self, fullname: str, path: Any, target: Any = None) -> Any:
        if (source := self.sources.get(fullname)) is None:
            return None
        spec = importlib.machinery.ModuleSpec(fullname, self, origin=source.path)
        spec.has_location = True
        if source.is_package:
            spec.submodule_search_locations = [str(Path(source.path).parent)]
        return spec

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        path, text, _ = self.sources[name]
        twin = self._loaded.get(path, name)
        if twin != name and twin in sys.modules and self.sources[twin].text == text:
            sys.modules[name] = sys.modules[twin]  # One file, as `rules` and as `envs.rules`.
            return
        self._loaded[path] = name
        linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))


_IMPORTER = _Importer()
