"""A command, as a ladder file gives it."""

from typing import Annotated, Any

from pydantic import BeforeValidator


def _words(value: Any) -> Any:
    if isinstance(value, str):
        raise ValueError('should be a list, like ["node", "bot.js"], since no shell is used')
    if not isinstance(value, list | tuple):
        return value
    words = [str(word) if type(word) in (int, float) else word for word in value]
    if not words or words[0] == "" or any(isinstance(w, str) and "\0" in w for w in words):
        raise ValueError('should be a program and its arguments, like ["node", "bot.js"]')
    return words


Command = Annotated[list[str], BeforeValidator(_words)]
