"""Reading the files that people write, and writing ours whole or not at all."""

import hashlib
import json
import os
import re
import tempfile
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from ..envs.errors import InputError, unknown
from ..envs.limits import MAX_FILE_BYTES, MAX_NESTING
from ..envs.text import decode, read_bytes


class Strict(BaseModel):
    """A section of a user's file, in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def no_booleans(value: Any) -> Any:
    """A validator for numbers, which would otherwise take true for 1."""
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


Model = TypeVar("Model", bound=BaseModel)


def read_toml(path: Path) -> dict[str, Any]:
    text = decode(read_bytes(path))
    with suppress(ValueError, RecursionError):
        return _shallow(tomllib.loads(text), path)
    # Pasted from a web page or a chat: no-break spaces, or a code fence around it all.
    text = re.sub(r"\A\s*```\w*$|^```\s*\Z", "", text.replace("\xa0", " "), flags=re.MULTILINE)
    try:
        return _shallow(tomllib.loads(text), path)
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
        data = json.loads(decode(read_bytes(path, limit)))
    except RecursionError:
        raise _too_deep(path) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path}: is not a {what}, or is damaged ({error})") from None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f"{path}: is not a {what}: it has no format number")
    check_format(data, path, newest)
    return data


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path}: is nested deeper than the limit of {MAX_NESTING} levels")


def _shallow(data: Any, path: Path, depth: int = 0) -> Any:
    if depth > MAX_NESTING:
        raise _too_deep(path)
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            _shallow(item, path, depth + 1)
    return data


def check_format(data: Mapping[str, Any], source: object, newest: int) -> None:
    """A file without a format number is format 1."""
    number = data.get("format", 1)
    if isinstance(number, str) and number.strip().isdecimal() and len(number) < 9:
        number = int(number)
    if isinstance(number, bool) or not isinstance(number, int | float) or not number >= 1:
        raise InputError(f"{source}: format: {number!r} is no format number; write format = 1")
    if number > newest:
        raise InputError(
            f"{source}: format {number} is newer than this Ladderproof, which reads up to "
            f"format {newest}: upgrade Ladderproof"
        )


def validate(model: type[Model], data: Any, source: object) -> Model:
    """Check `data` against `model`, and tell the first mistake by its place."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key also shows up as a missing one, and the misspelling is the cause.
        mistake = min(error.errors(), key=lambda e: e["type"] != "extra_forbidden")
        keys = [key for key in mistake["loc"] if not re.search(r"\[.*\]$", str(key))]
        if mistake["type"] == "extra_forbidden":
            schema = model.model_json_schema()
            parts = [schema, *schema.get("$defs", {}).values()]
            names = [name for part in parts for name in part.get("properties", {})]
            key = keys.pop()
            text = unknown("key", key, names)
            if key in names:
                text = f"{key!r} does not belong here: move it above this section, or to its own"
        elif mistake["type"] == "missing":
            text = f"{keys.pop()!r} is missing: add it"
        elif mistake["type"] == "value_error":
            text = mistake["msg"].removeprefix("Value error, ")
        else:
            wanted = mistake["msg"].replace("Input should", "should")
            text = f"{wanted}, not {repr(mistake['input'])[:60]}"
        place = "".join(f" {key + 1}" if isinstance(key, int) else f".{key}" for key in keys)
        raise InputError(": ".join(filter(None, [str(source), place.strip(". "), text]))) from None


def prepare_folder(folder: Path) -> Path:
    """Make sure that `folder` can be written to, before any work starts."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(
            f"{folder}: can't write to this folder ({error.strerror}); choose another"
        ) from None
    return folder


def write_files(files: Mapping[Path, str | bytes]) -> None:
    """Replace several files. All are on disk before the first takes its name."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.part") for path in files}
    path = None
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path}: can't be written ({error.strerror}); free some space or choose another place"
        ) from None
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            draft.unlink()


def write_file(path: Path, content: str | bytes) -> None:
    write_files({path: content})


def lined_json(data: Mapping[str, Any]) -> str:
    """JSON with one record a line, so that it diffs well."""

    def one(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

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
