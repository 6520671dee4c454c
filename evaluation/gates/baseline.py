"""A ladder's baseline: the file that records each player's fingerprint and each cell's result.

A *cell* is a matchup of two players on one board, as `play/pairing.py` describes. A *fingerprint*
is a hash of how a player plays. A *probe* is a player that is measured but is not a difficulty
tier.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from ...envs.core import DUEL, Board, InputError, Seating, behaviour_digests
from ...envs.io import (
    OutputFolder,
    StrictModel,
    damaged_error,
    digest,
    lined_json,
    read_bytes,
    read_json,
    read_stored,
    write_file,
)
from ..ladders import BELIEVABLE, Ladder
from ..play import round_robin_cells
from ..verdicts import Results, Verdict

FORMAT = 1
SEATINGS_FORMAT = 2
"""The format of a baseline with any board that is not a duel. Its settings have "sides"."""
_DESCRIPTION, _FIX_IF_DAMAGED = "ladder's baseline", "restore it, or use --init --force"
_SETTINGS = ("game", "game_version", "game_options", "boards", "games", "seed", "opening_plies")
_ANY_SIZE, _ANY_FORMAT = 2**30, 2**31
_DIGEST_LENGTH = 8


class CellKey(NamedTuple):
    """The board and the two players of a cell."""

    board: Board
    first: str
    second: str

    @property
    def players(self) -> set[str]:
        """Return the names of the cell's players, which are one name if a player meets itself."""
        return {self.first, self.second}


class BaselineCell(NamedTuple):
    """The result of a cell, from the first player's point of view. The names are stored keys."""

    wins: int
    draws: int
    losses: int
    mean_diff: float
    """This is the mean score difference."""

    @property
    def games(self) -> int:
        """Return the number of games in the cell."""
        return self.wins + self.draws + self.losses


class HeldClaim(NamedTuple):
    """A claim, such as "order", about the step from one tier to the next on one board.

    A claim about a single tier has that tier as both `lower` and `upper`.
    """

    board: Board
    lower: str
    upper: str
    claim: str

    @property
    def players(self) -> set[str]:
        """Return the names of the step's two tiers."""
        return {self.lower, self.upper}


class BaselinePlayer(NamedTuple):
    """What the baseline knows of one player. The names are stored keys."""

    fingerprint: str
    """This is a digest of the player's fingerprints on all the boards."""
    probe: bool
    recipe: str
    """For a blend, this is a digest of its ends' names and its amount. Otherwise it is empty."""


@dataclass(frozen=True)
class Baseline:
    """The state of a ladder, either as it was committed or as it was just played."""

    settings: dict[str, Any]
    players: dict[str, BaselinePlayer]
    """The players are in the ladder's order."""
    cells: dict[CellKey, BaselineCell]
    held: list[HeldClaim]
    """These are the deciding claims that hold."""
    behaviour: dict[str, str]
    """These are digests of the game's rules, observations and features. A file may have none."""

    @property
    def tiers(self) -> list[str]:
        """Return the names of the players that are not probes, weakest first."""
        return [name for name, player in self.players.items() if not player.probe]


def make_baseline(results: Results, verdict: Verdict, ladder: Ladder) -> Baseline:
    """Return the baseline that records the cells of `results` and the claims of `verdict`."""
    players = {
        entrant.name: BaselinePlayer(
            fingerprint=digest(results.roster[entrant.name]["fingerprints"]),
            probe=entrant.probe,
            recipe=entrant.recipe and digest(entrant.recipe),
        )
        for entrant in ladder.entrants
    }
    cells = {
        CellKey(cell["board"], cell["first"], cell["second"]): BaselineCell(
            cell["wins"], cell["draws"], cell["losses"], cell["mean_diff"]
        )
        for cell in results.data["cells"]
    }
    held = [
        HeldClaim(step.board, step.lower, step.upper, judgement.claim)
        for step, judgement in verdict.deciding
        if judgement.status == "holds"
    ]
    held += [
        HeldClaim(each.board, each.tier, each.tier, BELIEVABLE)
        for each in verdict.believability
        if each.decides and each.status == "holds"
    ]
    by_board = [behaviour_digests(game) for game in ladder.games]
    digests = {
        part: digest([board.get(part) for board in by_board])[:_DIGEST_LENGTH]
        for part in by_board[0]
    }
    settings = {key: results.data[key] for key in _SETTINGS} | ladder.deal.cap_setting()
    settings |= ladder.judging_deal.starts_setting()
    if "sides" in results.data:
        settings["sides"] = results.data["sides"]
    return Baseline(settings, players, cells, held, digests)


def save_baseline(baseline: Baseline, path: Path) -> None:
    """Write `baseline` to the file `path`."""
    write_file(path, baseline_text(baseline))


def baseline_text(baseline: Baseline) -> str:
    """Return the text of a baseline's file, which has one cell a line so that it diffs well."""
    data = {
        "format": SEATINGS_FORMAT if "sides" in baseline.settings else FORMAT,
        "settings": baseline.settings,
        "players": [{"name": name, **entry._asdict()} for name, entry in baseline.players.items()],
        "behaviour": baseline.behaviour,
        "held": [list(claim) for claim in baseline.held],
        "columns": [*CellKey._fields, *BaselineCell._fields],
        "cells": [[*key, *cell] for key, cell in baseline.cells.items()],
    }
    return lined_json(data)


@dataclass
class _StoredPlayer:
    """A `BaselinePlayer` as the file holds it, with its name."""

    name: str
    fingerprint: str
    probe: bool
    recipe: str


class _BaselineFile(StrictModel):
    """The layout of a baseline's file."""

    format: int
    settings: dict[str, Any]
    players: list[_StoredPlayer]
    behaviour: dict[str, str] = Field(default_factory=dict)
    held: list[HeldClaim]
    columns: list[str]
    cells: list[tuple[Board, str, str, int, int, int, float]]
    """Each row is a `CellKey` followed by a `BaselineCell`."""


def _stored_seatings(file: _BaselineFile) -> dict[Board, Seating]:
    """Return the seating of each board in a file's settings, or none if those are damaged."""
    boards, sides = file.settings.get("boards"), file.settings.get("sides")
    if not isinstance(boards, list) or (sides is None) == (file.format == SEATINGS_FORMAT):
        return {}
    try:
        if sides is None:
            return dict.fromkeys(boards, DUEL)
        by_board = zip(boards, sides, strict=True)
        return {board: Seating.of(sum(map(len, own)), own) for board, own in by_board}
    except (InputError, TypeError, ValueError):  # Settings may hold any JSON.
        return {}


def load_baseline(path: Path) -> Baseline:
    """Read a ladder's baseline, or raise `InputError` if the file is damaged."""
    file = read_stored(path, _BaselineFile, _DESCRIPTION, _FIX_IF_DAMAGED, SEATINGS_FORMAT)
    players = {
        player.name: BaselinePlayer(player.fingerprint, player.probe, player.recipe)
        for player in file.players
    }
    cells = {
        CellKey(board, first, second): BaselineCell(wins, draws, losses, mean_diff)
        for board, first, second, wins, draws, losses, mean_diff in file.cells
    }
    seatings, games = _stored_seatings(file), file.settings.get("games")
    expected = {
        CellKey(board, *pair)
        for board, seating in seatings.items()
        for pair in round_robin_cells(seating, [*players])
    }
    if not (
        len(cells) == len(file.cells) > 0
        and cells.keys() == expected
        and all(claim.board in seatings and claim.players <= {*players} for claim in file.held)
        and all(min(cell.wins, cell.draws, cell.losses) >= 0 for cell in cells.values())
        and all(
            cell.games / len(seatings[key.board].places) == games for key, cell in cells.items()
        )
    ):
        reason = "its cells don't fit its settings and players"
        raise damaged_error(path, _DESCRIPTION, reason, _FIX_IF_DAMAGED)
    return Baseline(file.settings, players, cells, file.held, file.behaviour)


def make_room_for_baseline(path: Path, marker_key: str, force: bool) -> None:
    """Make sure that recording a baseline at `path` would destroy no other kind of file.

    A file may be overwritten if it is empty, or is JSON with the top-level key `marker_key`. For
    any other file, raise `InputError`, or with `force`, move that file aside.
    """
    with suppress(InputError):
        if (
            not path.exists()
            or not read_bytes(path, _ANY_SIZE)
            or marker_key in read_json(path, "baseline", _ANY_FORMAT)
        ):
            return
    if not force:
        raise InputError(
            f"{path}: is not this kind of baseline, or is damaged: give another --baseline, or "
            "add --force to move it aside"
        )
    OutputFolder(path.parent).set_aside(path.name)
