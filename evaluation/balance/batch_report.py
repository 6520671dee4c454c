"""What `simulate` writes and prints."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...envs.core import CHANCE, InputError
from ...envs.io import OutputFolder, Value, read_json, sheet_bytes
from ..ladders import command_line
from ..play import MOST_PLIES, Viewer
from ..presentation.pages import page
from ..presentation.wording import columns, interval_text, label, listed, metric_text
from ..running import Arena
from .batch import Simulation
from .impact import Experiment
from .metrics import METRICS, Metrics, Worth, summarise
from .setup import FORMAT, SETUP, Setup, batch_command, game_moves, restore_setup, setup_files

IMPACT = "impact.csv"


def write_batch(setup: Setup, batch: Metrics, out: OutputFolder, plots: bool = True) -> None:
    command = batch_command(setup, plots, impact=bool(batch.impact))
    files = setup_files(setup, out.path, command)
    if batch.impact:
        files[IMPACT] = _impact_sheet(batch.impact)
    if plots:
        files |= _drawn(batch, out.path, setup, command)
    out.write({**files, METRICS: batch.json_text()}, kind="batch")


def _impact_sheet(impact: Mapping[str, Worth]) -> bytes:
    rows: list[Sequence[Value]] = [["name", "points", "low", "high", "deals", "verdict", "barred"]]
    for name, worth in impact.items():
        points = (round(100 * figure, 2) for figure in worth.estimate[:3])
        barred = round(100 * worth.barred.value, 2) if worth.barred else None
        rows.append([name, *points, worth.deals, worth.verdict, barred])
    return sheet_bytes(rows, Path(IMPACT), "impact")


def impact_lines(batch: Metrics) -> list[str]:
    """What the experiment found, for the summary and the page."""
    if not (impact := batch.impact):
        return []

    def figures(worth: Worth) -> str:
        if worth.barred and worth.barred.value > worth.value:
            return f"{100 * worth.value:+.1f}; {100 * worth.barred.value:+.1f} by barring"
        return f"{100 * worth.value:+.1f}"

    def named(verdict: str) -> str:
        worths = (f"{name} ({figures(impact[name])})" for name in batch.judged(verdict))
        return listed(worths, 8) or "none"

    margin = 100 * max(worth.estimate.margin for worth in impact.values())
    strong = [f"Also strong: {named('strong')}."] if batch.judged("strong") else []
    doubted = [f"Not shown to be fair: {named('not shown')}."] if batch.judged("not shown") else []
    barring = (
        "A piece that is played in most games was also barred: that figure is how many more points "
        "a side loses if it may not play it, than it does for a usual piece."
    )
    return [
        f"Overpowered: {named('overpowered')}.",
        *strong,
        f"Dead, or worse than none: {named('dead')}.",
        *doubted,
        f"Those are points of win rate for the holder, to within ±{margin:.1f} for all "
        f"{len(impact)} at once. More --games can show smaller effects.",
        *([barring] if any(worth.barred for worth in impact.values()) else []),
    ]


def batch_files(batch: Metrics, folder: Path) -> dict[str, str | bytes]:
    """A saved batch's page and pictures."""
    try:
        setup, record = restore_setup(folder), read_json(folder / SETUP, "batch setup", FORMAT)
    except InputError as error:
        logging.getLogger(__name__).warning(f"The report has no games to step through: {error}")
        return _drawn(batch, folder, None, "")
    return _drawn(batch, folder, setup, record.get("command", ""))


def _drawn(
    batch: Metrics, folder: Path, setup: Setup | None, command: str
) -> dict[str, str | bytes]:
    from .batch_plots import batch_pictures

    pictures, games = batch_pictures(batch), {}
    viewer = Viewer(setup and setup.game, setup.deal.opening_plies if setup else 0)
    numbers = dict.fromkeys(game.number for odd in batch.odd_games.values() for game in odd)
    try:
        for number in numbers:
            if setup and len(moves := game_moves(setup, number)) <= MOST_PLIES:
                tables, chance = [p.as_table() for p in setup.players], setup.seeds(number)[CHANCE]
                steps = viewer.add(setup.game, chance, moves, setup.names, tables)
                games[number] = {"number": number, **steps}
    except InputError as error:  # The game fails when it is drawn.
        logging.getLogger(__name__).warning(f"The report lacks games to step through: {error}")
    commands = {
        "replay": command_line("replay", folder),
        "explain": command_line("explain", run=folder),
    }
    report = page(
        "batch.html", batch=batch, pictures=pictures, command=command, viewer=viewer,
        impact=impact_lines(batch),
        notes=setup.game.feature_notes if setup else {}, page={"games": games, **commands},
    )  # fmt: skip
    return {**pictures, "report.html": report}


def batch_text(batch: Metrics, out: Path) -> str:
    figures = [(label(name), metric_text(f), interval_text(f)) for name, f in batch.metrics.items()]
    lines = [f"{batch.title}. {batch.extent}", *batch.stale, ""]
    lines += [columns([("metric", "value", "95% interval"), *figures], "<>>"), ""]
    lines += [*impact_lines(batch), ""] if batch.impact else []
    if batch.cards:
        played = f"Cards played: {len(batch.cards) - len(batch.unplayed)} of {len(batch.cards)}."
        lines.append(
            f"{played} Never played: {listed(batch.unplayed)}." if batch.unplayed else played
        )
    if weighted := sum(any(row.weights) for row in batch.rows.values()):
        used = f"Rows that decided a move: {weighted - len(batch.idle_rows)} of {weighted}."
        lines.append(f"{used} Never did: {listed(batch.idle_rows)}." if batch.idle_rows else used)
    odd = (
        f"{kind} {', '.join(str(g.number) for g in games)}"
        for kind, games in batch.odd_games.items()
    )
    longest = batch.odd_games["longest"][0].number
    lines.append(f"Odd games: {'; '.join(odd)}.")
    lines.append(f"To read one: {command_line('replay', out, number=longest)}")
    return "\n".join(lines)


def report_batch(
    setup: Setup, arena: Arena, plots: bool = True, experiment: Experiment | None = None
) -> str:
    """Play the batch, write its files, and return a summary."""
    batch = Simulation(setup)
    arena.run([batch, experiment] if experiment else [batch])
    metrics = summarise(setup, batch.tally)
    if experiment:
        metrics = metrics.model_copy(update={"impact": experiment.worths(metrics, arena)})
    write_batch(setup, metrics, arena.out, plots)
    out = arena.out.path
    return f"{batch_text(metrics, out)}\nWrote {out / ('report.html' if plots else METRICS)}"
