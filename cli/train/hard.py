from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..terminal import finish, open_arena, progress_bar, show
from . import shared


def hard(
    seed: Annotated[int | None, Option(help="The training seed. Default: 0.")] = None,
    steps: Annotated[int | None, Option(help="Moves to learn from. Default: by the game.")] = None,
    out: o.Out = Path("runs/hard"),
    settings_file: Annotated[
        Path | None, Option("--settings", help="A TOML file of settings; flags override it.")
    ] = None,
    ladder_file: o.LadderOption = None,
    game: o.GameName = None,
    player: Annotated[
        str, Option(help="The ladder's player that the new table plays as.")
    ] = "hard",
    against: Annotated[str | None, Option(help="The sparring partner. Default: medium.")] = None,
    warm_start: Annotated[str | None, Option(help="A table to start from.")] = None,
    boards: Annotated[str | None, Option(help="Boards to train on. Default: the ladder's.")] = None,
    opening_plies: o.OpeningPlies = None,
    self_play: Annotated[
        float | None, Option(help="The part of games against its earlier selves.")
    ] = None,
    pool: Annotated[int | None, Option(help="How many earlier selves.")] = None,
    win_bonus: Annotated[float | None, Option(help="A win's worth, in typical margins.")] = None,
    envs: Annotated[int | None, Option(help="Games in progress per board.")] = None,
    learning_rate: Annotated[float | None, Option(help="Of the weights.")] = None,
    critic_learning_rate: Annotated[float | None, Option(help="Of the critic.")] = None,
    halving_rounds: Annotated[int | None, Option(help="Rounds until both have halved.")] = None,
    epochs: Annotated[int | None, Option(help="Passes over each rollout.")] = None,
    minibatches: Annotated[int | None, Option(help="Updates in each pass.")] = None,
    gae_lambda: Annotated[float | None, Option(help="Lower leans more on the critic.")] = None,
    entropy: Annotated[float | None, Option(help="The reward for exploring.")] = None,
    seeds: Annotated[int, Option(help="Train this many seeds at once, and keep the best.")] = 1,
    require: shared.Require = None,
    label: shared.Label = None,
    cards: o.Cards = None,
    options: o.Set = None,
    replace: o.Replace = None,
    games: o.Games = None,
    until_decided: o.UntilDecided = None,
    no_tournament: shared.NoTournament = False,
    resume: o.Resume = False,
    check: o.Check = False,
    no_plots: o.NoPlots = False,
    colour_blind: o.ColourBlind = False,
    workers: o.Workers = None,
) -> None:
    """Train Hard's weights with PPO, and say whether to ship them."""
    given = dict(locals()) | {"boards": o.split(boards)}
    if check and no_tournament:
        raise typer.BadParameter("needs the tournament: leave one out", param_hint="--check")
    from ...envs.core import require as require_module

    for module in ("torch", "sb3_contrib", "tensorboard"):
        require_module(module, "train", "training")
    from ...training.ppo.retrain import retrain_hard
    from ...training.ppo.settings import load_settings
    from ...training.retraining import Job

    ladder = {
        "path": ladder_file,
        "game": game,
        "cards": cards,
        "options": options,
        "replace": replace,
    }
    ladder |= {"games": games, "until_decided": until_decided}
    job = Job(out, player, ladder, require, label, no_tournament, no_plots, colour_blind, workers)
    with progress_bar("Training") as report:
        done = retrain_hard(
            job, load_settings(settings_file, given), seeds,
            partial(open_arena, workers=workers),
            against=against, start=warm_start, resume=resume, report=report, say=show,
        )  # fmt: skip
    finish(done.verdict, done.text, check)
    raise typer.Exit(0 if done.meets_requirement else 1)
