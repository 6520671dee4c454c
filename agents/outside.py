"""Your own AI as a player: a program, a Python function or an ONNX model."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictBool

from ..envs.core.errors import InputError
from ..envs.io.text import read_bytes
from ..envs.io.validation import Number, Strict, validate
from ..envs.user.code import Code, find_code, portable
from .core.player import Player
from .external.listed_files import pack
from .external.onnx_player import Onnx
from .external.program import DEFAULT_TIMEOUT, Function, Program

KINDS = ("command", "python", "onnx")
_MAX_SECONDS = 86_400
_MAX_MODEL_BYTES = 2 << 30


def _words(value: Any) -> Any:
    if isinstance(value, str):
        raise ValueError('should be a list, like ["node", "bot.js"], since no shell is used')
    if not isinstance(value, list | tuple):
        return value
    words = [str(word) if type(word) in (int, float) else word for word in value]
    if not words or words[0] == "" or any(isinstance(w, str) and "\0" in w for w in words):
        raise ValueError('should be a program and its arguments, like ["node", "bot.js"]')
    return words


def _paths(value: Any) -> Any:
    paths = [value] if isinstance(value, str) else value
    if isinstance(paths, list) and "" in paths:
        raise ValueError("a path is empty: name a file, a folder or a wildcard")
    return paths


class _Listed(Strict):
    files: Annotated[list[str], BeforeValidator(_paths)] = Field(default_factory=list)


class _Timed(_Listed):
    timeout: Number = Field(DEFAULT_TIMEOUT, gt=0, le=_MAX_SECONDS)
    startup: Number = Field(0, ge=0, le=_MAX_SECONDS)


class _Command(_Timed):
    command: Annotated[list[str], BeforeValidator(_words)]
    features: StrictBool = False


class _Python(_Timed):
    python: str | Callable[..., Any]


class _Onnx(_Listed):
    onnx: str
    temperature: Number = Field(0, ge=0)


def outside_player(entry: Mapping[str, Any], folder: Path, source: str) -> Player:
    """The player in a ladder's [[player]] section that has `command`, `python` or `onnx`.

    Paths are relative to `folder`, and `source` names the file and the player in errors.
    """
    kinds = [kind for kind in KINDS if kind in entry]
    if len(kinds) != 1:
        raise InputError(f"{source}: give exactly one of {', '.join(KINDS)}")
    if kinds == ["command"]:
        keys = validate(_Command, dict(entry), source)
        files = pack(folder, keys.files, keys.command, source)
        timing = {"timeout": keys.timeout, "startup": keys.startup}
        return Program(tuple(keys.command), keys.features, **timing, files=files, source=source)
    if kinds == ["python"]:
        return _function(entry, folder, source)
    keys = validate(_Onnx, dict(entry), source)
    try:
        model = read_bytes(folder / keys.onnx, _MAX_MODEL_BYTES)
    except InputError as error:
        raise InputError(f"{source}: onnx: {error}") from None
    return Onnx(model, keys.temperature, pack(folder, keys.files, (), source).listed, source)


def _function(entry: Mapping[str, Any], folder: Path, source: str) -> Function:
    named = entry["python"]
    if not isinstance(named, str) and not callable(named):
        raise InputError(f'{source}: python: should be a function, like "bot.py:choose"')
    keys = validate(_Python, dict(entry), source)
    try:
        # Read, and not yet run: the user's code runs only where a hang can be stopped.
        is_text = isinstance(named, str)
        function = find_code(named, folder, "bot.py:choose") if is_text else portable(named)
        if isinstance(function, Code):
            function.check_name()
    except InputError as error:
        raise InputError(f"{source}: python: {error}") from None
    files = pack(folder, keys.files, (), source)
    return Function(
        function, timeout=keys.timeout, startup=keys.startup, files=files, source=source
    )
