"""`ladderproof train hard`, which trains a weights table with PPO and judges it."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..option_groups import PlayOptions, RunOptions
from ..terminal import finish, open_arena, progress_bar, show
from . import shared


def hard(
    seed: shared.Seed = None,
    steps: Annotated[
        int | None,
        Option(
            help="Learn from this many moves. Default: 400,000, or 3,500,000 in a compiled game."
        ),
    ] = None,
    out: o.Out = Path("runs/hard"),
    settings_file: Annotated[
        Path | None,
        Option("--settings", help="Read the settings from this TOML file. Flags override it."),
    ] = None,
    player: Annotated[
        str, Option(help="Put the new table in the place of this player of the ladder.")
    ] = "hard",
    against: Annotated[
        str | None, Option(help="Spar with this player while training. Default: medium.")
    ] = None,
    warm_start: Annotated[
        str | None, Option(help="Start from this table's weights, and not from zero.")
    ] = None,
    boards: Annotated[
        str | None, Option(help="Train on these boards. Default: the ladder's.")
    ] = None,
    self_play: Annotated[
        float | None,
        Option(help="Play this fraction of the games against the learner's earlier versions."),
    ] = None,
    pool: Annotated[
        int | None, Option(help="Keep this many of the learner's earlier versions as opponents.")
    ] = None,
    win_bonus: Annotated[
        float | None, Option(help="Reward a win as much as this many typical winning margins.")
    ] = None,
    envs: Annotated[
        int | None, Option(help="Keep this many games in progress on each board.")
    ] = None,
    learning_rate: Annotated[
        float | None, Option(help="Start the table's weights at this learning rate.")
    ] = None,
    critic_learning_rate: Annotated[
        float | None, Option(help="Start PPO's value network at this learning rate.")
    ] = None,
    halving_rounds: Annotated[
        int | None, Option(help="Let both learning rates fall to half over this many rounds.")
    ] = None,
    epochs: Annotated[
        int | None, Option(help="Learn from each round's games this many times.")
    ] = None,
    minibatches: Annotated[
        int | None, Option(help="Split each pass over a round's games into this many updates.")
    ] = None,
    gae_lambda: Annotated[
        float | None,
        Option(
            help="Credit a move by the game's result at 1, and more by the value network's "
            "estimates below 1."
        ),
    ] = None,
    entropy: Annotated[
        float | None, Option(help="Reward the learner this much for keeping its moves varied.")
    ] = None,
    seeds: Annotated[int, Option(help="Train this many seeds at once, and keep the best.")] = 1,
    require: shared.Require = None,
    label: shared.Label = None,
    games: o.Games = None,
    until_decided: o.UntilDecided = None,
    no_tournament: shared.NoTournament = False,
    check: o.Check = False,
    no_plots: o.NoPlots = False,
    colour_blind: o.ColourBlind = False,
    *,
    play: PlayOptions,
    run: RunOptions,
) -> None:
    """Train Hard's weights with PPO, and say whether to ship them."""
    flags = dict(locals(), boards=o.split(boards), opening_plies=play.opening_plies)
    if check and no_tournament:
        raise typer.BadParameter("needs the tournament: leave one out", param_hint="--check")
    from ...envs.core import import_extra as require_module

    for module in ("torch", "sb3_contrib", "tensorboard"):
        require_module(module, "train", "training")
    from ...training.ppo.retrain import retrain_hard
    from ...training.ppo.settings import load_settings
    from ...training.retraining import RetrainOptions

    # Like --boards and --seed, --opening-plies is for the training games. The ladder judges the
    # new table on its own terms.
    judged = {"games": games, "until_decided": until_decided, "opening_plies": None}
    options = RetrainOptions(
        out=out,
        name=player,
        ladder=play.ladder_arguments() | judged,
        require=require,
        label=label,
        no_tournament=no_tournament,
        no_plots=no_plots,
        colour_blind=colour_blind,
        workers=run.workers,
        scheduler=run.scheduler,
    )
    with progress_bar("Training") as report:
        done = retrain_hard(
            options,
            load_settings(settings_file, flags),
            seeds,
            partial(open_arena, workers=run.workers, scheduler=run.scheduler),
            against=against,
            start=warm_start,
            resume=run.resume,
            report=report,
            say=show,
        )
    finish(done.verdict, done.text, check)
    raise typer.Exit(0 if done.meets_requirement else 1)
