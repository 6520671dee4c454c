"""`export`: from what a user names, which may be a training run, to exported files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..agents.core import Player
from ..agents.export import TARGETS, choose_target, export
from ..agents.shipped import CHECKPOINT, game_of_table, load_player, shipped_names, trained_players
from ..envs.core import Game, InputError
from ..envs.core.commands import command_line
from ..envs.io import SUFFIXES
from ..envs.registry import DEFAULT_GAME, make_game
from ..evaluation.ladders import load_ladder, numbers_set
from .ppo.export import export_run


class Exported(NamedTuple):
    names: list[str]
    files: list[Path]


class _Request(NamedTuple):
    """An `export` as it was typed."""

    source: str | None
    ladder: Path | None
    game: str | None
    names: Sequence[str] | None
    options: Sequence[str] | None
    positions: int | None
    out: Path

    def command(self, to: str, tiers: int) -> str:
        """The same for so many tiers in the format `to`, with an --out that suits it."""
        target, out = TARGETS[to], self.out
        if out.suffix and not out.is_dir():
            out = out.with_suffix("" if target.file_per_tier and tiers > 1 else target.suffix)
        return command_line(
            "export",
            self.source,
            ladder=self.ladder,
            game=self.game,
            players=self.names and list(self.names),
            options=self.options,
            positions=self.positions if target.whole_ladders else None,
            to=to,
            out=out,
        )


def export_source(
    source: str | None,
    game_name: str | None,
    ladder: Path | None,
    to: str | None,
    out: Path,
    positions: int | None = None,
    options: Sequence[str] | None = None,
    names: Sequence[str] | None = None,
) -> Exported:
    """`source` is a player or a run's folder. Without it, `names` or else all tiers are meant.

    Nothing is written unless the format holds every one of them.
    """
    if source is not None and names is not None:
        raise InputError(f"--players: give {source} among them, or remove --players")
    is_run = source is not None and _is_run(source, game_name, ladder)
    to = choose_target(to, out, "toml" if is_run else "typescript")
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
        picked = names if source is None else [source]
        loaded = load_ladder(ladder, game=game_name, players=picked)
        game = loaded.game
        players = {
            name: loaded.players[name] for name in (loaded.players if picked else loaded.tiers)
        }
    game = game.with_numbers(numbers_set(game, options or (), Path()))
    if not players:
        raise InputError("there is no tier to export: name a player, or some with --players")
    request = _Request(source, ladder, game_name, names, options, positions, out)
    _require_held(players, game, to, request)
    return Exported(list(players), export(players, game, to, out, positions))


def _require_held(players: Mapping[str, Player], game: Game, to: str, request: _Request) -> None:
    """Refuse a format that lacks some of the players, with the commands that would work."""
    held = {
        target: [
            name for name, player in players.items() if TARGETS[target].take(player.merged(game))
        ]
        for target in TARGETS
    }
    if not (lacking := [name for name in players if name not in held[to]]):
        return
    kinds = ", ".join(f"{name} is a {_kind_at_fault(players[name], to)} player" for name in lacking)
    lines = [f"{kinds}, and --to {to} holds {TARGETS[to].holds}. Nothing was written."]
    if fitting := [target for target in TARGETS if len(held[target]) == len(players)]:
        best = "typescript" if "typescript" in fitting else fitting[0]
        lines += [
            f"For every tier, use --to {' or '.join(fitting)}:",
            f"  {request.command(best, len(players))}",
        ]
    if held[to]:
        # A player that was named by its file must be named so again.
        typed = dict(zip(players, request.names or players, strict=True))
        fewer = request._replace(names=[typed[name] for name in held[to]])
        lines += [f"To export only {', '.join(held[to])}:", f"  {fewer.command(to, len(held[to]))}"]
    elif not fitting:
        lines.append("No format holds that: export a table or a network in its place.")
    raise InputError("\n".join(lines))


def _kind_at_fault(player: Player, to: str) -> str:
    """Of the part that the format can't hold, or of the whole if it holds each part alone."""
    part = next((part for part in player.parts() if not TARGETS[to].take(part)), player)
    return part.describe()["kind"]


def _is_run(source: str, game_name: str | None, ladder: Path | None) -> bool:
    """Whether to export from a checkpoint. A player's name comes first: `./hard` is the folder."""
    if not Path(source).is_dir() or (
        not Path(source, CHECKPOINT).exists() and trained_players(Path(source))
    ):
        return False
    loaded = load_ladder(ladder, game=game_name, players=[])
    return source not in (loaded.listed if ladder else shipped_names(loaded.game))
