"""TOML and JSON files."""

import hashlib
import json
import math
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from ..core import MAX_FILE_BYTES, MAX_NESTING, InputError
from .text import decode, read_bytes
from .validation import Model, check_format, validate


def read_toml(path: Path) -> dict[str, Any]:
    return _toml(path)[1]


def read_toml_to_edit(path: Path) -> tomlkit.TOMLDocument:
    """As `read_toml`, with the user's comments and layout, which `as_string` gives back."""
    return tomlkit.parse(_toml(path)[0])


def _toml(path: Path) -> tuple[str, dict[str, Any]]:
    """The file's text as valid TOML, and what it holds."""
    text = decode(read_bytes(path))
    with suppress(ValueError, RecursionError):
        return text, _shallow(tomllib.loads(text), path)
    # Pasted from a web page or a chat: no-break spaces, or a code fence around it all.
    text = re.sub(r"\A\s*```\w*$|^```\s*\Z", "", text.replace("\xa0", " "), flags=re.MULTILINE)
    try:
        return text, _shallow(tomllib.loads(text), path)
    except RecursionError:
        raise _too_deep(path) from None
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"line (\d+)", str(error))
        lines = text.split("\n")
        line = lines[int(found[1]) - 1] if found else text.rstrip().rpartition("\n")[2]
        raise InputError(
            f"{path}: is not valid TOML: {error}. Fix {line.strip()[:80]!r}: text goes in straight "
            "quotes, decimals take a point, paths take forward slashes and a key stands once"
        ) from None
    except ValueError as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path}: is not valid TOML: a number is too long") from None


def read_json(path: Path, what: str, newest: int, limit: int = 64 * MAX_FILE_BYTES) -> dict:
    """One of our own JSON files, in a format no newer than `newest`."""
    try:
        text = decode(read_bytes(path, limit))
        data = json.loads(text, parse_constant=_finite, parse_float=_finite, parse_int=_whole)
    except RecursionError:
        raise _too_deep(path) from None
    except InputError:
        raise
    except ValueError as error:
        raise damaged(path, what, str(error)[:80], "restore it, or make it again") from None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f"{path}: is not a {what}: it has no format number")
    check_format(data, path, newest)
    return data


def read_stored(path: Path, model: type[Model], what: str, fix: str, newest: int = 1) -> Model:
    """One of our own JSON files, held to its model. `fix` is what to do if it is damaged."""
    return stored(model, read_json(path, what, newest), path, what, fix)


def stored(model: type[Model], data: Any, path: Path, what: str, fix: str) -> Model:
    try:
        return validate(model, data, "")
    except InputError as error:
        reason = str(error).removesuffix(": add it")
        raise damaged(path, what, reason, fix) from None


def damaged(path: Path, what: str, reason: object, fix: str) -> InputError:
    return InputError(f"{path}: is not a {what}, or is damaged ({reason}); {fix}")


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is no number")
    return number


def _whole(text: str) -> int:
    _finite(text)
    return int(text)


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path}: is nested deeper than the limit of {MAX_NESTING} levels")


def _shallow(data: Any, path: Path, depth: int = 0) -> Any:
    if depth > MAX_NESTING:
        raise _too_deep(path)
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            _shallow(item, path, depth + 1)
    return data


def lined_json(data: Mapping[str, Any], ascii_only: bool = False) -> str:
    """JSON with one record a line, so that it diffs well."""

    def one(value: Any) -> str:
        return json.dumps(value, ensure_ascii=ascii_only, allow_nan=False)

    def spread(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict | list):
            return "[\n    " + ",\n    ".join(map(one, value)) + "\n  ]"
        return one(value)

    return "{\n" + ",\n".join(f"  {one(k)}: {spread(v)}" for k, v in data.items()) + "\n}\n"


def digest(data: Any) -> str:
    """A short fingerprint of bytes or of JSON data."""
    if not isinstance(data, bytes):
        data = json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:16]
