"""Things that are added by adding one file."""

import importlib
import pkgutil
from collections.abc import Iterator
from typing import Generic, TypeVar

Entry = TypeVar("Entry")


class Registry(Generic[Entry]):
    """The modules of a package by name, each of which offers one `attribute`.

    A module is imported only when it is asked for, so nobody pays for another's libraries.
    """

    def __init__(self, package: str, attribute: str) -> None:
        self._package, self._attribute = package, attribute

    def __iter__(self) -> Iterator[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        return (module.name for module in modules)

    def __getitem__(self, name: str) -> Entry:
        return vars(importlib.import_module(f"{self._package}.{name}"))[self._attribute]
