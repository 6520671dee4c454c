"""Writes `ladderproof` commands that a user can paste into a shell without changing their sense.

Names of players, boards and files are the user's own text. They may hold spaces, commas and quotes,
or begin with a dash.
"""

import csv
import io
import re
import shlex
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

_REPEATED_FLAGS = {
    "less": "--less",
    "more": "--more",
    "opponent": "--opponent",
    "options": "--set",
    "person": "--person",
    "replace": "--replace",
    "targets": "--target",
    "vary": "--vary",
}
"""Each of these settings is a list, whose flag is repeated for every item."""
_PLAIN_ON_WINDOWS = re.compile(r"(--|[\w./\\])[\w./\\:=+-]*")
"""Neither cmd nor PowerShell gives a special meaning to a word that matches this."""


def command_line(words: str, *arguments: str | Path | None, **values: Any) -> str:
    """Return a whole `ladderproof` command as a line for the shell, to record or to suggest.

    `words` names the command, such as "train hard". `arguments` are its positional ones, and those
    that are None or empty are left out. `values` become its flags, as in `flags`.

    Pass a path as a `Path`. A name that begins with a dash then gets "./" before it. As text it
    would need "--", after which a user could add no more flags.
    """
    positional = [_positional_word(each) for each in arguments if each]
    if any(word.startswith("-") for word in positional):
        return shell_line(["ladderproof", *words.split(), *flags(values), "--", *positional])
    return shell_line(["ladderproof", *words.split(), *positional, *flags(values)])


def _positional_word(value: str | Path) -> str:
    """Return a positional argument as text, with "./" before a path that looks like a flag."""
    is_like_a_flag = isinstance(value, Path) and str(value).startswith("-")
    return f"./{value}" if is_like_a_flag else str(value)


def flags(values: Mapping[str, Any]) -> list[str]:
    """Return settings as the words of a command, such as `--max-games 5` for `max_games=5`.

    True gives the bare flag. None and False give nothing, except that `until_decided=False` gives
    `--no-until-decided`. A list is joined by commas, unless its key is in `_REPEATED_FLAGS`.
    """
    words = []
    for key, value in values.items():
        flag = f"--{key.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is False and key == "until_decided":  # The ladder file may say otherwise.
            words.append("--no-until-decided")
        elif value is None or value is False:
            continue
        elif key in _REPEATED_FLAGS:
            words += [word for item in value for word in _flag_words(_REPEATED_FLAGS[key], item)]
        else:
            words += _flag_words(flag, join_items(value) if isinstance(value, list) else str(value))
    return words


def _flag_words(flag: str, text: str) -> list[str]:
    """Return a flag and its value, joined by "=" if the value itself looks like a flag."""
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def join_items(items: Iterable[object]) -> str:
    """Return a list as the value of one flag. It is a row of CSV, so an item may hold a comma."""
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow(items)
    return row.getvalue()


def split_items(text: str) -> list[str]:
    """Return the items that `join_items` joined or a person typed, without any empty ones."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [item.strip() for row in rows for item in row if item.strip()]


def shell_line(words: Iterable[str]) -> str:
    """Quote and join words for this platform's shell: sh, or on Windows both cmd and PowerShell."""
    if sys.platform == "win32":
        return " ".join(map(_quoted_for_windows, words))
    return shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Return a word quoted for cmd and PowerShell.

    `subprocess.list2cmdline` will not do for a shell, since it leaves `&`, `(` and `,` bare.
    """
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # A quote is written twice, and so is each backslash that stands before a quote.
    doubled = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{doubled}"'
