"""The work around a training run: checks before it, and afterwards the comparison and report.

`train hard` and `train elite` by self-play both go through `retrain`. It plays the new player
against the one that it would replace, and then plays the ladder with the new player in it.
"""

import datetime
import subprocess
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..agents.shipped import load_player, shipped_names
from ..agents.tables import Table
from ..envs.core import CHECKPOINTS, InputError, NotFoundError, unknown
from ..envs.io import OutputFolder, read_bytes, warn_once
from ..evaluation.comparing.retraining import judge_retrain
from ..evaluation.ladders import Entrant, Ladder, TrainingSection, ladder_command, load_ladder
from ..evaluation.reports.outputs import write_tournament, write_training
from ..evaluation.running import Arena
from ..evaluation.verdicts import Verdict, judge, play_tournament
from .adoption import adopt_in_folder
from .next_steps import next_steps
from .trained import Trained

REQUIREMENTS = {"stronger": {"stronger"}, "not-weaker": {"stronger", "no different"}}
"""These outcomes meet each value of `--require`. An undecided outcome is proof of neither."""
_WORSE_OUTCOMES = {"weaker", "mixed"}
"""In these outcomes the new player is shown to be worse, on some board or against some tier."""


@dataclass(frozen=True)
class RetrainOptions:
    """The options of a `train` command that are not settings of the algorithm itself."""

    out: Path
    """The player and the report are written into this folder."""
    name: str = "hard"
    """The new player takes the place of the ladder's player with this name."""
    ladder: Mapping[str, Any] = field(default_factory=dict)
    """These arguments of `load_ladder` give the ladder that judges the new player."""
    require: str | None = None
    """The comparison with the old player must meet this key of `REQUIREMENTS`."""
    label: str | None = None
    """`history` shows this note beside the run."""
    no_tournament: bool = False
    no_plots: bool = False
    colour_blind: bool = False
    workers: int | None = None
    """Training uses this many cores of this machine. With None, it uses them all."""
    scheduler: str | None = None
    """The Dask cluster at this address plays the games that judge the trained player."""


class Retrained(NamedTuple):
    """What the command prints after a retrain, and what decides its exit status."""

    verdict: Verdict | None
    """This is the verdict on the ladder with the new player, or None with `--no-tournament`."""
    text: str
    """This is the summary for the terminal."""
    meets_requirement: bool


Retries = Callable[[Ladder, Trained, Entrant], dict[str, dict[str, Any]]]
"""A function that suggests how to train again after a run that did not beat the old player.

It maps a sentence about each suggestion to the flags that the suggestion changes.
"""


def retrain(
    options: RetrainOptions,
    command: str,
    train: Callable[[Ladder, Entrant | None, OutputFolder], Trained],
    open_arena: Callable[..., AbstractContextManager[Arena]],
    *,
    file: str,
    retries: Retries,
) -> Retrained:
    """Train a player whose file is called `file`, judge it, and write the report into `--out`.

    `command` is the command's name, such as "train hard". `train` is given the ladder, the player
    that the new one would replace, and the folder. `open_arena` gives the arena that plays the
    judging games. The new player replaces a live one only as `_extends_unadopted_table` allows.
    """
    # A retrain often follows a patch, and then meets the old networks under the new rules.
    options = replace(options, ladder={**options.ladder, "allow_stale": True})
    live_file, name, require = options.out / file, options.name, options.require
    old_ladder, old = _ladder_to_train(options, live_file)
    _check_before_training(options, old_ladder, old)

    with OutputFolder(options.out, command, history=True).locked() as folder:
        trained = train(old_ladder, old, folder)
        ladder = _ladder_playing(options, trained.path)
        with open_arena(folder, ladder.settings()) as arena:
            # Compare the new player with the old one.
            comparison = old and judge_retrain(ladder, name, old, arena)
            meets = not require or bool(comparison and comparison.outcome in REQUIREMENTS[require])
            if meets and _extends_unadopted_table(trained, old, live_file):
                shorter_run = Entrant(file, load_player(str(live_file), ladder.game))
                if judge_retrain(ladder, name, shorter_run, arena).outcome not in _WORSE_OUTCOMES:
                    adopt_in_folder(trained.path)

            # Work out what to advise.
            command_with = partial(ladder_command, command, old_ladder.origin)
            same_flags = {**trained.flags, "require": require, "out": options.out}
            suggestions = retries(old_ladder, trained, old) if old else {}
            retry_steps = [
                (sentence, command_with(**same_flags | changed_flags))
                for sentence, changed_flags in suggestions.items()
            ]
            title, steps = next_steps(ladder, name, trained.path, comparison, retry_steps)

            # Play the ladder, and write the report.
            section = TrainingSection(
                curves=trained.curves,
                retrain=comparison,
                kind=trained.player.describe()["kind"],
                weights=_weight_changes(trained.player.as_table(), old),
                adopt_title=title,
                adopt=steps,
                seeds=trained.seeds,
                origin=_history_entry(options, trained),
            )
            page: dict[str, Any] = {
                "plots": not options.no_plots,
                "training": section,
                "command": command_with(**_flags_of_the_run(options, trained)),
            }
            if options.no_tournament:
                verdict, text = None, write_training(ladder, folder, **page)
            else:
                verdict = judge(play_tournament(ladder, arena))
                text = write_tournament(
                    verdict, ladder, folder, colour_blind=options.colour_blind, arena=arena, **page
                )
    return Retrained(verdict, text, meets)


def _check_before_training(options: RetrainOptions, ladder: Ladder, old: Entrant | None) -> None:
    """Raise `InputError` now for any mistake that would otherwise show only after the training."""
    _ = ladder.judging_deal  # Making the deal checks the ladder's start positions.
    if options.require not in (None, *REQUIREMENTS):
        raise InputError(f"--require: {unknown('requirement', options.require, REQUIREMENTS)}")
    if options.require and not old:
        raise InputError(f"--require: there is no {options.name} yet to compare with; leave it out")
    if options.scheduler:
        with Arena(scheduler=options.scheduler):
            pass  # Opening the arena connects to the cluster, and checks its workers.


def _ladder_playing(options: RetrainOptions, file: Path) -> Ladder:
    """Load the ladder with the player in `file` in the place of its player `options.name`."""
    replacements = [*(options.ladder.get("replace") or ()), f"{options.name}={file}"]
    return load_ladder(**{**options.ladder, "replace": replacements})


def _ladder_to_train(options: RetrainOptions, live_file: Path) -> tuple[Ladder, Entrant | None]:
    """Return the ladder to train for, and the player that the new one would replace, if any.

    That player is the one in the user's ladder. Failing that it is the one in `live_file`, which an
    earlier run wrote, and failing that the game's shipped one. If the user's exists but can't be
    loaded, there is none, since a comparison with any other would mislead. A ladder that lacks the
    player has random play in its place.
    """
    name = options.name
    ladder = load_ladder(**options.ladder, replace_players={name: Table(source=name)})
    if options.ladder.get("path") or options.ladder.get("replace"):
        try:
            whole = load_ladder(**options.ladder)
            if name in whole.players:
                return whole, Entrant(f"the ladder's {name}", whole.player(name))
        except NotFoundError:
            pass  # The ladder may name a file that this very run is about to write.
        except InputError as error:
            if options.require:
                raise
            warn_once(live_file, f"is not compared with the ladder's {name}, since {error}")
            return ladder, None
    if live_file.is_file():
        with suppress(InputError):
            whole = _ladder_playing(options, live_file)
            return ladder, Entrant(live_file.as_posix(), whole.player(name))
    if name in shipped_names(ladder.game):
        return ladder, Entrant(f"the shipped {name}", load_player(name, ladder.game))
    return ladder, None


def _extends_unadopted_table(trained: Trained, old: Entrant | None, live_file: Path) -> bool:
    """Return whether this run continued the table in `live_file` while the ladder plays a shipped
    one.

    No ladder then depends on `live_file`, so the longer run may replace it without `adopt`.
    """
    table = old and old.player.as_table()
    if not (table and trained.extends and live_file.is_file()):
        return False
    is_shipped = Path(table.source).resolve().is_relative_to(CHECKPOINTS)
    return is_shipped and read_bytes(live_file) == read_bytes(trained.extends)


def _weight_changes(
    new: Table | None, old: Entrant | None
) -> dict[str, tuple[float | None, float]]:
    """Return the old and new value of each weight of the new table, leaving any endgame's aside.

    The old value is None if there was no old table.
    """
    old_table, new_weights = old and old.player.as_table(), new.weights if new else {}
    return {
        feature: (old_table and old_table.weights.get(feature, 0), weight)
        for feature, weight in new_weights.items()
    }


def _flags_of_the_run(options: RetrainOptions, trained: Trained) -> dict[str, Any]:
    """Return the flags that repeat the whole run, with its report and every one of its seeds.

    `trained.flags` repeat only the training of the player that was kept.
    """
    flags = dict(trained.flags)
    flags |= {
        key: vars(options)[key] for key in ("label", "no_tournament", "no_plots", "colour_blind")
    }
    flags |= {
        key: options.ladder[key] for key in ("games", "until_decided") if key in options.ladder
    }
    if trained.seeds:
        flags |= {"seed": min(trained.seeds, key=int), "seeds": len(trained.seeds)}
    return flags


def _history_entry(options: RetrainOptions, trained: Trained) -> dict[str, str]:
    """Return what `history` shows of the run: its date, label, git commit, seed and steps."""
    commit = ""
    with suppress(OSError):
        git = ["git", "describe", "--always", "--dirty", "--exclude=*"]
        commit = subprocess.run(git, capture_output=True, text=True).stdout.strip()
    return {
        "date": datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        "label": options.label or "",
        "commit": commit,
        **{key: str(trained.origin[key]) for key in ("seed", "steps")},
    }
