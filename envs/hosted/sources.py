"""Messages about a hosted game, in its own language and with its own file and line."""

import linecache
import re
from collections.abc import Iterator
from dataclasses import dataclass
from traceback import FrameSummary

from ..user.blame import at_line
from .rules import BOARDGAME, COMMAND, Rules

_PYTHON_NAMES = re.compile(
    r"\b(?:(new_state|to_move|legal_actions|action_features|action_name|search_copy|num_actions)\b"
    r"|(play|winner|scores|observation|grid|metrics)(?=\())"
)
_UNSEEDED = (
    r"new\s+(System\.)?Random\s*\(\s*\)|Random\s+\w+\s*=\s*new\s*\(\s*\)|Random\.Shared|NewGuid"
    r"|DateTime\.(Utc)?Now|TickCount|Math\.random|Date\.now|performance\.now|\bcrypto\b"
)
_DEFINITION = (
    r"\bpublic\b[^=(;]*\sNAME\s*\("  # C#
    r"|(^\s*|[{},;]\s+|\bfunction\s+)(async\s+|\*\s*)?NAME\s*(\([^()]*\)\s*(:[^;=]*)?\{|[=:]\s*\()"
)
_SEEDED = ", as in  self.rng = random.Random(seed)"
_PHRASES = {
    ": use sorted(), and random.Random(seed)": _SEEDED,
    "None": "null",
    "in __init__": "in its constructor",
    "nor hash(), id() or the clock": "nor a hash code or the clock",
}
_BOARDGAME_PHRASES = {
    "make to_move() return None at the end": "end it with an endIf, or with events.endGame",
    "let play() change the state itself, since a new state that it returns is not used": (
        "let a move change G or end the turn, and end the game with an endIf"
    ),
    "return 0 from to_move() at first": "let endIf return nothing at first",
    "new_state's seed": "boardgame.io's `random`",
    "new_state(": "setup(seed ",
    "only play()": "only a move",
    "legal_actions()": "ai.enumerate",
    "action_features()": "ladderproof.actionFeatures",
}
"""A boardgame.io game has none of the interface's methods: the adapter writes those."""
_BUILT = {"bin", "obj", "Library", "node_modules", "LadderproofHost.cs"}


def camel(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


@dataclass(frozen=True)
class Sources:
    rules: Rules
    language: str = ""

    def spelt(self, name: str) -> str:
        name = camel(name)
        return name[:1].upper() + name[1:] if self.language == "csharp" else name

    def reworded(self, text: str) -> str:
        for python, own in _BOARDGAME_PHRASES.items() if self.rules.kind == BOARDGAME else ():
            text = text.replace(python, own)
        for python, own in _PHRASES.items():
            text = re.sub(rf"{re.escape(python)}(?!\w)", own, text)
        if _SEEDED in text:
            text = text.replace(_SEEDED, self.dice_hint())
        return _PYTHON_NAMES.sub(lambda match: self.spelt(match[0]), text)

    def dice_hint(self) -> str:
        """The line that most likely rolls unseeded dice, to add to a sentence."""
        found = self._find(rf"^(?!\s*(//|/?\*)).*({_UNSEEDED})")
        return f" (look at {found.filename}, line {found.lineno})" if found else ""

    def at(self, text: str, file: str | None, line: int | None, method: str | None) -> str:
        """`text`, at this line, or else where `method` is defined."""
        if file and line:
            linecache.checkcache(file := str(self.rules.home / file))
            return at_line([FrameSummary(file, line, "")], text)
        defined = _DEFINITION.replace("NAME", re.escape(self.spelt(method or "")))
        if method and (found := self._find(defined)):
            return f"{found.filename}, line {found.lineno}: {text}"
        return f"{self.rules.label}: {text}"

    def _find(self, pattern: str) -> FrameSummary | None:
        for file in self._files():
            linecache.checkcache(file)
            for number, line in enumerate(linecache.getlines(file), 1):
                if len(line) < 1000 and re.search(pattern, line):
                    return FrameSummary(file, number, "")
        return None

    def _files(self) -> Iterator[str]:
        rules = self.rules
        if rules.kind != COMMAND:
            yield str(rules.home / rules.words[0])
        if self.language == "csharp":
            found = (file for file in sorted(rules.home.rglob("*.cs")))
            yield from (str(f) for f in found if not _BUILT & {*f.relative_to(rules.home).parts})
        else:
            yield from (str(rules.files.folder / file.name) for file in rules.files.packed)
