"""A verdict as text for the terminal."""

from pathlib import Path

from ..ladders import RunRecord, TrainingSection, load_run
from ..presentation.wording import (
    columns,
    figure_table,
    listed,
    percent,
    points_text,
    share_text,
    signed,
)
from ..verdicts import RESULTS, Verdict
from .advice import claim_findings, next_steps, real_start_note, run_headline
from .seat_tables import seating_tables
from .tables import optional_tables

_MOST_FINDINGS = 12
FIRST_TRAINED = "A new {} is trained, with no old one to compare it with."


def verdict_text(verdict: Verdict, run: RunRecord | None = None) -> str:
    """Return a table of each tier's result against the one below, and then the verdict in words.

    Tables follow for any board that is not between two sides. The words are the headline, the main
    findings and the commands to run next.
    """
    results, found = verdict.results, claim_findings(verdict, run)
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
    blocks += map(figure_table, seating_tables(verdict))
    found = [finding for finding in found if finding.kind != "drift"]
    shown = [finding for finding in found if finding.kind != "aside"][:_MOST_FINDINGS]
    lines = [run_headline(verdict, run), *(f"- {finding.text}" for finding in shown)]
    lines += [f"- {finding.text}" for finding in real_start_note(results, run)]
    if len(found) > len(shown):
        lines.append(
            f"- Lesser findings in the report and verdict.json: {len(found) - len(shown)}."
        )
    lines += _next_step_lines(verdict, run)
    return "\n\n".join([*blocks, "\n".join(lines)])


def _next_step_lines(verdict: Verdict, run: RunRecord | None) -> list[str]:
    """Return each piece of advice on what to do next, with its command on a line below it."""
    return [f"{words}:\n  {command}" for words, command in next_steps(verdict, run)]


def saved_notes(verdict: Verdict, folder: Path) -> str:
    """Return the closing notes for the run saved in `folder`, each preceded by a line break.

    They name any tier that repeats its games when there are no random opening moves, and give the
    commands to run next.
    """
    run = load_run(folder)
    notes = [note.text for note in real_start_note(verdict.results, run)]
    return "".join(f"\n{line}" for line in [*notes, *_next_step_lines(verdict, run)])


def training_text(training: TrainingSection, ladder: str = "") -> str:
    """Return a training run's summary for the terminal.

    It says how the newly trained player did, and how to put it into use. `ladder` is ready-made
    text on the ladder's verdict, which goes between the two.
    """
    blocks = []
    if retrain := training.retrain:
        header = [f"new against {retrain.old}", "share", "games a seat", "with the other tiers", ""]
        rows = [
            [
                board.name,
                share_text(board.share),
                f"{board.games:,}",
                points_text(board.gauntlet),
                board.outcome if board.decides else f"{board.outcome}, not deciding",
            ]
            for board in retrain.boards
        ]
        blocks += [retrain.sentence, columns([header, *rows], "<>>><")]
    elif training.against:
        header = [f"new against {training.against.name}", "share", "score difference"]
        blocks.append(figure_table([header, *training.against.rows]))
    else:
        blocks.append(FIRST_TRAINED.format(training.kind))
    if training.seeds:
        shares = (f"{seed} ({percent(share)})" for seed, share in training.seeds.items())
        blocks.append(
            f"Seeds, best first, by their share against one another: {listed(shares, 64)}."
        )
    blocks.append(ladder)
    if training.adopt:
        steps = (
            f"{number}. {words}" + (f":\n     {command}" if command else ".")
            for number, (words, command) in enumerate(training.adopt, 1)
        )
        blocks.append("\n".join([f"{training.adopt_title}:", *steps]))
    return "\n\n".join(filter(None, blocks))


def tournament_text(verdict: Verdict, run: RunRecord | None, out: Path, plots: bool = True) -> str:
    """Return what a tournament prints: its verdict, further sections, and where its files are.

    `out` is the files' folder, and `plots` says whether the pictures and the page were written.
    """
    ladder = verdict_text(verdict, run)
    blocks = [
        training_text(run.training, ladder)
        if run and run.training and not run.calibration
        else ladder
    ]
    if run and run.accuracy:
        header = ["", *verdict.results.data["board_names"]]
        blocks.append(f"{run.accuracy.caption}\n{figure_table([header, *run.accuracy.rows])}")
    if run:
        blocks += optional_tables(verdict.results, run.anchor, run.timing)
    drawn = (
        f"Heatmaps: {out / 'score_diff.png'}, {out / 'win_rate.png'}\nReport: {out / 'report.html'}"
    )
    return "\n\n".join([*blocks, drawn if plots else f"Results: {out / RESULTS}"])
