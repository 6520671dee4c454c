"""Importing users' modules from the source that was read, and not from their files."""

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
    path: str
    text: str
    is_package: bool


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Serves users' modules under their own names, so a game and a bot share their classes."""

    def __init__(self) -> None:
        self.sources: dict[str, Source] = {}
        self.lock = threading.RLock()
        self._loaded: dict[str, str] = {}

    def offer(self, sources: dict[str, Source], roots: Sequence[str]) -> None:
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

    def forget(self, files: Iterable[Path]) -> None:
        """Drop the modules that came from these files, so that the next import runs them again."""
        paths = {os.path.normpath(file) for file in files}
        for name, module in list(sys.modules.items()):
            if getattr(getattr(module, "__spec__", None), "origin", None) in paths:
                del sys.modules[name]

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


IMPORTER = _Importer()
