"""The summary, the page and the picture of a blend sweep, all made from its sweep.json.

The sweep mixes the weights of two players, the ends `start` and `end`, by amounts from 0 to 1, and
plays each such blend against both. A measure is "share" (the win rate, with draws as half) or
"score difference".
"""

from collections.abc import Mapping, Sequence
from functools import partial

from matplotlib.figure import Figure

from ..presentation.drawing import plain_style, png
from ..presentation.wording import listed, percent, share_text
from .blend_curves import Curve
from .blend_file import BlendSweepFile
from .page import PageSection, Panel, SweepPage, Term, TextTable
from .plots import draw_panel
from .sweep import SweepReport

_SHARE, _SCORE = "share", "score difference"
_AXIS = "blend amount"


def blend_report(file: BlendSweepFile) -> SweepReport:
    """Return the report of a blend sweep, with a chart of each measure on each board."""
    curves, start, end = file.curves(), file.start, file.end
    has_score = any(
        diff.value for curve in curves for point in curve.points for diff in point.diffs
    )
    measures = [_SHARE, _SCORE] if has_score else [_SHARE]
    panels = {measure: [_panel(curve, measure) for curve in curves] for measure in measures}
    legend = [f"against {start}", f"against {end}"]
    proposal = _proposal(file)
    findings = [_describe_curve(curve, start, end) for curve in curves]
    two_halfways = _two_halfways(file, curves, has_score)
    page = SweepPage(
        title=f"{file.game}: blends",
        subtitle=f"From {start} to {end} · {file.games:,} games a seat",
        headline=proposal,
        findings=[*two_halfways, *findings],
        sections=[
            PageSection(measure, _caption(measure), row, legend) for measure, row in panels.items()
        ],
        tables=[(curve.name, _shares_table(curve, start, end)) for curve in curves],
        command=file.command,
        probe_command=file.probe_command,
    )
    if file.proposed:
        proposal += f" To see them in the heatmaps:\n  {file.probe_command}"
    summary = "\n".join([*findings, "", proposal, *two_halfways, ""])
    title = f"Blends from {start} to {end}. Bands: 95% intervals. Dotted: nearest halfway."
    return SweepReport(summary, file.data_files(), page, partial(_picture, title, panels, legend))


def _panel(curve: Curve, measure: str) -> Panel:
    """Return a chart of one board's `measure` against the amount, with a line for each end."""
    is_share = measure == _SHARE
    against_start, against_end = [], []
    for point in curve.points:
        estimates = point.shares if is_share else point.diffs
        against_start.append((point.amount, estimates.start))
        against_end.append((point.amount, estimates.end))
    board = "" if curve.name == "default" else curve.name
    return Panel(
        title=": ".join(filter(None, [board, curve.shape if is_share else ""])),
        axis=_AXIS,
        lines=[against_start, against_end],
        is_rate=is_share,
        level=0.5 if is_share else 0,
        mark=curve.halfway,
    )


def _caption(measure: str) -> list[str | Term]:
    """Return the caption of the page's charts of one measure."""
    return [
        "Each ",
        Term("blend"),
        "'s ",
        Term(measure),
        " against the two ends. A band is an ",
        Term("interval"),
        ", and the upright line is the blend nearest halfway.",
    ]


def _shares_table(curve: Curve, start: str, end: str) -> TextTable:
    """Return a table of each blend's shares against the two ends, on one board."""
    rows = [[f"{point.amount:g}", *map(share_text, point.shares)] for point in curve.points]
    return [["Amount", f"Share against {start}", f"Share against {end}"], *rows]


def _proposal(file: BlendSweepFile) -> str:
    """Return a sentence that proposes blends evenly spaced in strength, or says there are none."""
    if not file.proposed:
        return f"No blend is proposed between {file.start} and {file.end}."
    amounts = listed(f"{amount:g}" for amount in file.proposed)
    return f"To split the gap from {file.start} to {file.end} evenly in Elo, blend at {amounts}."


def _two_halfways(file: BlendSweepFile, curves: Sequence[Curve], has_score: bool) -> list[str]:
    """Return a list of one remark on why the proposal's middle is not a board's "nearest halfway".

    The list is empty if nothing is proposed, or if they are the same.
    """
    halfways = {curve.halfway for curve in curves} - {None}
    middle = file.proposed[len(file.proposed) // 2] if len(file.proposed) % 2 else None
    if not file.proposed or halfways == {middle}:
        return []
    proposed = "The proposed blends go" if middle is None else f"The middle blend, {middle:g}, goes"
    boards = " on all boards together" if curves[1:] else ""
    measure = "score" if has_score else "share"
    return [
        f"{proposed} by wins{boards}, and may lie between the amounts that were played. “Nearest "
        f"halfway” goes by {measure} on one board, and is an amount that was played, so the two "
        "differ. For tiers, take the proposed blends."
    ]


def _describe_curve(curve: Curve, start: str, end: str) -> str:
    """Return sentences that give a board's blend of halfway strength, and its curve's shape."""
    board = "The game" if curve.name == "default" else curve.name
    if curve.halfway is None:
        return f"{board}: there is no gap to speak of between {start} and {end}."
    points = curve.points
    shares_at = {point.amount: point.shares for point in points}

    # Describe any cliff or dip by the end against which the share moves more.
    shape: str = curve.shape
    if curve.between:
        low, high = curve.between
        moves = {
            name: (before.value, after.value)
            for name, before, after in zip(
                (start, end), shares_at[low], shares_at[high], strict=True
            )
        }
        sizes = {name: abs(after - before) for name, (before, after) in moves.items()}
        opponent = max(sizes, key=sizes.__getitem__)
        before, after = map(percent, moves[opponent])
        shape += f": between {low:g} and {high:g}, the share against {opponent} goes from "
        shape += f"{before} to {after}"

    # A blend can beat the start by more points than the end does, which is worth a remark.
    peak = max(points, key=lambda point: point.diffs.start.value)
    has_peak = peak is not points[0] and peak.diffs.start.low > points[-1].diffs.start.high
    remark = f" The lead over {start} alone peaks at {peak.amount:g}." if has_peak else ""

    basis = "by score, " if any(point.diffs.start.value for point in points) else ""
    shares = shares_at[curve.halfway]
    return (
        f"{board}: {basis}nearest halfway is {curve.halfway:g} ({percent(shares.start.value)} "
        f"against {start}, {percent(shares.end.value)} against {end}). The gap is {shape}.{remark}"
    )


def _picture(title: str, panels: Mapping[str, Sequence[Panel]], legend: Sequence[str]) -> bytes:
    """Return a PNG with a row of charts for each measure, and a column for each board.

    `panels` is keyed by measure, and `legend` names the two lines of every chart.
    """
    top_row = panels[_SHARE]
    with plain_style([title, *(panel.title for panel in top_row)]):
        figure = Figure((max(6, 2.9 * len(top_row)), 1 + 2.6 * len(panels)), layout="constrained")
        grid = figure.subplots(len(panels), len(top_row), sharex=True, sharey="row", squeeze=False)
        lines = []
        for axes_row, (measure, row) in zip(grid, panels.items(), strict=True):
            axes_row[0].set_ylabel(measure)
            for axes, panel in zip(axes_row, row, strict=True):
                lines = draw_panel(axes, panel)
        for top, bottom, panel in zip(grid[0], grid[-1], top_row, strict=True):
            top.set_title(panel.title)
            bottom.set_xlabel(panel.axis)
        figure.suptitle(title)
        figure.legend(lines, legend, loc="outside lower center", ncols=2)
        return png(figure)
