"""The kind `python`, which is a user's Python function."""

from ...envs.core import prefix_errors
from ...envs.programs.listed_files import pack
from ...envs.user.code import find_code
from ..core import Player
from ..external.program import Function
from . import Context, TimedKeys


class Keys(TimedKeys):
    """The keys of a [[player]] section that has `python`."""

    python: str

    def player(self, context: Context, place: str) -> Player:
        """Return a player that calls the function `python`, such as "bot.py:choose", in a process.

        Paths are relative to `context.folder`, and `place` names the player in errors.
        """
        # Read, and not yet run: the user's code runs only where a hang can be stopped.
        with prefix_errors("python"):
            code = find_code(self.python, context.folder, "bot.py:choose")
            code.check_name()
        files = pack(context.folder, self.files)
        return Function(code, timeout=self.timeout, startup=self.startup, files=files, source=place)
