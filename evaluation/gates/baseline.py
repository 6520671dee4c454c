"""The gate's baseline: what each player does, and what came of it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from ...envs.core import Board, InputError, behaviour
from ...envs.io import (
    OutputFolder,
    Strict,
    damaged,
    digest,
    lined_json,
    read_bytes,
    read_json,
    read_stored,
    write_file,
)
from ..ladders import Ladder
from ..verdicts import Results, Verdict

FORMAT = 1
_WHAT, _FIX = "ladder's baseline", "restore it, or use --init --force"


class BaselineCell(NamedTuple):
    wins: int
    draws: int
    losses: int
    mean_diff: float


class HeldClaim(NamedTuple):
    board: Board
    lower: str
    upper: str
    claim: str


class BaselinePlayer(NamedTuple):
    fingerprint: str
    probe: bool
    recipe: str
    """For a blend, a digest of its ends' names and its amount."""


@dataclass(frozen=True)
class Baseline:
    settings: dict[str, Any]
    players: dict[str, BaselinePlayer]
    """In the ladder's order."""
    cells: dict[tuple[Board, str, str], BaselineCell]
    held: list[HeldClaim]
    """The deciding claims that hold."""
    behaviour: dict[str, str]
    """Digests of the game's rules, observations and each feature. A baseline may have none."""


def snapshot(results: Results, verdict: Verdict, ladder: Ladder) -> Baseline:
    keys = ("game", "game_version", "game_options", "boards", "games", "seed", "opening_plies")
    players = {
        e.name: BaselinePlayer(
            digest(results.roster[e.name]["fingerprints"]), e.probe, e.recipe and digest(e.recipe)
        )
        for e in ladder.entrants
    }
    cells = {
        (cell["board"], cell["first"], cell["second"]): BaselineCell(
            *(cell[key] for key in BaselineCell._fields)
        )
        for cell in results.data["cells"]
    }
    held = [
        HeldClaim(step.board, step.lower, step.upper, judgement.claim)
        for step, judgement in verdict.deciding
        if judgement.status == "holds"
    ]
    boards = [behaviour(game) for game in ladder.games]
    digests = {part: digest([board.get(part) for board in boards])[:8] for part in boards[0]}
    settings = {key: results.data[key] for key in keys} | ladder.deal.cap()
    settings |= ladder.judging_deal.starts_setting()
    return Baseline(settings, players, cells, held, digests)


def save_baseline(baseline: Baseline, path: Path) -> None:
    write_file(path, baseline_text(baseline))


def baseline_text(baseline: Baseline) -> str:
    data = {
        "format": FORMAT,
        "settings": baseline.settings,
        "players": [{"name": name, **entry._asdict()} for name, entry in baseline.players.items()],
        "behaviour": baseline.behaviour,
        "held": [list(claim) for claim in baseline.held],
        "columns": ["board", "first", "second", *BaselineCell._fields],
        "cells": [[*key, *cell] for key, cell in baseline.cells.items()],
    }
    return lined_json(data)


@dataclass
class _Row:
    name: str
    fingerprint: str
    probe: bool
    recipe: str


class _File(Strict):
    format: int
    settings: dict[str, Any]
    players: list[_Row]
    behaviour: dict[str, str] = Field(default_factory=dict)
    held: list[HeldClaim]
    columns: list[str]
    cells: list[tuple[Board, str, str, int, int, int, float]]


def load_baseline(path: Path) -> Baseline:
    file = read_stored(path, _File, _WHAT, _FIX)
    players = {p.name: BaselinePlayer(p.fingerprint, p.probe, p.recipe) for p in file.players}
    cells = {row[:3]: BaselineCell(*row[3:]) for row in file.cells}
    boards, games = file.settings.get("boards"), file.settings.get("games")
    if not (
        isinstance(boards, list)
        and len(cells) == len(file.cells) == len(boards) * len(players) ** 2 > 0
        and all(row[0] in boards and {*row[1:3]} <= {*players} for row in (*cells, *file.held))
        and all(min(cell[:3]) >= 0 and sum(cell[:3]) == games for cell in cells.values())
    ):
        raise damaged(path, _WHAT, "its cells don't fit its settings and players", _FIX)
    return Baseline(file.settings, players, cells, file.held, file.behaviour)


def make_room_for_baseline(path: Path, key: str, force: bool) -> None:
    """Recording replaces a baseline of its own kind, which has `key`, and nothing else."""
    with suppress(InputError):
        if (
            not path.exists()
            or not read_bytes(path, 2**30)
            or key in read_json(path, "baseline", 2**31)
        ):
            return
    if not force:
        raise InputError(
            f"{path}: is not this kind of baseline, or is damaged: give another --baseline, or "
            "add --force to move it aside"
        )
    OutputFolder(path.parent).set_aside(path.name)
