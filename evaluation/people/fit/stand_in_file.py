"""Writing the table that `fit` made, and describing it in the terminal.

The *table* is a set of feature weights that plays like the people in a log, as their *stand-in*.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import tomlkit

from ....agents.tables import table_bytes
from ....envs.core import Game, InputError, counted, relative_path
from ....envs.io import SUFFIXES, OutputFolder, prepare_folder
from ...presentation.wording import figure_table
from ...stats import Estimate
from ..log import cause_lines
from .decisions import Decisions
from .fitting import FOLDS, StandIn


def check_destination(out: Path, log: Path) -> None:
    """Make the folder for the table `out`. Raise InputError if it has a bad suffix or is `log`."""
    if out.suffix.lower() not in (".toml", *SUFFIXES):
        raise InputError(f"--out {out}: end the name in .toml, .csv, .tsv or .xlsx")
    if out.resolve() == log.resolve():
        raise InputError(f"--out {out}: is the log itself: give the table another name")
    prepare_folder(out.parent)


def _left_out_name(out: Path) -> str:
    """Return the name of the file, beside the table, that lists the rows that were not used."""
    return f"{out.stem}.left-out.csv"


def _rate_text(rate: Estimate) -> str:
    """Return a rate in percent with its interval, such as "35.9% (35.5 to 36.3)"."""
    return f"{100 * rate.value:.1f}% ({100 * rate.low:.1f} to {100 * rate.high:.1f})"


def _headline(fit: StandIn) -> str:
    """Return the sentences that compare the table's best move with people's, and with chance."""
    return (
        f"The table's best move is the one that people made in {_rate_text(fit.best_move)} of "
        f"held-out choices. Chance is {100 * fit.chance.value:.1f}%."
    )


def stand_in_bytes(
    fit: StandIn, decisions: Decisions, game: Game, out: Path, command: str, seed: int
) -> bytes:
    """Return the content of the table's file, in the format that the suffix of `out` gives.

    It records the fit's warnings, and the `command` and the `seed` that made it.
    """
    origin = {"command": command, "games": decisions.games, "seed": seed}
    heading = "\n".join(["Fitted to people's moves.", _headline(fit), *fit.warnings])
    return table_bytes(replace(fit.table, origin=origin), out, game, heading)


def write_stand_in(table: bytes, decisions: Decisions, out: Path) -> None:
    """Write the table to `out`, and beside it the list of any rows that were left out."""
    files = {out.name: table}
    # An earlier fit's list must not stay beside this table.
    if decisions.left_out.rows or (out.parent / _left_out_name(out)).exists():
        files = {_left_out_name(out): decisions.left_out.csv(), **files}
    OutputFolder(out.parent).write(files)


def stand_in_text(fit: StandIn, decisions: Decisions, out: Path, ladder: Path | None) -> str:
    """Return the terminal's report: the weights, and how often each player matches people's moves.

    It ends with how to add the table at `out` to the `ladder` file.
    """
    weights = [
        [name, f"{weight:g}", f"± {error:.2g}" if (error := fit.errors[name]) else "unknown"]
        for name, weight in fit.table.weights.items()
    ]
    rates = [
        ("this table's best move", fit.best_move),
        ("this table, at its temperature", fit.as_it_plays),
        *fit.tiers.items(),
        ("chance", fit.chance),
    ]
    positions = len(decisions.game)
    asked = {name: int((~np.isnan(each)).sum()) for name, each in decisions.tiers.items()}
    matches = [[name, _rate_text(rate), f"{asked.get(name, positions):,}"] for name, rate in rates]
    probe = {
        "name": out.stem,
        "weights": relative_path(out, ladder.parent if ladder else Path()),
        "probe": True,
    }
    skipped = len(decisions.left_out.rows)
    listing = (
        f" {out.with_name(_left_out_name(out))} lists {skipped:,} left out." if skipped else ""
    )
    return "\n".join(
        [
            _headline(fit),
            *(f"  {line}" for line in fit.warnings),
            "",
            figure_table([["feature", "weight", "95% interval"], *weights]),
            f"temperature = {fit.table.temperature:g}",
            "",
            figure_table([["player", "makes the same move", "positions"], *matches]),
            f"Each game was held out once, from one of {FOLDS} fits. Forced moves don't count.",
            "",
            f"Used {decisions.games:,} of {counted(decisions.rows, 'row')}.{listing}",
            *(f"  {line}" for line in cause_lines(decisions.left_out.causes())),
            *decisions.notes,
            "",
            f"Wrote {out}. Matching moves is not matching strength. To see how strong it is, add "
            f"this to {ladder or 'a ladder file in this folder'}:",
            "",
            "[[player]]",
            tomlkit.dumps(probe).strip(),
        ]
    )
