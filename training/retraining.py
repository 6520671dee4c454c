"""After training: the new player against the old, and the ladder with the new one in it."""

import datetime
import shlex
import subprocess
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..agents.shipped import load_player, shipped_names
from ..agents.tables import Table
from ..envs.core import InputError, unknown
from ..envs.io import OutputFolder
from ..evaluation.comparing.retraining import judge_retrain
from ..evaluation.ladders import Entrant, Ladder, TrainingSection, flags, load_ladder
from ..evaluation.reports.outputs import write_tournament, write_training
from ..evaluation.running import Arena
from ..evaluation.verdicts import Verdict, judge, play_tournament
from .adoption import adoption
from .trained import Trained

REQUIREMENTS = {"stronger": {"stronger"}, "not-weaker": {"stronger", "no different"}}
"""The outcomes that meet each `--require`. Undecided is not proof of either."""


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


def retrain(
    job: Job, command: str, train: Callable[[Ladder, Entrant | None, OutputFolder], Trained],
    open_arena: Callable[..., AbstractContextManager[Arena]],
) -> Retrained:  # fmt: skip
    """`train` is given the ladder, the player that the new one would replace, and the folder."""
    before, old = _ladder_to_train(job)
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
            title, steps = adoption(ladder, job.name, trained.path, old, found)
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
            shown["command"] = _command(job, trained)
            if job.no_tournament:
                verdict, text = None, write_training(ladder, folder, **shown)
            else:
                verdict = judge(play_tournament(ladder, arena))
                text = write_tournament(
                    verdict, ladder, folder, colour_blind=job.colour_blind, arena=arena, **shown
                )
    outcome = section.retrain and section.retrain.outcome
    return Retrained(verdict, text, not job.require or outcome in REQUIREMENTS[job.require])


def _ladder_to_train(job: Job) -> tuple[Ladder, Entrant | None]:
    """The ladder, checked before any training, and the player that the new one replaces.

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


def _weights(new: Table | None, old: Entrant | None) -> dict[str, tuple[float | None, float]]:
    table, rows = old and old.player.as_table(), new.weights if new else {}
    return {row: (table and table.weights.get(row, 0), weight) for row, weight in rows.items()}


def _command(job: Job, trained: Trained) -> str:
    """The player's own command gives the player. This one gives the whole run."""
    more = {key: vars(job)[key] for key in ("label", "no_tournament", "no_plots", "colour_blind")}
    more |= {key: job.ladder.get(key) for key in ("games", "until_decided")}
    words = shlex.split(trained.origin["command"])
    if trained.seeds:
        words[words.index("--seed") + 1] = min(trained.seeds, key=int)
        more["seeds"] = len(trained.seeds)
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
        **{key: str(trained.origin[key]) for key in ("seed", "steps")},
    }
