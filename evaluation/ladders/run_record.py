"""The record of how a tournament or a batch of games was asked for, so that it can be repeated.

File paths are kept here and not in the results, which must be the same wherever they were made.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

from ...envs.core import Game, GameReference, InputError, behaviour_digests, relative_path
from ...envs.io import StrictModel, as_json, digest, home_of, read_stored
from ...envs.registry import find_game
from ...envs.user.data_files import Digests, data_edits, data_files
from ..believability import ObviousRow
from .anchor import Anchor
from .calibration_section import CalibrationSection
from .ladder import Arguments, Ladder
from .ladder_file import load_ladder
from .run_sections import (
    AccuracySection,
    BatchSection,
    BoardAdmission,
    BuildSection,
    Landmark,
    MoveTime,
    RealStart,
    TrainingSection,
)

FORMAT = 1
RUN_FILE = "run.json"


class RunRecord(StrictModel):
    """The content of `run.json`, and of a batch's `setup.json`."""

    format: int = FORMAT
    command: str = ""
    """The command line that gives this run again, or "" if none can."""
    code: str = ""
    """The digest of a user's game's source."""
    working_folder: str
    """The path from the record's folder to where the paths among the arguments start."""
    arguments: Arguments
    reference: GameReference | Literal["none"] | None = None
    """How to find the game, or "none" if no name leads to it. If None, the arguments find it."""
    behaviour: dict[str, str] | None = None
    """A digest of how a user's game plays on each board, for changes that no file shows."""
    data_files: Digests | None = None
    """The digests of the files that the rules read, if they read any."""
    admission: list[BoardAdmission] | None = None
    """What admission found on each board. Records of version 0.1 have None."""
    training: TrainingSection | None = None
    accuracy: AccuracySection | None = None
    calibration: CalibrationSection | None = None
    batch: BatchSection | None = None
    anchor: Anchor | None = None
    real_start: list[RealStart] | None = None
    timing: list[MoveTime] | None = None
    obvious: list[ObviousRow] | None = None
    """The tiers' obvious mistakes, unless a claim rests on them and the results have them."""
    build: BuildSection | None = None

    @property
    def landmarks(self) -> list[Landmark]:
        """Return the known opponents that a build played its tiers against, if this is a build."""
        return self.build.landmarks if self.build else []

    @classmethod
    def of(cls, ladder: Ladder, folder: Path, **more: Any) -> Self:
        """Make the record of a run of `ladder`, to be saved in `folder`.

        `more` gives further fields.
        """
        game, home = ladder.game, home_of(folder)
        reference = game.reference.with_relative_paths(home) if game.reference else "none"
        files_read = data_files(game).get(game.source_digest, {})
        fields: dict[str, Any] = {
            "arguments": ladder.origin,
            "code": game.source_digest,
            "data_files": dict(sorted(files_read.items())) or None,
            "reference": reference,
            "anchor": ladder.anchor,
            "admission": [*map(BoardAdmission.of, ladder.games)],
        }
        with suppress(InputError):  # Finished games are never lost for the sake of this.
            if game.source_digest:
                fields["behaviour"] = {
                    str(g.board): digest(behaviour_digests(g)) for g in ladder.games
                }
        return cls(working_folder=relative_path(".", home), **fields, **more)

    def data(self) -> dict[str, Any]:
        """Return the record as JSON data, without the fields that are None."""
        return {key: value for key, value in as_json(self).items() if value is not None}

    def ladder(self, folder: Path, **changes: Any) -> Ladder:
        """Load the run's ladder again, with `changes` to its arguments.

        The record lies in `folder`.
        """
        base = Path(relative_path(home_of(folder) / self.working_folder, Path()))
        return load_ladder(**{**self.arguments, **changes}, base=base, only_to_read=True)

    def game(self, folder: Path) -> Game:
        """Find the run's game again, from the `folder` in which the record lies."""
        if isinstance(self.reference, str):
            raise InputError(
                f"{folder}: its game was made in Python, and no name leads to it: put the game's "
                "class in a file of its own, and run it again"
            )
        if self.reference is None:
            return self.ladder(folder, players=[], replace=None).game
        return find_game(self.reference.with_absolute_paths(home_of(folder)))

    def check_behaviour(self, game: Game, folder: Path) -> None:
        """Raise `InputError` if the game's data files or its play have changed since the run.

        `folder` is the run's, and is named in the message.
        """
        if self.data_files and (edits := data_edits({self.code: self.data_files})):
            raise InputError(
                f"{folder}: these games were played by other rules, because "
                f"{'; '.join(edits[:8])}. Restore that, or run it again"
            )
        recorded = (self.behaviour or {}).get(str(game.board))
        if recorded and recorded != digest(behaviour_digests(game)):
            raise InputError(
                f"{folder}: {game.name} now plays differently: a file that it reads has changed, "
                "or it doesn't repeat itself. Restore that, or run it again"
            )


def load_run(folder: Path) -> RunRecord | None:
    """Read the `run.json` in `folder`, or return None if it has none.

    If a later training run has displaced this one, its advice on adopting the player is dropped.
    """
    if not (folder / RUN_FILE).is_file():
        return None
    run = read_stored(folder / RUN_FILE, RunRecord, "run record", "restore it, or remove it")
    if run.training and home_of(folder) != folder.resolve():
        # The run has been set aside, so its steps for adopting would name a later run's table.
        run.training.adopt.clear()
    return run
