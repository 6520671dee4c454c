"""`train hard`: training, the new table against the old, and the ladder with the new one in it."""

import datetime
import shlex
import subprocess
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...agents.shipped import load_player, shipped_names
from ...agents.tables import Table
from ...envs.core import InputError, unknown
from ...envs.io import OutputFolder
from ...evaluation.comparing.retraining import judge_retrain
from ...evaluation.ladders import Entrant, Ladder, TrainingSection, flags, load_ladder
from ...evaluation.reports.outputs import write_tournament, write_training
from ...evaluation.running import Arena
from ...evaluation.verdicts import Verdict, judge, play_tournament
from .adoption import adoption
from .run import Trained, train_hard
from .seeds import train_seeds
from .settings import HardSettings

REQUIREMENTS = {"stronger": {"stronger"}, "not-weaker": {"stronger", "no different"}}
"""The outcomes that meet each `--require`. Undecided is not proof of either."""


@dataclass(frozen=True)
class Job:
    """What `train hard` is asked for, beside the settings of the training itself."""

    out: Path
    name: str = "hard"
    """The player of the ladder that the new table plays as."""
    ladder: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `load_ladder`."""
    seeds: int = 1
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


def retrain(
    job: Job, settings: HardSettings, open_arena: Callable[..., AbstractContextManager[Arena]],
    **training: Any,
) -> Retrained:  # fmt: skip
    """`training` goes to `train_hard`."""
    before, old = _ladder_to_train(job)
    if job.require not in (None, *REQUIREMENTS):
        raise InputError(f"--require: {unknown('requirement', job.require, REQUIREMENTS)}")
    if job.require and not old:
        raise InputError(f"--require: there is no {job.name} yet to compare with; leave it out")
    training |= {"player": job.name, "old": old and old.player.as_table()}
    with OutputFolder(job.out, "train hard", history=True).held() as folder:
        if job.seeds == 1:
            trained, seeds = train_hard(before, settings, folder, **training), {}
        else:
            trained, seeds = train_seeds(before, settings, folder, job.seeds, job.workers, training)
        replaced = [*(job.ladder.get("replace") or ()), f"{job.name}={trained.path}"]
        ladder = load_ladder(**{**job.ladder, "replace": replaced})
        with open_arena(folder, ladder.settings()) as arena:
            found = old and judge_retrain(ladder, job.name, old, arena)
            title, steps = adoption(ladder, job.name, trained.path, old, found)
            section = TrainingSection(
                curves=trained.curves,
                retrain=found,
                weights=_weights(trained.table, old),
                adopt_title=title,
                adopt=steps,
                seeds=seeds,
                origin=_origin(job, trained),
            )
            command = _command(job, settings, trained)
            shown = {"plots": not job.no_plots, "training": section, "command": command}
            if job.no_tournament:
                verdict, text = None, write_training(ladder, folder, **shown)
            else:
                verdict = judge(play_tournament(ladder, arena))
                text = write_tournament(
                    verdict, ladder, folder, colour_blind=job.colour_blind, **shown
                )
    outcome = section.retrain and section.retrain.outcome
    return Retrained(verdict, text, not job.require or outcome in REQUIREMENTS[job.require])


def _ladder_to_train(job: Job) -> tuple[Ladder, Entrant | None]:
    """The ladder, checked before any training, and the player that the new table replaces.

    The ladder may name a file for that player that this very run is about to write.
    """
    name = job.name
    ladder = load_ladder(**job.ladder, replace_players={name: Table(source=name)})
    with suppress(InputError):
        whole = load_ladder(**job.ladder)
        whose = "the ladder's" if job.ladder.get("path") or job.ladder.get("replace") else ""
        return whole, Entrant(f"{whose or 'the shipped'} {name}", whole.player(name))
    if name in shipped_names(ladder.game):
        return ladder, Entrant(f"the shipped {name}", load_player(name, ladder.game))
    return ladder, None


def _weights(new: Table, old: Entrant | None) -> dict[str, tuple[float | None, float]]:
    table = old and old.player.as_table()
    return {row: (table and table.weights.get(row, 0), w) for row, w in new.weights.items()}


def _command(job: Job, settings: HardSettings, trained: Trained) -> str:
    """The table's own command gives the table. This one gives the whole run."""
    more = {key: vars(job)[key] for key in ("label", "no_tournament", "no_plots", "colour_blind")}
    more |= {key: job.ladder.get(key) for key in ("games", "until_decided")}
    words = shlex.split(trained.table.origin["command"])
    if job.seeds > 1:
        words[words.index("--seed") + 1], more["seeds"] = str(settings.seed), job.seeds
    return shlex.join([*words, *flags(more)])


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
        **{key: str(trained.table.origin[key]) for key in ("seed", "steps")},
    }
