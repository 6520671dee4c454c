"""Lists of numbers on the command line. Any item may be a range, START:STOP:STEP."""

import math
import re
from collections.abc import Iterable
from typing import Any

from ...envs.core import InputError

MAX_POINTS = 1001


def parse_numbers(items: Iterable[str | float], flag: str, most: int = MAX_POINTS) -> list[float]:
    """Parse numbers and ranges into at most `most` numbers, in the order given.

    A range includes both of its ends. `flag` is named in any error.
    """
    found: list[float] = []
    for item in items:
        try:
            parts = [float(part) for part in str(item).replace("−", "-").split(":")]
            start, stop, step = parts if len(parts) > 1 else (*parts, *parts, 1)
            count = math.floor((stop - start) / step + 1e-9) + 1
        except (ValueError, ArithmeticError):
            raise InputError(f"{flag}: {item!r} is no number, nor a range like 0:1:0.05") from None
        if step < 0 or not 1 <= count <= most - len(found):
            raise InputError(f"{flag}: {item!r} must rise, and give {most} numbers at most")
        found += [round(start + index * step, 6) for index in range(count)]
    if not found:
        raise InputError(f"{flag} takes numbers with commas, such as 0,0.5,1, or a range")
    return found


def parse_amounts(items: Iterable[str | float], flag: str, most: int = MAX_POINTS) -> list[float]:
    """Parse fractions from 0 to 1 as `parse_numbers` does, and return them sorted, each once.

    Each says how far a blended player lies from one player towards another.
    """
    found = sorted({*parse_numbers(items, flag, most)})
    if found[0] < 0 or found[-1] > 1:
        raise InputError(f"{flag}: a blend's amount is from 0 to 1")
    return found


def board_list(items: Iterable[Any], known: Iterable[Any]) -> list[Any]:
    """Return the boards in `items`, with each range such as 4:8 written out.

    A range's step is 1 unless it is given. An item that is the name of a `known` board is no range.
    """
    boards, names = [], set(map(str, known))
    for item in items:
        if str(item) not in names and (span := re.fullmatch(r"(\d+:\d+)(:\d+)?", str(item))):
            boards += map(int, parse_numbers([span[1] + (span[2] or ":1")], "--boards"))
        else:
            boards.append(item)
    return boards
