"""Things that are added by adding one file."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from typing import TypeVar

Entry = TypeVar("Entry")


class Registry(Mapping[str, Entry]):
    """The modules of a package by name, each of which offers one `attribute`.

    A module is imported only when it is asked for, so nobody pays for another's libraries.
    """

    def __init__(self, package: str, attribute: str) -> None:
        self._package, self._attribute = package, attribute

    def __iter__(self) -> Iterator[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        return (module.name for module in modules)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return name in iter(self)

    def __getitem__(self, name: str) -> Entry:
        return vars(importlib.import_module(f"{self._package}.{name}"))[self._attribute]
