"""The kind of player `command`: any program that answers each line of JSON with a move."""

from typing import Any

from pydantic import StrictBool

from ...envs.programs.command import Command, with_local_paths
from ...envs.programs.listed_files import pack
from ..core import Player
from ..external.program import Program
from . import Context, TimedKeys


class Keys(TimedKeys):
    """The keys of a [[player]] section that has `command`."""

    command: Command
    features: StrictBool = False

    def player(self, context: Context, place: str) -> Player:
        """Return a player that runs the command, and carries its files so that workers have them.

        Paths are relative to `context.folder`, and `place` names the player in errors.
        """
        command = with_local_paths(self.command, context.folder)
        files = pack(context.folder, self.files, command)
        timing: dict[str, Any] = {"timeout": self.timeout, "startup": self.startup}
        return Program(tuple(command), self.features, **timing, files=files, source=place)
