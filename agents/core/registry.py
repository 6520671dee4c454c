"""A registry of plug-ins, such as kinds of player, each of which is one module of a package."""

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
        """Register the value named `attribute` in each module of `package`."""
        self._package, self._attribute = package, attribute

    def __iter__(self) -> Iterator[str]:
        """Yield the names of the package's modules, without importing them."""
        modules = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        return (module.name for module in modules)

    def __getitem__(self, name: str) -> Entry:
        """Import the module `name`, and return the value that it offers."""
        return vars(importlib.import_module(f"{self._package}.{name}"))[self._attribute]
