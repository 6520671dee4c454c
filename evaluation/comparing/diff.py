"""What changed between two tournaments, with noise told from real movement."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import ndtr
from scipy.stats import false_discovery_control

from ...envs.core import Board, InputError
from ...envs.io import OutputFolder, lined_json
from ..presentation.pages import page
from ..presentation.wording import listed, percent, signed
from ..reports.heatmap_picture import heatmap_png
from ..reports.heatmaps import Heatmap, Tile, build_heatmap
from ..stats import Change
from ..verdicts import Results, headline, judge, load_results

FORMAT = 1
_FIGURES = ("win", "loss", "diff")


@dataclass(frozen=True)
class Diff:
    before: Results
    after: Results
    boards: list[Board]
    players: list[str]
    cells: dict[tuple[Board, str, str], dict[str, Change]]
    """The first mover's `win` and `loss` rates and `diff`, after minus before."""
    real: set[Change]
    """The changes that are more than noise."""


def compare_results(before: Results, after: Results) -> Diff:
    """Of the changes called real, about 5% at most are noise (Benjamini and Hochberg)."""
    if before.data["game"] != after.data["game"]:
        raise InputError(f"these are results of {before.data['game']} and of {after.data['game']}")
    boards = [board for board in after.boards if board in before.boards]
    players = [name for name in after.players if name in before.players]
    if not boards or not players:
        raise InputError(f"the two results have no {'player' if boards else 'board'} in common")
    cells = {}
    for key in product(boards, players, players):
        old, new = before.cell_estimates(*key), after.cell_estimates(*key)
        cells[key] = {figure: Change(old[figure], new[figure]) for figure in _FIGURES}
    moved = [change for cell in cells.values() for change in cell.values() if change.amount]
    chances = false_discovery_control([2 * ndtr(-abs(change.errors)) for change in moved])
    real = {change for change, chance in zip(moved, chances, strict=True) if chance <= 0.05}
    return Diff(before, after, boards, players, cells, real)


def diff_heatmaps(diff: Diff, colour_blind: bool = False) -> dict[str, Heatmap]:
    def tile(by: float, real: bool) -> Tile:
        text = signed(by, int(abs(by) < 9.95 and not float(round(by, 9)).is_integer()))
        return Tile(by, text) if real else Tile(np.nan, f"({text})") if by else Tile(0, "·")

    def change(figure: str, board: Board, seat: int, row: str, column: str) -> Change:
        return diff.cells[(board, column, row) if seat else (board, row, column)][figure]

    def score(board: Board, seat: int, row: str, column: str) -> Tile:
        moved = change("diff", board, seat, row, column)
        return tile(-moved.amount if seat else moved.amount, moved in diff.real)

    def wins(board: Board, seat: int, row: str, column: str) -> Tile:
        moved = change("loss" if seat else "win", board, seat, row, column)
        return tile(100 * moved.amount, moved in diff.real)

    key = "Coloured: real. Grey, in brackets: within noise. A dot: unchanged."
    parts = {
        "score_diff_change": ("Change in score difference", "points", score),
        "win_rate_change": ("Change in win rate", "percentage points", wins),
    }
    return {
        name: build_heatmap(
            diff.after, title, f"The row's, in {unit}. {key}", tiles,
            colour_blind=colour_blind, only=(diff.boards, diff.players),
        )
        for name, (title, unit, tiles) in parts.items()
    }  # fmt: skip


def diff_summary(diff: Diff) -> list[str]:
    before, after = diff.before, diff.after
    moved = [cell for cell in diff.cells.values() if any(c.amount for c in cell.values())]
    real = sum(any(c in diff.real for c in cell.values()) for cell in moved)
    lines = [
        f"Of {len(diff.cells)} cells, {real} really moved, {len(moved) - real} moved within noise "
        f"and {len(diff.cells) - len(moved)} are unchanged."
    ]

    def prints(results: Results, name: str) -> list[str]:
        return [results.roster[name]["fingerprints"][results.boards.index(b)] for b in diff.boards]

    groups = {
        "Changed players": [n for n in diff.players if prints(before, n) != prints(after, n)],
        "Only before": [n for n in before.players if n not in diff.players],
        "Only after": [n for n in after.players if n not in diff.players],
    }
    lines += [f"{title}: {listed(names)}." for title, names in groups.items() if names]
    return [
        *lines,
        *(f"{when}: {headline(judge(r))}" for when, r in (("Before", before), ("After", after))),
    ]


def moved_steps(diff: Diff) -> list[list[str]]:
    """Each one's name, and its share before and after."""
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
    """Write diff.json, with `plots` also the heatmaps and the page, and return a summary."""
    diff = compare_results(load_results(before), load_results(after))
    cells = [
        {"board": board, "first": first, "second": second}
        | {figure: {"change": c.amount, "real": c in diff.real} for figure, c in cell.items()}
        for (board, first, second), cell in diff.cells.items()
    ]
    lines, steps = diff_summary(diff), moved_steps(diff)
    drawn: dict[str, str | bytes] = {}
    where = [f"Wrote {folder.path / 'diff.json'}"]
    if plots:
        heatmaps = diff_heatmaps(diff, colour_blind)
        drawn = {f"{name}.png": heatmap_png(each) for name, each in heatmaps.items()}
        pictures = ", ".join(str(folder.path / name) for name in drawn)
        where = [f"Heatmaps: {pictures}", f"Report: {folder.path / 'diff.html'}"]
        drawn["diff.html"] = page(
            "changes.html",
            game=diff.after.data["game"],
            lines=lines,
            steps=steps,
            command=command,
            heatmaps=dict([*reversed(heatmaps.items())][: 1 + diff.after.has_score]),
            boards=[*map(diff.after.board_name, diff.boards)],
        )
    data = lined_json({"format": FORMAT, **sources, "cells": cells})
    with folder.held():
        folder.write({**drawn, "diff.json": data}, kind="diff")
    lines[-2:-2] = ["  {}: {} → {}".format(*step) for step in steps]
    return "\n".join([*lines, "", *where])
