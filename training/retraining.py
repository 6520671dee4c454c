"""After training: the new player against the old, and the ladder with the new one in it."""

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
from ..envs.core import CHECKPOINTS, InputError, unknown
from ..envs.io import OutputFolder, read_bytes
from ..evaluation.comparing.retraining import judge_retrain
from ..evaluation.ladders import Entrant, Ladder, TrainingSection, ladder_command, load_ladder
from ..evaluation.reports.outputs import write_tournament, write_training
from ..evaluation.running import Arena
from ..evaluation.verdicts import Verdict, judge, play_tournament
from .adoption import adopt_in_folder
from .next_steps import next_steps
from .trained import Trained

REQUIREMENTS = {"stronger": {"stronger"}, "not-weaker": {"stronger", "no different"}}
"""The outcomes that meet each `--require`. Undecided is not proof of either."""
_LOSES_GROUND = {"weaker", "mixed"}
"""The outcomes in which the new player is shown to be worse, on some board or against some tier."""


@dataclass(frozen=True)
class Job:
    """What a trainer is asked for, beside the settings of the training itself."""

    out: Path
    name: str = "hard"
    """The player of the ladder that the new one plays as."""
    ladder: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `load_ladder`."""
    require: str | None = None
    label: str | None = None
    no_tournament: bool = False
    no_plots: bool = False
    colour_blind: bool = False
    workers: int | None = None


class Retrained(NamedTuple):
    verdict: Verdict | None
    text: str
    meets_requirement: bool


Retries = Callable[[Ladder, Trained, Entrant], dict[str, dict[str, Any]]]
"""Ways to beat the old player after a run that did not: in words, with the flags to change."""


def retrain(
    job: Job,
    command: str,
    train: Callable[[Ladder, Entrant | None, OutputFolder], Trained],
    open_arena: Callable[..., AbstractContextManager[Arena]],
    *,
    file: str,
    retries: Retries,
) -> Retrained:
    """Train a player whose file is called `file`, judge it, and write the report into `job.out`.

    `train` is given the ladder, the player that the new one would replace, and the folder.
    """
    # A retrain often follows a patch, and then meets the old networks under the new rules.
    job = replace(job, ladder={**job.ladder, "allow_stale": True})
    before, old = _ladder_to_train(job, job.out / file)
    _ = before.judging_deal  # A bad start position is told now, and not after the training.
    if job.require not in (None, *REQUIREMENTS):
        raise InputError(f"--require: {unknown('requirement', job.require, REQUIREMENTS)}")
    if job.require and not old:
        raise InputError(f"--require: there is no {job.name} yet to compare with; leave it out")
    with OutputFolder(job.out, command, history=True).held() as folder:
        trained = train(before, old, folder)
        replaced = [*(job.ladder.get("replace") or ()), f"{job.name}={trained.path}"]
        ladder = load_ladder(**{**job.ladder, "replace": replaced})
        with open_arena(folder, ladder.settings()) as arena:
            found = old and judge_retrain(ladder, job.name, old, arena)
            meets = not job.require or bool(found and found.outcome in REQUIREMENTS[job.require])
            if meets and _extends_a_trial(trained, old, job.out / file):
                shorter = Entrant(file, load_player(str(job.out / file), ladder.game))
                if judge_retrain(ladder, job.name, shorter, arena).outcome not in _LOSES_GROUND:
                    adopt_in_folder(trained.path)
            again = partial(ladder_command, command, before.origin)
            asked = {**trained.flags, "require": job.require, "out": job.out}
            changes = retries(before, trained, old) if old else {}
            ways = [(way, again(**asked | change)) for way, change in changes.items()]
            title, steps = next_steps(ladder, job.name, trained.path, found, ways)
            section = TrainingSection(
                curves=trained.curves,
                retrain=found,
                kind=trained.player.describe()["kind"],
                weights=_weights(trained.player.as_table(), old),
                adopt_title=title,
                adopt=steps,
                seeds=trained.seeds,
                origin=_origin(job, trained),
            )
            shown: dict[str, Any] = {"plots": not job.no_plots, "training": section}
            shown["command"] = again(**_flags_of_the_run(job, trained))
            if job.no_tournament:
                verdict, text = None, write_training(ladder, folder, **shown)
            else:
                verdict = judge(play_tournament(ladder, arena))
                text = write_tournament(
                    verdict, ladder, folder, colour_blind=job.colour_blind, arena=arena, **shown
                )
    return Retrained(verdict, text, meets)


def _ladder_to_train(job: Job, in_folder: Path) -> tuple[Ladder, Entrant | None]:
    """The ladder, checked before any training, and the player that the new one would replace.

    That is the player in the user's ladder. Failing that it is the one in the file `in_folder`,
    which an earlier run wrote, and failing that the game's shipped one. The ladder may name a file
    that this very run is about to write.
    """
    name = job.name
    ladder = load_ladder(**job.ladder, replace_players={name: Table(source=name)})
    if job.ladder.get("path") or job.ladder.get("replace"):
        with suppress(InputError):
            whole = load_ladder(**job.ladder)
            return whole, Entrant(f"the ladder's {name}", whole.player(name))
    if in_folder.is_file():
        with suppress(InputError):
            replaced = [*(job.ladder.get("replace") or ()), f"{name}={in_folder}"]
            whole = load_ladder(**{**job.ladder, "replace": replaced})
            return ladder, Entrant(in_folder.as_posix(), whole.player(name))
    if name in shipped_names(ladder.game):
        return ladder, Entrant(f"the shipped {name}", load_player(name, ladder.game))
    return ladder, None


def _extends_a_trial(trained: Trained, old: Entrant | None, in_folder: Path) -> bool:
    """Whether the run gave more steps to a table that is only on trial against a shipped one.

    `--resume` with more `--steps` may then bring the table `in_folder` up to date. The ladder plays
    Ladderproof's own table in its place, so it has not been adopted.
    """
    table = old and old.player.as_table()
    if not (table and trained.extends and in_folder.is_file()):
        return False
    is_shipped = Path(table.source).resolve().is_relative_to(CHECKPOINTS)
    return is_shipped and read_bytes(in_folder) == read_bytes(trained.extends)


def _weights(new: Table | None, old: Entrant | None) -> dict[str, tuple[float | None, float]]:
    table, rows = old and old.player.as_table(), new.weights if new else {}
    return {row: (table and table.weights.get(row, 0), weight) for row, weight in rows.items()}


def _flags_of_the_run(job: Job, trained: Trained) -> dict[str, Any]:
    """The player's own flags give the player. These give the whole run."""
    flags = dict(trained.flags)
    flags |= {key: vars(job)[key] for key in ("label", "no_tournament", "no_plots", "colour_blind")}
    flags |= {key: job.ladder[key] for key in ("games", "until_decided") if key in job.ladder}
    if trained.seeds:
        flags |= {"seed": min(trained.seeds, key=int), "seeds": len(trained.seeds)}
    return flags


def _origin(job: Job, trained: Trained) -> dict[str, str]:
    """What `history` shows of a run."""
    commit = ""
    with suppress(OSError):
        git = ["git", "describe", "--always", "--dirty", "--exclude=*"]
        commit = subprocess.run(git, capture_output=True, text=True).stdout.strip()
    return {
        "date": datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        "label": job.label or "",
        "commit": commit,
        **{key: str(trained.origin[key]) for key in ("seed", "steps")},
    }
