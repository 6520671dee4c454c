"""Checks a file's data against a pydantic model, and reports a mistake with its place."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError

from ..core import InputError, unknown


class StrictModel(BaseModel):
    """A section of a user's file, in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def no_booleans(value: Any) -> Any:
    """Return `value`, or raise ValueError for a boolean, which pydantic would take as 1 or 0."""
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


Model = TypeVar("Model")
_adapter = cache(TypeAdapter)


def validate(model: type[Model], data: Any, source: object) -> Model:
    """Return `data` as a `model`, or raise `InputError` for its first mistake.

    The message begins with `source`, which is usually the file's path, and then the key at fault.
    """
    adapter = _adapter(model)
    try:
        return adapter.validate_python(data)
    except ValidationError as error:
        place, problem = _first_mistake(error, adapter)
        raise InputError(": ".join(filter(None, [str(source), place, problem]))) from None


def _first_mistake(error: ValidationError, adapter: TypeAdapter) -> tuple[str, str]:
    """Return the place of the mistake to report, such as "player 2.name", and what is wrong."""
    # A misspelt key also shows up as a missing one, and the misspelling is the cause.
    mistake = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    # pydantic puts the names of types, such as "list[int]", among the keys.
    keys = [key for key in mistake["loc"] if not re.search(r"\[.*\]$", str(key))]
    if mistake["type"] == "extra_forbidden":
        schema = adapter.json_schema()
        sections = [schema, *schema.get("$defs", {}).values()]
        names = [name for section in sections for name in section.get("properties", {})]
        key = keys.pop()
        problem = unknown("key", key, names)
        if key in names:
            problem = f"{key!r} does not belong here: move it above this section, or to its own"
    elif mistake["type"] == "missing":
        problem = f"{keys.pop()!r} is missing: add it"
    elif mistake["type"] == "value_error":
        problem = mistake["msg"].removeprefix("Value error, ")
    else:
        wanted = mistake["msg"].replace("Input should", "should")
        problem = f"{wanted}, not {repr(mistake['input'])[:60]}"
    place = "".join(f" {key + 1}" if isinstance(key, int) else f".{key}" for key in keys)
    return place.strip(". "), problem


def as_json(value: Any) -> Any:
    """Return a model or a dataclass as the JSON data that `validate` takes."""
    return _adapter(type(value)).dump_python(value, mode="json")


def check_format(data: Mapping[str, Any], source: object, newest: int) -> None:
    """Raise `InputError` if a file's format number is invalid or is above `newest`.

    A file without a format number is format 1.
    """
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
"""A field of this type takes any number, but not true or false."""
WholeNumber = Annotated[int, BeforeValidator(no_booleans)]
"""A field of this type takes a whole number, but not true or false."""
