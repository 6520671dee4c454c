"""A verdict as text for the terminal."""

from pathlib import Path

from ..ladders import RunRecord
from ..presentation.wording import figure_table, percent, signed
from ..verdicts import RESULTS, Verdict, findings, headline

_MOST_FINDINGS = 12


def verdict_text(verdict: Verdict) -> str:
    results, found = verdict.results, findings(verdict)
    blocks = [finding.text for finding in found if finding.kind == "drift"]
    rows: dict[str, list[str]] = {}
    for step in verdict.steps:
        lead = f" {signed(step.diff.value, 0):>4}" if results.has_score else ""
        rows.setdefault(f"{step.upper} over {step.lower}", []).append(
            percent(step.share.value) + lead
        )
    if rows:
        header = ["share, score difference" if results.has_score else "share"]
        header += results.data["board_names"]
        blocks.append(figure_table([header, *([name, *row] for name, row in rows.items())]))
    found = [finding for finding in found if finding.kind != "drift"]
    shown = [finding for finding in found if finding.kind != "aside"][:_MOST_FINDINGS]
    lines = [headline(verdict), *(f"- {finding.text}" for finding in shown)]
    if len(found) > len(shown):
        lines.append(
            f"- Lesser findings in the report and verdict.json: {len(found) - len(shown)}."
        )
    return "\n\n".join([*blocks, "\n".join(lines)])


def tournament_text(verdict: Verdict, run: RunRecord | None, out: Path, plots: bool = True) -> str:
    """The verdict, the sections of `run`, and where the files are."""
    blocks = [verdict_text(verdict)]
    if run and run.training and (against := run.training.against):
        header = [f"new against {against.name}", "share", "score difference"]
        blocks.insert(0, figure_table([header, *against.rows]))
    if run and run.accuracy:
        header = ["", *verdict.results.data["board_names"]]
        blocks.append(f"{run.accuracy.caption}\n{figure_table([header, *run.accuracy.rows])}")
    drawn = (
        f"Heatmaps: {out / 'score_diff.png'}, {out / 'win_rate.png'}\nReport: {out / 'report.html'}"
    )
    return "\n\n".join([*blocks, drawn if plots else f"Results: {out / RESULTS}"])
