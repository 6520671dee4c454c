"""`ladderproof train elite`, which trains a network by self-play or by distilling a teacher."""

import dataclasses
import time
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Exit, Option

from .. import options as o
from ..option_groups import PlayOptions, RunOptions
from ..terminal import finish, note, open_arena, progress_bar, show
from . import shared


class Algorithm(Enum):
    """The two ways to train Elite."""

    SELF_PLAY = "self-play"
    DISTIL = "distil"


_ONLY_FOR = {
    Algorithm.DISTIL: ("teacher", "prey", "simulations", "opponents", "threads"),
    Algorithm.SELF_PLAY: (
        "minutes",
        "start",
        "settle_from",
        "settle_at",
        "channels",
        "no_symmetry",
        "one_network",
        "survey",
        "ladder",
        "cards",
        "options",
        "replace",
        "opening_plies",
        "move_cap",
        "require",
        "label",
        "workers",
        "scheduler",
    ),
}
"""The options that only one of the algorithms can use."""
_DOING = {Algorithm.DISTIL: "distilling a teacher", Algorithm.SELF_PLAY: "self-play"}


def elite(
    algorithm: Annotated[
        Algorithm | None,
        Option(
            help="Train by self-play, which suits any game, or distil a teacher's search into a "
            "quick network. Default: distil if the game comes with a teacher and no option that "
            "is only for self-play is given."
        ),
    ] = None,
    out: o.Out = Path("runs/elite"),
    minutes: Annotated[
        float | None, Option(help="Train by self-play for this many minutes. Default: 10.")
    ] = None,
    start: Annotated[
        str | None,
        Option(
            "--from",
            help="Go on from this network, or from that of this run or build. After a patch to the "
            "rules, it keeps what still applies.",
        ),
    ] = None,
    boards: o.Boards = None,
    one_network: o.OneNetwork = False,
    seed: shared.Seed = None,
    require: shared.Require = None,
    label: shared.Label = None,
    no_tournament: shared.NoTournament = False,
    no_plots: o.NoPlots = False,
    generations: shared.Generations = None,
    settle_from: Annotated[
        int | None,
        Option(
            help="Lower the learning rate from this generation until twice it. Default: from a "
            "fifth of the way through the run until its end."
        ),
    ] = None,
    settle_at: Annotated[
        str | None,
        Option(help="Lower the learning rate by a tenth at each of these generations, as in 5,9."),
    ] = None,
    games: shared.Games = None,
    blocks: shared.Blocks = None,
    channels: Annotated[
        int | None,
        Option(help="Give the network layers this wide. Default: 256, or 128 in a short run."),
    ] = None,
    no_symmetry: Annotated[
        bool,
        Option("--no-symmetry", help="Don't look for ways in which the board can be mirrored."),
    ] = False,
    survey: Annotated[
        float | None,
        Option(help="Study the game first in only this part of the usual random games, up to 1."),
    ] = None,
    reuse: shared.Reuse = None,
    learning_rate: shared.LearningRate = None,
    teacher: Annotated[
        str | None, Option(help="Distil the teacher in this file. Default: the shipped teacher.")
    ] = None,
    prey: Annotated[
        str | None,
        Option(
            help="When distilling, prefer moves that lead these players into mistakes. "
            "Default: medium,hard."
        ),
    ] = None,
    simulations: shared.Simulations = None,
    opponents: shared.Opponents = None,
    threads: shared.Threads = None,
    *,
    play: PlayOptions,
    run: RunOptions,
) -> None:
    """Train Elite's network, by self-play or by distilling a teacher, and write elite.npz.

    By default, distilling takes 32 generations of 32 games.
    """
    flags = dict(
        locals(),
        **dataclasses.asdict(play),
        **dataclasses.asdict(run),
        boards=o.split(boards),
        opponents=o.split_or_none(opponents),
        prey=o.split_or_none(prey),
        settle_at=o.split_or_none(settle_at),
        no_symmetry=no_symmetry or None,
        one_network=one_network or None,
    )
    began = time.monotonic()
    shared.require_torch()
    if _chosen_algorithm(algorithm, flags) is Algorithm.DISTIL:
        from ...training.alphazero.elite import train_elite
        from ...training.alphazero.settings import EliteSettings

        settings = EliteSettings.from_flags(**flags)
        # The recorded command names the algorithm, whether or not the user did.
        implied = [] if algorithm else ["--algorithm", Algorithm.DISTIL.value]
        shared.run_trainer(train_elite, play.game, settings, out, run.resume, implied=implied)
        return
    from ...training.retraining import RetrainOptions
    from ...training.self_play.retrain import retrain_elite
    from ...training.self_play.settings import SelfPlaySettings

    options = RetrainOptions(
        out=out,
        name="elite",
        ladder=play.ladder_arguments() | {"boards": flags["boards"]},
        require=require,
        label=label,
        no_tournament=no_tournament,
        no_plots=no_plots,
        workers=run.workers,
        scheduler=run.scheduler,
    )
    with progress_bar("Training") as report:
        done = retrain_elite(
            options,
            SelfPlaySettings.from_flags(**flags),
            partial(open_arena, workers=run.workers, scheduler=run.scheduler),
            began=began,
            resume=run.resume,
            report=report,
            say=show,
        )
    finish(done.verdict, done.text, check=False)
    raise Exit(0 if done.meets_requirement else 1)


def _chosen_algorithm(asked: Algorithm | None, flags: dict[str, Any]) -> Algorithm:
    """Return the algorithm `asked` for, or else the one that the options imply, and print which.

    `flags` holds the command's options by parameter name, with None for those not given. Raise
    `BadParameter` for one that the algorithm can't use.
    """
    given = {
        algorithm: [_flag(name) for name in names if flags[name] is not None]
        for algorithm, names in _ONLY_FOR.items()
    }
    if asked:
        chosen, reason = asked, ""
    elif given[Algorithm.SELF_PLAY]:
        chosen, reason = Algorithm.SELF_PLAY, f", since {given[Algorithm.SELF_PLAY][0]} was given"
    elif flags["teacher"] is not None:
        chosen, reason = Algorithm.DISTIL, ", since --teacher was given"
    elif _comes_with_teacher(flags["game"]):
        chosen, reason = Algorithm.DISTIL, ", since the game comes with one"
    else:
        chosen, reason = Algorithm.SELF_PLAY, ""

    other = Algorithm.DISTIL if chosen is Algorithm.SELF_PLAY else Algorithm.SELF_PLAY
    for flag in given[other]:
        fix = "a ladder gives Elite its simulations" if flag == "--simulations" else "leave it out"
        raise BadParameter(
            f"is for {_DOING[other]}, and this trains by {_DOING[chosen]}: {fix}", param_hint=flag
        )
    if chosen is Algorithm.DISTIL and not (flags["teacher"] or _comes_with_teacher(flags["game"])):
        raise BadParameter(
            "this game comes with no teacher to distil: name one with --teacher, or use "
            "--algorithm self-play",
            param_hint="--algorithm",
        )
    choice = f" --algorithm {other.value} chooses {_DOING[other]}." if reason else ""
    note(f"Training by {_DOING[chosen]}{reason}.{choice}")
    return chosen


def _comes_with_teacher(game: str | None) -> bool:
    """Return whether `game`, or else the default game, ships a searching network to distil."""
    from ...agents.shipped import shipped_names
    from ...envs.registry import DEFAULT_GAME, make_game

    return "teacher" in shipped_names(make_game(game or DEFAULT_GAME))


def _flag(name: str) -> str:
    """Return the flag that sets the parameter called `name`."""
    return {"options": "--set", "start": "--from"}.get(name, f"--{name.replace('_', '-')}")
