"""Wording messages about a hosted game in its own language, and with its own file and line.

A *hosted* game's rules run in another process, and are usually in JavaScript or C#.
"""

import linecache
import re
from collections.abc import Iterator
from dataclasses import dataclass
from traceback import FrameSummary

from ..user.blame import locate_at_line
from .rules import BOARDGAME, COMMAND, Rules

_PYTHON_NAMES = re.compile(
    r"\b(?:(new_state|to_move|legal_actions|action_(?:features|name|mark)|search_copy|num_actions)\b"
    r"|(play|winner|scores|observation|grid|metrics)(?=\())"
)
"""This matches the interface's methods, as messages written for Python spell them."""
_UNSEEDED = (
    r"new\s+(System\.)?Random\s*\(\s*\)|Random\s+\w+\s*=\s*new\s*\(\s*\)|Random\.Shared|NewGuid"
    r"|DateTime\.(Utc)?Now|TickCount|Date\.now|performance\.now|\bcrypto\b"
)
"""This matches the usual sources of chance that no seed controls, in C# and JavaScript."""
_DEFINITION = (
    r"\bpublic\b[^=(;]*\sNAME\s*\("  # C#
    r"|(^\s*|[{},;]\s+|\bfunction\s+)(async\s+|\*\s*)?NAME\s*(\([^()]*\)\s*(:[^;=]*)?\{|[=:]\s*\()"
)
"""This matches a line that defines the method NAME, in C# or JavaScript."""
_LONGEST_LINE = 1000
"""A longer line is probably minified code, and is not searched."""
_SEEDED = ", as in  self.rng = random.Random(seed)"
_PHRASES = {
    ": use sorted(), and random.Random(seed)": _SEEDED,
    "None": "null",
    "in __init__": "in its constructor",
    "nor hash(), id() or the clock": "nor a hash code or the clock",
}
"""These phrases about Python are replaced for rules in any other language."""
_BOARDGAME_PHRASES = {
    "make to_move() return None at the end": "end it with an endIf, or with events.endGame",
    "let play() change the state itself, since a new state that it returns is not used": (
        "let a move change G or end the turn, and end the game with an endIf"
    ),
    "return 0 from to_move() at first": "let endIf return nothing at first",
    "new_state's seed": "boardgame.io's `random`",
    "new_state(": "setup(seed ",
    "only play()": "only a move",
    "legal_actions()": "ai.enumerate or ladderproof.args",
    "action_features()": "ladderproof.actionFeatures",
    "action_mark()": "ladderproof.actionMark",
}
"""A boardgame.io game has none of the interface's methods: the adapter writes those."""
_NOT_SOURCES = {"bin", "obj", "Library", "node_modules", "LadderproofHost.cs"}


def camel(name: str) -> str:
    """Return a name in snake case, such as `to_move`, in camel case."""
    return re.sub("_(.)", lambda match: match[1].upper(), name)


@dataclass(frozen=True)
class Sources:
    """A hosted game's source files and language, by which messages are placed and worded."""

    rules: Rules
    language: str = ""

    def spelling(self, name: str) -> str:
        """Return the name of one of the interface's methods as the rules' language spells it."""
        name = camel(name)
        return name[:1].upper() + name[1:] if self.language == "csharp" else name

    def reworded(self, text: str) -> str:
        """Return `text`, a message written for Python, in the terms of the rules' language."""
        for python, own in _BOARDGAME_PHRASES.items() if self.rules.kind == BOARDGAME else ():
            text = text.replace(python, own)
        for python, own in _PHRASES.items():
            text = re.sub(rf"{re.escape(python)}(?!\w)", own, text)
        text = text.replace("simultaneous = True", f"{self.spelling('simultaneous')} = true")
        if _SEEDED in text:
            text = text.replace(_SEEDED, self.dice_hint())
        return _PYTHON_NAMES.sub(lambda match: self.spelling(match[0]), text)

    def dice_hint(self) -> str:
        """Return " (look at FILE, line N)" for the rules' first unseeded chance, or else ""."""
        found = self._find_line(rf"^(?!\s*(//|/?\*)).*({_UNSEEDED})")
        return f" (look at {found.filename}, line {found.lineno})" if found else ""

    def locate(
        self, text: str, file: str | None = None, line: int | None = None, method: str | None = None
    ) -> str:
        """Return `text`, preceded by this file and line, or else by where `method` is defined.

        If neither is known, the rules' label stands there.
        """
        if file and line:
            linecache.checkcache(file := str(self.rules.home / file))
            return locate_at_line([FrameSummary(file, line, "")], text)
        if method and (found := self.definition_of(method)):
            return f"{found.filename}, line {found.lineno}: {text}"
        return f"{self.rules.label}: {text}"

    def definition_of(self, method: str) -> FrameSummary | None:
        """Return the line of the rules' source that defines a method of the interface, or None."""
        return self._find_line(_DEFINITION.replace("NAME", re.escape(self.spelling(method))))

    def declaration_of(self, names: str) -> FrameSummary | None:
        """Return the line of C# that declares a public field or property, or None.

        `names` is a regular expression for its name.
        """
        return self._find_line(rf"\bpublic\b[^=(;]*\s({names})\s*[=;{{]")

    def _find_line(self, pattern: str) -> FrameSummary | None:
        """Return the first line of the rules' source that matches a regular expression, or None."""
        for file in self._source_files():
            linecache.checkcache(file)
            for number, line in enumerate(linecache.getlines(file), 1):
                if len(line) < _LONGEST_LINE and re.search(pattern, line):
                    return FrameSummary(file, number, "")
        return None

    def _source_files(self) -> Iterator[str]:
        """Yield the paths of the rules' source files, the main module first."""
        rules = self.rules
        if rules.kind != COMMAND:
            yield str(rules.home / rules.words[0])
        if self.language == "csharp":
            found = (file for file in sorted(rules.home.rglob("*.cs")))
            yield from (
                str(f) for f in found if not _NOT_SOURCES & {*f.relative_to(rules.home).parts}
            )
        else:
            yield from (str(rules.files.folder / file.name) for file in rules.files.packed)
