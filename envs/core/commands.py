"""Writing a `ladderproof` command so that the user's shell, and then we, read it as it was meant.

Names of players, boards and files are the user's own text. They may hold spaces, commas and
quotes, or begin with a dash.
"""

import csv
import io
import re
import shlex
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

_ONE_ITEM_EACH = {
    "opponent": "--opponent",
    "options": "--set",
    "person": "--person",
    "replace": "--replace",
    "targets": "--target",
    "vary": "--vary",
}
"""By the name of a setting that is a list, the flag that is repeated for each of its items."""
_PLAIN_ON_WINDOWS = re.compile(r"(--|[\w./\\])[\w./\\:=+-]*")
"""A word that neither cmd nor PowerShell gives a meaning of its own."""


def command_line(words: str, *arguments: str | Path | None, **values: Any) -> str:
    """The one way in which a command is recorded or suggested.

    `words` names the command, such as "train hard". `arguments` are its positional ones, and those
    that are None are left out. `values` become its flags. Give a path as a `Path`, so that more
    flags can be put at the end of the line whatever the file is called.
    """
    positional = [_argument(each) for each in arguments if each]
    if any(word.startswith("-") for word in positional):
        return shell_line(["ladderproof", *words.split(), *flags(values), "--", *positional])
    return shell_line(["ladderproof", *words.split(), *positional, *flags(values)])


def _argument(value: str | Path) -> str:
    is_like_a_flag = isinstance(value, Path) and str(value).startswith("-")
    return f"./{value}" if is_like_a_flag else str(value)


def flags(values: Mapping[str, Any]) -> list[str]:
    """Settings as the words of a command. Those that are None or False are left out."""
    words = []
    for key, value in values.items():
        flag = f"--{key.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is False and key == "until_decided":  # The ladder file may say otherwise.
            words.append("--no-until-decided")
        elif value is None or value is False:
            continue
        elif key in _ONE_ITEM_EACH:
            words += [word for item in value for word in _flag(_ONE_ITEM_EACH[key], item)]
        else:
            words += _flag(flag, join_items(value) if isinstance(value, list) else str(value))
    return words


def _flag(flag: str, text: str) -> list[str]:
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def join_items(items: Iterable[object]) -> str:
    """The value of a flag that takes a list. It is a row of CSV, so an item may hold a comma."""
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow(items)
    return row.getvalue()


def split_items(text: str) -> list[str]:
    """The items that `join_items` joined, or that a person typed. Empty ones are dropped."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [item.strip() for row in rows for item in row if item.strip()]


def shell_line(words: Iterable[str]) -> str:
    """Words as one line for this platform's shell: sh, or on Windows both cmd and PowerShell."""
    if sys.platform == "win32":
        return " ".join(map(_quoted_for_windows, words))
    return shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """`subprocess.list2cmdline` is not for a shell: it leaves `&`, `(` and `,` bare."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # A quote is written twice, and so is each backslash that stands before a quote.
    doubled = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{doubled}"'
