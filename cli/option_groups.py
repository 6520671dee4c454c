"""The sets of options that commands take together, each declared once.

A command takes a whole set by having one parameter of its class, and `with_groups_expanded` turns
that parameter into the set's flags. So an option that is added here reaches every command that
takes the set. Options that commands share singly are in `options.py`.

A ladder is a game with its list of players, as a ladder file gives them. An arena plays a command's
games, on local workers or on a cluster.
"""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from typer import BadParameter, Option

from . import options as o
from .terminal import open_arena

if TYPE_CHECKING:
    from ..envs.core import Game
    from ..evaluation.balance.setup import Setup
    from ..evaluation.ladders import Ladder
    from ..evaluation.running import Arena


@dataclass(frozen=True)
class GameOptions:
    """Which game is meant, and with which cards and numbers."""

    game: o.GameName = None
    cards: o.Cards = None
    options: o.Set = None

    def ladder_arguments(self) -> dict[str, Any]:
        """Return these options as the keyword arguments of `load_ladder`."""
        return {"game": self.game, "cards": self.cards, "options": self.options}

    def load_game(self, name: str, board: str | None = None) -> "Game":
        """Make the game `name` on `board`, with `--cards` and `--set` but no ladder file."""
        from ..envs.registry import make_game
        from ..evaluation.ladders import parse_set_items

        files: dict[str, Any] = {"cards": self.cards} if self.cards else {}
        game = make_game(name, board, **files)
        return game.with_numbers(parse_set_items(game, self.options or (), Path()))


@dataclass(frozen=True)
class LadderOptions(GameOptions):
    """Which game is meant, and where its players come from."""

    ladder: o.LadderOption = None
    replace: o.Replace = None
    allow_stale: o.AllowStale = False

    def ladder_arguments(self) -> dict[str, Any]:
        """Return these options as the keyword arguments of `load_ladder`."""
        players = {"path": self.ladder, "replace": self.replace, "allow_stale": self.allow_stale}
        return super().ladder_arguments() | players

    def with_ladder_argument(self, file: Path | None) -> Self:
        """Return a copy whose ladder is `file`, the command's positional argument, if given.

        Raise `BadParameter` if `--ladder` names another file.
        """
        if file and self.ladder and file != self.ladder:
            raise BadParameter("name the ladder once: as an argument, or with --ladder")
        return dataclasses.replace(self, ladder=file or self.ladder)

    def load_ladder(self, **overrides: Any) -> "Ladder":
        """Load the ladder that these options describe.

        `overrides` are keyword arguments of `ladders.load_ladder`, which win over the options.
        """
        from ..evaluation.ladders import load_ladder

        return load_ladder(**self.ladder_arguments() | overrides)

    def load_setup(self, board: str | None, players: list[str] | None, **overrides: Any) -> "Setup":
        """Load the game on `board` and a player for each seat, for commands that study the game.

        `players` has one name for both seats, or two, and None takes the default, as it does for
        `board`. `overrides` are keyword arguments of `setup.load_setup`, which win over the
        options.
        """
        from ..evaluation.balance.setup import load_setup

        arguments = self.ladder_arguments() | overrides
        return load_setup(board=board, players=players, ladder=arguments.pop("path"), **arguments)


@dataclass(frozen=True)
class PlayOptions(LadderOptions):
    """What every command takes that plays games between computer players."""

    opening_plies: o.OpeningPlies = None
    move_cap: o.MoveCap = None

    def ladder_arguments(self) -> dict[str, Any]:
        """Return these options as the keyword arguments of `load_ladder`."""
        limits = {"opening_plies": self.opening_plies, "move_cap": self.move_cap}
        return super().ladder_arguments() | limits


@dataclass(frozen=True)
class MatchOptions(PlayOptions):
    """What every command takes that plays players against each other on a ladder's boards."""

    boards: o.Boards = None
    seed: o.Seed = None

    def ladder_arguments(self) -> dict[str, Any]:
        """Return these options as the keyword arguments of `load_ladder`."""
        return super().ladder_arguments() | {"boards": o.split(self.boards), "seed": self.seed}


@dataclass(frozen=True)
class JudgingOptions(MatchOptions):
    """What every command takes that judges how strong finished players are.

    Commands that make players, or study the game, never play from start positions.
    """

    starts: Annotated[
        Path | None,
        Option(
            help="Start the games from the positions in this file, one line of moves each, in "
            "place of random openings."
        ),
    ] = None
    forfeit: Annotated[
        bool,
        Option("--forfeit", help="If a player fails, count that game as lost for it, and go on."),
    ] = False

    def ladder_arguments(self) -> dict[str, Any]:
        """Return these options as the keyword arguments of `load_ladder`."""
        # Without the flag, the ladder file decides whether failures are forfeits.
        return super().ladder_arguments() | {"starts": self.starts, "forfeit": self.forfeit or None}


@dataclass(frozen=True)
class ComputeOptions:
    """Where a command's games are played."""

    workers: o.Workers = None
    scheduler: o.Scheduler = None

    @contextmanager
    def unsaved_arena(self) -> Iterator["Arena"]:
        """Open an arena that saves no progress, for a command that writes no folder."""
        with open_arena(None, workers=self.workers, scheduler=self.scheduler) as arena:
            yield arena


@dataclass(frozen=True)
class RunOptions(ComputeOptions):
    """Where a command's games are played, and whether it carries on an interrupted run."""

    resume: o.Resume = False

    @contextmanager
    def arena(
        self,
        out: Path,
        command: str,
        settings: Mapping[str, Any],
        *,
        open_ended: bool = False,
        history: bool = False,
    ) -> Iterator["Arena"]:
        """Open an arena that locks the folder `out` for `command`, and saves progress there.

        `settings` is JSON data on all that decides the games, which a resumed run must match. With
        `open_ended`, the number of games is not known beforehand. With `history`, an earlier run in
        `out` is moved aside, and not deleted.
        """
        from ..envs.io import OutputFolder

        folder = OutputFolder(out, command, history)
        with open_arena(
            folder, settings, self.workers, self.resume, self.scheduler, open_ended
        ) as arena:
            yield arena


def with_groups_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """Return `command` with each parameter that is a set of options replaced by the set's flags.

    Typer reads the new signature. When it calls the result, the flags are gathered into their sets
    again.
    """
    groups: dict[str, type] = {}
    flags: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(parameter.annotation, type) and dataclasses.is_dataclass(
            parameter.annotation
        ):
            groups[name] = parameter.annotation
            flags += inspect.signature(parameter.annotation).parameters.values()
        else:
            flags.append(parameter)

    @functools.wraps(command)
    def call_with_groups(**values: Any) -> None:
        """Gather the values of each set's flags into one object, and call the command."""
        gathered = {
            name: group(
                **{field: values.pop(field) for field in inspect.signature(group).parameters}
            )
            for name, group in groups.items()
        }
        command(**values, **gathered)

    signature = inspect.Signature([flag.replace(kind=flag.KEYWORD_ONLY) for flag in flags])
    vars(call_with_groups)["__signature__"] = signature
    call_with_groups.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return call_with_groups
