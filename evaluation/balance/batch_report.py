"""`simulate`: playing a batch of games, and the files and the summary that report it.

With `--impact`, each piece (such as a card) gets a *worth*, which is what it adds to its holder's
win rate. A much-played piece also gets a loss by *barring*, which is what a side loses if it may
not play it. *Points* are percentage points of win rate.
"""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...envs.core import InputError, Seating, Winner
from ...envs.io import OutputFolder, Value, read_json, sheet_bytes
from ..ladders import command_line
from ..presentation.pages import page
from ..presentation.wording import columns, interval_text, listed, metric_label, metric_text
from ..running import Arena
from ..viewer import MOST_PLIES, ShownGame, Viewer
from .batch import Simulation
from .metrics import METRICS, Metrics, PieceVerdict, Worth
from .pieces.impact import ImpactExperiment, overpowered_worth
from .setup import (
    SEATINGS_FORMAT,
    SETUP,
    Setup,
    batch_command,
    game_moves,
    restore_setup,
    setup_files,
)
from .sides import SPREAD, even_rate, has_spread, side_metrics, side_name

_IMPACT_FILE = "impact.csv"
_MOST_IN_HEADLINE = 3
"""A headline names up to this many pieces, and counts any more."""


def write_batch(setup: Setup, batch: Metrics, out: OutputFolder, plots: bool = True) -> None:
    """Write setup.json, metrics.json and any impact.csv to `out`, and with `plots` the report."""
    command = batch_command(setup, plots, impact=bool(batch.impact))
    files = setup_files(setup, out.path, command)
    if batch.impact:
        files[_IMPACT_FILE] = _impact_sheet(batch.impact)
    if plots:
        files |= _page_and_pictures(batch, out.path, setup, command)
    out.write({**files, METRICS: batch.json_text()}, kind="batch")


def _impact_sheet(impact: Mapping[str, Worth]) -> bytes:
    """Return the content of impact.csv, whose figures are in points of win rate."""
    rows: list[Sequence[Value]] = [["name", "points", "low", "high", "deals", "verdict", "barred"]]
    for name, worth in impact.items():
        points = (round(100 * share, 2) for share in (worth.value, worth.low, worth.high))
        barred = round(100 * worth.barred.value, 2) if worth.barred else None
        rows.append([name, *points, worth.deals, worth.verdict, barred])
    return sheet_bytes(rows, Path(_IMPACT_FILE), "impact")


def _impact_headline(batch: Metrics) -> str:
    """Return what `--impact` found in one sentence, or "" if it was not asked for."""
    if not batch.impact:
        return ""

    def judged(verdict: PieceVerdict, words: str) -> str:
        """Return a clause that says `words` of the pieces with this verdict, or "" for none."""
        names = batch.pieces_judged(verdict)
        subject = f"{len(names)} pieces" if len(names) > _MOST_IN_HEADLINE else listed(names)
        return f"{subject} {'are' if names[1:] else 'is'} {words}" if names else ""

    first = judged("overpowered", "overpowered") or "Nothing is shown to be overpowered"
    rest = judged("dead", "dead") or judged("strong", "strong")
    rest = rest or judged("not shown", "not yet shown to be fair")
    return f"{first}; {rest}." if rest else f"{first}."


def _impact_sentences(batch: Metrics) -> list[str]:
    """Return what `--impact` found, as sentences for the summary and the page."""
    if not (impact := batch.impact):
        return []

    def points_text(worth: Worth) -> str:
        """Return a piece's worth in points, and its loss by barring if that is larger."""
        if worth.barred and worth.barred.value > worth.value:
            return f"{100 * worth.value:+.1f}; {100 * worth.barred.value:+.1f} by barring"
        return f"{100 * worth.value:+.1f}"

    def list_pieces(verdict: PieceVerdict) -> str:
        """Return the pieces that have this verdict, with their points, as a list in words."""
        names = batch.pieces_judged(verdict)
        return listed((f"{name} ({points_text(impact[name])})" for name in names), 8) or "none"

    sentences = [f"Overpowered: {list_pieces('overpowered')}."]
    if batch.pieces_judged("strong"):
        sentences.append(f"Also strong: {list_pieces('strong')}.")
    sentences.append(f"Dead, or worse than none: {list_pieces('dead')}.")
    if batch.pieces_judged("not shown"):
        sentences.append(f"Not shown to be fair: {list_pieces('not shown')}.")
    margin = 100 * max(worth.estimate.margin for worth in impact.values())
    sentences.append(
        f"Those are points of win rate for the holder, to within ±{margin:.1f} for all "
        f"{len(impact)} at once. More --games can show smaller effects."
    )
    if (seating := batch.seating).side_count > 2:
        sentences.append(
            f"They add to an even {100 * even_rate(seating):.1f}%. At this table, "
            f"{100 * overpowered_worth(seating):.1f} points are overpowered."
        )
    if any(worth.barred for worth in impact.values()):
        sentences.append(
            "A piece that is played in most games was also barred: that figure is how many more "
            "points a side loses if it may not play it, than it does for a usual piece."
        )
    return sentences


def _seat_sentences(batch: Metrics) -> list[str]:
    """Return which rival sides win more or less than is even. A duel has no such sentences."""
    seating = batch.seating
    if not (batch.sides and has_spread(seating)):
        return []
    names, spread = side_metrics(seating), batch.metrics[SPREAD]
    found = []
    for verdict in ("above even", "below even"):
        if sides := [
            f"the {side_name(seating, index)} ({metric_text(batch.metrics[names[index]])})"
            for index, side in enumerate(batch.sides)
            if side.verdict == verdict
        ]:
            found.append(f"{verdict.capitalize()}: {listed(sides)}.")
    noun = "team" if seating.has_partners else "seat"
    sentences = [
        f"An even win rate is {100 * even_rate(seating):.1f}%, with draws and shared wins split. "
        + (" ".join(found) or f"No {noun} is shown to win more or less than that."),
        f"The best {noun} and the worst are from {100 * spread.low:.1f} to "
        f"{100 * spread.high:.1f} points apart, allowing for testing every {noun}.",
    ]
    if len({*batch.players}) > 1:
        sentences.append("The players differ, so these figures mix their skill with their seats.")
    return sentences


def _overview(batch: Metrics) -> tuple[str, str]:
    """Return the page's sentence on length and on who wins, and the words for whose rate it is."""
    seating, turns = batch.seating, metric_text(batch.metrics["turns"])
    rate = metric_text(batch.metrics[side_metrics(seating)[0]])
    length = f"Games last {turns} turns on average"
    if seating.side_count == 1:
        return f"{length}, and {rate} of them succeed.", "success"
    side = f"the {side_name(seating, 0)}"
    return f"{length}, and {side} wins {rate} of them.", side


def redraw_batch(batch: Metrics, folder: Path) -> dict[str, str | bytes]:
    """Draw the page and the pictures of the batch saved in `folder`, and return them by name."""
    try:
        setup = restore_setup(folder)
        record = read_json(folder / SETUP, "batch setup", SEATINGS_FORMAT)
    except InputError as error:
        logging.getLogger(__name__).warning(f"The report has no games to step through: {error}")
        return _page_and_pictures(batch, folder, None, "")
    return _page_and_pictures(batch, folder, setup, record.get("command", ""))


def _page_and_pictures(
    batch: Metrics, folder: Path, setup: Setup | None, command: str
) -> dict[str, str | bytes]:
    """Return the contents of report.html and its pictures, by file name.

    The page is for the batch saved in `folder`, and shows the `command` that made it. Without
    `setup`, it has no games to step through.
    """
    from .batch_plots import batch_pictures

    pictures = batch_pictures(batch)
    viewer = Viewer(setup and setup.game, setup.deal.opening_plies if setup else 0)
    script_data = {
        "games": _replay_odd_games(batch, setup, viewer) if setup else {},
        "replay": command_line("replay", folder),
        "explain": command_line("explain", run=folder),
    }
    sentence, whose_rate = _overview(batch)
    report = page(
        "batch.html",
        batch=batch,
        pictures=pictures,
        command=command,
        viewer=viewer,
        headline=_impact_headline(batch),
        sentence=sentence,
        whose_rate=whose_rate,
        rate=batch.metrics[side_metrics(batch.seating)[0]],
        findings=[*_impact_sentences(batch), *_seat_sentences(batch)],
        winner_text=partial(_winner_text, batch.seating),
        notes=setup.game.feature_notes if setup else {},
        page=script_data,
    )
    return {**pictures, "report.html": report}


def _winner_text(seating: Seating, winner: Winner) -> str:
    """Return the sides that won a game, as in "second player", or "none"."""
    if seating.side_count == 1 and winner is not None:
        return "everyone" if seating.has_partners else "the player"
    sides = sorted(seating.winning_sides(winner))
    return listed(side_name(seating, side) for side in sides) or "none"


def _replay_odd_games(batch: Metrics, setup: Setup, viewer: Viewer) -> dict[int, dict[str, Any]]:
    """Play the batch's extreme games, such as its longest, again and add them to `viewer`.

    Return the data with which the page steps through each, by game number. A game that is too long
    to show is left out.
    """
    game, shown = setup.game, []
    players = [player.on_board(game).in_seat(seat) for seat, player in enumerate(setup.players)]
    numbers = dict.fromkeys(each.number for odd in batch.odd_games.values() for each in odd)
    try:
        for number in numbers:
            if len(moves := game_moves(setup, number)) <= MOST_PLIES:
                seeds = setup.seeds(number)
                shown.append(ShownGame(game, number, seeds, moves, setup.names, players))
        return {data["number"]: data for data in viewer.add(shown)}
    except InputError as error:  # The game fails when it is drawn.
        logging.getLogger(__name__).warning(f"The report lacks games to step through: {error}")
        return {}


def _summary_text(batch: Metrics, out: Path) -> str:
    """Return what the terminal shows of a batch that is saved in the folder `out`."""
    rows = [
        (metric_label(name), metric_text(estimate), interval_text(estimate))
        for name, estimate in batch.metrics.items()
    ]
    lines = [f"{batch.title}. {batch.games_and_seed}", *batch.stale, ""]
    lines += [columns([("metric", "value", "95% interval"), *rows], "<>>"), ""]
    if seats := _seat_sentences(batch):
        lines += [*seats, ""]
    if batch.impact:
        lines += [*_impact_sentences(batch), ""]
    if batch.cards:
        played = f"Cards played: {len(batch.cards) - len(batch.unplayed)} of {len(batch.cards)}."
        lines.append(
            f"{played} Never played: {listed(batch.unplayed)}." if batch.unplayed else played
        )
    if weighted := sum(any(row.weights) for row in batch.rows.values()):
        used = f"Rows that decided a move: {weighted - len(batch.idle_rows)} of {weighted}."
        lines.append(f"{used} Never did: {listed(batch.idle_rows)}." if batch.idle_rows else used)
    odd = (
        f"{kind} {', '.join(str(game.number) for game in games)}"
        for kind, games in batch.odd_games.items()
    )
    longest = batch.odd_games["longest"][0].number
    lines.append(f"Odd games: {'; '.join(odd)}.")
    lines.append(f"To read one: {command_line('replay', out, number=longest)}")
    return "\n".join(lines)


def report_batch(
    setup: Setup, arena: Arena, plots: bool = True, experiment: ImpactExperiment | None = None
) -> str:
    """Play the batch and any impact `experiment`, and return a summary for the terminal.

    Their files are written to the arena's folder, and with `plots` so is report.html.
    """
    batch = Simulation(setup)
    arena.run([batch, experiment] if experiment else [batch])
    metrics = batch.metrics()
    if experiment:
        metrics = metrics.model_copy(update={"impact": experiment.worths(metrics, arena)})
    write_batch(setup, metrics, arena.out, plots)
    out = arena.out.path
    return f"{_summary_text(metrics, out)}\nWrote {out / ('report.html' if plots else METRICS)}"
