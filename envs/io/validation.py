"""Holding a file's data to a model, and telling a mistake by its place."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError

from ..core import InputError, unknown


class Strict(BaseModel):
    """A section of a user's file, in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def no_booleans(value: Any) -> Any:
    """A validator for numbers, which would otherwise take true for 1."""
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


Model = TypeVar("Model")
_adapter = cache(TypeAdapter)


def validate(model: type[Model], data: Any, source: object) -> Model:
    """Check `data` against `model`, and tell the first mistake by its place."""
    adapter = _adapter(model)
    try:
        return adapter.validate_python(data)
    except ValidationError as error:
        # A misspelt key also shows up as a missing one, and the misspelling is the cause.
        mistake = min(error.errors(), key=lambda e: e["type"] != "extra_forbidden")
        keys = [key for key in mistake["loc"] if not re.search(r"\[.*\]$", str(key))]
        if mistake["type"] == "extra_forbidden":
            schema = adapter.json_schema()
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


def as_json(value: Any) -> Any:
    """A model or a dataclass as the JSON data that `validate` takes."""
    return _adapter(type(value)).dump_python(value, mode="json")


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


Number = Annotated[float, BeforeValidator(no_booleans)]


Whole = Annotated[int, BeforeValidator(no_booleans)]
