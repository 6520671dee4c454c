"""How a tournament or a batch was asked for. It holds the paths that their results must not."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

from ...envs.core import Game, GameReference, InputError, behaviour, relative
from ...envs.io import Strict, as_json, digest, home_of, read_stored
from ...envs.registry import find_game
from ...envs.user.data_files import Digests, data_edits, data_files
from .anchor import Anchor
from .calibration_section import CalibrationSection
from .ladder import Arguments, Ladder
from .ladder_file import load_ladder
from .run_sections import (
    AccuracySection,
    BatchSection,
    BoardAdmission,
    MoveTime,
    RealStart,
    TrainingSection,
)

FORMAT = 1
RUN_FILE = "run.json"


class RunRecord(Strict):
    format: int = FORMAT
    command: str = ""
    code: str = ""
    """The digest of a user's game's source."""
    working_folder: str
    """As seen from the record's folder. The paths among the arguments start there."""
    arguments: Arguments
    reference: GameReference | Literal["none"] | None = None
    """It is "none" for a game that no name leads to. Without any, the arguments find the game."""
    behaviour: dict[str, str] | None = None
    """Of a user's game, by board. It shows most changes that the digests of files can't."""
    data_files: Digests | None = None
    """Of the files that the rules read, if they read any."""
    admission: list[BoardAdmission] | None = None
    """None in a record from before games were admitted."""
    training: TrainingSection | None = None
    accuracy: AccuracySection | None = None
    calibration: CalibrationSection | None = None
    batch: BatchSection | None = None
    anchor: Anchor | None = None
    real_start: list[RealStart] | None = None
    timing: list[MoveTime] | None = None

    @classmethod
    def of(cls, ladder: Ladder, folder: Path, **more: Any) -> Self:
        """For a file in `folder`."""
        game, home = ladder.game, home_of(folder)
        reference = game.reference.seen_from(home) if game.reference else "none"
        read = data_files(game).get(game.source_digest, {})
        found: dict[str, Any] = {
            "arguments": ladder.origin,
            "code": game.source_digest,
            "data_files": dict(sorted(read.items())) or None,
            "reference": reference,
            "anchor": ladder.anchor,
            "admission": [*map(BoardAdmission.of, ladder.games)],
        }
        with suppress(InputError):  # Finished games are never lost for the sake of this.
            if game.source_digest:
                found["behaviour"] = {str(g.board): digest(behaviour(g)) for g in ladder.games}
        return cls(working_folder=relative(".", home), **found, **more)

    def data(self) -> dict[str, Any]:
        return {key: value for key, value in as_json(self).items() if value is not None}

    def ladder(self, folder: Path, **changes: Any) -> Ladder:
        base = Path(relative(home_of(folder) / self.working_folder, Path()))
        return load_ladder(**{**self.arguments, **changes}, base=base, only_to_read=True)

    def game(self, folder: Path) -> Game:
        if isinstance(self.reference, str):
            raise InputError(
                f"{folder}: its game was made in Python, and no name leads to it: put the game's "
                "class in a file of its own, and run it again"
            )
        if self.reference is None:
            return self.ladder(folder, players=[], replace=None).game
        return find_game(self.reference.found_from(home_of(folder)))

    def check_behaviour(self, game: Game, folder: Path) -> None:
        if self.data_files and (edits := data_edits({self.code: self.data_files})):
            raise InputError(
                f"{folder}: these games were played by other rules, because "
                f"{'; '.join(edits[:8])}. Restore that, or run it again"
            )
        then = (self.behaviour or {}).get(str(game.board))
        if then and then != digest(behaviour(game)):
            raise InputError(
                f"{folder}: {game.name} now plays differently: a file that it reads has changed, "
                "or it doesn't repeat itself. Restore that, or run it again"
            )


def load_run(folder: Path) -> RunRecord | None:
    """The record beside a tournament's results, or None if the results were moved alone."""
    if not (folder / RUN_FILE).is_file():
        return None
    run = read_stored(folder / RUN_FILE, RunRecord, "run record", "restore it, or remove it")
    if run.training and home_of(folder) != folder.resolve():
        run.training.adopt.clear()  # It has been set aside, and they name a later run's table.
    return run
