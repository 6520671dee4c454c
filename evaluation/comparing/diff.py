"""`diff` of two tournaments, which finds the matchups that changed by more than chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import scipy

from ...envs.core import Board, InputError
from ...envs.io import OutputFolder, lined_json
from ..play import round_robin_cells
from ..presentation.pages import page
from ..presentation.wording import listed, percent, signed
from ..reports.heatmap_picture import heatmap_png
from ..reports.heatmaps import Heatmap, Tile, build_heatmap
from ..stats import Change
from ..verdicts import Results, headline, judge, load_results

FORMAT = 1
_FIGURES = ("win", "loss", "diff")
_FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class TournamentDiff:
    """The changes between two tournaments, over the boards and the players that both have."""

    before: Results
    after: Results
    boards: list[Board]
    players: list[str]
    cells: dict[tuple[Board, str, str], dict[str, Change]]
    """By (board, first player, second player), this gives the changes in the first player's
    `win` rate, `loss` rate and score difference (`diff`)."""
    real: set[Change]
    """These changes are more than noise."""


def compare_results(before: Results, after: Results) -> TournamentDiff:
    """Return the change in every matchup that two tournaments share, and which changes are real.

    Of the changes called real, about 5% at most are noise (Benjamini and Hochberg's procedure).
    """
    if before.data["game"] != after.data["game"]:
        raise InputError(f"these are results of {before.data['game']} and of {after.data['game']}")
    boards = [board for board in after.boards if board in before.boards]
    players = [name for name in after.players if name in before.players]
    if not boards or not players:
        raise InputError(f"the two results have no {'player' if boards else 'board'} in common")
    cells = {}
    for board in boards:
        if (then := before.seating(board)) != (now := after.seating(board)):
            change = (
                f"had {then}, and now has {now}" if str(then) != str(now) else "has other teams"
            )
            raise InputError(
                f"{after.board_name(board)} {change}, so its matchups can't be compared: play "
                "both tournaments with the same seats, or leave that board out with --boards"
            )
        for pair in round_robin_cells(now, players):
            old, new = before.cell_estimates(board, *pair), after.cell_estimates(board, *pair)
            cells[board, *pair] = {figure: Change(old[figure], new[figure]) for figure in _FIGURES}
    moved = [change for cell in cells.values() for change in cell.values() if change.amount]
    p_values = [2 * scipy.special.ndtr(-abs(change.errors)) for change in moved]
    q_values = scipy.stats.false_discovery_control(p_values)
    real = {change for change, q in zip(moved, q_values, strict=True) if q <= _FALSE_DISCOVERY_RATE}
    return TournamentDiff(before, after, boards, players, cells, real)


def _change_tile(amount: float, is_real: bool) -> Tile:
    """Return a heatmap's tile for a change: coloured if `is_real`, grey for noise, a dot for 0."""
    needs_decimal = abs(amount) < 9.95 and not float(round(amount, 9)).is_integer()
    text = signed(amount, 1 if needs_decimal else 0)
    if is_real:
        return Tile(amount, text)
    return Tile(np.nan, f"({text})") if amount else Tile(0, "·")


def _change_heatmaps(diff: TournamentDiff, colour_blind: bool) -> dict[str, Heatmap]:
    """Return heatmaps of the changes in score difference and in win rate, for each row's player."""

    def cell(board: Board, seat: int, row: str, column: str) -> dict[str, Change]:
        """Return the changes in the matchup in a panel with this `seat`, as heatmaps have it."""
        return diff.cells[(board, column, row) if seat else (board, row, column)]

    def score_tile(board: Board, seat: int, row: str, column: str) -> Tile:
        """Return the tile for the change in the score difference of the player `row`."""
        change = cell(board, seat, row, column)["diff"]
        return _change_tile(-change.amount if seat else change.amount, change in diff.real)

    def win_rate_tile(board: Board, seat: int, row: str, column: str) -> Tile:
        """Return the tile for the change in the win rate of the player `row`, in points."""
        change = cell(board, seat, row, column)["loss" if seat else "win"]
        return _change_tile(100 * change.amount, change in diff.real)

    def caption(unit: str, boards: Sequence[Board]) -> str:
        """Return the caption of a heatmap of these boards, whose changes are in this `unit`."""
        legend = "Coloured: real. Grey, in brackets: within noise. A dot: unchanged."
        if any(diff.after.seating(board).side_count > 2 for board in boards):
            legend += "\nWith many sides, the row sits at a table of the column. A tie is no win."
        return f"The row's, in {unit}. {legend}"

    kinds = {
        "score_diff_change": ("Change in score difference", "points", score_tile),
        "win_rate_change": ("Change in win rate", "percentage points", win_rate_tile),
    }
    return {
        name: build_heatmap(
            diff.after,
            title,
            partial(caption, unit),
            make_tile,
            colour_blind=colour_blind,
            only=(diff.boards, diff.players),
        )
        for name, (title, unit, make_tile) in kinds.items()
    }


def _summary_lines(diff: TournamentDiff) -> list[str]:
    """Return lines that count the matchups that moved, and name the players that changed."""
    before, after = diff.before, diff.after
    moved = [cell for cell in diff.cells.values() if any(each.amount for each in cell.values())]
    real = sum(any(each in diff.real for each in cell.values()) for cell in moved)
    counts = (
        f"Of {len(diff.cells)} cells, {real} really moved, {len(moved) - real} moved within noise "
        f"and {len(diff.cells) - len(moved)} are unchanged."
    )

    def fingerprints(results: Results, name: str) -> list[str]:
        """Return a player's fingerprint on each board that both tournaments have."""
        by_board = results.roster[name]["fingerprints"]
        return [by_board[results.boards.index(board)] for board in diff.boards]

    groups = {
        "Changed players": [
            name for name in diff.players if fingerprints(before, name) != fingerprints(after, name)
        ],
        "Only before": [name for name in before.players if name not in diff.players],
        "Only after": [name for name in after.players if name not in diff.players],
    }
    return [counts, *(f"{title}: {listed(names)}." for title, names in groups.items() if names)]


def _moved_steps(diff: TournamentDiff) -> list[list[str]]:
    """Return a row of text for each pair of neighbouring tiers whose result changed.

    A row has the pair's name, and the upper tier's percentage of the games before and after.
    """
    earlier = {(step.board, step.lower, step.upper): step for step in judge(diff.before).steps}
    return [
        [
            f"{step.lower} to {step.upper} on {diff.after.board_name(step.board)}",
            *(f"{percent(each.share.value)} {each.flag}".strip() for each in (old, step)),
        ]
        for step in judge(diff.after).steps
        if (old := earlier.get((step.board, step.lower, step.upper)))
        if old.share.value != step.share.value
    ]


def diff_tournaments(
    before: Path,
    after: Path,
    folder: OutputFolder,
    colour_blind: bool,
    command: str,
    sources: Mapping[str, str],
    plots: bool = True,
) -> str:
    """Compare two saved tournaments, write diff.json to `folder`, and return a summary.

    With `plots`, also write the heatmaps, in safe colours if `colour_blind`, and a page that shows
    the `command` that made it. `sources` has the paths of the two runs as text, under the keys by
    which diff.json records them.
    """
    diff = compare_results(load_results(before), load_results(after))
    summary, steps = _summary_lines(diff), _moved_steps(diff)
    verdicts = [f"Before: {headline(judge(diff.before))}", f"After: {headline(judge(diff.after))}"]

    files: dict[str, str | bytes] = {}
    where = [f"Wrote {folder.path / 'diff.json'}"]
    if plots:
        heatmaps = _change_heatmaps(diff, colour_blind)
        files = {f"{name}.png": heatmap_png(each) for name, each in heatmaps.items()}
        pictures = ", ".join(str(folder.path / name) for name in files)
        where = [f"Heatmaps: {pictures}", f"Report: {folder.path / 'diff.html'}"]
        shown = ["win_rate_change", *(["score_diff_change"] if diff.after.has_score else [])]
        files["diff.html"] = page(
            "changes.html",
            game=diff.after.data["game"],
            lines=[*summary, *verdicts],
            steps=steps,
            command=command,
            heatmaps={name: heatmaps[name] for name in shown},
            boards=[*map(diff.after.board_name, diff.boards)],
        )
    cells = [
        {"board": board, "first": first, "second": second}
        | {name: {"change": each.amount, "real": each in diff.real} for name, each in cell.items()}
        for (board, first, second), cell in diff.cells.items()
    ]
    files["diff.json"] = lined_json({"format": FORMAT, **sources, "cells": cells})
    with folder.locked():
        folder.write(files, kind="diff")

    step_lines = [f"  {name}: {old} → {new}" for name, old, new in steps]
    return "\n".join([*summary, *step_lines, *verdicts, "", *where])
