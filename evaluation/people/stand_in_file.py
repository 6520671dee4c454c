"""A fitted table's file, and what the terminal says of it."""

from dataclasses import replace
from pathlib import Path

import tomlkit

from ...agents.tables import table_bytes
from ...envs.core import Game, InputError, counted, relative
from ...envs.io import SUFFIXES, OutputFolder, prepare_folder
from ..presentation.wording import figure_table
from ..stats import Estimate
from .decisions import Decisions
from .fitting import FOLDS, StandIn
from .log import cause_lines


def check_place(out: Path, log: Path) -> None:
    if out.suffix.lower() not in (".toml", *SUFFIXES):
        raise InputError(f"--out {out}: end the name in .toml, .csv, .tsv or .xlsx")
    if out.resolve() == log.resolve():
        raise InputError(f"--out {out}: is the log itself: give the table another name")
    prepare_folder(out.parent)


def _left_out_name(out: Path) -> str:
    return f"{out.stem}.left-out.csv"


def _rate(rate: Estimate) -> str:
    return f"{100 * rate.value:.1f}% ({100 * rate.low:.1f} to {100 * rate.high:.1f})"


def _headline(fit: StandIn) -> str:
    return (
        f"The table's best move is the one that people made in {_rate(fit.best_move)} of "
        f"held-out choices. Chance is {100 * fit.chance.value:.1f}%."
    )


def stand_in_bytes(
    fit: StandIn, decisions: Decisions, game: Game, out: Path, command: str, seed: int
) -> bytes:
    """The table, as the kind of file that `out` is."""
    origin = {"command": command, "games": decisions.games, "seed": seed}
    heading = "\n".join(["Fitted to people's moves.", _headline(fit), *fit.warnings])
    return table_bytes(replace(fit.table, origin=origin), out, game, heading)


def write_stand_in(table: bytes, decisions: Decisions, out: Path) -> None:
    files = {out.name: table}
    # An earlier fit's list must not stay beside this table.
    if decisions.left_out.rows or (out.parent / _left_out_name(out)).exists():
        files = {_left_out_name(out): decisions.left_out.csv(), **files}
    OutputFolder(out.parent).write(files)


def stand_in_text(fit: StandIn, decisions: Decisions, out: Path, ladder: Path | None) -> str:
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
    asked = {name: int((each >= 0).sum()) for name, each in decisions.tiers.items()}
    matches = [[name, _rate(rate), f"{asked.get(name, positions):,}"] for name, rate in rates]
    probe = {
        "name": out.stem,
        "weights": relative(out, (ladder or Path("x")).parent),
        "probe": True,
    }
    skipped = len(decisions.left_out.rows)
    listing = f" {out.with_name(_left_out_name(out))} lists {skipped:,} left out." * bool(skipped)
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
