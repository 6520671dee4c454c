"""`command`: any program that speaks the line protocol."""

from typing import Annotated, Any

from pydantic import BeforeValidator, StrictBool

from ..core import Player
from ..external.listed_files import pack
from ..external.program import Program
from . import Context, TimedKeys


def _words(value: Any) -> Any:
    if isinstance(value, str):
        raise ValueError('should be a list, like ["node", "bot.js"], since no shell is used')
    if not isinstance(value, list | tuple):
        return value
    words = [str(word) if type(word) in (int, float) else word for word in value]
    if not words or words[0] == "" or any(isinstance(w, str) and "\0" in w for w in words):
        raise ValueError('should be a program and its arguments, like ["node", "bot.js"]')
    return words


class Keys(TimedKeys):
    command: Annotated[list[str], BeforeValidator(_words)]
    features: StrictBool = False

    def player(self, context: Context, place: str) -> Player:
        files = pack(context.folder, self.files, self.command)
        timing: dict[str, Any] = {"timeout": self.timeout, "startup": self.startup}
        return Program(tuple(self.command), self.features, **timing, files=files, source=place)
