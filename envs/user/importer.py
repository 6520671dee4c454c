"""Importing users' modules from source text that was read earlier, and not from the disk."""

import importlib.abc
import importlib.machinery
import linecache
import os
import sys
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple


class Source(NamedTuple):
    """The text of one module, and the file that it was read from."""

    path: str
    text: str
    is_package: bool


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """An import hook that serves users' modules from their stored source.

    Modules keep their own names, so that a game and a bot share their classes.
    """

    def __init__(self) -> None:
        """Begin with no modules to serve."""
        self.sources: dict[str, Source] = {}
        self.lock = threading.RLock()
        self._names_by_path: dict[str, str] = {}

    def offer(self, sources: dict[str, Source], roots: Sequence[str]) -> None:
        """Make the modules in `sources`, which is by module name, importable.

        The folders `roots` are added to `sys.path`. If any name now has another source than before,
        every module that this hook has served is unloaded.
        """
        if sources and self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        # Reading the source can't find compiled modules, or imports by a computed name.
        sys.path += [root for root in roots if root not in sys.path]
        if any(self.sources.get(name, source) != source for name, source in sources.items()):
            # A file was edited, or another project uses the name. Any module may hold the old one.
            for name in self.sources:
                sys.modules.pop(name, None)
            self._names_by_path.clear()
        self.sources |= sources

    def forget(self, files: Iterable[Path]) -> None:
        """Drop the modules that came from these files, so that the next import runs them again."""
        paths = {os.path.normpath(file) for file in files}
        for name, module in list(sys.modules.items()):
            if getattr(getattr(module, "__spec__", None), "origin", None) in paths:
                del sys.modules[name]

    def find_spec(self, fullname: str, path: Any, target: Any = None) -> Any:
        """Return how to import a module that has been offered, or None for any other."""
        if (source := self.sources.get(fullname)) is None:
            return None
        spec = importlib.machinery.ModuleSpec(fullname, self, origin=source.path)
        spec.has_location = True
        if source.is_package:
            spec.submodule_search_locations = [str(Path(source.path).parent)]
        return spec

    def exec_module(self, module: ModuleType) -> None:
        """Run a module's stored source, unless the same file is loaded under another name."""
        name = module.__name__
        path, text, _ = self.sources[name]
        earlier_name = self._names_by_path.get(path, name)
        if (
            earlier_name != name
            and earlier_name in sys.modules
            and self.sources[earlier_name].text == text
        ):
            # One file may be imported both as `rules` and as `envs.rules`.
            sys.modules[name] = sys.modules[earlier_name]
            return
        self._names_by_path[path] = name
        linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))


IMPORTER = _Importer()
