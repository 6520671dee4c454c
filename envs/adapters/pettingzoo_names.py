"""Finding the code of a PettingZoo env from its name."""

import pkgutil
import re
from pathlib import Path
from typing import Any

from ..core import InputError, import_extra, unknown
from ..user.code import Code, find_code

_FAMILIES = ("sisl", "butterfly", "atari", "classic")


def find_env(spec: str, folder: Path | None) -> tuple[str, Code]:
    """Return an env's full name and a reference to its code, or raise `InputError` if none is.

    `spec` is like `connect_four_v3`, `connect_four` or `my_env.py:env`. A file's path is relative
    to `folder`, or to the working folder for None.
    """
    zoo = import_extra("pettingzoo", "pettingzoo", "A PettingZoo game")
    if ":" in spec:
        code = find_code(spec, folder, "pettingzoo:my_env.py:env")
        return Path(spec.rpartition(":")[0]).name.removesuffix(".py"), code
    envs = _registered(zoo) if hasattr(zoo, "aec_registry") else _versioned_modules(zoo)
    wanted = re.split(r"[./]", spec)[-1].replace("-", "_")
    name = next((name for name in envs if wanted in (name, unversioned(name))), None)
    if name is None:
        raise InputError(unknown("PettingZoo env", spec, envs))
    return name, envs[name]


def unversioned(name: str) -> str:
    """Return an env's name without its version, such as `_v3`."""
    return re.sub(r"_v\d+$", "", name)


def _registered(zoo: Any) -> dict[str, Code]:
    """Return the envs in the registry of `zoo`, the pettingzoo module, by names like "go_v5"."""
    return {
        f"{spec.name}_v{spec.version}": Code(*spec.entry_point.split(":"))
        for spec in zoo.aec_registry.values()
        if str(spec.entry_point).startswith("pettingzoo.") and spec.namespace in _FAMILIES
    }


def _versioned_modules(zoo: Any) -> dict[str, Code]:
    """Return the envs by names like "go_v5", for a pettingzoo module `zoo` that has no registry."""
    return {
        module.name: Code(f"pettingzoo.{family}.{module.name}", "env")
        for family in _FAMILIES
        for module in pkgutil.iter_modules([str(Path(zoo.__path__[0]) / family)])
        if module.name != unversioned(module.name)
    }
