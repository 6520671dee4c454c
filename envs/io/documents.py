"""Reads TOML and JSON files with messages that name the fix, and writes JSON that diffs well."""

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
from .text import read_text
from .validation import Model, check_format, validate


def read_toml(path: Path) -> dict[str, Any]:
    """Return the data in a TOML file, or raise `InputError`."""
    _, data = _parse_toml(path)
    return data


def read_toml_to_edit(path: Path) -> tomlkit.TOMLDocument:
    """Return a TOML file as a document that keeps the user's comments and layout when edited."""
    text, _ = _parse_toml(path)
    return tomlkit.parse(text)


def _parse_toml(path: Path) -> tuple[str, dict[str, Any]]:
    """Return a file's text, cleaned up if that makes it valid TOML, and the data that it holds."""
    text = read_text(path)
    with suppress(ValueError, RecursionError):
        return text, _check_nesting(tomllib.loads(text), path)
    # Text that was pasted from a web page or a chat may have no-break spaces or a code fence.
    text = re.sub(r"\A\s*```\w*$|^```\s*\Z", "", text.replace("\xa0", " "), flags=re.MULTILINE)
    try:
        return text, _check_nesting(tomllib.loads(text), path)
    except RecursionError:
        raise _too_deep_error(path) from None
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
    """Return the data in one of our own JSON files, whose format may be no newer than `newest`.

    `what` names the kind of file in messages, and `limit` is its largest size in bytes.
    """
    try:
        text = read_text(path, limit)
        data = json.loads(
            text,
            parse_constant=_parse_finite_float,
            parse_float=_parse_finite_float,
            parse_int=_parse_finite_int,
        )
    except RecursionError:
        raise _too_deep_error(path) from None
    except InputError:
        raise
    except ValueError as error:
        raise damaged_error(path, what, str(error)[:80], "restore it, or make it again") from None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f"{path}: is not a {what}: it has no format number")
    check_format(data, path, newest)
    return data


def read_stored(path: Path, model: type[Model], what: str, fix: str, newest: int = 1) -> Model:
    """Return one of our own JSON files as an instance of the pydantic `model`.

    Messages call the file a `what`, and give `fix` as the advice if it is damaged. `newest` is the
    highest format number that we can read.
    """
    return validate_stored(model, read_json(path, what, newest), path, what, fix)


def validate_stored(model: type[Model], data: Any, path: Path, what: str, fix: str) -> Model:
    """Return `data`, which was read from `path`, as an instance of the pydantic `model`.

    If it does not fit, raise the `damaged_error` with `what` and `fix`.
    """
    try:
        return validate(model, data, "")
    except InputError as error:
        reason = str(error).removesuffix(": add it")
        raise damaged_error(path, what, reason, fix) from None


def damaged_error(path: Path, what: str, reason: object, fix: str) -> InputError:
    """Return the error that a file is not a `what`, or is damaged, with the reason and the fix."""
    return InputError(f"{path}: is not a {what}, or is damaged ({reason}); {fix}")


def _parse_finite_float(text: str) -> float:
    """Return a JSON number as a float, or raise ValueError if it is infinite or NaN."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is no number")
    return number


def _parse_finite_int(text: str) -> int:
    """Return a JSON number as an int, or raise ValueError if it is too large for a float."""
    _parse_finite_float(text)
    return int(text)


def _too_deep_error(path: Path) -> InputError:
    """Return the error for a file whose data is nested past the limit."""
    return InputError(f"{path}: is nested deeper than the limit of {MAX_NESTING} levels")


def _check_nesting(data: Any, path: Path, depth: int = 0) -> Any:
    """Return `data` unchanged, or raise `InputError` if it is nested past the limit.

    `path` is its file, for the message. `depth` is how deep `data` itself lies in that file.
    """
    if depth > MAX_NESTING:
        raise _too_deep_error(path)
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            _check_nesting(item, path, depth + 1)
    return data


def lined_json(data: Mapping[str, Any], ascii_only: bool = False) -> str:
    """Return JSON text with one key or one record on each line, so that it diffs well.

    A *record* is an item of a top-level key's list of dicts or lists. With `ascii_only`, other
    characters are escaped.
    """

    def inline(value: Any) -> str:
        """Return a value as JSON on a single line."""
        return json.dumps(value, ensure_ascii=ascii_only, allow_nan=False)

    def one_record_a_line(value: Any) -> str:
        """Return a list of records as JSON with a line for each, and any other value inline."""
        if isinstance(value, list) and value and isinstance(value[0], dict | list):
            return "[\n    " + ",\n    ".join(map(inline, value)) + "\n  ]"
        return inline(value)

    return (
        "{\n"
        + ",\n".join(f"  {inline(k)}: {one_record_a_line(v)}" for k, v in data.items())
        + "\n}\n"
    )


def digest(data: Any) -> str:
    """Return a fingerprint of bytes or of JSON data, as 16 hexadecimal digits."""
    if not isinstance(data, bytes):
        data = json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:16]
