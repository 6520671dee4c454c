"""The `export` command, which finds the players that a user named and writes them for a client.

It lives in this package because the user may name the folder of a training run.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..agents.core import Player
from ..agents.export import TARGETS, Extras, choose_target, export
from ..agents.export.dial_data import dials_of
from ..agents.levels import LEVELS_FILE, levels_beside
from ..agents.shipped import CHECKPOINT, game_of_table, load_player, shipped_names, trained_players
from ..envs.core import Game, InputError
from ..envs.core.commands import command_line
from ..envs.io import SUFFIXES, warn_once
from ..envs.registry import DEFAULT_GAME, make_game
from ..evaluation.ladders import load_ladder, parse_set_items
from .ppo.export import export_run


class Exported(NamedTuple):
    """The names of the players that were exported, and the files that were written."""

    names: list[str]
    files: list[Path]


class _Request(NamedTuple):
    """The arguments of an `export` command as the user typed them, for suggesting a better one."""

    source: str | None
    ladder: Path | None
    game: str | None
    names: Sequence[str] | None
    options: Sequence[str] | None
    positions: int | None
    out: Path

    def command(self, to: str, tiers: int) -> str:
        """Return the shell command for this request in the format `to`, for so many `tiers`.

        An `--out` file gets that format's suffix, or becomes a folder if each tier needs a file.
        """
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
    """Export the players that the user named in the format `to`, and return what was written.

    `source` is a player's name or file, or the folder of a `train hard` run. Without it, the
    ladder's players `names` are exported, or else its tiers and personalities. `out` is the place
    to write, from which a `to` of None is inferred. `positions` is the number of test positions to
    write for each board, and `options` change the game's numbers, as NAME=VALUE. Nothing is written
    unless the format can hold all the players.
    """
    if source is not None and names is not None:
        raise InputError(f"--players: give {source} among them, or remove --players")
    is_run = source is not None and _is_training_run(source, game_name, ladder)
    to = choose_target(to, out, "toml" if is_run else "typescript")
    players: dict[str, Player]
    extras = Extras()
    if source is not None and is_run:
        # The latest weights in a run's checkpoint.
        table, game = export_run(Path(source))
        players = {"hard": table}
    elif source is not None and ladder is None:
        # One shipped player, or one player's file.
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
        # Players of a ladder.
        picked = names if source is None else [source]
        loaded = load_ladder(ladder, game=game_name, players=picked)
        game = loaded.game
        chosen = loaded.players if picked else [*loaded.tiers, *loaded.personalities]
        players = {name: loaded.players[name] for name in chosen}
        has_dial = ladder and source is None and TARGETS[to].has_dial
        extras = Extras(
            levels_beside(ladder) if ladder and has_dial else None, loaded.personalities
        )
    game = game.with_numbers(parse_set_items(game, options or (), Path()))
    if not players:
        raise InputError("there is no tier to export: name a player, or some with --players")
    request = _Request(source, ladder, game_name, names, options, positions, out)
    _require_format_holds_all(players, game, to, request)
    files = export(players, game, to, out, positions, extras=extras)
    if ladder and extras.levels:
        _warn_of_outdated_levels(players, game, extras, ladder)
    return Exported(list(players), files)


def _warn_of_outdated_levels(
    players: Mapping[str, Player], game: Game, extras: Extras, ladder: Path
) -> None:
    """Warn if the levels beside the `ladder` file were measured with other tiers than these."""
    assert extras.levels
    dials = dials_of(players, game, extras)
    if any(str(board) in extras.levels.boards and not dials[board].is_measured for board in dials):
        warn_once(
            ladder.with_name(LEVELS_FILE),
            "was measured with other tiers than these, so the export's levels are evenly spaced, "
            "and its chance of winning is not calibrated. Export all of the tiers, and if any has "
            f"changed, first run  {command_line('levels', ladder=ladder)}",
        )


def _require_format_holds_all(
    players: Mapping[str, Player], game: Game, to: str, request: _Request
) -> None:
    """Raise `InputError`, with commands that would work, if format `to` can't hold every player."""
    held = {
        target: [
            name for name, player in players.items() if TARGETS[target].take(player.merged(game))
        ]
        for target in TARGETS
    }
    if not (lacking := [name for name in players if name not in held[to]]):
        return
    kinds = ", ".join(
        f"{name} is a {_unsupported_kind(players[name], to)} player" for name in lacking
    )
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


def _unsupported_kind(player: Player, to: str) -> str:
    """Return the kind of player that the format `to` can't hold, for an error message.

    For a player that is built from others, this is the kind of the first that the format refuses.
    """
    part = next((part for part in player.parts() if not TARGETS[to].take(part)), player)
    return part.describe()["kind"]


def _is_training_run(source: str, game_name: str | None, ladder: Path | None) -> bool:
    """Return whether `source` is a folder whose checkpoint should be exported.

    If a player has the same name as a folder, the player is meant: `./hard` names the folder.
    """
    if not Path(source).is_dir() or (
        not Path(source, CHECKPOINT).exists() and trained_players(Path(source))
    ):
        return False
    loaded = load_ladder(ladder, game=game_name, players=[])
    return source not in (loaded.listed if ladder else shipped_names(loaded.game))
