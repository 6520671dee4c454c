"""`export`: from what a user names, which may be a training run, to exported files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..agents.core import Player
from ..agents.export import TARGETS, choose_target, export
from ..agents.shipped import CHECKPOINT, game_of_table, load_player, shipped_names, trained_players
from ..envs.core import InputError
from ..envs.io import SUFFIXES
from ..envs.registry import DEFAULT_GAME, make_game
from ..evaluation.ladders import load_ladder, numbers_set
from .ppo.export import export_run


class Exported(NamedTuple):
    names: list[str]
    files: list[Path]
    left_out: str = ""
    """A sentence on the ladder's tiers that the format can't hold."""


def export_source(
    source: str | None,
    game_name: str | None,
    ladder: Path | None,
    to: str | None,
    out: Path,
    positions: int | None = None,
    options: Sequence[str] | None = None,
) -> Exported:
    """`source` is a player, a run's folder, or None for every tier of the ladder."""
    is_run = source is not None and _is_run(source, game_name, ladder)
    to, left_out = choose_target(to, out, "toml" if is_run else "typescript"), ""
    players: dict[str, Player]
    if source is not None and is_run:
        table, game = export_run(Path(source))
        players = {"hard": table}
    elif source is not None and ladder is None:
        is_table = game_name is None and Path(source).suffix.lower() in (".toml", *SUFFIXES)
        game = (
            game_of_table(Path(source), DEFAULT_GAME)
            if is_table
            else make_game(game_name or DEFAULT_GAME)
        )
        player = load_player(source, game)
        named = Path(own[0] if (own := player.own_file()) else source)
        players = {named.stem if named.suffix else source: player}
    else:
        loaded = load_ladder(ladder, game=game_name, players=None if source is None else [source])
        players, game, target = loaded.players, loaded.game, TARGETS[to]
        if source is None:
            players = {n: players[n] for n in loaded.tiers if target.take(players[n].merged(game))}
            if not players:
                raise InputError(f"{ladder or 'the ladder'}: its tiers are no {target.holds}")
            if others := [name for name in loaded.tiers if name not in players]:
                names = ", ".join(others)
                left_out = f"warning: this format holds only {target.holds}, so left out: {names}"
    game = game.with_numbers(numbers_set(game, options or (), Path()))
    return Exported(list(players), export(players, game, to, out, positions), left_out)


def _is_run(source: str, game_name: str | None, ladder: Path | None) -> bool:
    """Whether to export from a checkpoint. A player's name comes first: `./hard` is the folder."""
    if not Path(source).is_dir() or (
        not Path(source, CHECKPOINT).exists() and trained_players(Path(source))
    ):
        return False
    loaded = load_ladder(ladder, game=game_name, players=[])
    return source not in (loaded.listed if ladder else shipped_names(loaded.game))
