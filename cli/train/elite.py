import time
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Exit, Option

from .. import options as o
from ..terminal import finish, open_arena, progress_bar, show
from . import shared

_DISTILLING = ("teacher", "prey", "simulations", "opponents", "threads")
_SELF_PLAY = (
    "minutes",
    "settle_from",
    "ladder_file",
    "cards",
    "options",
    "replace",
    "require",
    "label",
    "workers",
)


def elite(
    out: o.Out = Path("runs/elite"),
    game: o.GameName = None,
    minutes: Annotated[float | None, Option(help="How long to train. Default: 10.")] = None,
    boards: o.Boards = None,
    seed: shared.Seed = None,
    ladder_file: o.LadderOption = None,
    cards: o.Cards = None,
    options: o.Set = None,
    replace: o.Replace = None,
    require: shared.Require = None,
    label: shared.Label = None,
    no_tournament: shared.NoTournament = False,
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    generations: shared.Generations = None,
    settle_from: Annotated[
        int | None, Option(help="The generation from which learning slows. Default: halfway.")
    ] = None,
    games: shared.Games = None,
    blocks: shared.Blocks = None,
    reuse: shared.Reuse = None,
    learning_rate: shared.LearningRate = None,
    teacher: Annotated[
        str | None, Option(help="To distil: a teacher's file. Default: the shipped teacher.")
    ] = None,
    prey: Annotated[
        str | None, Option(help="To distil: players whose slips to invite. Default: medium,hard.")
    ] = None,
    simulations: shared.Simulations = None,
    opponents: shared.Opponents = None,
    threads: shared.Threads = None,
) -> None:
    """Train a network for any game by self-play, and write elite.npz.

    Without --minutes, a game that comes with a teacher distils that instead.
    """
    flags = dict(
        locals(),
        boards=o.split(boards),
        opponents=o.split_or_none(opponents),
        prey=o.split_or_none(prey),
    )
    began = time.monotonic()
    shared.require_torch()
    if _distils(flags):
        from ...training.alphazero.elite import train_elite
        from ...training.alphazero.settings import EliteSettings

        shared.run_trainer(train_elite, game, EliteSettings.from_flags(**flags), out, resume)
        return
    from ...training.retraining import Job
    from ...training.self_play.retrain import retrain_elite
    from ...training.self_play.settings import SelfPlaySettings

    ladder = {
        "path": ladder_file,
        "game": game,
        "cards": cards,
        "options": options,
        "replace": replace,
    }
    shown = {"label": label, "no_tournament": no_tournament, "no_plots": no_plots}
    job = Job(out, "elite", ladder | {"boards": flags["boards"]}, require, **shown, workers=workers)
    with progress_bar("Training") as report:
        done = retrain_elite(
            job, SelfPlaySettings.from_flags(**flags), partial(open_arena, workers=workers),
            began=began, resume=resume, report=report, say=show,
        )  # fmt: skip
    finish(done.verdict, done.text, check=False)
    raise Exit(0 if done.meets_requirement else 1)


def _distils(flags: dict[str, Any]) -> bool:
    from ...agents.shipped import shipped_names
    from ...envs.registry import DEFAULT_GAME, make_game

    one, other = (
        [name for name in names if flags[name] is not None] for names in (_DISTILLING, _SELF_PLAY)
    )
    distils = not other and (
        flags["teacher"] is not None
        or "teacher" in shipped_names(make_game(flags["game"] or DEFAULT_GAME))
    )
    if one and not distils:
        fix = "a ladder gives Elite its simulations" if one[0] == "simulations" else "leave it out"
        raise BadParameter(
            f"is for distilling a teacher, and this trains by self-play: {fix}",
            param_hint=f"--{one[0]}",
        )
    return distils
